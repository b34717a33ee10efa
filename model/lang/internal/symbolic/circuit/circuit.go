// Package circuit builds Boolean circuits, and 64-bit arithmetic on them. A circuit is cheap to
// make and shows what each bit depends on, so it can be had before the variables have an order.
package circuit

// A Bit is the output of a gate, or its negation. Equal gates are one gate.
type Bit uint32

// The constants.
const (
	False Bit = iota
	True
)

// Not returns the negation of a bit.
func (b Bit) Not() Bit { return b ^ 1 }

// Negated reports whether the bit is the negation of its gate's output.
func (b Bit) Negated() bool { return b&1 != 0 }

// Known reports whether the bit is a constant.
func (b Bit) Known() bool { return b <= True }

// Index numbers the bit's gate. Operands come before the gates that use them.
func (b Bit) Index() int { return int(b >> 1) }

// Op is a kind of gate.
type Op uint8

// The kinds of gate.
const (
	Zero   Op = iota
	State     // an input: bit number A of the source state
	Choice    // an input that may have either value
	And
	Xor
	Ite    // if A then B else C
	Exists // whether A is true for some values of its choices
)

// A Gate is an operator with its operands. Those that it does not have are False.
type Gate struct {
	Op      Op
	A, B, C Bit
}

// Operands returns the bits that the gate reads, and False for those that it lacks.
func (g Gate) Operands() [3]Bit {
	if g.Op == State {
		return [3]Bit{}
	}
	return [3]Bit{g.A, g.B, g.C}
}

// A Circuit is a growing set of gates.
type Circuit struct {
	gates []Gate
	known map[Gate]Bit
	// chooses says, by gate, whether it depends on a choice.
	chooses []bool
	// quantified has the choices of each Exists gate.
	quantified map[Bit][]Bit
	// visited holds, by gate, the number of the last walk that came to it.
	visited []uint32
	walks   uint32
	work    func()
}

// New returns an empty circuit. It calls work for each gate that it makes, finds or visits, and
// work may panic to stop it.
func New(work func()) *Circuit {
	return &Circuit{
		gates: []Gate{{}}, chooses: []bool{false}, known: map[Gate]Bit{}, quantified: map[Bit][]Bit{}, work: work,
	}
}

// Len is the number of gates.
func (c *Circuit) Len() int { return len(c.gates) }

// Gate returns the gate of a bit.
func (c *Circuit) Gate(b Bit) Gate { return c.gates[b.Index()] }

// Chooses reports whether a bit depends on a choice.
func (c *Circuit) Chooses(b Bit) bool { return c.chooses[b.Index()] }

func (c *Circuit) add(g Gate, chooses bool) Bit {
	c.gates = append(c.gates, g)
	c.chooses = append(c.chooses, chooses)
	return Bit(len(c.gates)-1) << 1
}

func (c *Circuit) intern(g Gate) Bit {
	c.work()
	b, found := c.known[g]
	if !found {
		passesOn := g.Op != State && g.Op != Exists
		b = c.add(g, passesOn && (c.Chooses(g.A) || c.Chooses(g.B) || c.Chooses(g.C)))
		c.known[g] = b
	}
	return b
}

// State returns a bit of the source state.
func (c *Circuit) State(bit int) Bit { return c.intern(Gate{Op: State, A: Bit(bit)}) }

// Choice returns a new input.
func (c *Circuit) Choice() Bit { return c.add(Gate{Op: Choice}, true) }

// Exists returns whether some values of the choices make b true.
func (c *Circuit) Exists(b Bit) Bit {
	if !c.Chooses(b) {
		return b
	}
	exists := c.intern(Gate{Op: Exists, A: b})
	if c.quantified[exists] == nil {
		c.quantified[exists] = c.Choices(b)
	}
	return exists
}

// Quantified returns the choices of an Exists gate. It does no work.
func (c *Circuit) Quantified(b Bit) []Bit { return c.quantified[b&^1] }

// And returns a && b.
func (c *Circuit) And(a, b Bit) Bit {
	a, b = min(a, b), max(a, b)
	switch {
	case a == False, a == b.Not():
		return False
	case a == True, a == b:
		return b
	}
	if g := c.Gate(b); g.Op == And {
		has, contradicts := g.A == a || g.B == a, g.A == a.Not() || g.B == a.Not()
		switch {
		case contradicts && b.Negated():
			return a
		case contradicts:
			return False
		case has && !b.Negated():
			return b
		}
	}
	return c.intern(Gate{Op: And, A: a, B: b})
}

// Or returns a || b.
func (c *Circuit) Or(a, b Bit) Bit { return c.And(a.Not(), b.Not()).Not() }

// Xor returns a != b.
func (c *Circuit) Xor(a, b Bit) Bit {
	negated := (a ^ b) & 1
	a, b = min(a, b)&^1, max(a, b)&^1
	switch a {
	case False:
		return b ^ negated
	case b:
		return negated
	}
	return c.intern(Gate{Op: Xor, A: a, B: b}) ^ negated
}

// Ite returns then where cond is true, and otherwise elsewhere.
func (c *Circuit) Ite(cond, then, otherwise Bit) Bit {
	switch {
	case cond.Negated():
		return c.Ite(cond.Not(), otherwise, then)
	case cond == False, then == otherwise:
		return otherwise
	case then == True, then == cond:
		return c.Or(cond, otherwise)
	case then == False, then == cond.Not():
		return c.And(cond.Not(), otherwise)
	case otherwise == False, otherwise == cond:
		return c.And(cond, then)
	case otherwise == True, otherwise == cond.Not():
		return c.Or(cond.Not(), then)
	case then == otherwise.Not():
		return c.Xor(cond, otherwise)
	case then.Negated():
		return c.Ite(cond, then.Not(), otherwise.Not()).Not()
	}
	return c.intern(Gate{Op: Ite, A: cond, B: then, C: otherwise})
}

// Reads returns the numbers of the bits of the source that some bits depend on.
func (c *Circuit) Reads(bits ...Bit) (state []int) {
	c.walk(bits, func(b Bit) bool {
		if g := c.Gate(b); g.Op == State {
			state = append(state, int(g.A))
		}
		return true
	})
	return state
}

// Choices returns the choices that some bits depend on.
func (c *Circuit) Choices(bits ...Bit) (choices []Bit) {
	c.walk(bits, func(b Bit) bool {
		if c.Gate(b).Op == Choice {
			choices = append(choices, b)
		}
		return c.Chooses(b)
	})
	return choices
}

// walk visits each gate below some bits once, and goes on to its operands if visit returns true.
func (c *Circuit) walk(bits []Bit, visit func(Bit) bool) {
	c.visited = append(c.visited, make([]uint32, len(c.gates)-len(c.visited))...)
	c.walks++
	var from func(b Bit)
	from = func(b Bit) {
		if b.Known() || c.visited[b.Index()] == c.walks {
			return
		}
		c.visited[b.Index()] = c.walks
		c.work()
		if visit(b &^ 1) {
			for _, operand := range c.Gate(b).Operands() {
				from(operand)
			}
		}
	}
	for _, b := range bits {
		from(b)
	}
}
