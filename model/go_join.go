package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A joiner is the working space in which branches become edges.
type joiner[S comparable] struct {
	movers   []int // indices into branches
	joint    system.State
	problems []system.Problem

	// Under a daemon that moves several processes.
	offers     []offer
	overwrites []overwrite
	changed    cell[S] // the target of the branch whose changes are tried on the others
	rerun      Turn
}

// An offer is the branches of one process.
type offer struct {
	first, end int
	obliged    bool // the process may not sit out
}

// joinSingly makes an edge of each start branch.
func (w *goWorker[S]) joinSingly() {
	w.err = isolate(func() error {
		for i := range w.branches {
			w.joinAlone(i)
		}
		return w.err
	})
}

// branchesPerPoll is how often the joining of single branches looks at its context.
const branchesPerPoll = 64

// joinCentrally makes an edge of each branch.
func (w *goWorker[S]) joinCentrally(ctx context.Context) {
	for i := range w.branches {
		if (i+1)%branchesPerPoll == 0 && w.interrupted(ctx) {
			return
		}
		w.joinAlone(i)
	}
}

func (w *goWorker[S]) joinAlone(index int) {
	w.movers = append(w.movers[:0], index)
	if b := &w.branches[index]; b.problem != nil {
		w.fail(b.problem)
	} else {
		w.edge(w.target(b))
	}
}

// joinUnderDaemon makes an edge of each set of branches that the daemon allows.
func (w *goWorker[S]) joinUnderDaemon(ctx context.Context) {
	w.movers = w.movers[:0]
	switch sets := w.listOffers(); {
	case sets > maxBranches+1: // one may be the empty set, which is no step
		w.err = cmp.Or(w.err, errTooManySuccessors)
	case sets > 0:
		w.findOverwrites(ctx)
		w.joinFrom(ctx, w.offers)
	}
	for i := range w.branches {
		if w.branches[i].problem != nil {
			w.joinAlone(i)
		}
	}
}

// listOffers groups the branches by process, and returns how many sets of them
// the daemon allows. The count stops growing once it is far too large.
func (w *goWorker[S]) listOffers() (sets int64) {
	w.offers, sets = w.offers[:0], 1
	synchronous := Daemon(w.info.Assumptions.Daemon) == Synchronous
	for first := 0; first < len(w.branches); {
		o, parts := offer{first: first, end: first}, int64(0)
		process := w.ruleOf(&w.branches[first]).mover.Process
		for ; o.end < len(w.branches) && w.ruleOf(&w.branches[o.end]).mover.Process == process; o.end++ {
			b := &w.branches[o.end]
			o.obliged = o.obliged || synchronous && !w.ruleOf(b).mover.Optional
			if b.problem == nil {
				parts++
			}
		}
		if !o.obliged {
			parts++
		}
		sets = min(sets*parts, 2*maxBranches)
		w.offers, first = append(w.offers, o), o.end
	}
	return sets
}

// joinFrom tries each part for each of the processes that are not yet decided.
func (w *goWorker[S]) joinFrom(ctx context.Context, undecided []offer) {
	if len(undecided) == 0 {
		if len(w.movers) > 0 && !w.interrupted(ctx) {
			w.joinMovers()
		}
		return
	}
	o := undecided[0]
	if !o.obliged {
		w.joinFrom(ctx, undecided[1:])
	}
	for i := o.first; i < o.end && w.err == nil; i++ {
		if w.branches[i].problem == nil {
			w.movers = append(w.movers, i)
			w.joinFrom(ctx, undecided[1:])
			w.movers = w.movers[:len(w.movers)-1]
		}
	}
}

// joinMovers merges the movers' changes, unless two of them meet in one place.
func (w *goWorker[S]) joinMovers() {
	if problem := w.overwriteAmongMovers(); problem != nil {
		w.fail(problem)
		return
	}
	w.joint = append(w.joint[:0], w.packed...)
	for _, index := range w.movers {
		b := &w.branches[index]
		target := w.target(b)
		for _, place := range w.packing.places {
			if place.differs(target, w.packed) && place.differs(w.joint, w.packed) {
				w.fail(&system.Problem{Property: system.RunTimeError, Message: fmt.Sprintf("two processes change %s in one step", place.name), At: w.ruleOf(b).at})
				return
			}
		}
		for i, word := range target {
			w.joint[i] ^= word ^ w.packed[i]
		}
	}
	w.edge(w.joint)
}

func (w *goWorker[S]) fail(problem *system.Problem) {
	w.batch.Failures = append(w.batch.Failures, system.Failure{Source: len(w.batch.Ends), Property: problem.Property})
	if w.tell != nil {
		w.tell(w.movers, nil, false, []system.Problem{*problem})
	}
}

// edge adds the step of the current movers to the batch.
func (w *goWorker[S]) edge(target system.State) {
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
		w.status |= system.Cut
		target = w.packed
		if starting || !w.view.Labels {
			return
		}
	}
	for _, problem := range w.problems {
		b.Failures = append(b.Failures, system.Failure{Source: len(b.Ends), Property: problem.Property})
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
func (w *goWorker[S]) unpackNext(target system.State) *S {
	w.next = cell[S]{}
	w.packing.unpack(target, w.next.bytes())
	return &w.next.state
}

func (w *goWorker[S]) within(target system.State) (bool, *system.Problem) {
	for _, bound := range w.bounds {
		if inside, problem := w.test(bound, w.unpackNext(target)); !inside {
			return false, problem
		}
	}
	return true, nil
}

// judgeStep adds the step invariants that fail to problems, and returns what
// keeps one from being judged.
func (w *goWorker[S]) judgeStep(target system.State) *system.Problem {
	for _, index := range w.stepClaims {
		across := w.steps[index]
		var holds bool
		var problem *system.Problem
		if w.careful {
			holds, problem = w.testCarefully(func(after *S) bool { return across(&w.source.state, after) }, w.unpackNext(target))
		} else {
			holds = across(&w.source.state, w.unpackNext(target))
		}
		if problem != nil {
			return problem
		}
		if claim := &w.info.Properties[index]; !holds {
			w.problems = append(w.problems, system.Problem{Property: index, Message: claim.Name + " is false across this step", At: claim.At})
		}
	}
	return nil
}
