package model

import (
	"context"
	"fmt"
	"slices"
)

// A joiner is the working space in which branches become edges.
type joiner struct {
	movers   []int // indices into branches
	joint    State
	problems []Problem
}

// joinSingly makes an edge of each branch.
func (w *goWorker[S]) joinSingly() {
	for i := range w.branches {
		w.movers = append(w.movers[:0], i)
		if b := &w.branches[i]; b.problem != nil {
			w.fail(b.problem)
		} else {
			w.edge(w.target(b))
		}
	}
}

// joinUnderDaemon makes an edge of each set of branches that the daemon allows.
func (w *goWorker[S]) joinUnderDaemon(ctx context.Context) {
	w.movers = w.movers[:0]
	w.joinFrom(ctx, 0)
	for i := range w.branches {
		if problem := w.branches[i].problem; problem != nil {
			w.movers = append(w.movers[:0], i)
			w.fail(problem)
		}
	}
}

// joinFrom tries each part for the process whose branches begin at first.
func (w *goWorker[S]) joinFrom(ctx context.Context, first int) {
	if first == len(w.branches) {
		if len(w.movers) > 0 && !w.interrupted(ctx) {
			w.joinMovers()
		}
		return
	}
	process := w.ruleOf(&w.branches[first]).mover.Process
	end, obliged := first, false
	for ; end < len(w.branches) && w.ruleOf(&w.branches[end]).mover.Process == process; end++ {
		obliged = obliged || !w.ruleOf(&w.branches[end]).mover.Optional
	}
	if !obliged || Daemon(w.info.Assumptions.Daemon) == Distributed {
		w.joinFrom(ctx, end)
	}
	for i := first; i < end && w.err == nil; i++ {
		if w.branches[i].problem == nil {
			w.movers = append(w.movers, i)
			w.joinFrom(ctx, end)
			w.movers = w.movers[:len(w.movers)-1]
		}
	}
}

// joinMovers merges the movers' changes, unless two of them meet in one place.
func (w *goWorker[S]) joinMovers() {
	w.joint = append(w.joint[:0], w.packed...)
	for _, index := range w.movers {
		b := &w.branches[index]
		target := w.target(b)
		for _, place := range w.packing.places {
			if place.differs(target, w.packed) && place.differs(w.joint, w.packed) {
				w.fail(&Problem{Claim: RunTimeError, Message: fmt.Sprintf("two processes change %s in one step", place.name), At: w.ruleOf(b).at})
				return
			}
		}
		for i, word := range target {
			w.joint[i] ^= word ^ w.packed[i]
		}
	}
	w.edge(w.joint)
}

func (w *goWorker[S]) fail(problem *Problem) {
	w.batch.Failures = append(w.batch.Failures, Failure{len(w.batch.Ends), problem.Claim})
	if w.tell != nil {
		w.tell(w.movers, nil, false, []Problem{*problem})
	}
}

// edge adds the step of the current movers to the batch.
func (w *goWorker[S]) edge(target State) {
	starting := w.branches[w.movers[0]].index < 0
	inside, problem := w.within(target)
	w.problems = w.problems[:0]
	if inside && !starting {
		problem = w.judgeStep(target)
	}
	if problem != nil {
		w.fail(problem)
		return
	}
	b := &w.batch
	if inside {
		b.Transitions++
	} else {
		w.status |= Cut
		target = w.packed
		if starting || !w.view.Labels {
			return
		}
	}
	for _, problem := range w.problems {
		b.Failures = append(b.Failures, Failure{len(b.Ends), problem.Claim})
	}
	if starting || w.view.Loops || !slices.Equal(target, w.packed) {
		b.Targets = append(b.Targets, target...)
		if w.view.Labels {
			b.Labels = append(b.Labels, w.labelID(w.movers, !inside))
		}
	}
	if w.tell != nil {
		w.tell(w.movers, target, !inside, w.problems)
	}
}

// unpackNext decodes a target where conditions can look at it.
func (w *goWorker[S]) unpackNext(target State) *S {
	w.next = cell[S]{}
	w.packing.unpack(target, w.next.bytes())
	return &w.next.state
}

func (w *goWorker[S]) within(target State) (bool, *Problem) {
	for _, bound := range w.bounds {
		if inside, problem := w.test(bound, w.unpackNext(target)); !inside {
			return false, problem
		}
	}
	return true, nil
}

// judgeStep adds the step invariants that fail to problems, and returns what
// keeps one from being judged.
func (w *goWorker[S]) judgeStep(target State) *Problem {
	for _, index := range w.stepClaims {
		across := w.steps[index]
		var holds bool
		var problem *Problem
		if w.careful {
			holds, problem = w.testCarefully(func(after *S) bool { return across(&w.source.state, after) }, w.unpackNext(target))
		} else {
			holds = across(&w.source.state, w.unpackNext(target))
		}
		if problem != nil {
			return problem
		}
		if claim := &w.info.Claims[index]; !holds {
			w.problems = append(w.problems, Problem{Claim: index, Message: claim.Name + " is false across this step", At: claim.At})
		}
	}
	return nil
}
