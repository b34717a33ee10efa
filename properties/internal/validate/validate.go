// Package validate searches for a run of a system that explains some logs, and says why there is none.
// It also writes the log of a random run.
package validate

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// A Plan says what an explanation may do, and what to keep of it.
type Plan struct {
	// Hidden names the moves that may happen unlogged.
	Hidden []string
	// Watches are those of the properties that a run must keep to, and of run-time errors.
	Watches []retrace.Watch
	// Retracer makes the trace of a rejection. Its Info and Narrator are filled in.
	Retracer retrace.Retracer
	// Progress is called now and then, with the states expanded and the most events explained.
	Progress func(states, events int64)
}

// An Outcome is what a search came to. With neither Accepted nor a Rejection, it is open.
type Outcome struct {
	Accepted  bool
	Rejection *Rejection
	// Limit says what kept the search from following every run, if that was neither time nor memory.
	Limit string
	// Events is how many the longest explanation has, and Next has the event after it in each log, as far as
	// that is read. Skipped counts the lines that hold no event.
	Events, Skipped int64
	Next            []Misfit
	// Ignored names the first few fields of the logs that are none of an event.
	Ignored []string
	// Empty names the logs that have ended without any event.
	Empty  []string
	States int64
}

// A Rejection says why no run explains the logs.
type Rejection struct {
	// Misfits has the next event of each log that has one, with that first which comes nearest to a move.
	// It is empty if no start state is within the invariants and the logs are empty.
	Misfits []Misfit
	// Possible has a few of the states that are possible there, and Count says how many were found.
	Possible []system.Snapshot
	Count    int
	// Trace is the longest explanation or, if a run explains more by violating a property, that run. It may be nil.
	Trace *counterexamples.Trace
}

// A Misfit is an event that fits no step.
type Misfit struct {
	eventlog.Place
	Reason string `json:"reason"`
}

// ErrNoStart is the error for a system without any start state.
var ErrNoStart = errors.New("there is no start state: every choice in init is dropped")

// Run validates logs. With an error that stands for a limit, the outcome says how far it got.
func Run(ctx context.Context, sys system.Loggable, logs []Log, plan Plan) (outcome Outcome, err error) {
	// A real program does not keep to the bounds, which only make a check finite.
	sys, err = sys.Unbounded()
	if err != nil {
		return outcome, err
	}
	v := &validation{plan: plan}
	defer func() { err = errors.Join(err, v.close()) }()
	if err := v.open(ctx, sys, logs); err != nil {
		return outcome, err
	}
	found, err := v.find(ctx)
	outcome = v.outcome()
	if !found && (v.plan.Retracer.StopReason(err) != "" || err == nil && v.search.Gap() != nil) {
		outcome.Next = v.doubts(outcome.Next)
	}
	large, isLarge := errors.AsType[*tooLarge](err)
	switch gap := v.search.Gap(); {
	case isLarge && plan.Retracer.StopReason(err) == "":
		outcome.Limit = large.Error()
	case err != nil:
		return outcome, err
	case found:
		outcome.Accepted = true
	case gap != nil:
		outcome.Limit = gap.Message
	case !v.anyStart:
		return outcome, ErrNoStart
	default:
		outcome.Rejection, err = v.reject(outcome.Next)
		return outcome, err
	}
	return outcome, nil
}

// A validation is one call of Run.
type validation struct {
	explainer
	plan   Plan
	schema *system.Schema
	search *inclusion.Search
	states int64
}

func (v *validation) open(ctx context.Context, sys system.Loggable, logs []Log) (err error) {
	schema := sys.Schema()
	v.schema = schema
	v.hidden, err = hiddenMovesOf(sys.Info(), schema, v.plan.Hidden)
	if err != nil {
		return err
	}
	v.skipsLosses = schema.LossesOnlyHinder
	for _, log := range logs {
		// An ITF file may show that a message is gone.
		v.skipsLosses = v.skipsLosses && !eventlog.IsITF(log.Name)
	}
	v.reduces = v.skipsLosses || len(logs) > 1
	vocabulary := eventlog.NewVocabulary(sys.Info(), schema)
	for _, log := range logs {
		source, err := newSource(ctx, log, vocabulary, v.reduces)
		if err != nil {
			return err
		}
		v.sources = append(v.sources, source)
	}
	if len(logs) > 1 {
		v.order, err = newLogOrder(v.sources, schema, v.hidden)
		if err != nil {
			return err
		}
	}
	v.next, v.progress = make([]*eventlog.Event, len(logs)), v.countState
	v.machine, err = newMachine(sys, v.plan.Retracer.Evaluated)
	return err
}

func (v *validation) close() (err error) {
	if v.machine != nil {
		v.machine.close()
	}
	for _, source := range v.sources {
		err = errors.Join(err, source.close())
	}
	return err
}

func (v *validation) countState() {
	v.states++
	if v.states%4096 == 0 {
		v.plan.Progress(v.states, int64(v.search.Events()))
	}
}

// history is for how many events the run to each state is kept.
func (v *validation) history() int {
	const least, eventBytes = 4096, 2 << 10
	if v.plan.Retracer.Abridge {
		return least
	}
	return int(min(max(least, v.plan.Retracer.Memory/8/int64(eventBytes+v.info.StateBytes)), 1<<29))
}

// find reports whether some run explains the logs.
func (v *validation) find(ctx context.Context) (bool, error) {
	for {
		v.search = inclusion.NewSearch(&v.explainer, v.history())
		var found *inclusion.Node
		err := v.machine.fit(ctx, func() (err error) {
			found, err = v.search.Run(ctx)
			return err
		}, v.rewrite)
		if found != nil || err != nil || !v.reduces || !v.pruned {
			return found != nil, err
		}
		v.reduces, v.starts = false, startFilter{}
		for _, source := range v.sources {
			if err := source.rewind(); err != nil {
				return false, err
			}
		}
	}
}

func (v *validation) rewrite(translate translation) error {
	return v.search.Rewrite(func(points []string) ([]string, error) {
		return translatePoints(points, len(v.sources), translate)
	})
}

func (v *validation) outcome() Outcome {
	o := Outcome{Events: int64(max(v.search.Events(), 0)), States: v.states}
	at := point{positions: make([]int, len(v.sources))}
	if furthest := v.search.Furthest(); len(furthest) > 0 {
		at.load(furthest[0].State(), len(v.sources))
	}
	for log, source := range v.sources {
		o.Skipped += source.reader.Skipped()
		o.Ignored = append(o.Ignored, source.reader.Ignored()...)
		if source.isEmpty() {
			o.Empty = append(o.Empty, source.log.Name)
		}
		if event := source.held(at.positions[log]); event != nil {
			o.Next = append(o.Next, Misfit{event.At, "no run that was tried explains it"})
		}
	}
	slices.Sort(o.Ignored)
	o.Ignored = slices.Compact(o.Ignored)
	return o
}
