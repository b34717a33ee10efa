package wasm

import "github.com/mc/mc/model/lang/internal/core"

// Picks work as an odometer. A run reads the digits that earlier runs left, and
// adds a zero for each further pick; then the last digit that can still turn does,
// and the body runs again from the top. No state need be saved at a fork.

func (f *function) pick(s *core.Stmt) {
	count := f.newLocal(typeI64)
	f.exprs.value(s.X)
	f.set(count)
	if s.X.Lo > 1 {
		f.digit(s, count)
		return
	}
	// Many a fork has one way, such as a send once no crash is left, and needs no digit.
	if temp, read := f.exprs.temps[s.Temp]; read {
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
		f.digitAddress(r.digit)
		f.get(count)
		f.memory(i64Store, odometerAddress+8)
		f.digitAddress(r.digit)
		f.i64(0)
		f.memory(i64Store, odometerAddress)
		f.advance(r.digits, digitBytes)
	})
	if temp, read := f.exprs.temps[s.Temp]; read {
		f.digitAddress(r.digit)
		f.memory(i64Load, odometerAddress)
		f.set(temp)
	}
	f.advance(r.digit, digitBytes)
}

// digitAddress pushes the address of a digit, less odometerAddress.
func (f *function) digitAddress(digit local) {
	f.get(digit)
	f.addBase()
}

// turn advances the odometer and runs the attempt again, unless it has gone round.
func (f *function) turn(s *core.Stmt, again label) {
	r, next := f.run, f.newLocal(typeI64)
	f.nest(opLoop, typeNone, func(carry label) {
		f.get(r.digits)
		f.nest(opIf, typeNone, func(label) {
			f.advance(r.digits, -digitBytes)
			f.digitAddress(r.digits)
			f.memory(i64Load, odometerAddress+8)
			f.digitAddress(r.digits)
			f.memory(i64Load, odometerAddress)
			f.with(i64Add, 1)
			f.tee(next)
			f.op(i64LeS)
			f.branch(opBrIf, carry)
			f.digitAddress(r.digits)
			f.get(next)
			f.memory(i64Store, odometerAddress)
			f.advance(r.digits, digitBytes)
			f.spendFuel()
			f.checkRoom([]*core.Stmt{s})
			if f.role != starting {
				f.branch(opBr, again)
				return
			}
			f.get(fuel)
			f.i32(maxFuel - f.startRuns(s))
			f.op(i32GtU)
			f.getControl(onceControl)
			f.op(i32Eqz, i32And)
			f.branch(opBrIf, again)
		})
	})
}
