package eval

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/topology"
)

// Code for all members of a family is lowered without a graph. It looks up each fact of the
// topology in a part of the program's table that is left blank, and that each member fills in.

// Blanks gives, for each operator of the topology that some code uses, where its facts begin in the table.
type Blanks map[typed.Op]int

// Fill writes the facts of a graph in a table.
func (b Blanks) Fill(table []int64, g *topology.Graph) {
	n := g.Size()
	for op, first := range b {
		for i := range factCount(op, n) {
			table[first+i] = fact(op, g, i%n, i/n)
		}
	}
}

// factCount is one for the graph, for each node, or for each pair of nodes.
func factCount(op typed.Op, n int) int {
	switch op {
	case typed.Diameter, typed.EdgeCount:
		return 1
	case typed.Weight, typed.Distance:
		return n * n
	}
	return n
}

// fact returns a set as a mask, and an optional as 0 for none or else one more than what it holds.
func fact(op typed.Op, g *topology.Graph, p, q int) int64 {
	switch op {
	case typed.Diameter:
		return int64(g.Diameter())
	case typed.EdgeCount:
		return int64(g.EdgeCount())
	case typed.Next:
		return int64(g.Next(p))
	case typed.Prev:
		return int64(g.Prev(p))
	case typed.Neighbors:
		return maskOf(g.Neighbors(p))
	case typed.Children:
		return maskOf(g.Children(p))
	case typed.Parent:
		return optionalCode(g.Parent(p))
	case typed.Weight:
		return optionalCode(g.Weight(p, q))
	}
	return optionalCode(g.Distance(p, q))
}

func maskOf(nodes []int) (mask int64) {
	for _, p := range nodes {
		mask |= 1 << p
	}
	return mask
}

func optionalCode[N int | int64](n N, present bool) int64 {
	if !present {
		return 0
	}
	return int64(n) + 1
}

// isLate reports that a kind's graph must be looked up at run time.
func (ps Processes) isLate(k *instance.Kind) bool {
	return k.Late && k.Graph == nil && !ps.ev.Folding()
}

// lookUp returns a fact about the nodes p and q, as far as its operator takes any. The bounds
// rest on what families are: their edges weigh 1.
func (ps Processes) lookUp(op typed.Op, k *instance.Kind, p, q *core.Expr) encode.Value {
	ev, n := ps.ev, int64(len(k.Members))
	if _, reserved := ev.Blanks[op]; !reserved {
		ev.Blanks[op] = ev.ReserveTable(factCount(op, len(k.Members)))
	}
	upTo := func(most int64) *core.Expr {
		return ev.LookupReserved(ev.Blanks[op], ev.Add(p, ev.Mul(q, ev.Const(n))), most)
	}
	switch op {
	case typed.EdgeCount:
		return encode.Scalar(upTo(n * (n - 1) / 2))
	case typed.Diameter, typed.Next, typed.Prev:
		return encode.Scalar(upTo(n - 1))
	case typed.Neighbors, typed.Children:
		set := upTo(core.Mask(int(n)))
		if p.Known() { // no node is its own neighbour, so the code for that can fold away
			set = ev.BitAnd(set, ev.Const(core.Mask(int(n))&^(1<<p.K)))
		}
		return encode.SetOfBits(set, n)
	}
	code := upTo(n)
	return encode.Optional(ev.Truth(code), encode.Scalar(ev.Max(ev.Plus(code, -1), core.False)))
}

// MaySend returns whether a process may send to one of its own kind. Only a Late kind has
// links on which it may not.
func (ps Processes) MaySend(from *instance.Process, to *core.Expr) *core.Expr {
	ev, self := ps.ev, ps.ev.Int(from.ID)
	neighbors := ps.ofNode(typed.Neighbors, from.Kind, self)
	return ev.Or(ev.Eq(to, self), encode.Contains(ev.Emitter, neighbors, encode.Scalar(to)))
}
