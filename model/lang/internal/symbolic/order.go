package symbolic

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/instance"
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
	// bits has the live bits from the root down. allBits has the others too, each after those of its link.
	bits, allBits []int
	// vars is by bit. One that is not live has the variable of the live one before it, which only says where it lies.
	vars    []bdd.Var
	fieldOf []int // by bit
	stretch bdd.Var
	choices map[int]bdd.Var // by gate
}

// newOrder brings the fields that one move uses close together.
func newOrder(e *encoder, runs []*bitblast.Run) *order {
	y := e.Layout
	o := &order{encoder: e, vars: make([]bdd.Var, y.Bits), choices: map[int]bdd.Var{}}
	o.stretch = bdd.MaxVar / bdd.Var(y.Bits+1) &^ 1
	slotWidths := map[layout.Field]int{}
	for _, k := range y.Links {
		slotWidths[k.Field] = k.Slot.Width
	}
	for _, f := range o.arrange(fieldsOf(y), runs) {
		live := e.codebook.livePart(f)
		for _, bit := range bitsOf(live, slotWidths[live]) {
			o.bits = append(o.bits, bit)
			o.place(bit)
		}
		for bit := live.End(); bit < f.End(); bit++ {
			o.place(bit)
		}
	}
	return o
}

func (o *order) place(bit int) {
	o.allBits = append(o.allBits, bit)
	o.vars[bit] = bdd.Var(len(o.bits))*o.stretch - 2
}

// liveVars returns the Vars of a system.Symbolic.
func (o *order) liveVars() (vars []bdd.Var) {
	for _, bit := range o.codebook.live {
		vars = append(vars, o.vars[bit])
	}
	return vars
}

// arrange returns the fields from the root down.
func (o *order) arrange(fields []layout.Field, runs []*bitblast.Run) (arranged []layout.Field) {
	var widths, shared []int
	for i, f := range fields {
		widths = append(widths, o.codebook.livePart(f).Width)
		o.fieldOf = append(o.fieldOf, slices.Repeat([]int{i}, f.Width)...)
	}
	for _, v := range o.Layout.Variables {
		if v.Owner == o.Layout.Top && v.Width > 0 && fields[o.fieldOf[v.Offset]] == v.Field {
			shared = append(shared, o.fieldOf[v.Offset])
		}
	}
	graph := arrange.New(widths, o.meter.spend)
	for _, r := range runs {
		if r.Completes != circuit.False {
			o.tie(graph, r)
		}
	}
	o.tieLinks(graph)
	for _, i := range graph.Order(shared) {
		arranged = append(arranged, fields[i])
	}
	return arranged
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
	changed := slices.Sorted(maps.Keys(next))
	graph.Tie(changed, fieldsRead(r.Completes))
	graph.Tie(changed, changed)
	for _, field := range changed {
		graph.Tie([]int{field}, fieldsRead(next[field]...))
	}
}

// tieLinks ties each link to the variables of an end that has at most half as many links as the other. A client's
// links then lie with the client, although the server's broadcasts change them all together.
func (o *order) tieLinks(graph *arrange.Graph) {
	links := slices.DeleteFunc(slices.Clone(o.Layout.Links), func(k *layout.Link) bool { return k.Width == 0 })
	degrees, owned := map[*instance.Process]int{}, map[*instance.Process][]int{}
	for _, k := range links {
		degrees[k.From]++
		degrees[k.To]++
	}
	for _, v := range o.Layout.Variables {
		owned[v.Owner] = slices.Compact(append(owned[v.Owner], o.fieldOf[v.Offset:v.End()]...))
	}
	for _, k := range links {
		end := k.From
		if degrees[k.To] < degrees[k.From] {
			end = k.To
		}
		if 2*degrees[end] <= max(degrees[k.From], degrees[k.To]) {
			graph.Tie([]int{o.fieldOf[k.Offset]}, owned[end])
		}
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
