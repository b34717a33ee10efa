package wasm

import (
	"context"
	"math/bits"

	"github.com/mc/mc/model/lang/internal/core"
)

// Compiled code cannot be interrupted, so each turn of a loop spends a unit of fuel, and
// a call comes back to Go after each slice of it. A module does that in one of two forms.
//
// The plain form gives up after one slice, and is called again with fewer sources. If one
// source needs more, the engine moves to the polling form, which asks Go after each slice
// whether to go on. That form is not the only one because a call in a loop, even one that
// is seldom made, keeps the loop's values out of registers.

// maxFuel is how many turns of loops, and forks, one call may take.
const maxFuel = 1 << 27

// sliceBytes is how many bytes of code may be run through in one slice. That takes some
// tens of milliseconds.
func sliceBytes() int {
	if Interpreted() {
		return 1 << 24
	}
	return 1 << 28
}

// slice returns the fuel in a slice, which is a power of two. A turn may also call the
// copier, which takes about as long for a word as other code does for a byte.
func (m *Module) slice() int {
	turns := sliceBytes() / (m.code.longestLoop + m.program.TargetWords)
	return 1 << (bits.Len(uint(min(max(turns, 1), maxFuel))) - 1)
}

// spendFuel spends a unit of fuel, and gives up if the check of the fuel says so.
func (f *function) spendFuel() {
	f.advance(fuel, -1)
	f.fuelChecks = append(f.fuelChecks, len(f.code))
	f.giveUp(exhausted)
}

// fuelCheck returns the code that pushes whether to give up, in one form of the module.
func (m *Module) fuelCheck(polling bool) []byte {
	var a assembler
	a.get(fuel)
	if !polling {
		a.i32(maxFuel - m.slice())
		a.op(i32Eq)
		return a.code
	}
	a.i32(m.slice() - 1)
	a.op(i32And)
	a.nest(opIf, typeI32, func(label) {
		a.i32(0)
		a.op(opElse)
		a.indexed(opCall, pollFunction)
		a.get(fuel)
		a.op(i32Eqz, i32Or)
	})
	return a.code
}

// The names under which the polling form imports poll.
const hostName, pollName = "mc", "poll"

// pollingForm compiles that form on first use.
func (m *Module) pollingForm(ctx context.Context) (form, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.canPoll {
		return m.polling, nil
	}
	var err error
	m.polling, err = m.compile(ctx, true)
	m.canPoll = err == nil
	return m.polling, err
}

// startRuns returns how much fuel the start spends before it pauses. Where each run
// leaves many notes, that is less, so that they take little memory.
func (f *function) startRuns(start *core.Stmt) int {
	const most = 2048
	if !f.run.notes {
		return most
	}
	return max(min(sharedLimit/demandOf(f.program, []*core.Stmt{start}).log, most), 1)
}
