package wasm

import "github.com/mc/mc/model/lang/internal/core"

// A local cannot be picked at run time. So an attempt that reaches into its target at a computed
// place keeps the whole target in memory, at out. It must not have SkipLoop.

func atComputedPlace(s *core.Stmt) bool {
	return s.Op == core.StoreAt || s.Op == core.LoadAt && s.Region == core.Target
}

// copyTarget writes the target to memory, unless it is there already.
func (f *function) copyTarget() {
	if !f.run.copied {
		f.writeTarget()
		f.run.copied = f.run.inMemory
	}
}

// tableAddress is where the program's table lies in memory.
func tableAddress(program *core.Program) int { return marksAddress + 8*program.Marks }

func (f *function) lookup(s *core.Stmt) {
	f.exprs.value(s.X)
	f.with(i64Shl, 3)
	f.op(i32FromI64)
	f.addBase()
	f.memory(i64Load, tableAddress(f.program)+8*s.N)
	f.set(f.exprs.temps[s.Temp])
}

// locate returns the address of the byte in which the place of a statement begins, and the bit of that byte.
func (f *function) locate(s *core.Stmt) (address, shift local) {
	address, shift = f.newLocal(typeI32), f.newLocal(typeI64)
	if s.Region == core.Source {
		f.get(source)
	} else {
		f.get(out)
	}
	f.exprs.value(s.Args[0])
	f.tee(shift)
	f.with(i64ShrU, 3)
	f.op(i32FromI64, i32Add)
	f.set(address)
	f.get(shift)
	f.with(i64And, 7)
	f.set(shift)
	return address, shift
}

func (f *function) loadPlace(s *core.Stmt) {
	address, shift := f.locate(s)
	f.load(i64Load, address, 0)
	f.get(shift)
	f.op(i64ShrU)
	f.exprs.value(s.Args[1])
	f.op(i64And)
	f.set(f.exprs.temps[s.Temp])
}

// storePlace writes a whole word, which may reach past the target. It puts back what it found there.
func (f *function) storePlace(s *core.Stmt) {
	address, shift := f.locate(s)
	f.get(address)
	f.load(i64Load, address, 0)
	f.exprs.value(s.Args[1])
	f.get(shift)
	f.op(i64Shl)
	f.with(i64Xor, -1)
	f.op(i64And)
	f.exprs.value(s.X)
	f.get(shift)
	f.op(i64Shl, i64Or)
	f.memory(i64Store, 0)
}

// number pushes the number of the event or mark of a statement.
func (f *function) number(s *core.Stmt) {
	f.i64(int64(s.N))
	if s.Plus != nil {
		f.exprs.value(s.Plus)
		f.op(i64Add)
	}
}
