package wasm

import "github.com/mc/mc/model/lang/internal/core"

func (f *function) block(block []*core.Stmt) {
	for _, s := range block {
		if !f.dead(s) {
			f.stmt(s)
		}
	}
}

func (f *function) stmt(s *core.Stmt) {
	if f.run != nil && f.depth == f.run.depth {
		f.loadTargetWords(s)
	}
	switch s.Op {
	case core.Load:
		f.exprs.field(s.Offset, s.Width, func(i int) { f.current(s.Region, i) })
		f.set(f.exprs.temps[s.Temp])
	case core.Store:
		f.store(s)
	case core.LoadAt:
		f.loadPlace(s)
	case core.StoreAt:
		f.storePlace(s)
	case core.Lookup:
		f.lookup(s)
	case core.Let:
		f.exprs.value(s.X)
		f.set(f.exprs.temps[s.Temp])
	case core.If:
		f.conditional(s)
	case core.Loop:
		f.loop(s)
	case core.Break:
		f.leave(s.X, f.loops[len(f.loops)-1], func() {})
	case core.Attempt:
		f.attempt(s)
	case core.Pick:
		f.pick(s)
	case core.Drop:
		f.leave(s.X, f.run.dropped, func() {})
	case core.Note:
		f.note(func() { f.number(s) }, s.Args)
	case core.Check:
		// The number is computed only on the way out, so later code must not take its parts for known.
		f.leave(s.X, f.run.failed, func() { f.exprs.scope(func() { f.number(s) }) })
	case core.Arrive:
		f.arrive(s)
	case core.Mark:
		f.mark(s)
		if temp, read := f.exprs.temps[s.Temp]; read {
			f.i32(0)
			f.addBase()
			f.memory(i64Load, marksAddress+8*s.N)
			f.set(temp)
		}
	}
}

func (f *function) conditional(s *core.Stmt) {
	if s.X == core.True {
		f.exprs.scope(func() { f.block(s.Body) })
		return
	}
	f.preset(s)
	f.exprs.condition(s.X)
	f.when(func() { f.exprs.scope(func() { f.block(s.Body) }) }, func() { f.exprs.scope(func() { f.block(s.Else) }) })
}

func (f *function) loop(s *core.Stmt) {
	f.preset(s)
	f.nest(opBlock, typeNone, func(exit label) {
		f.loops = append(f.loops, exit)
		f.nest(opLoop, typeNone, func(again label) {
			f.exprs.scope(func() { f.block(s.Body) })
			f.spendFuel()
			if f.run == nil || f.run.notes {
				f.checkRoom(s.Body)
			}
			f.branch(opBr, again)
		})
		f.loops = f.loops[:len(f.loops)-1]
	})
}

// preset gives a value to what a branch or loop sets and later code may read. Otherwise
// wazero looks for one all the way back to the entry, which takes quadratic time.
func (f *function) preset(branch *core.Stmt) {
	core.Walk([]*core.Stmt{branch}, func(s *core.Stmt) {
		if temp, read := f.exprs.temps[s.Temp]; read && f.readLater[s.Temp] {
			f.i64(0)
			f.set(temp)
		}
	})
}

// leave branches out of a block if cond is true. Unlike br_if, an if is fused with
// its comparison even when the branch carries values.
func (f *function) leave(cond *core.Expr, to label, result func()) {
	f.exprs.condition(cond)
	f.when(func() {
		result()
		f.branch(opBr, to)
	}, nil)
}

func (f *function) store(s *core.Stmt) {
	shift := s.Offset % 64
	if s.Width < 64 && shift+s.Width <= 64 && s.X.Known() {
		bits := s.X.K << shift
		f.merge(s.Region, s.Offset/64, core.Mask(s.Width)<<shift&^bits, func() { f.i64(bits) })
		return
	}
	x := f.newLocal(typeI64)
	f.exprs.value(s.X)
	f.set(x)
	f.merge(s.Region, s.Offset/64, core.Mask(s.Width)<<shift, func() {
		f.get(x)
		f.with(i64Shl, int64(shift))
	})
	if shift+s.Width > 64 {
		f.merge(s.Region, s.Offset/64+1, core.Mask(shift+s.Width-64), func() {
			f.get(x)
			f.with(i64ShrU, int64(64-shift))
		})
	}
}

// merge clears some bits of a word, and sets those that bits pushes.
func (f *function) merge(region core.Region, i int, cleared int64, bits func()) {
	inMemory := region == core.Target && f.run.inMemory
	if inMemory {
		f.get(out)
	}
	if cleared == -1 {
		bits()
	} else {
		f.current(region, i)
		if cleared != 0 {
			f.with(i64And, ^cleared)
		}
		bits()
		f.op(i64Or)
	}
	if inMemory {
		f.memory(i64Store, 8*i)
	} else {
		f.set(f.word(region, i))
	}
}

func (f *function) mark(s *core.Stmt) {
	x, old, address := f.newLocal(typeI64), f.newLocal(typeI64), f.newLocal(typeI32)
	f.number(s)
	f.with(i64Shl, 3)
	f.op(i32FromI64)
	f.addBase()
	f.tee(address)
	f.load(i64Load, address, marksAddress)
	f.tee(old)
	f.exprs.value(s.X)
	f.tee(x)
	f.get(x)
	f.get(old)
	f.op(i64LtS, opSelect)
	f.memory(i64Store, marksAddress)
}
