// Package wasm runs the core form: it translates a program to WebAssembly and has
// wazero compile that to machine code.
package wasm

import (
	"context"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sys/cpu"

	"github.com/mc/mc/model/lang/internal/core"
)

// Memory begins with control words, the odometer and the high-water marks. The
// Engine lays out its buffers after them.
const (
	outcomeAddress  = 8
	fuelAddress     = 12
	logAddress      = 16 // the end of the notes that belong to edges
	logLimitAddress = 20
	digitsAddress   = 24 // how much of the odometer a paused start is using
	outLimitAddress = 28
	factsAddress    = 32
	odometerAddress = 64
	digitBytes      = 16 // a value and its limit
	odometerBytes   = 2048 * digitBytes
	marksAddress    = odometerAddress + odometerBytes

	// fullTank is how many loop iterations and forks one call may take.
	fullTank = 1 << 27
	// startRuns is how much fuel the start spends before it pauses.
	startRuns = 2048
	// functionSize is roughly how many expressions go in one function, since
	// compiling takes more than linear time in that.
	functionSize = 700
)

// outcome says why a call gave up.
type outcome uint32

const (
	targetsFull outcome = iota + 1
	logFull
	exhausted
)

// Interpreted reports that wazero has no compiler for this platform.
func Interpreted() bool {
	switch runtime.GOOS {
	case "linux", "darwin", "freebsd", "netbsd", "windows":
		return runtime.GOARCH != "arm64" && !cpu.X86.HasSSE41
	case "dragonfly", "solaris", "illumos":
		return !cpu.X86.HasSSE41
	}
	return true
}

// A Module is a compiled program. It is safe for concurrent use.
type Module struct {
	program  core.Program // only its sizes
	spare    demand
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// Compile translates and compiles a program.
func Compile(program *core.Program) (*Module, error) {
	var m module
	var spare demand
	add := func(role role, block ...*core.Stmt) int {
		d := demandOf(program, block)
		spare = demand{max(spare.targets, d.targets), max(spare.log, d.log)}
		return m.add(translate(program, role, block))
	}
	m.export("start", m.add(driver(program, add(starting, program.Start))))
	var parts []int
	for _, block := range partition(program.Expand) {
		parts = append(parts, add(expanding, block...))
	}
	m.export("expand", m.add(driver(program, parts...)))
	for i, body := range [][]*core.Stmt{program.AfterStart, program.AfterExpand} {
		if len(body) > 0 {
			amend := add(amending, &core.Stmt{Op: core.Attempt, Body: body})
			m.export(amenders[i], m.add(amendingDriver(program, amend)))
		}
	}

	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithDebugInfoEnabled(false))
	compiled, err := engine.CompileModule(ctx, m.encode())
	if err != nil {
		_ = engine.Close(ctx)
		return nil, fmt.Errorf("compiling the spec: %w", err)
	}
	sizes := core.Program{Words: program.Words, TargetWords: program.TargetWords, FactWords: program.FactWords, Marks: program.Marks}
	return &Module{program: sizes, spare: spare, runtime: engine, compiled: compiled}, nil
}

var amenders = [...]string{"after start", "after expand"}

// Close releases the module and its engines.
func (m *Module) Close() { _ = m.runtime.Close(context.Background()) }

// partition divides top-level statements among functions of moderate size.
func partition(block []*core.Stmt) (parts [][]*core.Stmt) {
	size := functionSize
	for _, top := range block {
		if size >= functionSize {
			parts, size = append(parts, nil), 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], top)
		core.Walk([]*core.Stmt{top}, func(s *core.Stmt) {
			if size += 3; s.X != nil {
				size += min(int(s.X.Cost), 100)
			}
		})
	}
	return parts
}

// The parameters of a driver, which returns 0 after giving up. At ends it keeps,
// for each source, the address after its last target.
const (
	sourcesEnd local = 1
	ends       local = 3
)

// eachSource writes a driver's loop over the sources.
func eachSource(program *core.Program, body func(a *assembler, call func(function int))) *assembler {
	a := &assembler{params: functionParams}
	learnt, limit := a.newLocal(typeI32), a.newLocal(typeI32)
	a.loadAt(i32Load, factsAddress)
	a.set(learnt)
	a.loadAt(i32Load, outLimitAddress)
	a.set(limit)
	a.nest(opBlock, typeNone, func(gaveUp label) {
		a.nest(opLoop, typeNone, func(again label) {
			body(a, func(function int) {
				for _, arg := range []local{source, learnt, out, limit} {
					a.get(arg)
				}
				a.indexed(opCall, function)
				a.tee(out)
				a.op(i32Eqz)
				a.branch(opBrIf, gaveUp)
			})
			a.advance(ends, 4)
			a.advance(learnt, 8*program.FactWords)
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
