package bitblast

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// values holds the words of temporaries and of expressions.
type values struct {
	// A temporary is a function, so that one which is not read after its loop costs no gates there.
	temps map[int64]func() circuit.Word
	// fixed has the expressions without temporaries, and current the others.
	fixed, current map[*core.Expr]circuit.Word
}

func newValues() values {
	return values{
		temps: map[int64]func() circuit.Word{},
		fixed: map[*core.Expr]circuit.Word{}, current: map[*core.Expr]circuit.Word{},
	}
}

func (v *values) set(temp int64, w circuit.Word) { v.temps[temp] = func() circuit.Word { return w } }

// forget must come before statements run again, since they then give their temporaries new values.
func (v *values) forget() {
	if len(v.current) > 0 {
		v.current = map[*core.Expr]circuit.Word{}
	}
}

// valueOf is 0 for a temporary that no statement has set.
func valueOf(temp func() circuit.Word) circuit.Word {
	if temp == nil {
		return circuit.Const(0)
	}
	return temp()
}

// value returns the word of an expression. It is wrong only where the expression is outside its bounds,
// and nothing uses it there.
func (m *Machine) value(e *core.Expr) circuit.Word {
	if e == nil {
		return nil
	}
	if w := m.values.fixed[e]; w != nil {
		return w
	}
	if w := m.values.current[e]; w != nil {
		return w
	}
	m.work()
	w := m.apply(e, m.value(e.A), m.value(e.B), m.value(e.C)).Within(e.Lo, e.Hi)
	varies := func(operand *core.Expr) bool { return operand != nil && m.values.fixed[operand] == nil }
	if e.Op == core.Temp || varies(e.A) || varies(e.B) || varies(e.C) {
		m.values.current[e] = w
	} else {
		m.values.fixed[e] = w
	}
	return w
}

func (m *Machine) truth(e *core.Expr) circuit.Bit { return m.Any(m.value(e)) }

func (m *Machine) apply(e *core.Expr, a, b, c circuit.Word) circuit.Word {
	switch e.Op {
	case core.Const:
		return circuit.Const(e.K)
	case core.Field:
		return m.load(nil, core.Source, int(e.K), e.Width)
	case core.Temp:
		return valueOf(m.values.temps[e.K])
	case core.Add:
		return m.Add(a, b)
	case core.Sub:
		return m.Sub(a, b)
	case core.Mul:
		return m.Mul(a, b)
	case core.Quo:
		return m.Quo(a, b)
	case core.And:
		return circuit.Bitwise(m.And, a, b)
	case core.Or:
		return circuit.Bitwise(m.Or, a, b)
	case core.Xor:
		return circuit.Bitwise(m.Xor, a, b)
	case core.Shl:
		return m.Shl(a, b)
	case core.Shr:
		return m.Shr(a, b)
	case core.Eq:
		return circuit.Truth(m.Eq(a, b))
	case core.Ne:
		return circuit.Truth(m.Eq(a, b).Not())
	case core.Lt:
		return circuit.Truth(m.Lt(a, b))
	case core.Le:
		return circuit.Truth(m.Lt(b, a).Not())
	case core.Below:
		return circuit.Truth(m.Below(a, b))
	case core.Select:
		return m.Select(m.Any(a), b, c)
	case core.Ones:
		return m.Ones(a)
	case core.LeadingZeros:
		return m.LeadingZeros(a)
	case core.TrailingZeros:
		return m.TrailingZeros(a)
	}
	panic("bitblast: unknown operator")
}

// eachValue calls visit with each number from lo to hi that an expression may have, and where it has it.
// A nil expression is 0.
func (m *Machine) eachValue(e *core.Expr, lo, hi int64, visit func(k int, is circuit.Bit)) {
	if e == nil {
		e = core.False
	}
	w := m.value(e)
	lo, hi = max(lo, e.Lo), min(hi, e.Hi)
	if k, known := w.Value(); known {
		lo, hi = max(lo, k), min(hi, k)
	}
	for k := lo; k <= hi; k++ {
		m.work()
		if is := m.Eq(w, circuit.Const(k)); is != circuit.False {
			visit(int(k), is)
		}
	}
}
