package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/system"
)

// facts emits what is learnt of a source after its moves: its atoms, and whether a message is unread.
type facts struct{ *pass }

func (f facts) emitAll() {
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

// applies reports whether an atom is evaluated in the source.
func (f facts) applies(id system.AtomID) *core.Expr {
	if f.layout.Atoms[id].Final {
		return f.Not(f.learnt(f.layout.Facts.Demanded))
	}
	return core.True
}

// atom stores the value of an atom in one bit of the facts.
func (f facts) atom(id system.AtomID, bit int) {
	f.observe(func() {
		holds := f.Truth(f.eval.Scalar(f.eval.Recall(id)))
		f.Store(core.Facts, bit, core.Narrow(holds, 1))
	})
}

func (f facts) unread() {
	y := f.layout
	f.If(f.Not(f.learnt(y.Facts.Enabled)), func() {
		inFlight := core.False
		for _, k := range y.Links {
			inFlight = f.Or(inFlight, f.Any(f.contents.Load(k.Field)))
		}
		f.Store(core.Facts, y.Facts.Unread, core.Narrow(inFlight, 1))
	})
}
