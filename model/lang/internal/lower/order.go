package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/system"
)

// Partial-order reduction follows only the moves of one process, in a state where
//
//   - the process is settled: nothing that others do can enable or disable one of its moves;
//   - none of its enabled moves touches what others use, or changes what a property sees;
//   - one of them is ordinary, so that no run ends or times out before it moves; and
//   - one of them makes progress, so that the others are not put off for ever.
//
// The program notes the first three, as Private and Shared events on the edges of
// settled processes. A Ranking judges the last.

// An emitted is a move, as the reduction needs to know it.
type emitted struct {
	*core.Stmt
	mover system.Mover
	from  *link // that it receives from, or nil
	// sends and readsMail are known from the text, since code that reads links may
	// fold away in a layout where they are short.
	sends, readsMail bool
	reads, writes    bitSet // of variables
}

type bitSet []uint64

func (s bitSet) add(offset, width int) {
	for bit := offset; bit < min(offset+width, 64*len(s)); bit++ {
		setBit(s, bit)
	}
}

func (s bitSet) addAll(other bitSet) {
	for i, word := range other {
		s[i] |= word
	}
}

func (s bitSet) meets(other bitSet) bool {
	for i, word := range s {
		if word&other[i] != 0 {
			return true
		}
	}
	return false
}

// MayReorder reports whether partial-order reduction keeps the verdicts of some safety claims.
func (y *Layout) MayReorder(claims []int) bool {
	return !y.Simultaneous() && len(y.Spec.Bounds) == 0 && y.healthCode(faultKinds-1) == 0 && len(y.processes) > 0 &&
		!y.timesOutEarly() &&
		!slices.ContainsFunc(claims, func(claim int) bool { return y.Properties[claim].Kind == system.StepInvariant })
}

// A footprint is what an expression depends on.
type footprint struct {
	variables bitSet
	// other says that it also reads a link or a temporary.
	other bool
}

type orderer struct {
	*lowering
	footprints map[*core.Expr]footprint
	// watched holds the operands of the statements that evaluate properties.
	watched     []*core.Expr
	watchesMail bool
	premises    []watchedPremise
}

func (o *orderer) blank() bitSet { return make(bitSet, core.WordsFor(o.layout.variableBits)) }

func (o *orderer) touch(s bitSet, offset, width int) {
	s.add(offset, min(width, o.layout.variableBits-offset))
}

func (o *orderer) footprint(e *core.Expr) footprint {
	if e == nil || e.Known() {
		return footprint{}
	}
	f, known := o.footprints[e]
	if !known {
		f = footprint{o.blank(), e.Op == core.Temp || e.Op == core.Field && int(e.K)+e.Width > o.layout.variableBits}
		if e.Op == core.Field {
			o.touch(f.variables, int(e.K), e.Width)
		}
		for _, operand := range []*core.Expr{e.A, e.B, e.C} {
			inner := o.footprint(operand)
			f.variables.addAll(inner.variables)
			f.other = f.other || inner.other
		}
		o.footprints[e] = f
	}
	return f
}

// noteIndependence adds the reduction's notes to the moves of the processes that
// might ever be followed alone.
func (l *lowering) noteIndependence() {
	o := &orderer{lowering: l, footprints: map[*core.Expr]footprint{}}
	// A timeout cannot fire while an ordinary move waits.
	moves := slices.DeleteFunc(l.emitted, func(m *emitted) bool { return m.mover.Kind == system.TimesOut })
	for _, m := range moves {
		o.survey(m)
	}
	o.watch()
	o.premises = o.watchPremises()
	for rest := moves; len(rest) > 0; {
		first, count := len(moves)-len(rest), 1
		for count < len(rest) && rest[count].mover.Process == rest[0].mover.Process {
			count++
		}
		others := &emitted{reads: o.blank(), writes: o.blank(), readsMail: o.watchesMail}
		for _, m := range slices.Concat(moves[:first], rest[count:]) {
			others.reads.addAll(m.reads)
			others.writes.addAll(m.writes)
			others.readsMail = others.readsMail || m.readsMail
		}
		o.annotate(rest[:count], others)
		rest = rest[count:]
	}
}

func (o *orderer) survey(m *emitted) {
	m.reads, m.writes = o.blank(), o.blank()
	core.Walk(m.Body, func(s *core.Stmt) {
		m.reads.addAll(o.footprint(s.X).variables)
		switch {
		case s.Op == core.Load && s.Region == core.Target:
			o.touch(m.reads, s.Offset, s.Width)
		case s.Op == core.Store && s.Region == core.Target:
			o.touch(m.writes, s.Offset, s.Width)
		}
	})
}

// watch lowers the conditions that must be seen in every state. Those of final
// states are not among them, since the reduction keeps every final state.
func (o *orderer) watch() {
	for _, claim := range o.detail.Properties {
		if c := o.Properties[claim]; c.Atom != system.NoAtom && c.Kind != system.FinalStates {
			o.attempt = attempt{}
			core.Walk(o.Block(func() { o.Pin(o.number(o.recall(c.Atom))) }), func(s *core.Stmt) { o.watched = append(o.watched, s.X) })
			o.watchesMail = o.watchesMail || o.readsAnything
		}
	}
}

// annotate does noteIndependence for the moves of one process.
func (o *orderer) annotate(moves []*emitted, others *emitted) {
	stable := func(e *core.Expr) bool {
		f := o.footprint(e)
		return !f.other && !f.variables.meets(others.writes)
	}
	network, settled, useful := o.Assumptions.Network, core.True, false
	shared := make([]bool, len(moves))
	for i, m := range moves {
		unsettled := core.Bool(m.readsMail || m.reads.meets(others.writes))
		if k := m.from; k != nil && k.from != k.to {
			// Only the head of a queue stays the one message on offer.
			unsettled = o.Or(unsettled, o.Or(core.Bool(network.Unordered), o.Not(o.Any(o.Source(k.offset, k.slot.width)))))
		}
		settled = o.And(settled, o.Not(o.And(unsettled, o.possible(m.Body, stable))))
		// Where equal messages merge, a send does not commute with a receive.
		shared[i] = m.writes.meets(others.reads) || m.writes.meets(others.writes) ||
			others.readsMail && (m.sends || m.from != nil) || m.sends && network.Unordered && network.Duplicating
		useful = useful || !shared[i] && !m.mover.Optional && unsettled != core.True
	}
	if !useful || settled == core.False {
		return
	}
	seen := o.seen(stable)
	doubtPremises := o.doubtPremises(stable, seen)
	for i, m := range moves {
		m.Body = append(m.Body, o.Block(func() {
			o.If(settled, func() {
				visible := core.Bool(shared[i])
				for _, e := range seen {
					if visible != core.True && o.footprint(e).variables.meets(m.writes) {
						visible = o.Or(visible, o.Ne(e, o.InTarget(e)))
					}
				}
				o.IfElse(visible, func() { o.note(&Event{Kind: Shared, Mover: m.mover}) }, func() {
					o.note(&Event{Kind: Private, Mover: m.mover})
					doubtPremises(m)
				})
			})
		})...)
	}
}

// possible returns a condition, which others cannot change, without which a run
// is sure to be dropped before it does anything.
func (o *orderer) possible(body []*core.Stmt, stable func(*core.Expr) bool) *core.Expr {
	var needs func(e *core.Expr) *core.Expr
	needs = func(e *core.Expr) *core.Expr {
		switch {
		case stable(e):
			return e
		case e.Op == core.And && e.A.Truth && e.B.Truth:
			return o.And(needs(e.A), needs(e.B))
		}
		return core.True
	}
	sooner := core.False
	for _, s := range body {
		switch s.Op {
		case core.Drop:
			return o.Or(sooner, needs(o.Not(s.X)))
		case core.If, core.Check:
			if len(s.Else) > 0 {
				return core.True
			}
			sooner = o.Or(sooner, needs(s.X))
		case core.Load, core.Let:
		default:
			return core.True
		}
	}
	return core.True
}

// seen returns the largest parts of the watched conditions that others cannot
// change. A move that keeps them all is invisible, whatever the others have done.
func (o *orderer) seen(stable func(*core.Expr) bool) (parts []*core.Expr) {
	visited := map[*core.Expr]bool{nil: true}
	var visit func(e *core.Expr)
	visit = func(e *core.Expr) {
		if visited[e] || e.Known() {
			return
		}
		// A field that is only partly stable counts too: a move may write its stable part.
		if visited[e] = true; stable(e) || e.Op == core.Field {
			parts = append(parts, e)
			return
		}
		visit(e.A)
		visit(e.B)
		visit(e.C)
	}
	for _, e := range o.watched {
		visit(e)
	}
	return parts
}
