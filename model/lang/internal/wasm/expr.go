package wasm

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
)

var opcodes = [...]byte{
	core.Add: i64Add, core.Sub: i64Sub, core.Mul: i64Mul, core.Quo: i64DivU,
	core.And: i64And, core.Or: i64Or, core.Xor: i64Xor, core.Shl: i64Shl, core.Shr: i64ShrU,
	core.Eq: i64Eq, core.Ne: i64Ne, core.Lt: i64LtS, core.Le: i64LeS, core.Below: i64LtU,
	core.Ones: i64Popcnt,
}

func isComparison(e *core.Expr) bool { return e.Op >= core.Eq && e.Op <= core.Below }

// hoistLimit is the most source words that are loaded on entry, not on each use.
const hoistLimit = 12

// expressions translates the expressions of one function, and computes each only once where it can.
type expressions struct {
	*assembler
	uses map[*core.Expr]int
	// held has the locals of the expressions that are computed by now, and computed their order.
	held     map[*core.Expr]local
	computed []*core.Expr
	temps    map[int64]local // of the temporaries that are read
	reads    map[int]bool    // the source words that are read
	hoisted  map[int]local   // those of them that are loaded on entry
}

func newExpressions(a *assembler) *expressions {
	return &expressions{
		assembler: a, uses: map[*core.Expr]int{}, held: map[*core.Expr]local{}, temps: map[int64]local{},
		reads: map[int]bool{}, hoisted: map[int]local{},
	}
}

// hoist loads words of the source, if there are few. The highest goes first, so that one
// bounds check covers the rest.
func (x *expressions) hoist(words int) {
	for i := words - 1; i >= 0; i-- {
		if words <= vectorWords || x.reads[i] && len(x.reads) <= hoistLimit {
			x.hoisted[i] = x.newLocal(typeI64)
			x.load(i64Load, source, 8*i)
			x.set(x.hoisted[i])
		}
	}
}

// countUses records how often each expression under e is needed.
func (x *expressions) countUses(e *core.Expr) {
	if e == nil || e.Known() {
		return
	}
	x.uses[e]++
	if x.uses[e] > 1 {
		return
	}
	switch e.Op {
	case core.Temp:
		if _, known := x.temps[e.K]; !known {
			x.temps[e.K] = x.newLocal(typeI64)
		}
	case core.Field:
		x.reads[int(e.K)/64] = true
		x.reads[(int(e.K)+e.Width-1)/64] = true
	}
	x.countUses(e.A)
	x.countUses(e.B)
	x.countUses(e.C)
}

// scope forgets, after body, the expressions that it computed: wazero does not
// share common subexpressions, and ours are valid only where they dominate.
func (x *expressions) scope(body func()) {
	mark := len(x.computed)
	body()
	for _, e := range x.computed[mark:] {
		delete(x.held, e)
	}
	x.computed = x.computed[:mark]
}

// value pushes e as an i64.
func (x *expressions) value(e *core.Expr) {
	switch e.Op {
	case core.Const:
		x.i64(e.K)
		return
	case core.Temp:
		x.get(x.temps[e.K])
		return
	}
	if l, ok := x.held[e]; ok {
		x.get(l)
		return
	}
	switch {
	case e.Op == core.Field:
		x.field(int(e.K), e.Width, x.sourceWord)
	case hasPattern(e):
		x.match(e, i64Eq)
		x.op(i64FromU32)
	case isComparison(e):
		x.comparison(e)
		x.op(i64FromU32)
	case e.Op == core.Select:
		x.value(e.B)
		x.value(e.C)
		x.condition(e.A)
		x.op(opSelect)
	case e.Op == core.LeadingZeros:
		x.zeros(e, i64Clz, 1)
	case e.Op == core.TrailingZeros:
		x.zeros(e, i64Ctz, math.MinInt64)
	default:
		x.value(e.A)
		if e.B != nil {
			x.value(e.B)
		}
		x.op(opcodes[e.Op])
	}
	if x.uses[e] > 1 {
		x.held[e] = x.newLocal(typeI64)
		x.computed = append(x.computed, e)
		x.tee(x.held[e])
	}
}

// zeros counts leading or trailing zeros. On x86 without BMI, wazero 1.12 gets that
// wrong for 0. So the bit that is counted last is set, and 1 is added for a 0.
func (x *expressions) zeros(e *core.Expr, count byte, last int64) {
	operand := x.newLocal(typeI64)
	x.value(e.A)
	x.tee(operand)
	x.with(i64Or, last)
	x.op(count)
	if e.Hi == 64 {
		x.get(operand)
		x.op(i64Eqz, i64FromU32, i64Add)
	}
}

// condition pushes an i32 that is 0 exactly when e is. A comparison is made
// afresh, so that it fuses with the branch that uses it.
func (x *expressions) condition(e *core.Expr) {
	_, held := x.held[e]
	switch {
	case !held && hasPattern(e):
		x.match(e, i64Eq)
	case !held && e.Op == core.Eq && e.B == core.False && hasPattern(e.A):
		x.match(e.A, i64Ne)
	case !held && isComparison(e) && (x.uses[e] == 1 || e.Cost <= 3):
		x.comparison(e)
	default:
		x.value(e)
		x.with(i64Ne, 0)
	}
}

// comparison steers round a fault of wazero 1.12, which turns a branch on 0 against
// a bitwise and into a bit test. That is right only for equality, and for signed
// order with the 0 on the right.
func (x *expressions) comparison(e *core.Expr) {
	ordering := e.Op != core.Eq && e.Op != core.Ne
	if mirror := mirrored[e.Op]; mirror != 0 && e.A == core.False {
		x.value(e.B)
		x.with(mirror, 0)
		return
	}
	for _, operand := range [...]*core.Expr{e.A, e.B} {
		x.value(operand)
		// wazero does not see through an or. Against a constant there is no and to fuse.
		exposed := operand == core.False || mayFoldToZero(operand) && !e.A.Known() && !e.B.Known()
		if ordering && exposed && (operand == e.A || e.Op == core.Below) {
			x.with(i64Or, 0)
		}
	}
	x.op(opcodes[e.Op])
}

// mayFoldToZero reports whether wazero could find e to be the constant 0. It follows
// values through locals, and drops a shift whose count it finds to be a multiple of 64.
func mayFoldToZero(e *core.Expr) bool {
	if e.Op == core.Shl || e.Op == core.Shr {
		return mayFoldToZero(e.A)
	}
	return e == core.False || e.Op == core.Temp
}

var mirrored = map[core.Op]byte{core.Lt: i64GtS, core.Le: i64GeS}

func hasPattern(e *core.Expr) bool {
	_, ok := e.Pattern()
	return ok
}

// match pushes the result of comparing the source with e's pattern.
// Tests of several fields of a word then cost one mask and one comparison.
func (x *expressions) match(e *core.Expr, op byte) {
	p, _ := e.Pattern()
	x.sourceWord(p.Word)
	x.with(i64And, p.Mask)
	x.with(op, p.Bits)
}

// field pushes some bits of the words that word pushes.
func (x *expressions) field(offset, width int, word func(int)) {
	shift := offset % 64
	word(offset / 64)
	x.with(i64ShrU, int64(shift))
	if shift+width > 64 {
		word(offset/64 + 1)
		x.with(i64Shl, int64(64-shift))
		x.op(i64Or)
	}
	if shift+width != 64 && width < 64 {
		x.with(i64And, core.Mask(width))
	}
}

func (x *expressions) sourceWord(i int) {
	if l, ok := x.hoisted[i]; ok {
		x.get(l)
	} else {
		x.load(i64Load, source, 8*i)
	}
}
