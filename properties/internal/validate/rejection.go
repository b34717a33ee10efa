package validate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

const (
	// mostDiagnosed is how many states of a search that is left open are compared with the events that fit none.
	// MostShown is how many states a rejection lists.
	mostDiagnosed, mostShown = 1 << 14, 8
)

// reject explains a search that has found no run. The verdict stands even if a limit cuts that short.
func (v *validation) reject(next []Misfit) (*Rejection, error) {
	ctx := v.plan.Retracer.Context
	v.reduces, v.progress = false, func() {}
	var r *Rejection
	err := v.machine.fit(ctx, func() error {
		r = &Rejection{}
		v.plan.Retracer.Info, v.plan.Retracer.Narrator = v.info, v.narrator
		if v.search.Events() < 0 {
			return v.rejectStart(r)
		}
		return v.rejectEvent(ctx, r)
	}, v.rewrite)
	if v.plan.Retracer.StopReason(err) == "" {
		return r, err
	}
	if r.Misfits == nil {
		r.Misfits = next
	}
	return r, nil
}

// doubts says why the runs that were tried stop, for a search that is left open. Failing that, it returns next.
func (v *validation) doubts(next []Misfit) (misfits []Misfit) {
	diagnoses, err := v.nearestMoves(v.plan.Retracer.Context, mostDiagnosed)
	if err != nil || len(diagnoses) == 0 || diagnoses[0].fit.grade >= unfinished {
		return next
	}
	for _, d := range diagnoses {
		misfits = append(misfits, Misfit{d.event.At, "in the runs that were tried, " + d.reason(v.info)})
	}
	return misfits
}

// rejectStart is for a system whose start states all violate a property.
func (v *validation) rejectStart(r *Rejection) error {
	retracer := &v.plan.Retracer
	var path []system.State
	if starts := v.search.Furthest(); len(starts) > 0 {
		path = append(path, v.pointOf(starts[0]).state)
	}
	for _, watch := range v.plan.Watches {
		example, err := retracer.Confirm(watch, path, nil)
		if err != nil {
			return err
		}
		if example != nil && len(example.Run.Steps) == 0 {
			r.Trace, err = retracer.Trace(example.Run, example.Finding)
			return err
		}
	}
	return nil
}

func (v *validation) pointOf(node *inclusion.Node) (p point) {
	p.load(node.State(), len(v.sources))
	return p
}

func (v *validation) rejectEvent(ctx context.Context, r *Rejection) error {
	diagnoses, err := v.nearestMoves(ctx, math.MaxInt)
	if err != nil {
		return err
	}
	for _, d := range diagnoses {
		d.partial = v.starts.dropped && v.search.Events() == 0
		r.Misfits = append(r.Misfits, Misfit{d.event.At, d.reason(v.info)})
	}
	v.listPossible(r, diagnoses[0].node)
	if breach, err := v.findBreach(ctx); err != nil {
		return err
	} else if breach != nil {
		v.listPossible(r, breach.from)
		r.Misfits = []Misfit{{breach.event.At, "the only runs that explain it " + whatHappens(breach.finding)}}
		r.Trace, err = v.traceOf(breach.path, nil, breach.finding)
		return err
	}
	nearest := diagnoses[0]
	finding := counterexamples.Finding{
		Headline: fmt.Sprintf("no step from here fits %v: %s", nearest.event.At, r.Misfits[0].Reason),
	}
	failing, failure, err := v.failureOf(ctx, nearest)
	if err != nil {
		return err
	}
	if failure != nil {
		finding = *failure
		r.Misfits[0].Reason = "the only runs that could explain it " + whatHappens(finding)
	}
	r.Trace, err = v.traceOf(pathTo(nearest.node), failing, finding)
	return err
}

func whatHappens(finding counterexamples.Finding) string {
	if property := finding.Property; property.Kind != property.Name {
		return fmt.Sprintf("violate the %s %s", property.Kind, property.Name)
	}
	return "go wrong: " + finding.Headline
}

// nearestMoves diagnoses the next event of each log, the nearest first. The longest explanations
// may stop at different lines, so it takes those that come nearest to going on.
func (v *validation) nearestMoves(ctx context.Context, mostStates int) ([]diagnosis, error) {
	groups := map[string][]diagnosis{}
	var nearest []diagnosis
	var best diagnosis
	diagnosed := 0
	for _, node := range v.search.Furthest() {
		if node.Standing != inclusion.Allowed || diagnosed == mostStates {
			continue
		}
		diagnosed++
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := v.expand(ctx, node.State()); err != nil {
			return nil, err
		}
		key := fmt.Sprint(v.positions)
		if groups[key] == nil {
			groups[key] = make([]diagnosis, len(v.sources))
		}
		if err := v.diagnose(node, groups[key]); err != nil {
			return nil, err
		}
		for _, d := range groups[key] {
			if d.event != nil && (nearest == nil || d.compareBlame(&best) > 0) {
				nearest, best = groups[key], d
			}
		}
	}
	nearest = slices.DeleteFunc(nearest, func(d diagnosis) bool { return d.event == nil })
	// A process that cannot receive may only be waiting for one that cannot act.
	waits := func(d diagnosis) int {
		receives := func(m system.MoveType) bool { return m.Kind == system.Receives && m.Action == d.event.Action }
		return int(system.BoolValue(slices.ContainsFunc(v.schema.Moves, receives)).Int)
	}
	slices.SortStableFunc(nearest, func(a, b diagnosis) int {
		if order := b.compareBlame(&a); order != 0 {
			return order
		}
		return waits(a) - waits(b)
	})
	if i := slices.IndexFunc(nearest, func(d diagnosis) bool { return d.fit.grade == fits }); i > 0 {
		nearest = nearest[:i]
	}
	return nearest, nil
}

// listPossible lists the states that are at the same lines as that of a node, which comes first if it is allowed.
func (v *validation) listPossible(r *Rejection, first *inclusion.Node) {
	r.Possible, r.Count = nil, 0
	positions := v.pointOf(first).positions
	listed := map[string]bool{}
	for _, node := range slices.Concat([]*inclusion.Node{first}, v.search.Furthest()) {
		p := v.pointOf(node)
		p.crashed = nil // points that differ only there have one state
		key := string(p.appendTo(nil))
		if listed[key] || node.Standing != inclusion.Allowed || !slices.Equal(p.positions, positions) {
			continue
		}
		listed[key] = true
		r.Count++
		if r.Count <= mostShown {
			r.Possible = append(r.Possible, shifted(v.narrator.Show(p.state), p.shift))
		}
	}
}

func shifted(s system.Snapshot, by int64) system.Snapshot {
	for i := range s.Variables {
		s.Variables[i].Value = s.Variables[i].Value.Shifted(by)
	}
	for i := range s.Messages {
		s.Messages[i].Message = s.Messages[i].Message.Shifted(by)
	}
	return s
}

// failureOf returns a step that would be the move of an event, if it did not fail before its end.
func (v *validation) failureOf(ctx context.Context, d diagnosis) ([]system.Step, *counterexamples.Finding, error) {
	if d.event.Start || d.fit.grade != otherMove && d.fit.grade != unfinished {
		return nil, nil, nil
	}
	at := v.pointOf(d.node)
	isMove := func(m system.Move) bool {
		return isMoveOf(d.event, &m.Mover) && v.hasArgumentsOf(d.event, m, at.shift)
	}
	steps, _, err := v.narrator.Steps(ctx, at.state)
	for i, step := range steps {
		for _, watch := range v.plan.Watches {
			finding := watch.OnStep(step)
			if finding != nil && finding.Violates() && step.Target == nil && slices.ContainsFunc(step.Moves, isMove) {
				return steps[i : i+1], finding, nil
			}
		}
	}
	return nil, nil, err
}

// hasArgumentsOf reports whether a move has the arguments that an event gives, as far as it got to have any.
func (v *validation) hasArgumentsOf(event *eventlog.Event, move system.Move, shift int64) bool {
	arguments := slices.Clone(move.Args)
	if received := move.Received; received != nil {
		for i, field := range received.Message.Items {
			arguments = append(arguments, system.Binding{Name: received.Message.Keys[i].Name, Value: field})
		}
		sender := system.Value{Kind: system.Symbol, Name: v.info.Processes[received.From]}
		arguments = append(arguments, system.Binding{Name: system.SenderParam, Value: sender})
	}
	return !slices.ContainsFunc(event.Arguments, func(entry eventlog.Entry) bool {
		value, has := argument(arguments, entry.Name)
		return has && !entry.Fits(value, shift)
	})
}
