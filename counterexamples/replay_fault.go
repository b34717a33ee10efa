package counterexamples

import (
	"slices"
	"sort"
	"strings"

	"github.com/mc/mc/model/system"
)

// A system may need a step of its own for a fault that a trace has as part of another.

// faultsAfter returns the steps that must come between a match and the trace's next
// step, if any is due: a crash, or else the loss of a message.
func (r *replayer) faultsAfter(at *match) (next []*match, due bool, err error) {
	if len(r.trace.StepInto(at.index).Faulty) == 0 {
		return nil, false, nil
	}
	steps, _, err := r.stepsAmong(at, aloneOptions)
	if err != nil {
		return nil, false, err
	}
	if r.links == nil {
		r.links = newLinkHistory(r.trace, r.processes)
	}
	for _, step := range steps {
		m := step.Moves[0]
		// In lock step, messages are missed as part of a round.
		onlyMisses := m.Kind == system.Misses && !r.info.Assumptions.LockStep()
		switch {
		case len(at.crashes) == 0 && onlyMisses && r.links.wasEmpty(*m.Received, at.index):
			return []*match{at.then(step)}, true, nil
		case len(at.crashes) > 0 && m.Kind == system.Crashes && r.sameProcess(at.crashes[0].Process, m.Process) &&
			compareChoices(at.crashes[0].Choices, m.Choices) == agrees:
			crash := at.then(step)
			crash.crashes = at.crashes[1:]
			next = append(next, crash)
		}
	}
	if len(at.crashes) > 0 && len(next) == 0 {
		r.refuse(at, at.index, r.trace.ProcessName(at.crashes[0].Process)+" can no longer crash here")
	}
	return next, len(at.crashes) > 0, nil
}

// noteTampering leaves runs untried if a byzantine process may set a variable that the
// trace lacks, since that takes a step which the trace lacks too.
func (r *replayer) noteTampering() {
	last := r.trace.StepInto(len(r.trace.Steps))
	if r.glossary == nil || len(last.Faulty) == 0 || !strings.Contains(r.info.Assumptions.Faults, "byzantine") {
		return
	}
	for path := range r.glossary.Variables {
		if _, recorded := r.indices[path]; !recorded {
			r.leaveUntried("a byzantine process may set a new variable")
		}
	}
}

// A linkChange is a step of a trace that left a link with other messages.
type linkChange struct {
	step  int
	empty bool
}

// A linkHistory has the changes of each link in a trace, under the system's process numbers.
type linkHistory map[[2]int][]linkChange

func newLinkHistory(t *Trace, processes map[int]int) linkHistory {
	history := linkHistory{}
	for i, step := range t.AllSteps() {
		for _, link := range step.Links {
			ends := [2]int{processes[link.From], processes[link.To]}
			history[ends] = append(history[ends], linkChange{i, len(link.Messages) == 0})
		}
	}
	return history
}

// wasEmpty reports whether the trace has no message on an envelope's link in some state.
// If the system has one there, the trace dropped it in a crash or discarded its send, and
// the replay must have the receiver miss it at once.
func (h linkHistory) wasEmpty(e system.Envelope, state int) bool {
	changes := h[[2]int{e.From, e.To}]
	later := sort.Search(len(changes), func(i int) bool { return changes[i].step > state })
	return later == 0 || changes[later-1].empty
}

// canSkip reports whether a run can do without a recorded step that is no longer on
// offer: the message that it missed is not sent, or nobody reads what it set.
func canSkip(moves []system.Move) bool {
	needed := func(m system.Move) bool { return m.Kind != system.Misses && m.Kind != system.Tampers }
	return !slices.ContainsFunc(moves, needed)
}
