//go:build !js

package wasm

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/cpu"
)

// sharesMemory is false, since each instance has a memory of its own.
const sharesMemory = false

const pageBytes = 1 << 16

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

// A host compiles the forms of one module, and makes instances of them.
type host struct {
	runtime   wazero.Runtime
	compiling sync.WaitGroup
	abandoned atomic.Bool // whether a compilation was left to stop by itself
}

// A form is a compiled module: the plain one, or the one that polls.
type form = wazero.CompiledModule

func newHost() *host {
	config := wazero.NewRuntimeConfig()
	if Interpreted() {
		config = wazero.NewRuntimeConfigInterpreter()
	}
	return &host{runtime: wazero.NewRuntimeWithConfig(context.Background(), config.WithDebugInfoEnabled(false))}
}

// compile does not wait for wazero once the context ends. That stops as soon as it has finished the
// functions that it is working on.
func (h *host) compile(ctx context.Context, c *code, fuelCheck []byte, polling bool) (form, error) {
	if polling && h.runtime.Module(hostName) == nil {
		_, err := h.runtime.NewHostModuleBuilder(hostName).NewFunctionBuilder().
			WithGoFunction(api.GoFunc(poll), nil, []api.ValueType{api.ValueTypeI32}).Export(pollName).
			Instantiate(ctx)
		if err != nil {
			return nil, err
		}
	}
	if c.bytes <= smallCode {
		ctx = context.WithoutCancel(ctx)
	}
	// With one worker, wazero does not look at the context.
	workers := max(min(int64(runtime.GOMAXPROCS(0)), c.affordableWorkers(ctx)), 2)
	ctx = experimental.WithCompilationWorkers(ctx, int(workers))

	var compiled form
	done := make(chan error, 1)
	h.compiling.Go(func() {
		var err error
		compiled, err = h.runtime.CompileModule(ctx, c.encode(fuelCheck, polling))
		done <- err
	})
	select {
	case err := <-done:
		if err != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("compiling the spec: %w", err))
		}
		return compiled, nil
	case <-ctx.Done():
		h.abandoned.Store(true)
		return nil, ctx.Err()
	}
}

// poll returns 1 if the context of the call has ended.
func poll(ctx context.Context, stack []uint64) {
	stack[0] = 0
	if ctx.Err() != nil {
		stack[0] = 1
	}
}

// close releases the forms and their instances.
func (h *host) close() {
	release := func() {
		h.compiling.Wait()
		_ = h.runtime.Close(context.Background())
	}
	if h.abandoned.Load() {
		go release()
	} else {
		release()
	}
}

// An instance is a form with the memory and the controls of one engine.
type instance struct {
	module   api.Module
	controls [controlCount]api.MutableGlobal
	drivers  [driverCount]api.Function
	stack    [functionParams]uint64
}

func (h *host) instantiate(f form) (*instance, error) {
	module, err := h.runtime.InstantiateModule(context.Background(), f, wazero.NewModuleConfig().WithName(""))
	if err != nil {
		return nil, fmt.Errorf("loading the compiled spec: %w", err)
	}
	in := &instance{module: module}
	for c := range controlCount {
		in.controls[c] = module.ExportedGlobal(c.name()).(api.MutableGlobal)
	}
	for driver := range driverCount {
		in.drivers[driver] = module.ExportedFunction(driver.name())
	}
	return in, nil
}

func (in *instance) close() { _ = in.module.Close(context.Background()) }

// hold returns the memory with at least so many bytes, or nil if there is no room.
func (in *instance) hold(bytes int) []byte {
	memory := in.module.Memory()
	if missing := bytes - int(memory.Size()); missing > 0 {
		if _, grown := memory.Grow(uint32((missing + pageBytes - 1) / pageBytes)); !grown {
			return nil
		}
	}
	all, _ := memory.Read(0, memory.Size())
	return all
}

// address returns how compiled code refers to an offset in the memory.
func (*instance) address(offset int) int { return offset }

func (in *instance) put(c control, value int) { in.controls[c].Set(uint64(uint32(value))) }
func (in *instance) at(c control) int         { return int(uint32(in.controls[c].Get())) }

// run calls a driver with offsets in the memory, and reports whether it came to its end.
func (in *instance) run(ctx context.Context, driver driverID, sources, end, targets, ends int) (bool, error) {
	in.stack = [...]uint64{uint64(sources), uint64(end), uint64(targets), uint64(ends)}
	if err := in.drivers[driver].CallWithStack(ctx, in.stack[:]); err != nil {
		return false, fmt.Errorf("running the compiled spec: %w", err)
	}
	return uint32(in.stack[0]) != 0, nil
}
