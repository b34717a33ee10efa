// Package spectest runs the tests that specs declare, and judges them.
//
// A test runs on every instance of its setting. With neither fails nor holds,
// every property must hold. Otherwise just the named ones are judged, each on its
// own. A run-time error or an inconclusive check never satisfies a test.
package spectest

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// Options are the means of a run. The zero value uses all cores and reductions.
type Options struct {
	sweep.Budget
	Engine                         properties.Engine
	NoSymmetry, NoOrder, NoSlicing bool
	// Progress, if set, is called now and then with the index of a running test,
	// perhaps by several goroutines at once.
	Progress func(test int, progress properties.Progress)
}

// A Result is what became of one test.
type Result struct {
	Test lang.Test
	// Verdict joins those of the Cases: Holds for a test that passed. It is never
	// Holds if Err is set.
	Verdict properties.Verdict
	// Err says why the test, or one of its instances, could not run.
	Err       error
	Cases     []Case
	Instances int
	// States is ExactStates, or math.MaxInt64 if that is less, or properties.NotCounted.
	States  int64
	Elapsed time.Duration

	states *big.Int
}

// ExactStates returns the sum of the states of all the test's checks, or nil if some were not counted.
func (r Result) ExactStates() *big.Int {
	if r.States == properties.NotCounted {
		return nil
	}
	if r.states == nil {
		return big.NewInt(r.States)
	}
	return new(big.Int).Set(r.states)
}

// WithinBounds reports whether some property of the test holds only within bounds.
func (r Result) WithinBounds() bool {
	return slices.ContainsFunc(r.Cases, func(c Case) bool { return c.WithinBounds })
}

// Vacuous reports whether some property of the test holds vacuously on some instance.
func (r Result) Vacuous() bool {
	return slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Vacuous })
}

// A Case is the judgement of one property on one instance.
type Case struct {
	Instance lang.Instance
	Property string
	// At is the property's place, or the test's if the property has none.
	At system.Position
	// Verdict is Holds if the property did as the test expects, and Violated if not.
	Verdict properties.Verdict
	// WithinBounds and Vacuous qualify a property that holds, as they do in a
	// properties.Report and a properties.Result.
	WithinBounds, Vacuous bool
	// Message says what happened, with the property's name.
	Message string
	// Trace is the property's counterexample, expected or not, if it has one.
	Trace *counterexamples.Trace
	// Report is that of the check behind the case.
	Report *properties.Report
}

// Tests returns the tests that gate a spec: those that it declares, or else its
// default test. A file that only defines things has none.
func Tests(spec *lang.Spec) []lang.Test {
	if tests := spec.Tests(); len(tests) > 0 || spec.OnlyDefines() {
		return tests
	}
	return []lang.Test{spec.DefaultTest()}
}

// Run yields the result of each test with its index, in order. Tests, and their
// instances, run side by side.
func Run(ctx context.Context, tests []lang.Test, options Options) iter.Seq2[int, Result] {
	return func(yield func(int, Result) bool) {
		var jobs []sweep.Job
		results := make([]Result, len(tests))
		checks := make([][]check, len(tests))
		for i, test := range tests {
			results[i].Test = test
			checks[i] = plan(test, results[i].listInstances(ctx, options))
			for _, c := range checks[i] {
				jobs = append(jobs, c.job(i, options))
			}
		}
		next, stop := iter.Pull2(sweep.Check(ctx, jobs, options.Budget))
		defer stop()
		for i, result := range results {
			var unstarted sweep.Unstarted
			for _, c := range checks[i] {
				_, outcome, _ := next()
				unstarted.Add(outcome)
				if unstarted.Lists(outcome) {
					result.add(c, outcome)
				}
			}
			result.addUnlisted(unstarted.Unlisted())
			result.conclude()
			if !yield(i, result) {
				return
			}
		}
	}
}

// listInstances returns none if the test cannot run or is stopped, and notes why.
func (r *Result) listInstances(ctx context.Context, options Options) []lang.Instance {
	var instances []lang.Instance
	err := ctx.Err()
	if err == nil {
		ctx = system.WithMemory(ctx, cmp.Or(options.Memory, properties.DefaultMemory()))
		instances, err = r.Test.InstancesContext(ctx, lang.Setting{})
	}
	if stopped := properties.Unchecked(ctx, err); stopped != nil {
		r.add(check{}, sweep.Outcome{Report: stopped})
	} else {
		r.Err = err
		r.Instances = len(instances)
	}
	return instances
}

// A check is one search that a test needs.
type check struct {
	instance lang.Instance
	only     []string
	fails    bool
}

// plan gives each property that must fail a search of its own, so that no other
// can end it early. Those that must hold share one, which decides them all.
func plan(test lang.Test, instances []lang.Instance) []check {
	var checks []check
	for _, instance := range instances {
		for _, name := range test.Fails {
			checks = append(checks, check{instance: instance, only: []string{name}, fails: true})
		}
		if len(test.Holds) > 0 || len(test.Fails) == 0 {
			checks = append(checks, check{instance: instance, only: test.Holds})
		}
	}
	return checks
}

func (c check) job(test int, options Options) sweep.Job {
	job := sweep.Job{System: c.instance.System, Shared: c.instance.SharedSystem, Options: properties.Options{
		Only: c.only, KeepGoing: len(c.only) > 1, Engine: options.Engine,
		NoSymmetry: options.NoSymmetry, NoOrder: options.NoOrder, NoSlicing: options.NoSlicing,
	}}
	if options.Progress != nil {
		job.Options.Progress = func(p properties.Progress) { options.Progress(test, p) }
	}
	return job
}

func (r *Result) add(c check, outcome sweep.Outcome) {
	r.Elapsed += outcome.Elapsed
	if outcome.Err != nil {
		if r.Err == nil {
			r.Err = outcome.Err
		}
		return
	}
	if r.States == properties.NotCounted || outcome.Report.States == properties.NotCounted {
		r.States = properties.NotCounted
	} else {
		r.states = new(big.Int).Add(r.ExactStates(), outcome.Report.Exact().States)
		r.States += min(outcome.Report.States, math.MaxInt64-r.States)
	}
	for _, judged := range c.judge(outcome) {
		judged.Instance = c.instance
		judged.Report = outcome.Report
		judged.At = cmp.Or(judged.At, outcome.Property(judged.Property).At, r.Test.At)
		r.Cases = append(r.Cases, judged)
	}
}

// addUnlisted adds one inconclusive case for a number of checks that never started.
func (r *Result) addUnlisted(count int) {
	if count == 0 {
		return
	}
	r.Cases = append(r.Cases, Case{
		Property: "sweep", At: r.Test.At, Verdict: properties.Inconclusive, Report: &properties.Report{Depth: -1},
		Message: fmt.Sprintf("%d more checks were not started, and are not listed", count),
	})
}

func (r *Result) conclude() {
	if r.Err == nil && len(r.Cases) > 0 {
		r.Verdict = properties.Holds
	}
	for _, c := range r.Cases {
		r.Verdict = r.Verdict.And(c.Verdict)
	}
}

// judge returns at least one case.
func (c check) judge(outcome sweep.Outcome) []Case {
	report := outcome.Report
	var cases []Case
	for _, result := range report.Results {
		cases = append(cases, c.judgeResult(result, outcome))
	}
	passed := !slices.ContainsFunc(cases, func(c Case) bool { return c.Verdict != properties.Holds })
	if passed && report.Verdict == properties.Inconclusive {
		return append(cases, Case{Property: "search", Message: "there is no verdict: " + report.Stopped.Reason()})
	}
	for _, name := range c.only {
		if report.Result(name) == nil && outcome.Info != nil {
			cases = append(cases, Case{
				Property: name, Verdict: properties.Violated,
				Message: name + " does not apply to this spec, and was not checked",
			})
		}
	}
	if len(cases) == 0 {
		cases = append(cases, Case{
			Property: properties.ErrorProperty, Verdict: report.Verdict, Message: "no run meets an error",
		})
	}
	return cases
}

func (c check) judgeResult(result properties.Result, outcome sweep.Outcome) Case {
	cost := outcome.Property(result.Name).Cost
	judged := Case{Property: result.Name, Verdict: result.Verdict, Trace: result.Trace}
	switch {
	case result.Kind == properties.ErrorProperty:
		judged.Message = "a run meets an error"
		if result.Trace != nil {
			judged.At = result.Trace.At
		}
	case len(c.only) > 0 && cost != nil && cost.Compare == "":
		judged.Verdict = properties.Violated
		judged.Message = result.Name + " only reports a figure, so a test cannot judge it; compare it with a value"
		return judged
	case result.Verdict == properties.Inconclusive:
		judged.Message = result.Name + " is inconclusive"
	case c.fails && result.Verdict == properties.Holds:
		judged.Verdict = properties.Violated
		judged.Message = result.Name + " holds, but the test expects it to fail"
	case c.fails:
		judged.Verdict = properties.Holds
		judged.Message = result.Name + " fails, as expected"
	case result.Verdict == properties.Holds:
		judged.WithinBounds = outcome.Report.WithinBounds
		judged.Vacuous = result.Vacuous
		judged.Message = result.Name + " holds"
		if judged.Vacuous {
			judged.Message += " vacuously"
		}
		if judged.WithinBounds {
			judged.Message += " within bounds"
		}
	default:
		judged.Message = result.Name + " is violated"
	}
	if result.Reason != "" {
		judged.Message += ": " + result.Reason
	}
	return judged
}
