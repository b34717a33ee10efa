// Package mctest checks models from go test. One call explores a model written in
// Go or a .mc file, and fails the test with a readable trace. A check ends shortly
// before the test's deadline; what is undecided then fails the test too. Validate and
// ValidateFile do the same for the log of a real program.
package mctest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A Model yields a system. A *model.Builder is one.
type Model interface {
	System(context.Context) (system.System, error)
}

// An Option changes what a check does or expects.
type Option func(*plan)

type plan struct {
	options           properties.Options
	fails             string
	expected          []string // as given to Fails
	params            []string
	usings, assumings int // how often each was given
	assumptions       system.Assumptions
	hidden            []string
	rejectedAt        []eventlog.Place
}

// Fails expects the named property to be violated, and judges no other. A
// run-time error satisfies only Fails("error"). A check takes one such option.
func Fails(property string) Option {
	return func(p *plan) { p.expected = append(p.expected, property) }
}

// Using sets the options of the check, such as Only, Engine, Workers and Memory.
func Using(options properties.Options) Option {
	return func(p *plan) { p.options, p.usings = options, p.usings+1 }
}

// Params sets parameters of a .mc file, as in "N=5" or "N=2..6".
func Params(params ...string) Option {
	return func(p *plan) { p.params = append(p.params, params...) }
}

// Assuming overrides those assumptions of a .mc file that are not empty.
func Assuming(assumptions system.Assumptions) Option {
	return func(p *plan) { p.assumptions, p.assumings = assumptions, p.assumings+1 }
}

// Check fails the test unless every property of the model holds. It returns the
// report, for a look at figures and traces. A model with mistakes ends the test.
func Check(t testing.TB, m Model, options ...Option) *properties.Report {
	t.Helper()
	p := planOf(t, options)
	if p.params != nil || p.assumptions != (system.Assumptions{}) {
		t.Fatal("mctest: Params and Assuming are for a .mc file; a Go model is built for its setting")
	}
	ctx, cancel := p.context(t)
	defer cancel()
	return p.check(ctx, t, m)
}

func combined(t testing.TB, options []Option) plan {
	t.Helper()
	var p plan
	for _, option := range options {
		option(&p)
	}
	if p.usings > 1 || p.assumings > 1 {
		t.Fatal("mctest: a check takes one Using and one Assuming; put all the fields in one")
	}
	return p
}

func planOf(t testing.TB, options []Option) plan {
	t.Helper()
	p := combined(t, options)
	if p.hidden != nil || p.rejectedAt != nil {
		t.Fatal("mctest: Hidden and RejectedAt are for validating a log")
	}
	if p.expected == nil {
		return p
	}
	if len(p.expected) > 1 || p.expected[0] == "" {
		t.Fatal("mctest: Fails must name one property; check the model once for each that should fail")
	}
	if len(p.options.Only) > 0 && !slices.Equal(p.options.Only, p.expected) {
		t.Fatal("mctest: Fails judges no other property, so Only would be ignored; check those in a call of their own")
	}
	p.fails = p.expected[0]
	p.options.Only = p.expected
	return p
}

// contextOf ends early enough to report before the test binary is killed.
func contextOf(t testing.TB) (context.Context, context.CancelFunc) {
	if timed, ok := t.(interface{ Deadline() (time.Time, bool) }); ok {
		if deadline, ok := timed.Deadline(); ok {
			return context.WithDeadline(t.Context(), deadline.Add(-min(time.Until(deadline)/4, 10*time.Second)))
		}
	}
	return context.WithCancel(t.Context())
}

// context adds the limit on memory, for the work that comes before the search.
func (p plan) context(t testing.TB) (context.Context, context.CancelFunc) {
	ctx, cancel := contextOf(t)
	return system.WithMemory(ctx, cmp.Or(p.options.Memory, properties.DefaultMemory())), cancel
}

// endOn ends the test if there is an error.
func endOn(ctx context.Context, t testing.TB, err error) {
	t.Helper()
	if stop, reason := properties.StopOf(ctx, err); stop != properties.Finished {
		t.Fatal("inconclusive before the search began: " + reason)
	} else if err != nil {
		t.Fatal(err)
	}
}

func (p plan) check(ctx context.Context, t testing.TB, m Model) *properties.Report {
	t.Helper()
	sys, err := m.System(ctx)
	endOn(ctx, t, err)
	report, err := properties.Check(ctx, sys, p.options)
	endOn(ctx, t, err)
	title := titleOf(report)
	for _, name := range p.options.Only {
		if report.Result(name) == nil && name != properties.ErrorProperty {
			t.Errorf("%s: %s does not apply to this model, and was not checked", title, name)
			return report
		}
	}

	expected := report.Result(p.fails)
	otherError := p.fails != properties.ErrorProperty && report.Result(properties.ErrorProperty) != nil
	switch {
	case expected != nil && expected.Verdict == properties.Violated && !otherError:
		t.Logf("%s: %s is violated, as expected", title, p.fails)
	case report.Verdict == properties.Holds && p.fails != "":
		t.Errorf("%s: expected a violation of %s, but there is none in %s", title, p.fails, statesOf(report))
	case report.Verdict == properties.Holds:
		t.Logf("%s: holds%s%s", title, extentOf(report), vacuityOf(report))
	default:
		t.Errorf("%s: %v%s%s", title, report.Verdict, extentOf(report), explain(report))
	}
	return report
}

// titleOf names the instance, and what its verdicts rest on.
func titleOf(report *properties.Report) string {
	words := []string{report.Name}
	for _, param := range report.Params {
		words = append(words, param.Name+"="+param.Value.String())
	}
	a := report.Assumptions
	assumed := slices.DeleteFunc(
		[]string{
			"network " + a.Network, "faults " + a.Faults, "daemon " + a.Daemon, "fairness " + a.Fairness,
			"topology " + a.Topology, "timeouts " + a.Timeouts, "reads " + a.Reads,
		},
		func(assumption string) bool { return strings.HasSuffix(assumption, " ") })
	return fmt.Sprintf("%s (%s)", strings.Join(words, " "), strings.Join(assumed, "; "))
}

func statesOf(report *properties.Report) string {
	if report.States == properties.NotCounted {
		return "all states"
	}
	return fmt.Sprintf("%d states", report.Exact().States)
}

func extentOf(report *properties.Report) string {
	text := ", " + statesOf(report)
	if report.Engine == properties.Symbolic {
		text += " by the symbolic engine"
	}
	if report.WithinBounds {
		text += " within bounds"
	}
	if report.Stopped != properties.Finished && report.Stopped != properties.AtViolation {
		text += "; " + report.Stopped.Reason()
		if report.Depth != properties.EveryDepth {
			text += fmt.Sprintf(", with every state to depth %d judged", report.Depth)
		}
	}
	if len(report.NeverFired) > 0 {
		text += "; never fired: " + strings.Join(report.NeverFired, ", ")
	}
	return text
}

// vacuityOf has a line for each property that holds vacuously.
func vacuityOf(report *properties.Report) (text string) {
	for _, result := range report.Results {
		if result.Vacuous {
			text += fmt.Sprintf("\n%s holds vacuously: %s", result.Name, result.Reason)
		}
	}
	return text
}

// explain tells of the violations or, if there are none, of what is undecided.
func explain(report *properties.Report) string {
	var text strings.Builder
	for _, result := range report.Results {
		if result.Verdict != report.Verdict {
			continue
		}
		line := fmt.Sprintf("%s is %v", result.Name, result.Verdict)
		if result.Reason != "" {
			line += ": " + result.Reason
		}
		if result.Trace == nil || result.Reason != "" {
			text.WriteString("\n" + line)
		}
		text.WriteString(traceText(result.Trace))
	}
	return text.String()
}

func traceText(trace *counterexamples.Trace) string {
	if trace == nil {
		return ""
	}
	var text strings.Builder
	_ = counterexamples.WriteText(&text, trace, counterexamples.TextOptions{}) // a Builder takes everything
	return "\n" + strings.TrimRight(text.String(), "\n")
}
