package counterexamples

import (
	"sort"

	"github.com/mc/mc/model/system"
)

// A system may need a step of its own for a fault that a trace has as part of another.

// faultsAfter returns the steps that must come between a match and the trace's next
// step, if any is due: a crash, or else the loss of a message.
func (r *replayer) faultsAfter(at *match) (next []*match, due bool, err error) {
	if len(r.trace.StepInto(at.index).Faulty) == 0 {
		return nil, false, nil
	}
	steps, _, err := r.narrator.Steps(r.ctx, at.step.Target)
	if err != nil {
		return nil, false, err
	}
	for _, step := range steps {
		m := step.Moves[0]
		switch {
		case len(at.crashes) == 0 && m.Kind == system.Misses && r.wasEmpty(*m.Received, at.index):
			return []*match{at.then(step)}, true, nil
		case len(at.crashes) > 0 && m.Kind == system.Crashes && r.sameProcess(at.crashes[0].Process, m.Process) &&
			compareChoices(at.crashes[0].Choices, m.Choices) == alike:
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

// A linkChange is a step of a trace that left a link with other mail.
type linkChange struct {
	step  int
	empty bool
}

// wasEmpty reports whether the trace has no mail on an envelope's link in some state.
// A trace in which a crash cleared the mail, or a send was discarded, is followed by
// missing those messages at once.
func (r *replayer) wasEmpty(e system.Envelope, state int) bool {
	if r.links == nil {
		r.links = map[[2]int][]linkChange{}
		for i, step := range r.trace.AllSteps() {
			for _, link := range step.Links {
				ends := [2]int{r.processes[link.From], r.processes[link.To]}
				r.links[ends] = append(r.links[ends], linkChange{i, len(link.Messages) == 0})
			}
		}
	}
	changes := r.links[[2]int{e.From, e.To}]
	later := sort.Search(len(changes), func(i int) bool { return changes[i].step > state })
	return later == 0 || changes[later-1].empty
}

// isSpare reports whether a run can do without a recorded step that is no longer on
// offer: the message that it missed is not sent, or nobody reads what it set.
func isSpare(moves []system.Move) bool {
	return moves[0].Kind == system.Misses || moves[0].Kind == system.Tampers
}
