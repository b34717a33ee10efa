package gosystem

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// An edgeWriter adds steps to a batch. It judges each against the bounds and the step
// invariants, and labels it. The movers of a step are indices into the branches.
type edgeWriter[S comparable] struct {
	program  *program[S]
	eval     *evaluator[S]
	branches *branchList
	labeller *labeller

	batch  system.Batch
	calls  []uint64         // what the calls of the batch point into
	status system.Status    // of the current source
	broken []system.Problem // the step invariants that the current step breaks

	// listen, if it is set, hears of each edge, and of each failed step with a nil target.
	listen func(movers []int, target system.State, cut bool, problems []system.Problem)
	alone  [1]int // the movers of a step that has one
}

// endSource closes the current source's row, and returns its atoms.
func (e *edgeWriter[S]) endSource() []uint64 {
	b := &e.batch
	b.Ends = append(b.Ends, uint32(len(b.Targets)/e.program.words))
	b.Status = append(b.Status, e.status)
	first := len(b.Atoms)
	for range e.program.info.AtomWords() {
		b.Atoms = append(b.Atoms, 0)
	}
	return b.Atoms[first:]
}

// addAlone adds the step that one branch makes by itself.
func (e *edgeWriter[S]) addAlone(index int) {
	e.alone[0] = index
	if b := &e.branches.list[index]; b.problem != nil {
		e.addFailed(e.alone[:], b.problem)
	} else {
		e.add(e.alone[:], e.branches.target(b))
	}
}

func (e *edgeWriter[S]) addFailedBranches() {
	for i := range e.branches.list {
		if e.branches.list[i].problem != nil {
			e.addAlone(i)
		}
	}
}

func (e *edgeWriter[S]) addFailed(movers []int, problem *system.Problem) {
	e.addFailure(problem)
	if e.listen != nil {
		e.listen(movers, nil, false, []system.Problem{*problem})
	}
}

func (e *edgeWriter[S]) addFailure(problem *system.Problem) {
	e.batch.Failures = append(e.batch.Failures, system.Failure{Source: len(e.batch.Ends), Property: problem.Property})
}

func (e *edgeWriter[S]) add(movers []int, target system.State) {
	starting := e.branches.list[movers[0]].isStart()
	inside, problem := e.withinBounds(target)
	e.broken = e.broken[:0]
	if inside && !starting {
		problem = e.judgeStep(target)
	}
	if problem != nil {
		e.addFailed(movers, problem)
		return
	}
	b, view := &e.batch, &e.program.view
	if inside {
		b.Transitions++
	} else {
		e.status |= system.Cut
		target = e.eval.packed
		if starting || !view.Labels {
			return
		}
	}
	for i := range e.broken {
		e.addFailure(&e.broken[i])
	}
	hasCalls := inside && e.program.observesCalls && e.addCalls(movers)
	if starting || view.Loops || hasCalls || !slices.Equal(target, e.eval.packed) {
		b.Targets = append(b.Targets, target...)
		if view.Labels {
			b.Labels = append(b.Labels, e.labeller.id(movers, !inside))
		}
	}
	if e.listen != nil {
		e.listen(movers, target, !inside, e.broken)
	}
}

// addCalls enters those of the edge that is added next, and reports whether there are any.
func (e *edgeWriter[S]) addCalls(movers []int) bool {
	first := len(e.calls)
	for _, index := range movers {
		e.calls = append(e.calls, e.branches.list[index].calls...)
	}
	if len(e.calls) == first {
		return false
	}
	edge := len(e.batch.Targets) / e.program.words
	e.batch.Calls = append(e.batch.Calls, system.EdgeCalls{Edge: edge, Packed: e.calls[first:]})
	return true
}

func (e *edgeWriter[S]) withinBounds(target system.State) (bool, *system.Problem) {
	for _, bound := range e.program.bounds {
		inside, problem := e.eval.test(e.program.atoms[bound], e.eval.unpackNext(target))
		if !inside {
			return false, problem
		}
	}
	return true, nil
}

// judgeStep lists the step invariants that are broken, and returns what keeps one from being judged.
func (e *edgeWriter[S]) judgeStep(target system.State) *system.Problem {
	for _, index := range e.program.stepProperties {
		holds, problem := e.eval.testStep(e.program.stepInvariants[index], target)
		if problem != nil {
			return problem
		}
		if !holds {
			property := &e.program.info.Properties[index]
			message := property.Name + " is false across this step"
			e.broken = append(e.broken, system.Problem{Property: index, Message: message, At: property.At})
		}
	}
	return nil
}
