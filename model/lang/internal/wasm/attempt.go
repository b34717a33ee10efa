package wasm

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

const (
	// vectorWords is the widest state that is copied a word at a time.
	vectorWords = 3
	// inlineWords is the widest target that each attempt has its own code to copy. For
	// wider ones that code would grow as the product of the attempts and the words.
	inlineWords = 64
)

// A run is the attempt being translated.
//
// Picks work as an odometer. A run reads the digits that earlier runs left, and
// adds a zero for each further pick; then the last digit that can still turn does,
// and the body runs again from the top. No state need be saved at a fork.
type run struct {
	dropped, failed label
	depth           int
	live            map[int]bool // target words that are in their locals

	picks, notes, checks bool
	digit, digits        local // byte offsets into the odometer: the next one, and the end
	noted                local // bytes of notes, past those that the log has for good
}

func (f *function) attempt(s *core.Stmt) {
	r := &run{live: map[int]bool{}}
	core.Walk(s.Body, func(s *core.Stmt) {
		r.picks = r.picks || s.Op == core.Pick
		r.notes = r.notes || s.Op == core.Note
		r.checks = r.checks || s.Op == core.Check
	})
	f.run = r
	defer func() { f.run = nil }()
	if !r.picks {
		f.once(s)
		return
	}
	r.digit, r.digits = f.newLocal(typeI32), f.newLocal(typeI32)
	if f.role == starting {
		f.loadAt(i32Load, digitsAddress)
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
		f.storeAt(i32Store, digitsAddress, func() { f.get(r.digits) })
	}
}

// once is one run of the attempt.
func (f *function) once(s *core.Stmt) {
	r := f.run
	if r.notes {
		r.noted = f.newLocal(typeI32)
		f.i32(0)
		f.set(r.noted)
	}
	body := func() {
		r.depth = f.depth
		f.scope(func() { f.block(s.Body) })
		f.edge(s)
	}
	f.nest(opBlock, typeNone, func(dropped label) {
		if r.dropped = dropped; !r.checks {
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
			r.noted = f.newLocal(typeI32)
			f.i32(0)
			f.set(r.noted)
		}
		f.note(func() { f.get(event) }, nil)
		f.commit()
		if f.role != amending {
			f.learn(s.Sets)
			f.advance(out, 8*f.program.TargetWords)
		}
	})
}

// awaken loads the target words that a top-level statement of the run may write.
// Waiting until then keeps the work out of runs that a guard drops.
func (f *function) awaken(s *core.Stmt) {
	core.Walk([]*core.Stmt{s}, func(s *core.Stmt) {
		if s.Op != core.Store || s.Region != core.Target {
			return
		}
		for i := s.Offset / 64; i <= (s.Offset+s.Width-1)/64; i++ {
			if !f.run.live[i] {
				f.original(i)
				f.set(f.word(core.Target, i))
				f.run.live[i] = true
			}
		}
	})
}

// original pushes a word of the target as the run found it.
func (f *function) original(i int) {
	switch {
	case f.role == amending:
		f.load(i64Load, out, 8*i)
	case i < f.program.Words:
		f.sourceWord(i)
	default:
		f.i64(0)
	}
}

// edge ends a run that got through.
func (f *function) edge(s *core.Stmt) {
	if n := len(s.Body); n > 0 && s.Body[n-1].Op == core.Drop && s.Body[n-1].X == core.True {
		return
	}
	r := f.run
	f.writeTarget()
	if r.notes {
		f.commit()
	}
	if f.role == amending {
		return
	}
	f.learn(s.Sets)
	if !s.SkipLoop || r.notes {
		f.advance(out, 8*f.program.TargetWords)
		return
	}
	// Whether a step changes anything is hard to predict, so there is no branch.
	same, counter := f.newLocal(typeI64), f.word(core.Facts, f.program.FactWords-1)
	f.i64(0)
	for _, i := range slices.Sorted(maps.Keys(r.live)) {
		f.current(core.Target, i)
		f.original(i)
		f.op(i64Xor, i64Or)
	}
	f.op(i64Eqz, i64FromU32)
	f.tee(same)
	f.get(counter)
	f.op(i64Add)
	f.set(counter)
	f.get(same)
	f.with(i64Sub, 1)
	f.with(i64And, int64(8*f.program.TargetWords))
	f.op(i32FromI64)
	f.get(out)
	f.op(i32Add)
	f.set(out)
}

func (f *function) writeTarget() {
	live := f.run.live
	if f.program.TargetWords > inlineWords && f.role != amending {
		f.writeWideTarget()
		return
	}
	for i := f.program.TargetWords - 1; i >= 0; i-- {
		switch {
		case !live[i] && f.role == amending:
		case f.program.Words > vectorWords && i > 0 && i < f.program.Words && !live[i] && !live[i-1]:
			i--
			f.copyTwoWords(i)
		default:
			f.get(out)
			f.current(core.Target, i)
			f.memory(i64Store, 8*i)
		}
	}
}

// writeWideTarget has the copier begin the target, and stores the words that may differ.
func (f *function) writeWideTarget() {
	for param := range local(functionParams) {
		f.get(param)
	}
	f.indexed(opCall, copyFunction)
	f.set(out)
	for _, i := range slices.Sorted(maps.Keys(f.run.live)) {
		f.get(out)
		f.current(core.Target, i)
		f.memory(i64Store, 8*i)
	}
}

// copier returns the function that begins a wide target at out, as its source followed
// by zeros. The function returns out.
func copier(program *core.Program) *assembler {
	a := &assembler{params: functionParams}
	for i := program.TargetWords - 1; i >= 0 && program.TargetWords > inlineWords; i-- {
		if i > 0 && i < program.Words {
			i--
			a.copyTwoWords(i)
			continue
		}
		a.get(out)
		if i < program.Words {
			a.load(i64Load, source, 8*i)
		} else {
			a.i64(0)
		}
		a.memory(i64Store, 8*i)
	}
	a.get(out)
	return a
}

// copyTwoWords copies word i of the source, and the next, to the target.
func (a *assembler) copyTwoWords(i int) {
	a.get(out)
	a.get(source)
	a.op(opVector)
	a.memory(v128Load, 8*i)
	a.op(opVector)
	a.memory(v128Store, 8*i)
}

func (f *function) learn(bits []int) {
	masks := map[int]int64{}
	for _, bit := range bits {
		masks[bit/64] |= 1 << (bit % 64)
	}
	for _, i := range slices.Sorted(maps.Keys(masks)) {
		f.merge(core.Facts, i, 0, func() { f.i64(masks[i]) })
	}
}

// note writes an event: a word with its number and the address of its edge's
// target, then a word for each argument.
func (f *function) note(event func(), args []*core.Expr) {
	at := f.newLocal(typeI32)
	f.loadAt(i32Load, logAddress)
	f.get(f.run.noted)
	f.op(i32Add)
	f.set(at)
	for i, arg := range slices.Backward(args) {
		f.get(at)
		f.value(arg)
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

func (f *function) commit() {
	f.storeAt(i32Store, logAddress, func() {
		f.loadAt(i32Load, logAddress)
		f.get(f.run.noted)
		f.op(i32Add)
	})
}

func (f *function) pick(s *core.Stmt) {
	count := f.newLocal(typeI64)
	f.value(s.X)
	f.set(count)
	if s.X.Lo > 1 {
		f.digit(s, count)
		return
	}
	// Many a fork has one way, such as a send once no crash is left, and needs no digit.
	if temp, read := f.temps[s.Temp]; read {
		f.i64(0)
		f.set(temp)
	}
	f.get(count)
	f.with(i64GtS, 1)
	f.nest(opIf, typeNone, func(label) { f.digit(s, count) })
}

// digit reads the next digit of the odometer, which it adds if this run is the first to need it.
func (f *function) digit(s *core.Stmt, count local) {
	r := f.run
	f.get(r.digit)
	f.get(r.digits)
	f.op(i32Eq)
	f.nest(opIf, typeNone, func(label) {
		f.get(r.digit)
		f.i32(odometerBytes)
		f.op(i32GeU)
		f.giveUp(exhausted)
		f.get(r.digit)
		f.get(count)
		f.memory(i64Store, odometerAddress+8)
		f.get(r.digit)
		f.i64(0)
		f.memory(i64Store, odometerAddress)
		f.advance(r.digits, digitBytes)
	})
	if temp, read := f.temps[s.Temp]; read {
		f.load(i64Load, r.digit, odometerAddress)
		f.set(temp)
	}
	f.advance(r.digit, digitBytes)
}

// turn advances the odometer and runs the attempt again, unless it has gone round.
func (f *function) turn(s *core.Stmt, again label) {
	r, next := f.run, f.newLocal(typeI64)
	f.nest(opLoop, typeNone, func(carry label) {
		f.get(r.digits)
		f.nest(opIf, typeNone, func(label) {
			f.advance(r.digits, -digitBytes)
			f.load(i64Load, r.digits, odometerAddress+8)
			f.load(i64Load, r.digits, odometerAddress)
			f.with(i64Add, 1)
			f.tee(next)
			f.op(i64LeS)
			f.branch(opBrIf, carry)
			f.get(r.digits)
			f.get(next)
			f.memory(i64Store, odometerAddress)
			f.advance(r.digits, digitBytes)
			f.burn()
			f.checkRoom([]*core.Stmt{s})
			if f.role != starting {
				f.branch(opBr, again)
				return
			}
			f.get(fuel)
			f.i32(fullTank - f.startRuns(s))
			f.op(i32GtU)
			f.loadAt(i32Load, onceAddress)
			f.op(i32Eqz, i32And)
			f.branch(opBrIf, again)
		})
	})
}
