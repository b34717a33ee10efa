package symbolic

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/symbolic/arrange"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// An order gives a variable to each bit of the state and to each choice.
//
// The variables are divided into equal stretches, one for each bit. The bit has the last two of its stretch,
// for the source and the target. The others are for the choices that come just before it.
type order struct {
	*encoder
	bits    []int     // from the root down
	vars    []bdd.Var // by bit
	fieldOf []int     // by bit
	stretch bdd.Var
	choices map[int]bdd.Var // by gate
}

// newOrder brings the fields that one move uses close together.
func newOrder(e *encoder, runs []*bitblast.Run) *order {
	y := e.Layout
	o := &order{encoder: e, vars: make([]bdd.Var, y.Bits), choices: map[int]bdd.Var{}}
	o.stretch = bdd.MaxVar / bdd.Var(y.Bits+1) &^ 1
	fields := fieldsOf(y)
	var widths []int
	for i, f := range fields {
		widths = append(widths, f.Width)
		o.fieldOf = append(o.fieldOf, slices.Repeat([]int{i}, f.Width)...)
	}
	graph := arrange.New(widths, e.meter.spend)
	for _, r := range runs {
		if r.Completes != circuit.False {
			o.tie(graph, r)
		}
	}
	slotWidths := map[layout.Field]int{}
	for _, k := range y.Links {
		slotWidths[k.Field] = k.Slot.Width
	}
	for _, i := range graph.Order() {
		for _, bit := range bitsOf(fields[i], slotWidths[fields[i]]) {
			o.bits = append(o.bits, bit)
			o.vars[bit] = bdd.Var(len(o.bits))*o.stretch - 2
		}
	}
	return o
}

// tie ties each field that a move changes to its guard, to what its new value is made of, and to the others
// that change with it. What amends the move is left out, since that is much the same for all.
func (o *order) tie(graph *arrange.Graph, r *bitblast.Run) {
	fieldsRead := func(bits ...circuit.Bit) []int {
		read := o.Reads(bits...)
		for i, bit := range read {
			read[i] = o.fieldOf[bit]
		}
		slices.Sort(read)
		return slices.Compact(read)
	}
	next := map[int][]circuit.Bit{}
	for bit, value := range r.Target.Changes() {
		if home, has := o.home(bit); has {
			next[o.fieldOf[home]] = append(next[o.fieldOf[home]], value)
		}
	}
	guard, changed := fieldsRead(r.Completes), slices.Sorted(maps.Keys(next))
	for _, field := range changed {
		graph.Tie(field, guard)
		graph.Tie(field, fieldsRead(next[field]...))
		graph.Tie(field, changed)
	}
}

// home returns the bit of the state that a bit of a target ends up in or near, if any.
func (o *order) home(bit int) (int, bool) {
	y := o.Layout
	if bit < y.Bits {
		return bit, true
	}
	// The arrivals of the links come first after the state, and lie as the links do.
	home := y.LinksAt + bit - 64*y.Words
	return home, home < y.Bits
}

// variable returns that of an input of the circuit.
func (o *order) variable(input circuit.Bit, g circuit.Gate) bdd.Var {
	if g.Op == circuit.State {
		return o.vars[g.A]
	}
	return o.choices[input.Index()]
}
