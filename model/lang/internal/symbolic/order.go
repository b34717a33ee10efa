package symbolic

import (
	"slices"

	"github.com/mc/mc/model/bdd"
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
	stretch bdd.Var
	choices map[int]bdd.Var // by gate
}

// newOrder brings the fields that one move uses close together.
func newOrder(e *encoder, runs []*bitblast.Run) *order {
	y := e.Layout
	o := &order{encoder: e, vars: make([]bdd.Var, y.Bits), choices: map[int]bdd.Var{}}
	o.stretch = bdd.MaxVar / bdd.Var(y.Bits+1) &^ 1
	fields := fieldsOf(y)
	fieldOf := make([]int, 0, y.Bits)
	for i, f := range fields {
		fieldOf = append(fieldOf, slices.Repeat([]int{i}, f.Width)...)
	}
	var supports [][]int
	for _, r := range runs {
		if r.Completes == circuit.False {
			continue
		}
		support := o.support(r)
		for i, bit := range support {
			support[i] = fieldOf[bit]
		}
		supports = append(supports, support)
	}
	for _, i := range bdd.Force(len(fields), supports) {
		for bit := fields[i].End() - 1; bit >= fields[i].Offset; bit-- {
			o.bits = append(o.bits, bit)
			o.vars[bit] = bdd.Var(len(o.bits))*o.stretch - 2
		}
	}
	return o
}

// support returns the bits of the state that a move reads or changes. What amends it is left out, since
// that is much the same for all moves.
func (o *order) support(r *bitblast.Run) (bits []int) {
	outputs := []circuit.Bit{r.Completes}
	for bit, next := range r.Target.Changes() {
		outputs = append(outputs, next)
		if home, has := o.home(bit); has {
			bits = append(bits, home)
		}
	}
	return append(bits, o.Reads(outputs...)...)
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
