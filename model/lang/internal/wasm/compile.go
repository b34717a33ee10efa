package wasm

import (
	"context"
	"fmt"

	"github.com/mc/mc/model/system"
)

// Sizes of WebAssembly, in bytes.
const (
	// smallCode compiles in milliseconds, and a check that is out of time has a use for it.
	smallCode = 1 << 17
	// A program is refused past codeLimit in all, or functionLimit in one function.
	codeLimit, functionLimit = 1 << 28, 1 << 24
)

// Compiling takes about this many bytes of memory for each byte of the program, and for
// each byte of a function that is being worked on. It may always take leastMemory.
const (
	memoryPerByte, memoryPerFunctionByte = 10, 250
	leastMemory                          = 64 << 20
)

// ErrTooLarge is the error for a program past the limits on its size.
var ErrTooLarge = fmt.Errorf("this is too large to compile (over %d MiB of code, or %d MiB for the start, "+
	"one move or one condition); use smaller sets or fewer processes", codeLimit>>20, functionLimit>>20)

// checkLimits returns the reason not to compile the code so far, if there is one.
func (c *code) checkLimits(ctx context.Context) error {
	switch {
	case c.bytes <= smallCode:
		return nil
	case c.bytes > codeLimit || c.longestFunction > functionLimit:
		return ErrTooLarge
	case c.affordableWorkers(ctx) < 1:
		return &system.MemoryError{What: "compiling the spec"}
	}
	return ctx.Err()
}

// affordableWorkers returns how many functions there is the memory to compile at once.
func (c *code) affordableWorkers(ctx context.Context) int64 {
	spare := max(system.Memory(ctx), leastMemory) - memoryPerByte*int64(c.bytes)
	return spare / (memoryPerFunctionByte * int64(c.longestFunction))
}

// compile compiles one form of the module.
func (m *Module) compile(ctx context.Context, polling bool) (form, error) {
	return m.host.compile(ctx, m.code, m.fuelCheck(polling), polling)
}
