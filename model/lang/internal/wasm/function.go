package wasm

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
)

// The parameters of a function that runs statements on one source. It returns
// where the next target goes, or 0 after giving up.
const (
	source local = iota
	facts
	out
	outLimit
	fuel // the first local
)

// hoistLimit is the most source words that are loaded on entry, not on each use.
const hoistLimit = 12

// A function is the translation of some top-level statements. Every word of
// every region that it touches lives in a local.
type function struct {
	assembler
	program *core.Program
	role    role

	uses      map[*core.Expr]int
	held      map[*core.Expr]local
	computed  []*core.Expr
	temps     map[int64]local
	readLater map[int64]bool // the temporaries that are read after a branch that sets them
	reads     map[int]bool   // source words
	hoisted   map[int]local
	words     [3]map[int]local // by region

	loops  []label // where Break goes
	fueled bool
	run    *run
	exit   [exhausted + 1]label
}

// role says how a function's attempts meet their targets.
type role uint8

const (
	expanding role = iota
	starting       // its attempt pauses now and then
	amending       // its attempt changes the target at out
)

func translate(program *core.Program, role role, block []*core.Stmt) *assembler {
	f := &function{
		assembler: assembler{params: functionParams}, program: program, role: role,
		uses: map[*core.Expr]int{}, held: map[*core.Expr]local{}, temps: map[int64]local{}, readLater: map[int64]bool{},
		reads: map[int]bool{}, hoisted: map[int]local{}, words: [3]map[int]local{{}, {}, {}},
	}
	f.newLocal(typeI32) // fuel
	f.survey(block)
	// The highest word goes first, so that one bounds check covers the rest.
	for i := program.Words - 1; i >= 0; i-- {
		if program.Words <= vectorWords || f.reads[i] && len(f.reads) <= hoistLimit {
			f.hoisted[i] = f.newLocal(typeI64)
			f.load(i64Load, source, 8*i)
			f.set(f.hoisted[i])
		}
	}
	learnt := slices.Sorted(maps.Keys(f.words[core.Facts]))
	for _, i := range slices.Backward(learnt) {
		f.load(i64Load, facts, 8*i)
		f.set(f.words[core.Facts][i])
	}
	if f.fueled {
		f.loadAt(i32Load, fuelAddress)
		f.set(fuel)
	}
	f.exits(targetsFull, func() {
		f.checkRoom(block)
		f.block(block)
		if f.fueled {
			f.storeAt(i32Store, fuelAddress, func() { f.get(fuel) })
		}
		for _, i := range learnt {
			f.get(facts)
			f.get(f.words[core.Facts][i])
			f.memory(i64Store, 8*i)
		}
		f.get(out)
		f.op(opReturn)
	})
	return &f.assembler
}

// exits puts body inside a block for each way to give up, from first on.
func (f *function) exits(first outcome, body func()) {
	if first > exhausted {
		body()
		return
	}
	f.nest(opBlock, typeNone, func(exit label) {
		f.exit[first] = exit
		f.exits(first+1, body)
	})
	f.storeAt(i32Store, outcomeAddress, func() { f.i32(int(first)) })
	f.i32(0)
	f.op(opReturn)
}

// A demand is the most bytes that code can write without going round a loop.
type demand struct{ targets, log int }

func demandOf(program *core.Program, block []*core.Stmt) (d demand) {
	core.Walk(block, func(s *core.Stmt) {
		switch s.Op {
		case core.Attempt:
			d.targets += 8 * program.TargetWords
		case core.Note, core.Check:
			d.log += 8 + 8*len(s.Args)
		}
	})
	return d
}

// checkRoom gives up if a buffer that the block writes to is past its limit. The
// limits leave room for any one function's demand, so entry and the ends of loops
// are the only places to check.
func (f *function) checkRoom(block []*core.Stmt) {
	d := demandOf(f.program, block)
	if d.targets > 0 && f.role != amending {
		f.get(out)
		f.get(outLimit)
		f.op(i32GtU)
		f.giveUp(targetsFull)
	}
	if d.log > 0 {
		f.loadAt(i32Load, logAddress)
		if f.run != nil && f.run.notes {
			f.get(f.run.noted)
			f.op(i32Add)
		}
		f.loadAt(i32Load, logLimitAddress)
		f.op(i32GtU)
		f.giveUp(logFull)
	}
}

// survey finds what the block needs. It goes backwards, so that a temporary that
// nothing reads is known to be dead when its definition is met.
func (f *function) survey(block []*core.Stmt) {
	for _, s := range slices.Backward(block) {
		if f.dead(s) {
			continue
		}
		if s.Op == core.If {
			core.Walk([]*core.Stmt{s}, func(inner *core.Stmt) {
				if _, read := f.temps[inner.Temp]; read {
					f.readLater[inner.Temp] = true
				}
			})
		}
		f.survey(s.Else)
		f.survey(s.Body)
		f.countUses(s.X)
		for _, arg := range s.Args {
			f.countUses(arg)
		}
		switch s.Op {
		case core.Load, core.Store:
			f.word(s.Region, s.Offset/64)
			f.word(s.Region, (s.Offset+s.Width-1)/64)
		case core.Loop, core.Pick:
			f.fueled = true
		case core.Attempt:
			for _, bit := range s.Sets {
				f.word(core.Facts, bit/64)
			}
			if s.SkipLoop {
				f.word(core.Facts, f.program.FactWords-1)
			}
		}
	}
}

func (f *function) dead(s *core.Stmt) bool {
	_, read := f.temps[s.Temp]
	return (s.Op == core.Load || s.Op == core.Let) && !read
}

func (f *function) word(region core.Region, i int) local {
	l, ok := f.words[region][i]
	if !ok {
		l = f.newLocal(typeI64)
		f.words[region][i] = l
	}
	return l
}

// current pushes a word of a region as it is now.
func (f *function) current(region core.Region, i int) {
	if region == core.Target && !f.run.live[i] {
		f.original(i)
	} else {
		f.get(f.word(region, i))
	}
}

func (f *function) block(block []*core.Stmt) {
	for _, s := range block {
		if !f.dead(s) {
			f.stmt(s)
		}
	}
}

func (f *function) stmt(s *core.Stmt) {
	if f.run != nil && f.depth == f.run.depth {
		f.awaken(s)
	}
	switch s.Op {
	case core.Load:
		f.field(s.Offset, s.Width, func(i int) { f.current(s.Region, i) })
		f.set(f.temps[s.Temp])
	case core.Store:
		f.store(s)
	case core.Let:
		f.value(s.X)
		f.set(f.temps[s.Temp])
	case core.If:
		if s.X == core.True {
			f.scope(func() { f.block(s.Body) })
			break
		}
		f.preset(s)
		f.condition(s.X)
		f.nest(opIf, typeNone, func(label) {
			f.scope(func() { f.block(s.Body) })
			if len(s.Else) > 0 {
				f.op(opElse)
				f.scope(func() { f.block(s.Else) })
			}
		})
	case core.Loop:
		f.nest(opBlock, typeNone, func(exit label) {
			f.loops = append(f.loops, exit)
			f.nest(opLoop, typeNone, func(again label) {
				f.scope(func() { f.block(s.Body) })
				f.burn()
				if f.run == nil || f.run.notes {
					f.checkRoom(s.Body)
				}
				f.branch(opBr, again)
			})
			f.loops = f.loops[:len(f.loops)-1]
		})
	case core.Break:
		f.leave(s.X, f.loops[len(f.loops)-1], func() {})
	case core.Attempt:
		f.attempt(s)
	case core.Pick:
		f.pick(s)
	case core.Drop:
		f.leave(s.X, f.run.dropped, func() {})
	case core.Note:
		f.note(func() { f.i64(int64(s.N)) }, s.Args)
	case core.Check:
		f.leave(s.X, f.run.failed, func() { f.i64(int64(s.N)) })
	case core.Mark:
		f.mark(s)
		if temp, read := f.temps[s.Temp]; read {
			f.loadAt(i64Load, marksAddress+8*s.N)
			f.set(temp)
		}
	}
}

// preset gives a value to what a branch sets and later code may read. Otherwise
// wazero looks for one all the way back to the entry, which takes quadratic time.
func (f *function) preset(branch *core.Stmt) {
	core.Walk([]*core.Stmt{branch}, func(s *core.Stmt) {
		if temp, read := f.temps[s.Temp]; read && f.readLater[s.Temp] {
			f.i64(0)
			f.set(temp)
		}
	})
}

// leave branches out of a block if cond is true. Unlike br_if, an if is fused with
// its comparison even when the branch carries values.
func (f *function) leave(cond *core.Expr, to label, result func()) {
	f.condition(cond)
	f.nest(opIf, typeNone, func(label) {
		result()
		f.branch(opBr, to)
	})
}

func (f *function) store(s *core.Stmt) {
	shift := s.Offset % 64
	if s.Width < 64 && shift+s.Width <= 64 && s.X.Known() {
		f.merge(s.Region, s.Offset/64, core.Mask(s.Width)<<shift&^(s.X.K<<shift), func() { f.i64(s.X.K << shift) })
		return
	}
	x := f.newLocal(typeI64)
	f.value(s.X)
	f.set(x)
	f.merge(s.Region, s.Offset/64, core.Mask(s.Width)<<shift, func() { f.get(x); f.with(i64Shl, int64(shift)) })
	if shift+s.Width > 64 {
		f.merge(s.Region, s.Offset/64+1, core.Mask(shift+s.Width-64), func() { f.get(x); f.with(i64ShrU, int64(64-shift)) })
	}
}

// merge clears some bits of a word, and sets those that bits pushes.
func (f *function) merge(region core.Region, i int, cleared int64, bits func()) {
	word := f.word(region, i)
	if cleared == -1 {
		bits()
	} else {
		f.get(word)
		if cleared != 0 {
			f.with(i64And, ^cleared)
		}
		bits()
		f.op(i64Or)
	}
	f.set(word)
}

func (f *function) mark(s *core.Stmt) {
	x, old, address := f.newLocal(typeI64), f.newLocal(typeI64), marksAddress+8*s.N
	f.storeAt(i64Store, address, func() {
		f.loadAt(i64Load, address)
		f.tee(old)
		f.value(s.X)
		f.tee(x)
		f.get(x)
		f.get(old)
		f.op(i64LtS, opSelect)
	})
}

// giveUp ends the whole call if the condition on the stack is true.
func (f *function) giveUp(why outcome) { f.branch(opBrIf, f.exit[why]) }
