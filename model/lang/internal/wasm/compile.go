package wasm

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/cpu"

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

// Interpreted reports that wazero has no compiler for this platform, or that its code
// would not run: on x86 it uses POPCNT without looking for it.
func Interpreted() bool {
	x86 := runtime.GOARCH == "amd64" && cpu.X86.HasSSE41 && cpu.X86.HasPOPCNT
	switch runtime.GOOS {
	case "linux", "darwin", "freebsd", "netbsd", "windows":
		return !x86 && runtime.GOARCH != "arm64"
	case "dragonfly", "solaris", "illumos":
		return !x86
	}
	return true
}

func newRuntime() wazero.Runtime {
	config := wazero.NewRuntimeConfig()
	if Interpreted() {
		config = wazero.NewRuntimeConfigInterpreter()
	}
	return wazero.NewRuntimeWithConfig(context.Background(), config.WithDebugInfoEnabled(false))
}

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

// compile compiles one form of the module. When the context ends, wazero stops as soon as
// it has finished the functions that it is working on, and compile does not wait for that.
func (m *Module) compile(ctx context.Context, polling bool) (wazero.CompiledModule, error) {
	if m.code.bytes <= smallCode {
		ctx = context.WithoutCancel(ctx)
	}
	// With one worker, wazero does not look at the context.
	workers := max(min(int64(runtime.GOMAXPROCS(0)), m.code.affordableWorkers(ctx)), 2)
	ctx = experimental.WithCompilationWorkers(ctx, int(workers))

	var compiled wazero.CompiledModule
	done := make(chan error, 1)
	m.compiling.Go(func() {
		var err error
		compiled, err = m.runtime.CompileModule(ctx, m.code.encode(m.fuelCheck(polling), polling))
		done <- err
	})
	select {
	case err := <-done:
		if err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("compiling the spec: %w", err))
		}
		return compiled, nil
	case <-ctx.Done():
		m.abandoned.Store(true)
		return nil, ctx.Err()
	}
}
