package wasm

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

// A run is the attempt being translated.
type run struct {
	dropped, failed label
	depth           int
	live            map[int]bool // target words that are in their locals

	picks, notes, checks bool  // whether it has such statements
	digit, digits        local // byte offsets into the odometer: the next one, and the end
	noted                local // bytes of notes, past those that the log has for good

	// inMemory says that the target is kept at out, and copied that it has been begun there. See computed.go.
	inMemory, copied bool

	asleep func() // pushes whether the edge sleeps; nil if it cannot
}

func (f *function) attempt(s *core.Stmt) {
	r := &run{live: map[int]bool{}}
	core.Walk(s.Body, func(s *core.Stmt) {
		r.picks = r.picks || s.Op == core.Pick
		r.notes = r.notes || s.Op == core.Note
		r.checks = r.checks || s.Op == core.Check
		r.inMemory = r.inMemory || atComputedPlace(s)
	})
	f.run = r
	defer func() { f.run = nil }()
	if !r.picks {
		f.once(s)
		return
	}
	r.digit, r.digits = f.newLocal(typeI32), f.newLocal(typeI32)
	if f.role == starting {
		f.getControl(digitsControl)
	} else {
		f.i32(0)
	}
	f.set(r.digits)
	f.nest(opLoop, typeNone, func(again label) {
		f.i32(0)
		f.set(r.digit)
		f.once(s)
		f.turn(s, again)
	})
	if f.role == starting {
		f.setControl(digitsControl, func() { f.get(r.digits) })
	}
}

// once is one run of the attempt.
func (f *function) once(s *core.Stmt) {
	r := f.run
	if r.notes {
		f.beginNotes()
	}
	body := func() {
		r.depth = f.depth
		f.exprs.scope(func() { f.block(s.Body) })
		f.edge(s)
	}
	f.nest(opBlock, typeNone, func(dropped label) {
		r.dropped = dropped
		if !r.checks {
			body()
			return
		}
		f.nest(opBlock, typeI64, func(failed label) {
			r.failed = failed
			body()
			f.branch(opBr, dropped)
		})
		// A failed run leaves an edge, with no target, for its notes to belong to.
		event := f.newLocal(typeI64)
		f.set(event)
		if !r.notes {
			f.beginNotes()
		}
		f.note(func() { f.get(event) }, nil)
		f.commit()
		if f.role != amending {
			f.setFacts(s.Sets)
			f.advance(out, 8*f.program.TargetWords)
		}
	})
}

// edge ends a run that got through.
func (f *function) edge(s *core.Stmt) {
	if s.AlwaysDropped() {
		return
	}
	r := f.run
	if !s.WithoutTarget {
		f.copyTarget()
	}
	if r.notes {
		f.commit()
	}
	if f.role == amending {
		return
	}
	f.setFacts(s.Sets)
	skipsLoop := s.SkipLoop && !r.notes
	if !skipsLoop && r.asleep == nil {
		f.advance(out, 8*f.program.TargetWords)
		return
	}
	// Whether an edge is left out is hard to predict, so there is no branch.
	leftOut, counter := f.newLocal(typeI64), f.word(core.Facts, f.program.FactWords-1)
	if skipsLoop {
		f.unchanged()
	}
	if r.asleep != nil {
		r.asleep()
		if skipsLoop {
			f.op(i64Or)
		}
		if r.notes {
			f.get(r.noted)
			f.op(i32Eqz, i64FromU32, i64And)
		}
	}
	f.tee(leftOut)
	f.get(counter)
	f.op(i64Add)
	f.set(counter)
	f.get(leftOut)
	f.with(i64Sub, 1)
	f.with(i64And, int64(8*f.program.TargetWords))
	f.op(i32FromI64)
	f.get(out)
	f.op(i32Add)
	f.set(out)
}

// unchanged pushes whether the target is the same as the source.
func (f *function) unchanged() {
	f.i64(0)
	for _, i := range slices.Sorted(maps.Keys(f.run.live)) {
		f.current(core.Target, i)
		f.original(i)
		f.op(i64Xor, i64Or)
	}
	f.op(i64Eqz, i64FromU32)
}

func (f *function) setFacts(bits []int) {
	masks := map[int]int64{}
	for _, bit := range bits {
		masks[bit/64] |= 1 << (bit % 64)
	}
	for _, i := range slices.Sorted(maps.Keys(masks)) {
		f.merge(core.Facts, i, 0, func() { f.i64(masks[i]) })
	}
}

func (f *function) beginNotes() {
	f.run.noted = f.newLocal(typeI32)
	f.i32(0)
	f.set(f.run.noted)
}

// note writes an event: a word with its number and the address of its edge's
// target, then a word for each argument.
func (f *function) note(event func(), args []*core.Expr) {
	at := f.newLocal(typeI32)
	f.getControl(logControl)
	f.get(f.run.noted)
	f.op(i32Add)
	f.set(at)
	for i, arg := range slices.Backward(args) {
		f.get(at)
		f.exprs.value(arg)
		f.memory(i64Store, 8+8*i)
	}
	f.get(at)
	f.get(out)
	f.op(i64FromU32)
	f.with(i64Shl, 32)
	event()
	f.op(i64Or)
	f.memory(i64Store, 0)
	f.advance(f.run.noted, 8+8*len(args))
}

// commit keeps the notes of a run that has made an edge.
func (f *function) commit() {
	f.setControl(logControl, func() {
		f.getControl(logControl)
		f.get(f.run.noted)
		f.op(i32Add)
	})
}
