package encode

import (
	"math"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
)

// Loops are unrolled while the copies of their body stay within these limits.
// A constant set gains most, since each copy then knows its element.
const (
	constantCopies = 1024
	maskCopies     = 128
	listCopies     = 32
	listUnroll     = 4 // the longest list that is unrolled
	// Compiling a function takes quadratic time in its branches, so those are limited too.
	unrolledBranches = 256
)

// mostCopies is where the count of copies stops. No loop is unrolled inside so many.
const mostCopies = math.MaxInt32

// KeepLoops stops loops from being unrolled, until the result is called.
func KeepLoops(e *emit.Emitter) (restore func()) {
	outer := e.Copies
	e.Copies = mostCopies
	return func() { e.Copies = outer }
}

// alwaysUnrolled reports whether no limit applies to the unrolling of a loop over a collection.
func alwaysUnrolled(e *emit.Emitter, collection Value) bool {
	listed := collection.hasBits() || collection.form == MaskForm || collection.Scalar().Known()
	return e.UnrollMasks && listed && e.Copies < mostCopies
}

func worthUnrolling(e *emit.Emitter, collection Value) bool {
	switch {
	case e.Folding() || collection.most <= 1 || alwaysUnrolled(e, collection):
		return true
	case collection.Scalar().Known():
		return AsList(e, collection).most <= constantCopies/e.Copies
	case collection.hasBits():
		return int64(len(collection.subset.of)) <= maskCopies/e.Copies
	case collection.form == MaskForm, collection.form == TableForm:
		return collection.most <= maskCopies/e.Copies
	}
	return collection.most <= min(listUnroll, listCopies/e.Copies)
}

// Unroll calls body with each item that a collection may have, and whether it does.
func Unroll(e *emit.Emitter, collection Value, body func(in *core.Expr, item Value)) {
	outer := e.Copies
	defer func() { e.Copies = outer }()
	// A mask is unrolled over all of its bits, however few of them can be set at once.
	turns := min(max(AsList(e, collection.withAtMost(0)).most, 1), mostCopies)
	if collection.hasBits() && !collection.Known() {
		turns = int64(len(collection.subset.of))
	}
	e.Copies = min(outer*turns, mostCopies)
	if collection.hasBits() {
		collection.subset.each(e, body)
		return
	}
	if collection.form == TableForm {
		collection.eachKey(e, func(has, key *core.Expr) {
			e.CheckLimits()
			body(has, collection.keyed(e, key))
		})
		return
	}
	for i := range collection.most {
		e.CheckLimits()
		if collection.form == MaskForm {
			if in := e.Extract(collection.x, int(i), 1); in != core.False {
				body(in, Scalar(e.Const(collection.base+i)))
			}
		} else if in := e.Lt(e.Const(i), collection.x); in != core.False {
			body(in, collection.At(e.Const(i)))
		}
	}
}

// TryUnroll is Unroll, if that keeps the code small. Otherwise it emits nothing.
func TryUnroll(e *emit.Emitter, collection Value, body func(in *core.Expr, item Value)) (unrolled bool) {
	always := func(in *core.Expr, item Value) bool {
		body(in, item)
		return true
	}
	return worthUnrolling(e, collection) && unrollWhile(e, collection, always)
}

// unrollWhile is Unroll, unless that takes too many branches or body returns false. Then it emits nothing.
func unrollWhile(e *emit.Emitter, collection Value, body func(in *core.Expr, item Value) bool) (unrolled bool) {
	before, small, always := e.Branches, true, alwaysUnrolled(e, collection)
	block := e.Block(func() {
		Unroll(e, collection, func(in *core.Expr, item Value) {
			small = small && (always || e.Branches-before <= unrolledBranches) && body(in, item)
		})
	})
	if !small {
		e.Branches = before
		return false
	}
	// The block's branches were counted as it was built.
	counted := e.Branches
	e.Emit(block...)
	e.Branches = counted
	return true
}

// countedCost is the size from which the length of a list is computed before a loop, and not in each turn.
const countedCost = 100

// Loop emits a loop over a collection.
func Loop(e *emit.Emitter, collection Value, body func(item Value)) {
	if collection.form == TableForm {
		Loop(e, collection.keyMask(), func(key Value) { body(collection.keyed(e, key.x)) })
		return
	}
	if collection.hasBits() && !collection.Known() {
		collection.subset.loop(e, body)
		return
	}
	// The cursor holds the members of a mask that are left, or else an index.
	cursor, start := e.Cell(64), core.False
	if collection.form == MaskForm {
		start = collection.x
	} else if collection.x.Cost > countedCost {
		collection.x = e.Pin(collection.x)
	}
	e.Store(core.Cells, cursor, core.Narrow(start, 64))
	turn := e.Block(func() {
		at := e.Load(core.Cells, cursor, 64).Word(0)
		if collection.form == MaskForm {
			e.When(e.Not(at), core.Break, 0)
			e.Store(core.Cells, cursor, core.Narrow(withoutLowestBit(e, at), 64))
			lowest := e.Assume(e.Count(core.TrailingZeros, at), 0, collection.most-1)
			body(Scalar(e.Plus(lowest, collection.base)))
		} else {
			e.When(e.Le(collection.x, at), core.Break, 0)
			e.Store(core.Cells, cursor, core.Narrow(e.Plus(at, 1), 64))
			body(ItemAt(e, collection, e.Assume(at, 0, collection.most-1)))
		}
	})
	e.Emit(&core.Stmt{Op: core.Loop, Body: turn})
}
