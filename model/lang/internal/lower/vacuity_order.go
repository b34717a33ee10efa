package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Partial-order reduction keeps the values of invariants, but not those of their
// premises: watching these too would change the states that are counted. If no move
// that was taken for invisible changes a part of a premise, though, the search is
// the one that watching it would give. Otherwise its mark is raised.

// A watchedPremise has the operands of the statements that evaluate a premise.
type watchedPremise struct {
	mark     int
	operands []*core.Expr
}

func (o *orderer) watchPremises() (watched []watchedPremise) {
	for _, claim := range o.detail.Properties {
		if o.Properties[claim].Kind != system.Invariant {
			continue
		}
		body := o.recall(o.Properties[claim].Atom)
		o.eachPremise(claim, body.Text, body, func(mark int, met *typed.Expr) {
			p := watchedPremise{mark: mark}
			o.attempt = attempt{}
			if o.affordsPremises() {
				block := o.Block(func() { o.Pin(o.number(met)) })
				core.Walk(block, func(s *core.Stmt) { p.operands = append(p.operands, s.X) })
			}
			watched = append(watched, p)
		})
	}
	return watched
}

// doubtPremises returns what to emit for an invisible move of one process. The moves
// keep the parts in seen, and others cannot change what is stable.
func (o *orderer) doubtPremises(stable func(*core.Expr) bool, seen []*core.Expr) func(*emitted) {
	kept := map[*core.Expr]bool{}
	for _, e := range seen {
		kept[e] = true
	}
	parts := make([][]*core.Expr, len(o.premises))
	for i, p := range o.premises {
		alone := orderer{watched: p.operands}
		parts[i] = slices.DeleteFunc(alone.seen(stable), func(e *core.Expr) bool { return kept[e] })
	}
	return func(m *emitted) {
		for i, p := range o.premises {
			changed := core.Bool(p.operands == nil || !o.affordsPremises())
			for _, e := range parts[i] {
				if changed != core.True && o.footprint(e).variables.meets(m.writes) {
					changed = o.Or(changed, o.Ne(e, o.InTarget(e)))
				}
			}
			o.Raise(p.mark, changed)
		}
	}
}
