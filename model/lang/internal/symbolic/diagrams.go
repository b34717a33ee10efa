package symbolic

import (
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// diagrams makes the diagrams of gates.
type diagrams struct {
	c *circuit.Circuit
	m *bdd.Manager
	// variable returns that of an input.
	variable func(input circuit.Bit, g circuit.Gate) bdd.Var
	// The nodes in kept last as long as the manager, and those in recent until forget. Both are by gate.
	kept, recent map[int]bdd.Node
}

func newDiagrams(c *circuit.Circuit, m *bdd.Manager, variable func(circuit.Bit, circuit.Gate) bdd.Var) *diagrams {
	return &diagrams{c: c, m: m, variable: variable, kept: map[int]bdd.Node{0: bdd.False}, recent: map[int]bdd.Node{}}
}

// forget must be called when the scope is released in which the recent nodes were made.
func (d *diagrams) forget() { d.recent = map[int]bdd.Node{} }

// scoped lets go of all the nodes that work makes, but for the one that it returns.
func (d *diagrams) scoped(work func() bdd.Node) (result bdd.Node) {
	scope := d.m.Scope()
	defer func() {
		d.forget()
		scope.Close(result)
	}()
	return work()
}

func (d *diagrams) known(b circuit.Bit) (bdd.Node, bool) {
	f, found := d.recent[b.Index()]
	if !found {
		f, found = d.kept[b.Index()]
	}
	return d.signed(b, f), found
}

// signed turns the diagram of a bit's gate into that of the bit, and back.
func (d *diagrams) signed(b circuit.Bit, f bdd.Node) bdd.Node {
	if b.Negated() {
		return d.m.Not(f)
	}
	return f
}

// of returns the diagram of a bit.
func (d *diagrams) of(b circuit.Bit) bdd.Node {
	f, found := d.known(b)
	if found || d.m.Err() != nil {
		return f
	}
	f = d.apply(b, d.of)
	d.recent[b.Index()] = f
	return d.signed(b, f)
}

// apply returns the diagram of a bit's gate. It asks for those of the operands that matter.
func (d *diagrams) apply(b circuit.Bit, operand func(circuit.Bit) bdd.Node) bdd.Node {
	g := d.c.Gate(b)
	if g.Op == circuit.State || g.Op == circuit.Choice {
		return d.m.Var(d.variable(b, g))
	}
	first := operand(g.A)
	switch {
	case g.Op == circuit.And && first == bdd.False:
		return bdd.False
	case g.Op == circuit.And:
		return d.m.And(first, operand(g.B))
	case g.Op == circuit.Xor:
		return d.m.Xor(first, operand(g.B))
	case g.Op == circuit.Exists:
		return d.m.Exists(first, d.variables(d.c.Quantified(b)))
	case first == bdd.True:
		return operand(g.B)
	case first == bdd.False:
		return operand(g.C)
	}
	return d.m.Ite(first, operand(g.B), operand(g.C))
}

func (d *diagrams) variables(inputs []circuit.Bit) []bdd.Var {
	vars := make([]bdd.Var, len(inputs))
	for i, input := range inputs {
		vars[i] = d.variable(input, d.c.Gate(input))
	}
	return vars
}
