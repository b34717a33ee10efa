package wasm_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// sumLoop emits a loop that stores 1 + 2 + ... + n in the target's first word, where n is
// the source's first word. Each turn also does some divisions, which make it slow.
func sumLoop(b *core.Builder, divisions int) []*core.Stmt {
	return b.Block(func() {
		left := b.Cell(64)
		b.Store(core.Cells, left, b.Source(0, 64))
		b.Store(core.Target, 0, core.Narrow(core.False, 64))
		b.Emit(&core.Stmt{Op: core.Loop, Body: b.Block(func() {
			n := b.Load(core.Cells, left, 64).Word(0)
			b.When(b.Not(n), core.Break, 0)
			b.Store(core.Cells, left, core.Narrow(b.Plus(n, -1), 64))
			b.Store(core.Target, 0, core.Narrow(b.Add(b.Load(core.Target, 0, 64).Word(0), n), 64))
			noise := b.Load(core.Target, 64, 64).Word(0)
			for i := range divisions {
				noise = b.Xor(b.Quo(noise, b.Int(2*i+3)), n)
			}
			b.Store(core.Target, 64, core.Narrow(noise, 64))
		})})
	})
}

func TestALoopOfManySlicesRunsToItsEnd(t *testing.T) {
	engine := engineFor(t, sourceWords, sumLoop(&core.Builder{}, 100))
	for _, n := range []uint64{10, wasm.Slice(engine) - 1, wasm.Slice(engine), 2*wasm.Slice(engine) + 7, 10} {
		var edges wasm.Edges
		if err := engine.Expand(t.Context(), []uint64{n, 0, 5}, &edges); err != nil {
			t.Fatal(err)
		}
		if got, want := edges.Targets, n*(n+1)/2; len(got) != sourceWords || got[0] != want || got[2] != 5 {
			t.Errorf("summing to %d: got %d, want %d and the source's last word", n, got, want)
		}
	}
}

func TestAnEndlessLoopRunsOutOfFuel(t *testing.T) {
	engine := engineFor(t, sourceWords, []*core.Stmt{{Op: core.Loop}})
	err := engine.Expand(t.Context(), make([]uint64, sourceWords), &wasm.Edges{})
	if !errors.Is(err, wasm.ErrTooMuch) {
		t.Errorf("got %v, want ErrTooMuch", err)
	}
}

// A full tank would last this loop for many minutes.
func TestALongCallStopsWithItsContextOnOneThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	engine := engineFor(t, sourceWords, sumLoop(&core.Builder{}, 2000))
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		err := engine.Expand(ctx, []uint64{1 << 40, 0, 0}, &wasm.Edges{})
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
	}
}

func TestTheEdgesOfOneSourceKeepToTheMemoryLimit(t *testing.T) {
	const count = 1 << 20
	b := &core.Builder{}
	engine := engineFor(t, sourceWords, b.Block(func() {
		b.Store(core.Target, 0, core.Narrow(b.Pick(b.Int(count)), 64))
	}))
	var edges wasm.Edges
	err := engine.Expand(system.WithMemory(t.Context(), 16<<20), make([]uint64, sourceWords), &edges)
	if _, ok := errors.AsType[*system.MemoryError](err); !ok {
		t.Errorf("in 16 MiB: got %v, want a MemoryError", err)
	}
	err = engine.Expand(system.WithMemory(t.Context(), 1<<30), make([]uint64, sourceWords), &edges)
	if err != nil || edges.Ends[0] != count {
		t.Errorf("in 1 GiB: got %d edges and %v, want %d", edges.Ends, err, count)
	}
}

// stores returns a program of some attempts, each with so many stores.
func stores(attempts, each int) *core.Program {
	b := &core.Builder{}
	program := programOf(sourceWords, sourceWords, slices.Repeat(b.Block(func() {
		b.Store(core.Target, 33, b.Source(70, 60))
	}), each))
	program.Expand = slices.Repeat(program.Expand, attempts)
	return program
}

func TestCompilingKeepsToItsLimits(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if module, err := wasm.Compile(ended, stores(1, 10)); err != nil {
		t.Errorf("a small program, out of time: got %v, want it compiled", err)
	} else {
		module.Close()
	}
	if _, err := wasm.Compile(ended, stores(1000, 100)); !errors.Is(err, context.Canceled) {
		t.Errorf("a large program, out of time: got %v, want the context's error", err)
	}
	_, err := wasm.Compile(system.WithMemory(t.Context(), 1<<20), stores(1, 20_000))
	if _, ok := errors.AsType[*system.MemoryError](err); !ok {
		t.Errorf("a large program, short of memory: got %v, want a MemoryError", err)
	}
	if _, err := wasm.Compile(t.Context(), stores(1, 400_000)); !errors.Is(err, wasm.ErrTooLarge) {
		t.Errorf("a huge program: got %v, want ErrTooLarge", err)
	}
}

func TestOnlyAMachineThatCanRunTheCodeCompiles(t *testing.T) {
	canRun := runtime.GOARCH == "arm64" || runtime.GOARCH == "amd64" && cpu.X86.HasPOPCNT
	if !canRun && !wasm.Interpreted() {
		t.Errorf("this %s machine claims to compile", runtime.GOARCH)
	}
}
