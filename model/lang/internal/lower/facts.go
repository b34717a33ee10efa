package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/system"
)

// facts emits what is learnt of a source after its moves: its atoms, and whether a message is unread.
type facts struct{ *pass }

func (f facts) emitAll() {
	f.eval.CanMove = f.canMove
	var wanted []system.AtomID
	for _, property := range f.detail.Properties {
		wanted = append(wanted, f.layout.Properties[property].Atoms...)
	}
	slices.Sort(wanted)
	for _, id := range slices.Compact(wanted) {
		f.unit(core.True, func() {
			f.If(f.applies(id), func() { f.atom(id, int(id)) })
		})
	}
	f.unit(core.Bool(len(f.layout.Links) > 0), f.unread)
}

// setBy returns the facts that are true of a source in which a rule has an edge.
func (f facts) setBy(r rule) []int {
	move, named := r.event.Enables()
	if bit, asked := f.layout.Facts.Asked[move]; named && asked {
		return append(slices.Clip(r.facts), bit)
	}
	return r.facts
}

// Enables returns the move that an edge with this event shows to be enabled, if there is one.
// A Solo move is a fault, a restart, or one that is ruled out after an assertion has failed.
func (e *Event) Enables() (move instance.NamedMove, named bool) {
	move, named = instance.NamedMoveOf(e.Mover)
	return move, named && e.Kind == Moved && !e.Solo
}

// canMove reads what the moves have found out.
func (f facts) canMove(move instance.NamedMove) *core.Expr {
	refuseIfFolding(f.Emitter)
	bit, asked := f.layout.Facts.Asked[move]
	if !asked {
		return core.False // its process has no such move
	}
	return f.Load(core.Facts, bit, 1).Word(0)
}

// canMoveAsGiven is canMove for a source that is followed by a bit for each of some moves.
func (f facts) canMoveAsGiven(given []instance.NamedMove) func(instance.NamedMove) *core.Expr {
	return func(move instance.NamedMove) *core.Expr {
		refuseIfFolding(f.Emitter)
		i := slices.Index(given, move)
		if i < 0 {
			return core.False
		}
		return f.Source(64*f.layout.Words+i, 1).Word(0)
	}
}

// applies reports whether an atom is evaluated in the source.
func (f facts) applies(id system.AtomID) *core.Expr {
	if f.layout.Atoms[id].Final {
		return f.Not(f.learnt(f.layout.Facts.Demanded))
	}
	return core.True
}

// atom stores the value of an atom in one bit of the facts.
func (f facts) atom(id system.AtomID, bit int) {
	// Partial-order reduction lowers the conditions again for its own analysis.
	before := f.eval.NamesEachCopy
	f.eval.NamesEachCopy = false
	defer func() { f.eval.NamesEachCopy = before }()
	f.observe(func() {
		f.notes.inAtom(id, func() {
			holds := f.Truth(f.eval.Scalar(f.eval.Recall(id)))
			f.Store(core.Facts, bit, core.Narrow(holds, 1))
		})
	})
}

func (f facts) unread() {
	y := f.layout
	f.If(f.Not(f.learnt(y.Facts.Enabled)), func() {
		inFlight := f.Any(f.Source(y.LinksAt, y.Bits-y.LinksAt))
		f.Store(core.Facts, y.Facts.Unread, core.Narrow(inFlight, 1))
	})
}
