package machine

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/lower"
)

// A turn is an edge that compiled code yields in lock step. Most are what one process may do in a round:
// some receives, and perhaps an action.
type turn struct {
	target, notes []uint64
	found         kinds

	// gathered is nil unless the receives came to their end. Its note then lies between from and to,
	// and the variables at that point are its arguments.
	gathered *lower.Event
	from, to int
	acts     bool // an action follows it
}

// turns has the edges of one source. It keeps a process from only receiving where it then has to act.
type turns struct {
	program *program
	list    []turn
	// outcomes has, for each process, the ways in which its receives can end.
	outcomes [][]outcome
}

type outcome struct {
	variables []uint64
	mustAct   bool
}

func (ts *turns) add(target, notes []uint64, found kinds) {
	t, at := turn{target: target, notes: notes, found: found}, 0
	for event := range ts.program.each(notes) {
		next := at + 1 + event.Words
		switch {
		case event.Kind == lower.Gathered:
			t.gathered, t.from, t.to = event, at, next
		case event.Kind == lower.Moved && t.gathered != nil:
			t.acts = true
		}
		at = next
	}
	ts.list = append(ts.list, t)
}

// outcomeOf returns the outcome of a turn's receives, which it adds if it is new.
func (ts *turns) outcomeOf(t *turn) *outcome {
	known, variables := &ts.outcomes[t.gathered.Mover.Process], t.notes[t.from+1:t.to]
	i := slices.IndexFunc(*known, func(o outcome) bool { return slices.Equal(o.variables, variables) })
	if i < 0 {
		i = len(*known)
		*known = append(*known, outcome{variables: variables})
	}
	return &(*known)[i]
}

// flush passes on the turns that can happen, without their Gathered notes, and forgets them all.
func (ts *turns) flush(offer func(target, notes []uint64, found kinds)) {
	for i := range ts.list {
		if t := &ts.list[i]; t.gathered != nil {
			o := ts.outcomeOf(t)
			// An action that is ruled out after a failed assertion yields an edge, but is not enabled.
			o.mustAct = o.mustAct || !t.gathered.Mover.Optional && t.found&abandoned == 0
		}
	}
	ts.list = slices.DeleteFunc(ts.list, func(t turn) bool {
		return t.gathered != nil && !t.acts && t.found&aborted == 0 && ts.outcomeOf(&t).mustAct
	})
	// The outcomes lie in the notes, so from here on only their number is of use.
	for _, t := range ts.list {
		if t.gathered != nil {
			t.notes = slices.Delete(t.notes, t.from, t.to)
			if t.acts && len(ts.outcomes[t.gathered.Mover.Process]) > 1 {
				t.notes = append(t.notes, uint64(ts.program.unbound)) // into the room that was just made
			}
		}
		offer(t.target, t.notes, t.found)
	}
	ts.list = ts.list[:0]
	for p := range ts.outcomes {
		ts.outcomes[p] = ts.outcomes[p][:0]
	}
}
