package machine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/reduce"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// A program is a spec compiled for one view.
type program struct {
	*specSystem
	view       system.View // that it was opened for, if any
	detail     lower.Detail
	module     *wasm.Module
	events     []*lower.Event
	stateOrder *reduce.StateOrder // nil without partial-order reduction
	symmetry   symmetryPlan
	summaries  []eventSummary // by event
	sleeps     bool           // whether its workers are sleepers
	clash      int            // the event for two movers assigning one location
	unbound    int            // and for an action in lock step that fairness does not wait for

	labeller step.Labeller
	labels   step.LabelTable // keyed by an edge's notes
}

// An eventSummary is what the loop over every edge needs of an event.
type eventSummary struct {
	words int32
	kind  lower.EventKind
}

func summarize(events []*lower.Event) []eventSummary {
	summaries := make([]eventSummary, len(events))
	for i, event := range events {
		summaries[i] = eventSummary{int32(event.Words), event.Kind}
	}
	return summaries
}

// code is a compiled program, with the events that its notes give the numbers of.
type code struct {
	module *wasm.Module
	events []*lower.Event
	sleeps bool
}

func (s *specSystem) code(ctx context.Context, detail lower.Detail) (code, error) {
	if s.member != nil {
		return s.member.code(ctx, s.layout, s.info, detail)
	}
	lowered, events, err := lower.Program(s.layout.Within(ctx), detail)
	if err != nil {
		return code{}, err
	}
	module, err := wasm.Compile(ctx, lowered)
	return code{module, events, lowered.Sleeps}, err
}

func (s *specSystem) compile(ctx context.Context, detail lower.Detail) (*program, error) {
	c, err := s.code(ctx, detail)
	if err != nil {
		return nil, err
	}
	p := &program{specSystem: s, detail: detail, module: c.module, clash: len(c.events), sleeps: c.sleeps}
	p.events = append(slices.Clip(c.events), &lower.Event{Kind: lower.Clashed, Words: s.layout.TargetWords})
	p.unbound, p.events = len(p.events), append(p.events, &lower.Event{Kind: lower.Unbound})
	p.summaries = summarize(p.events)
	p.labeller = p.newLabeller()
	return p, nil
}

func (p *program) Worker() (system.Worker, error) {
	w, err := p.worker()
	if err != nil {
		return nil, err
	}
	if p.view.Sample {
		return newSampler(w), nil
	}
	if p.sleeps {
		return sleeper{w}, nil
	}
	return w, nil
}

func (p *program) Reductions() system.Reductions {
	reorders := slices.ContainsFunc(p.events, func(e *lower.Event) bool { return e.Kind == lower.Private })
	sliced := len(p.layout.LeftOut.Variables) > 0
	return system.Reductions{Symmetry: p.symmetry.applies(), Order: reorders, Slicing: sliced}
}

func (p *program) Labels() []system.Label { return p.labels.Labels() }

func (p *program) Close() {
	p.module.Close()
}

// trialGrace is how long the trial of a reduction may outlast its context. That is
// enough for a small spec, and a check that is out of time still has a use for it.
const trialGrace = 100 * time.Millisecond

// trialContext returns the context for the runs that Open makes.
func (p *program) trialContext() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(p.ctx))
	stop := context.AfterFunc(p.ctx, func() { time.AfterFunc(trialGrace, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

// interrupted reports whether an error is for want of time or memory, not from the spec.
func interrupted(err error) bool {
	_, memory := errors.AsType[*system.MemoryError](err)
	return memory || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
