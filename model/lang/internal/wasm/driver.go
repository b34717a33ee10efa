package wasm

import (
	"strconv"

	"github.com/mc/mc/model/lang/internal/core"
)

// A driver is an exported function, which runs others on each source.
type driverID int

const (
	startDriver driverID = iota
	expandDriver
	afterStartDriver
	afterExpandDriver
	driverCount
)

// name is the one under which a driver is exported.
func (d driverID) name() string { return "driver" + strconv.Itoa(int(d)) }

// The parameters of a driver, which returns 0 after giving up. At ends it keeps,
// for each source, the address after its last target. Until then, that place has the source's arrivals.
const (
	sourcesEnd local = 1
	ends       local = 3
)

// eachSource writes a driver's loop over the sources.
func eachSource(program *core.Program, body func(a *assembler, call func(function int))) *assembler {
	a := &assembler{params: functionParams}
	sourceFacts, limit := a.newLocal(typeI32), a.newLocal(typeI32)
	a.getControl(factsControl)
	a.set(sourceFacts)
	a.getControl(outLimitControl)
	a.set(limit)
	a.nest(opBlock, typeNone, func(gaveUp label) {
		a.nest(opLoop, typeNone, func(again label) {
			body(a, func(function int) {
				for _, arg := range []local{source, sourceFacts, out, limit} {
					a.get(arg)
				}
				a.indexed(opCall, function)
				a.tee(out)
				a.op(i32Eqz)
				a.branch(opBrIf, gaveUp)
			})
			a.advance(ends, 4)
			a.advance(sourceFacts, 8*program.FactWords)
			a.advance(source, 8*program.Words)
			a.get(source)
			a.get(sourcesEnd)
			a.op(i32LtU)
			a.branch(opBrIf, again)
		})
	})
	a.get(out)
	return a
}

func driver(program *core.Program, parts ...int) *assembler {
	return eachSource(program, func(a *assembler, call func(int)) {
		if program.Sleeps {
			a.setControl(arrivedControl, func() { a.load(i32Load, ends, 0) })
		}
		for _, part := range parts {
			call(part)
		}
		a.get(ends)
		a.get(out)
		a.memory(i32Store, 0)
	})
}

func amendingDriver(program *core.Program, amend int) *assembler {
	return eachSource(program, func(a *assembler, call func(int)) {
		a.nest(opLoop, typeNone, func(again label) {
			a.get(out)
			a.load(i32Load, ends, 0)
			a.op(i32LtU)
			a.nest(opIf, typeNone, func(label) {
				call(amend)
				a.advance(out, 8*program.TargetWords)
				a.branch(opBr, again)
			})
		})
	})
}
