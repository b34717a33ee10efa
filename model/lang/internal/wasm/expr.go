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

// countUses records how often each expression under e is needed.
func (f *function) countUses(e *core.Expr) {
	if e == nil || e.Known() {
		return
	}
	if f.uses[e]++; f.uses[e] > 1 {
		return
	}
	switch e.Op {
	case core.Temp:
		if _, known := f.temps[e.K]; !known {
			f.temps[e.K] = f.newLocal(typeI64)
		}
	case core.Field:
		f.reads[int(e.K)/64], f.reads[(int(e.K)+e.Width-1)/64] = true, true
	}
	f.countUses(e.A)
	f.countUses(e.B)
	f.countUses(e.C)
}

// scope forgets, after body, the expressions that it computed: wazero does not
// share common subexpressions, and ours are valid only where they dominate.
func (f *function) scope(body func()) {
	mark := len(f.computed)
	body()
	for _, e := range f.computed[mark:] {
		delete(f.held, e)
	}
	f.computed = f.computed[:mark]
}

// value pushes e as an i64.
func (f *function) value(e *core.Expr) {
	switch e.Op {
	case core.Const:
		f.i64(e.K)
		return
	case core.Temp:
		f.get(f.temps[e.K])
		return
	}
	if l, ok := f.held[e]; ok {
		f.get(l)
		return
	}
	switch {
	case e.Op == core.Field:
		f.field(int(e.K), e.Width, f.sourceWord)
	case f.match(e, i64Eq):
		f.op(i64FromU32)
	case isComparison(e):
		f.comparison(e)
		f.op(i64FromU32)
	case e.Op == core.Select:
		f.value(e.B)
		f.value(e.C)
		f.condition(e.A)
		f.op(opSelect)
	case e.Op == core.LeadingZeros:
		f.zeros(e, i64Clz, 1)
	case e.Op == core.TrailingZeros:
		f.zeros(e, i64Ctz, math.MinInt64)
	default:
		f.value(e.A)
		if e.B != nil {
			f.value(e.B)
		}
		f.op(opcodes[e.Op])
	}
	if f.uses[e] > 1 {
		f.held[e] = f.newLocal(typeI64)
		f.computed = append(f.computed, e)
		f.tee(f.held[e])
	}
}

// zeros counts leading or trailing zeros. On x86 without BMI, wazero 1.12 gets that
// wrong for 0. So the bit that is counted last is set, and 1 is added for a 0.
func (f *function) zeros(e *core.Expr, count byte, last int64) {
	x := f.newLocal(typeI64)
	f.value(e.A)
	f.tee(x)
	f.with(i64Or, last)
	f.op(count)
	if e.Hi == 64 {
		f.get(x)
		f.op(i64Eqz, i64FromU32, i64Add)
	}
}

// condition pushes an i32 that is 0 exactly when e is. A comparison is made
// afresh, so that it fuses with the branch that uses it.
func (f *function) condition(e *core.Expr) {
	_, held := f.held[e]
	if !held && (f.match(e, i64Eq) || e.Op == core.Eq && e.B == core.False && f.match(e.A, i64Ne)) {
		return
	}
	if isComparison(e) && !held && (f.uses[e] == 1 || e.Cost <= 3) {
		f.comparison(e)
		return
	}
	f.value(e)
	f.with(i64Ne, 0)
}

// comparison steers round a fault of wazero 1.12, which turns a branch on 0 against
// a bitwise and into a bit test. That is right only for equality, and for signed
// order with the 0 on the right.
func (f *function) comparison(e *core.Expr) {
	ordering := e.Op != core.Eq && e.Op != core.Ne
	if mirror := mirrored[e.Op]; mirror != 0 && e.A == core.False {
		f.value(e.B)
		f.with(mirror, 0)
		return
	}
	for _, x := range [...]*core.Expr{e.A, e.B} {
		f.value(x)
		// wazero does not see through an or. Against a constant there is no and to fuse.
		exposed := x == core.False || mayFoldToZero(x) && !e.A.Known() && !e.B.Known()
		if ordering && exposed && (x == e.A || e.Op == core.Below) {
			f.with(i64Or, 0)
		}
	}
	f.op(opcodes[e.Op])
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

// match pushes the result of comparing the source with e's pattern, if it has one.
// Tests of several fields of a word then cost one mask and one comparison.
func (f *function) match(e *core.Expr, op byte) bool {
	p, ok := e.Pattern()
	if ok {
		f.sourceWord(p.Word)
		f.with(i64And, p.Mask)
		f.with(op, p.Bits)
	}
	return ok
}

// field pushes some bits of the words that word pushes.
func (f *function) field(offset, width int, word func(int)) {
	shift := offset % 64
	word(offset / 64)
	f.with(i64ShrU, int64(shift))
	if shift+width > 64 {
		word(offset/64 + 1)
		f.with(i64Shl, int64(64-shift))
		f.op(i64Or)
	}
	if shift+width != 64 && width < 64 {
		f.with(i64And, core.Mask(width))
	}
}

func (f *function) sourceWord(i int) {
	if l, ok := f.hoisted[i]; ok {
		f.get(l)
	} else {
		f.load(i64Load, source, 8*i)
	}
}
