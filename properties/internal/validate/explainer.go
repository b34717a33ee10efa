package validate

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

// An explainer gives the search those steps of a system that fit the logs.
type explainer struct {
	expansion // of the point at hand
	sources   []*source
	hidden    hiddenMoves
	// order is that in which the logs are tried. It is nil if there is one log.
	order *logOrder
	// reduces leaves out steps for which others can stand, as long as none is pruned.
	reduces, skipsLosses bool
	// lenient passes through states and steps that break a property.
	lenient bool
	// pruned says that a state or step was not followed, although it fits the logs.
	pruned bool
	// anyStart says that the start has an edge.
	anyStart bool
	starts   startFilter
	progress func()

	next    []*eventlog.Event // of each log, at the point
	choices []choice
	nearest fit // of a single move there to one of those events
	target  point
	bytes   []byte
}

// A startFilter knows which of very many starts are stored, although they lead nowhere.
type startFilter struct {
	// kept says that an allowed one is stored, and dropped that one is not.
	kept, dropped bool
	nearest       fit // of those that are stored
}

// A choice is a step, and the events that it explains: none, the next of one log, or some of each.
type choice struct {
	step, log int
	counts    []int
	// crash is set if the event is about an earlier crash. There is then no step.
	crash *system.Mover
}

const noLog = -1

func (e *explainer) Starts(ctx context.Context, skip, count int, to *inclusion.Successors) (more bool, err error) {
	start, seen := point{positions: make([]int, len(e.sources))}, 0
	failure := e.starter.Starts(ctx, func(t *system.Transition) bool {
		seen++
		more, e.anyStart = seen > skip+count, true
		switch {
		case more || seen <= skip:
		case t.Failed:
			e.pruned = true
			if t.Property == system.LimitReached {
				to.Miss(&system.Problem{Property: t.Property, Message: "the start goes past what can be stored"})
			}
		default:
			start.state, start.shift, start.crashed = t.Target, t.Shift, nil
			start.noteCrashes(t)
			bytes := start.appendTo(nil)
			// Of very many starts, only those are stored that lead somewhere.
			useful := true
			if skip > 0 {
				useful, err = e.leadsOn(ctx, string(bytes))
			}
			if useful {
				to.Add(bytes, inclusion.NoStep, 0, 0)
			}
		}
		return !more && err == nil
	})
	if err == nil {
		err = failure
	}
	return more, err
}

func (e *explainer) leadsOn(ctx context.Context, bytes string) (bool, error) {
	e.progress()
	standing, err := e.choose(ctx, bytes)
	if err != nil || standing == inclusion.Complete || len(e.choices) > 0 {
		return err == nil, err
	}
	if standing != inclusion.Allowed {
		return false, nil
	}
	// A rejection needs the start that comes nearest to the event.
	if e.starts.kept && e.nearest.compare(e.starts.nearest) <= 0 {
		e.starts.dropped = true
		return false, nil
	}
	e.starts.kept, e.starts.nearest = true, e.nearest
	return true, nil
}

func (e *explainer) Expand(ctx context.Context, bytes string, to *inclusion.Successors) (inclusion.Standing, error) {
	e.progress()
	standing, err := e.choose(ctx, bytes)
	if err != nil {
		return standing, err
	}
	for _, c := range e.choices {
		if err := e.follow(ctx, c, to); err != nil {
			return standing, err
		}
	}
	return standing, nil
}

// expand makes a point the one at hand, and reports whether it is within the invariants.
func (e *explainer) expand(ctx context.Context, bytes string) (allowed bool, err error) {
	e.load(bytes, len(e.sources))
	atoms, steps, err := e.worker.Expand(ctx, e.state)
	e.steps = steps
	return err == nil && e.allows(atoms), err
}

// choose judges a point, and lists the choices there. The one to try first comes last.
func (e *explainer) choose(ctx context.Context, bytes string) (inclusion.Standing, error) {
	e.choices, e.nearest = e.choices[:0], fit{}
	allowed, err := e.expand(ctx, bytes)
	if err != nil {
		return inclusion.Unjudged, err
	}
	if !allowed && !e.lenient {
		// An invariant may seem false because working it out went past a limit.
		e.pruned = true
		e.chooseNameless()
		return inclusion.Forbidden, nil
	}
	more, err := e.readNext()
	if !more || err != nil {
		return inclusion.Complete, err
	}
	if log := e.describesStart(); log != noLog {
		e.nearest = e.fitState(e.next[log], e.next[log].Process, e.state, e.shift)
		if e.nearest.grade == fits {
			e.choices = append(e.choices, choice{step: inclusion.NoStep, log: log})
		}
		return inclusion.Allowed, nil
	}
	return inclusion.Allowed, e.chooseSteps()
}

// readNext looks up the next event of each log, and reports whether there is any.
func (e *explainer) readNext() (more bool, err error) {
	for log, source := range e.sources {
		e.next[log], err = source.event(e.positions[log])
		if err != nil {
			return false, err
		}
		more = more || e.next[log] != nil
	}
	return more, nil
}

// describesStart returns a log whose next event is about the start state. No step comes before that.
func (e *explainer) describesStart() int {
	return slices.IndexFunc(e.next, func(event *eventlog.Event) bool { return event != nil && event.Start })
}

// chooseNameless lists the steps that went past a limit before all their movers were known.
func (e *explainer) chooseNameless() {
	for i := range e.steps {
		if t := &e.steps[i]; t.Property == system.LimitReached && (len(t.Movers) == 0 || e.simultaneous) {
			e.choices = append(e.choices, choice{step: i, log: noLog})
		}
	}
}

func (e *explainer) chooseSteps() error {
	e.chooseCrashes()
	for i := len(e.steps) - 1; i >= 0; i-- {
		t := &e.steps[i]
		if len(t.Movers) == 0 || t.Lost > 0 && e.reduces && e.skipsLosses {
			continue
		}
		for log, event := range e.next {
			mover := 0
			if event != nil && event.Whole {
				mover = allMovers
			} else if event == nil || len(t.Movers) > 1 {
				continue
			}
			fit := e.fit(event, i, mover)
			if fit.compare(e.nearest) > 0 {
				e.nearest = fit
			}
			if fit.grade >= unfinished {
				e.choices = append(e.choices, choice{step: i, log: log})
			}
		}
		if len(t.Movers) > 1 {
			j, err := e.jointOf(i)
			if err != nil {
				return err
			}
			j.each(func(counts []int) {
				e.choices = append(e.choices, choice{step: i, log: noLog, counts: slices.Clone(counts)})
			})
		} else if e.hidden.has(t.Movers[0]) {
			e.choices = append(e.choices, choice{step: i, log: noLog})
		}
	}
	if e.order != nil {
		e.choices = e.order.arrange(&e.expansion, e.next, e.choices, e.reduces)
	}
	e.chooseNameless()
	return nil
}

// follow adds the point that a choice leads to, unless its step fails.
func (e *explainer) follow(ctx context.Context, c choice, to *inclusion.Successors) error {
	e.target = point{
		state: e.state, shift: e.shift,
		positions: append(e.target.positions[:0], e.positions...), crashed: append(e.target.crashed[:0], e.crashed...),
	}
	events, cost := 0, 0
	if c.crash != nil {
		e.target.forgetCrash(c.crash.Process)
	}
	if c.log != noLog {
		e.target.positions[c.log]++
		events++
	}
	for log, count := range c.counts {
		e.target.positions[log] += count
		events += count
	}
	if c.step != inclusion.NoStep {
		t := &e.steps[c.step]
		if t.Target == nil || t.Failed && !e.lenient {
			return e.prune(ctx, t, to)
		}
		shift, err := system.AddEpochs(e.shift, t.Shift)
		if err != nil {
			e.pruned = true
			to.Miss(&system.Problem{Property: system.LimitReached, Message: err.Error()})
			return nil
		}
		e.target.state, e.target.shift = t.Target, shift
		e.target.noteCrashes(t)
		// The plainest explanation is tried first.
		cost = len(t.Movers) - events + t.Lost + t.Mishaps
		if events > 0 && !t.Movers[0].IsDeclared() {
			cost++
		}
	}
	e.bytes = e.target.appendTo(e.bytes[:0])
	to.Add(e.bytes, c.step, events, cost)
	return nil
}

// prune passes over a step that fails. If it only went past a limit, a run may have been missed.
func (e *explainer) prune(ctx context.Context, t *system.Transition, to *inclusion.Successors) error {
	e.pruned = true
	if t.Property != system.LimitReached || to.HasGap() {
		return nil
	}
	gap := &system.Problem{Property: system.LimitReached, Message: "a value grew past what can be stored"}
	steps, _, err := e.narrator.Steps(ctx, e.state)
	for _, step := range steps {
		if i := len(step.Problems) - 1; i >= 0 && step.Problems[i].Property == system.LimitReached {
			gap = &step.Problems[i]
		}
	}
	to.Miss(gap)
	return err
}

func (e *explainer) Retain(points iter.Seq[string]) {
	least := slices.Repeat([]int{math.MaxInt}, len(e.sources))
	var p point
	for bytes := range points {
		p.load(bytes, len(least))
		for log, position := range p.positions {
			least[log] = min(least[log], position)
		}
	}
	for log, source := range e.sources {
		source.release(least[log])
	}
}
