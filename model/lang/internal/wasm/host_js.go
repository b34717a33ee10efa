package wasm

import (
	"context"
	"runtime"
	"unsafe"
)

// In a browser the checker is itself WebAssembly, and the browser's engine compiles the spec. The three imports
// below are in cmd/playground/engine/specs.ts. They pass only numbers, and a call copies nothing, since the spec's
// code works in Go's own memory. A failure is a JavaScript exception, which ends the program.

//go:wasmimport specs compile
func compileForm(binary unsafe.Pointer, bytes uint32) form

//go:wasmimport specs run
func runDriver(f form, driver, base, sources, end, targets, ends uint32) uint32

//go:wasmimport specs release
func releaseForm(f form)

// sharesMemory is true, since the memory of an instance is a slice on Go's heap, where nothing moves.
const sharesMemory = true

// Interpreted is false, since the browser compiles specs.
func Interpreted() bool { return false }

// A host compiles the forms of one module, and makes instances of them.
type host struct{ forms []form }

// A form is the number of a compiled module: the plain one, or the one that polls.
type form uint32

func newHost() *host { return &host{} }

// compile takes no notice of the context. Nothing can end that while the only thread is in the browser's compiler.
func (h *host) compile(_ context.Context, c *code, fuelCheck []byte, polling bool) (form, error) {
	binary := c.encode(fuelCheck, polling)
	f := compileForm(unsafe.Pointer(&binary[0]), uint32(len(binary)))
	h.forms = append(h.forms, f)
	return f, nil
}

// close releases the forms.
func (h *host) close() {
	for _, f := range h.forms {
		releaseForm(f)
	}
	h.forms = nil
}

// An instance is a form with the memory of one engine, which begins with the controls.
type instance struct {
	form   form
	memory []uint32
}

func (*host) instantiate(f form) (*instance, error) { return &instance{form: f}, nil }

func (*instance) close() {}

// hold returns the memory with at least so many bytes. It may move.
func (in *instance) hold(bytes int) []byte {
	// Compiled code reads and writes whole words, which may reach past the last target.
	if length := bytes/4 + 4; length > len(in.memory) {
		longer := make([]uint32, length)
		copy(longer, in.memory)
		in.memory = longer
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&in.memory[0])), 4*len(in.memory))
}

// address returns how compiled code refers to an offset in the memory.
func (in *instance) address(offset int) int {
	return int(uintptr(unsafe.Pointer(&in.memory[0]))) + offset
}

func (in *instance) put(c control, value int) { in.memory[c] = uint32(value) }
func (in *instance) at(c control) int         { return int(in.memory[c]) }

// Nothing preempts a goroutine here, so timers and the collector get their turn only when a search yields.
const callsPerYield = 64

var calls uint

// run calls a driver with offsets in the memory, and reports whether it came to its end.
func (in *instance) run(_ context.Context, driver driverID, sources, end, targets, ends int) (bool, error) {
	calls++
	if calls%callsPerYield == 0 {
		runtime.Gosched()
	}
	base := uint32(in.address(0))
	last := runDriver(in.form, uint32(driver), base,
		base+uint32(sources), base+uint32(end), base+uint32(targets), base+uint32(ends))
	return last != 0, nil
}
