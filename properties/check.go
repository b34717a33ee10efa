// Package properties turns the claims of a model into verdicts. Check is the
// entry: it explores an instance, judges each claim, and shows a run for each
// violation. Nothing that was not fully explored is reported as holding.
package properties

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/ltl"
)

// ErrNoStart is the error for a model without any start state.
var ErrNoStart = errors.New("there is no start state: every choice in init is dropped, or lies outside the bounds")

// Check judges the claims of one instance. Running out of time or memory, or a
// cancelled context, is no error: the Report says so, and what is still open is
// Inconclusive. An error means that the model or the options are unusable.
func Check(ctx context.Context, sys system.System, options Options) (*Report, error) {
	return attempt(ctx, sys, options, (*checker).check)
}

// A checker is one attempt at a system, under one layout of its states.
type checker struct {
	ctx context.Context
	// lasting outlives ctx by a grace, so that what was found in time still gets its trace.
	lasting  context.Context
	system   system.System
	info     *system.Info
	options  Options
	selected []int // indices into info.Claims

	narrator system.Narrator
	report   *Report
	results  map[int]Result // by claim, system.RunTimeError or system.LimitReached
	// refuted has the violations that stand if a limit ends the check. All attempts share it.
	refuted map[int]Result
	// stopReason explains report.Stopped.
	stopReason string
}

// attempt calls work with a new checker for each layout, until one is wide enough.
func attempt(ctx context.Context, sys system.System, options Options, work func(*checker) error) (*Report, error) {
	selected, err := selectClaims(sys.Info(), options.Only)
	if err != nil {
		return nil, err
	}
	options.Workers = workerCount(options.Workers)
	if options.Memory <= 0 {
		options.Memory = DefaultMemory()
	}
	ctx = system.WithMemory(ctx, options.Memory)
	lasting, cancel := outlast(ctx)
	defer cancel()
	if options.Cluster != nil {
		// The ranks' clocks differ, and one that gave up alone would strand the others.
		lasting = context.WithoutCancel(ctx)
	}
	var c *checker
	refuted := map[int]Result{}
	_, err = system.Fit(system.Within(ctx, sys), func(sys system.System) error {
		info := sys.Info()
		c = &checker{
			ctx: ctx, lasting: lasting, system: sys, info: info, options: options, selected: selected,
			report:  &Report{Name: info.Name, Params: info.Params, Assumptions: info.Assumptions, Depth: -1},
			results: map[int]Result{}, refuted: refuted,
		}
		narrator, err := system.Within(lasting, sys).Narrator()
		if err != nil {
			return err
		}
		defer narrator.Close()
		c.narrator = narrator
		err = work(c)
		for claim, result := range c.results {
			if result.Verdict == Violated {
				refuted[claim] = result
			}
		}
		return err
	})
	if err != nil && lasting.Err() != nil {
		err = ctx.Err() // a narrator that was stopped seems to disagree
	}
	if err != nil && c.stopFor(err) == Finished {
		return nil, err
	}
	// There may have been no time, or no room, to tell a violation or to find it again.
	if stop := c.report.Stopped; stop != Finished && stop != AtViolation {
		maps.Copy(c.results, refuted)
	}
	return c.finish(), nil
}

func (c *checker) check() error {
	if err := c.refuseOnCluster(); err != nil {
		return err
	}
	var safety, graphed, stabilizing []int
	for _, claim := range c.selected {
		switch {
		case c.info.Properties[claim].Kind.IsSafety():
			safety = append(safety, claim)
		case c.info.Properties[claim].Kind == system.Stabilizes:
			stabilizing = append(stabilizing, claim)
		default:
			graphed = append(graphed, claim)
		}
	}
	covered, err := c.sweepInstead(stabilizing, safety, graphed)
	switch {
	case err != nil || covered:
		return err
	case len(graphed) > 0:
		err = c.checkOnGraph(safety, graphed)
	default:
		err = c.checkSafety(safety)
	}
	if err != nil {
		return err
	}
	for _, claim := range stabilizing {
		if stop := c.report.Stopped; stop != Finished && stop != OutOfMemory && !c.options.KeepGoing {
			break
		}
		if err := c.stabilize(claim); err != nil {
			return err
		}
	}
	return nil
}

// open compiles a view, unless time runs out first.
func (c *checker) open(view system.View) (system.Program, error) {
	return c.system.Open(view)
}

// isWatchable reports whether a finite run can show a claim. That is so of
// "always P" too, since fairness lets every finite run go on.
func isWatchable(claim system.Property) bool {
	return claim.Kind.IsSafety() || claim.Kind == system.Temporal && claim.Formula.Op == system.Always && claim.Formula.Args[0].Op == system.Holds
}

// decide records what an analysis makes of a claim. Want of time or memory only
// leaves that claim open.
func (c *checker) decide(claim int, analyse func() (Result, error)) error {
	progress := Progress{States: c.report.States, Transitions: c.report.Transitions, Depth: c.report.Depth}
	progress.Phase = "checking " + c.info.Properties[claim].Name
	c.tell(progress)
	result, err := analyse()
	switch stop := c.stopFor(err); {
	case errors.Is(err, ltl.ErrTooLarge):
		result = Result{Reason: err.Error()}
	case stop != Finished:
		result = Result{Reason: c.stopReason}
	case err != nil:
		return err
	}
	c.results[claim] = result
	return nil
}

func (c *checker) tell(progress Progress) {
	if c.options.Progress != nil {
		c.options.Progress(progress)
	}
}

// property names a claim, system.RunTimeError or system.LimitReached.
func (c *checker) property(claim int) counterexamples.Property {
	switch claim {
	case system.RunTimeError:
		return counterexamples.Property{Name: ErrorProperty, Kind: ErrorProperty}
	case system.LimitReached:
		return counterexamples.Property{Name: LimitProperty, Kind: LimitProperty}
	}
	return counterexamples.PropertyOf(c.info.Properties[claim])
}

// mishaps are the failures that belong to no claim.
var mishaps = []int{system.RunTimeError, system.LimitReached}

// mishap says why states may be missing although the search ran its course.
func (c *checker) mishap() string {
	if _, failed := c.results[system.RunTimeError]; failed {
		return "a run-time error left states unexplored"
	}
	if _, full := c.results[system.LimitReached]; full {
		return AtLimit.Reason()
	}
	return ""
}

func (c *checker) finish() *Report {
	report := c.report
	report.Results = []Result{}
	if _, full := c.results[system.LimitReached]; full && report.Stopped == Finished {
		c.stop(AtLimit)
	}
	if report.Stopped == Finished {
		report.Verdict = Holds
	}
	for _, claim := range slices.Concat(c.selected, mishaps) {
		result, decided := c.results[claim]
		switch mishap := c.mishap(); {
		case claim < 0 && !decided:
			continue
		case mishap != "" && (!decided || result.Verdict == Holds && c.info.Properties[claim].Kind != system.Reachable):
			result = Result{Reason: mishap}
		case !decided:
			result.Reason = c.stopReason
		}
		property := c.property(claim)
		result.Name, result.Kind = property.Name, property.Kind
		report.Results = append(report.Results, result)
		report.Verdict = report.Verdict.And(result.Verdict)
	}
	return report
}

// disagreement is the error for a run that the search found and the narrator
// does not bear out. No verdict is better than one that rests on it.
func disagreement(format string, args ...any) error {
	return fmt.Errorf("internal error: a run does not replay: "+format, args...)
}
