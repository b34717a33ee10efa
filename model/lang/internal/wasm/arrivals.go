package wasm

import (
	"math/bits"

	"github.com/mc/mc/model/lang/internal/core"
)

// A program that Sleeps has a column with the arrivals of each edge, four bytes each. An edge's place in it follows
// from the address of its target, so the column needs no cursor of its own.

// columnScale returns a shift and a factor that turn a multiple of a target's bytes into that multiple of 4.
// The factor undoes the odd part of the size, modulo 2^32.
func columnScale(targetWords int) (shift int, factor uint32) {
	zeros := bits.TrailingZeros(uint(targetWords))
	odd := uint32(targetWords >> zeros)
	// Each step of Newton's method doubles the number of bits that are right.
	for factor = 1; factor*odd != 1; {
		factor *= 2 - factor*odd
	}
	return zeros + 1, factor
}

// arrive stores the arrivals of the edge at out, and notes whether the edge sleeps.
func (f *function) arrive(s *core.Stmt) {
	kept, own := f.newLocal(typeI64), f.newLocal(typeI64)
	f.getControl(arrivedControl)
	f.op(i64FromU32)
	f.exprs.value(s.X)
	f.op(i64And)
	f.set(kept)
	f.exprs.value(s.Args[0])
	f.set(own)

	shift, factor := columnScale(f.program.TargetWords)
	f.get(out)
	f.i32(shift)
	f.op(i32ShrU)
	if factor != 1 {
		f.i32(int(int32(factor)))
		f.op(i32Mul)
	}
	f.getControl(columnControl)
	f.op(i32Add)
	f.get(kept)
	f.get(own)
	f.op(i64Or)
	asleep := func() {
		f.get(kept)
		f.get(own)
		f.op(i64GtS, i64FromU32)
	}
	switch {
	case !s.MaySleep():
	case s.N == core.MarksSleep:
		asleep()
		f.with(i64Shl, 31)
		f.op(i64Or)
	default:
		f.run.asleep = asleep
	}
	f.op(i32FromI64)
	f.memory(i32Store, 0)
}

// placeColumn tells the compiled code that the column begins at an offset.
func (e *Engine) placeColumn(offset int) {
	shift, factor := columnScale(e.program.TargetWords)
	e.column = offset
	e.put(columnControl, int(uint32(e.address(offset))-uint32(e.address(e.targets)>>shift)*factor))
}

// columnBytes is the room that the column needs.
func (e *Engine) columnBytes() int {
	if !e.program.Sleeps {
		return 0
	}
	return e.targetBytes/(2*e.program.TargetWords) + 4
}
