package stepper

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

const (
	mayEnd  = "The run may end here."
	noMoves = "There are no moves."
)

// A Move is a step that may extend a run, or a start state.
type Move struct {
	Text   string `json:"text"`
	Remark string `json:"remark"` // "leaves the bounds", "goes wrong" or empty
	// Allowed is false for a move that leaves the bounds.
	Allowed bool `json:"allowed"`
}

// moves words the first steps that may extend the run.
func (w *walk) moves(ctx context.Context, most int) ([]Move, error) {
	shown := w.next[:min(most, len(w.next))]
	moves, starts := make([]Move, len(shown)), []counterexamples.Step(nil)
	for i, step := range shown {
		told, err := w.tell(ctx, len(w.run.Steps), step)
		if err != nil {
			return nil, err
		}
		if w.begun() {
			moves[i].Text = counterexamples.Describe(w.info.Processes, told.Steps[0].Moves)
		} else {
			starts = append(starts, told.Start)
		}
		moves[i].Allowed = !step.Label.Cut
		if step.Label.Cut {
			moves[i].Remark = "leaves the bounds"
		} else if len(step.Problems) > 0 {
			moves[i].Remark = "goes wrong"
		}
	}
	differing := differingVariables(starts)
	for i, start := range starts {
		moves[i].Text = w.describeStart(start, differing)
	}
	return moves, nil
}

// differingVariables returns the indices of the variables that do not have one value in all starts.
func differingVariables(starts []counterexamples.Step) map[int]bool {
	var first []string
	differing := map[int]bool{}
	for _, start := range starts {
		for i, v := range start.Changed {
			if i == len(first) {
				first = append(first, v.Value.String())
			} else if v.Value.String() != first[i] {
				differing[i] = true
			}
		}
	}
	return differing
}

// describeStart gives what tells a start from the others: its variables where they
// differ, who is faulty, what the network did, and its choices if no variable shows them.
func (w *walk) describeStart(start counterexamples.Step, differing map[int]bool) string {
	var words []string
	for i, v := range start.Changed {
		if differing[i] {
			words = append(words, v.Path(w.info)+" = "+v.Value.String())
		}
	}
	shownByVariables := len(words) > 0
	for _, process := range start.Faulty {
		words = append(words, w.info.Processes[process]+" is faulty")
	}
	// Where the network moves, the order of all the moves tells starts apart.
	inOrder := slices.ContainsFunc(start.Moves, func(m system.Move) bool { return m.Kind.OfNetwork() })
	telling := slices.DeleteFunc(slices.Clone(start.Moves), func(m system.Move) bool {
		lost := slices.ContainsFunc(m.Sent, func(e system.Envelope) bool { return e.Delivery == system.Lost })
		return !inOrder && !lost && (len(m.Choices) == 0 || shownByVariables)
	})
	if len(telling) > 0 {
		words = append(words, counterexamples.Describe(w.info.Processes, telling))
	}
	return cmp.Or(strings.Join(words, ", "), "the start")
}

// violations words what the last step and the last state violate.
func (w *walk) violations(ctx context.Context) (all []string, err error) {
	for _, finding := range w.findings() {
		words := finding.Property.Name + " is violated"
		if finding.Property.At == (system.Position{}) && finding.Headline != "" {
			words = finding.Property.Name + ": " + finding.Headline
		}
		all = append(all, words)
	}
	return all, ctx.Err() // a condition that was stopped looks like one that failed
}
