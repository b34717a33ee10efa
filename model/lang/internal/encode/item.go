package encode

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
)

// selectedWords is the most words among which one is picked by comparisons, rather than by a read from memory.
const selectedWords = 8

// leastRead is the fewest items for which that read pays.
const leastRead = 4

// ItemAt is Value.At, but may emit a statement, so that an item of a long array or row in the source state
// takes constant time.
func ItemAt(e *emit.Emitter, list Value, position *core.Expr) Value {
	c := list.encoding
	if c == nil || c.Form != ListForm || c.capacity < leastRead {
		return list.At(position)
	}
	code, read := readPart(e, list.code, position, c.Width/c.capacity)
	switch {
	case !read:
		return list.At(position)
	case c.IsArray():
		return c.Elem.Unpack(e, code)
	}
	return c.Slot.Content(e, 0, code)
}

// ReadWithNext returns a slot of a row and the one after it, which is empty after the last. Like ItemAt, it takes
// constant time for a long row in the source state.
func (v *Variant) ReadWithNext(e *emit.Emitter, row core.Bits, index *core.Expr) (slot, next core.Bits) {
	slot, read := readPart(e, row, index, v.Width)
	if !read {
		return v.At(e, row, index), v.At(e, v.Without(e, row, core.False), index)
	}
	after := e.Plus(index, 1)
	next, _ = readPart(e, row, after, v.Width)
	return slot, e.Either(e.Lt(after, e.Int(row.Width/v.Width)), next, core.Bits{}.Resized(v.Width))
}

// readPart reads one of the equally wide parts of some bits from memory, if they are many and lie in the source.
func readPart(e *emit.Emitter, whole core.Bits, index *core.Expr, width int) (part core.Bits, read bool) {
	if index.Known() || len(whole.Words) <= selectedWords {
		return part, false
	}
	first, inSource := whole.InSource()
	if !inSource {
		return part, false
	}
	return ReadSource(e, first, width, whole.Width/width, width, index), true
}

// ReadSource reads one of so many fields of the source, which begin every stride bits from the first.
func ReadSource(e *emit.Emitter, first, stride, count, width int, index *core.Expr) core.Bits {
	offset := e.Plus(e.Times(inside(e, index, count), stride), int64(first))
	end := first + (count-1)*stride + width
	return e.LoadAt(core.Source, core.Place{Offset: offset, Width: e.Int(width), First: first, End: end})
}

// inside returns an index that is below count even on a path that discards it, where its bounds need not hold.
func inside(e *emit.Emitter, index *core.Expr, count int) *core.Expr {
	unbounded := *index
	unbounded.Lo, unbounded.Hi = math.MinInt64, math.MaxInt64
	return e.Assume(e.Select(e.Below(&unbounded, e.Int(count)), index, core.False), 0, int64(count-1))
}
