package retrace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// WhyUnfair says why a run may not repeat the steps after state loop for ever, or
// may not end there if it has no more. For a fair run it returns "".
func (r *Retracer) WhyUnfair(run counterexamples.Run, loop int) (string, error) {
	last := len(run.Steps)
	if loop == last {
		_, status, err := r.AllSteps(run.State(last))
		if err != nil || status&system.Final != 0 {
			return "", err
		}
		return "the run cannot end here: a step that is not optional is enabled", nil
	}
	if !slices.Equal(run.State(loop), run.State(last)) {
		return fmt.Sprintf("the run does not return to state %d", loop), nil
	}
	tally := loopTally{
		length:  last - loop,
		streak:  map[system.ClassID]int{},
		taken:   map[system.ClassID]bool{},
		neglect: map[system.ClassID]neglect{},
	}
	first := run.Shift(loop)
	shift := first
	for i, step := range run.Steps[loop:] {
		steps, _, err := r.AllSteps(run.State(loop + i))
		if err != nil {
			return "", err
		}
		tally.enter(i, steps, step, shift)
		shift, err = system.AddEpochs(shift, step.Shift)
		if err != nil {
			return "", err
		}
	}
	byName := func(a, b system.ClassID) int { return strings.Compare(a.String(), b.String()) }
	for _, class := range slices.SortedFunc(maps.Keys(tally.neglect), byName) {
		// If each turn ends with other epochs than it began with, no dated class recurs for ever.
		if n := tally.neglect[class]; !tally.taken[class] && (!n.dated || shift == first) {
			return "the loop is not fair: " + class.String() + " " + n.how, nil
		}
	}
	return "", nil
}

// A loopTally notes what one turn of a loop does for each class, with its true epochs.
type loopTally struct {
	length  int
	streak  map[system.ClassID]int // in how many states it was enabled, from the first on
	taken   map[system.ClassID]bool
	neglect map[system.ClassID]neglect // what would be unfair if it were not taken
}

// A neglect is how a loop would wrong a class by never taking it, and whether the class names an epoch.
type neglect struct {
	how   string
	dated bool
}

// enter notes state i of the loop, in which one of some steps is taken, and whose
// epochs are shift less than the true ones.
func (l *loopTally) enter(i int, steps []system.Step, taken system.Step, shift int64) {
	for _, step := range steps {
		for _, class := range step.Label.Enables {
			id := class.Shifted(shift)
			if l.streak[id] == i {
				l.streak[id]++
			}
			if l.streak[id] == l.length {
				l.neglect[id] = neglect{"stays enabled and is never taken", class.Dated}
			} else if class.Strong {
				l.neglect[id] = neglect{"is enabled again and again and never taken", class.Dated}
			}
		}
	}
	for _, class := range taken.Label.Owes {
		l.neglect[class.Shifted(shift)] = neglect{"is due again and again and never happens", class.Dated}
	}
	for _, class := range taken.Label.Takes {
		l.taken[class.Shifted(shift)] = true
	}
}
