// Package wasm runs the core form: it translates a program to WebAssembly and has a host
// compile that to machine code. The host is wazero, or in a browser the browser's own engine.
package wasm

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/model/lang/internal/core"
)

// An engine's memory begins with room for the controls, the odometer, the high-water marks and the table. The
// Engine lays out its buffers after them.
const (
	odometerAddress = 64
	digitBytes      = 16 // a value and its limit
	odometerBytes   = 2048 * digitBytes
	marksAddress    = odometerAddress + odometerBytes
)

// functionSize is roughly how many expressions go in one function, since compiling
// takes more than linear time in that.
const functionSize = 700

// outcome says why a call gave up.
type outcome uint32

const (
	targetsFull outcome = iota + 1
	logFull
	exhausted
)

// A Module is a compiled program. It is safe for concurrent use.
type Module struct {
	*compiled
	table []int64
	// borrowed says that the code belongs to another Module, so that closing this one only closes its engines.
	borrowed bool
	engines  struct {
		sync.Mutex
		list []*Engine
	}

	// largeBytes is what all engines together hold in buffers past sharedLimit.
	largeBytes atomic.Int64
}

// compiled is the part of a Module that does not depend on the numbers in its table.
type compiled struct {
	program core.Program // only its sizes and its table
	spare   demand
	code    *code
	host    *host
	plain   form

	mutex   sync.Mutex
	polling form // compiled once a call needs it; see fuel.go
	canPoll bool
}

// Compile translates and compiles a program, within the time and the system.Memory of
// a context. A small program is finished even if the context has ended.
func Compile(ctx context.Context, program *core.Program) (*Module, error) {
	m := &Module{table: program.Table, compiled: &compiled{program: core.Program{
		Words: program.Words, TargetWords: program.TargetWords, FactWords: program.FactWords, Marks: program.Marks,
		Sleeps: program.Sleeps, Table: program.Table,
	}}}
	if err := m.translate(ctx, program); err != nil {
		return nil, err
	}
	m.host = newHost()
	plain, err := m.compile(ctx, false)
	if err != nil {
		m.Close()
		return nil, err
	}
	m.plain = plain
	return m, nil
}

func (m *Module) translate(ctx context.Context, program *core.Program) error {
	c := &code{}
	m.code = c
	c.add(copier(program))
	add := func(role role, block ...*core.Stmt) int {
		d := demandOf(program, block)
		m.spare = demand{max(m.spare.targets, d.targets), max(m.spare.log, d.log)}
		return c.add(translate(program, role, block))
	}
	c.export(startDriver, c.add(driver(program, add(starting, program.Start))))
	var parts []int
	for _, block := range partition(program.Expand) {
		if err := c.checkLimits(ctx); err != nil {
			return err
		}
		parts = append(parts, add(expanding, block...))
	}
	c.export(expandDriver, c.add(driver(program, parts...)))
	for i, body := range [][]*core.Stmt{program.AfterStart, program.AfterExpand} {
		if len(body) > 0 {
			amend := add(amending, &core.Stmt{Op: core.Attempt, Body: body})
			c.export(afterStartDriver+driverID(i), c.add(amendingDriver(program, amend)))
		}
	}
	if sharesMemory {
		c.addSetBase()
	}
	return c.checkLimits(ctx)
}

// WithTable returns a module that runs the same code with other numbers in its table, as many as
// before. It lasts as long as m.
func (m *Module) WithTable(table []int64) *Module {
	return &Module{compiled: m.compiled, table: table, borrowed: true}
}

// Close releases the module and its engines.
func (m *Module) Close() {
	if m.borrowed {
		m.engines.Lock()
		defer m.engines.Unlock()
		for _, e := range m.engines.list {
			e.Close()
		}
		m.engines.list = nil
		return
	}
	m.host.close()
}

// partition divides top-level statements among functions of moderate size.
func partition(block []*core.Stmt) (parts [][]*core.Stmt) {
	size := functionSize
	for _, top := range block {
		if size >= functionSize {
			parts = append(parts, nil)
			size = 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], top)
		core.Walk([]*core.Stmt{top}, func(s *core.Stmt) {
			size += 3
			if s.X != nil {
				size += min(int(s.X.Cost), 100)
			}
		})
	}
	return parts
}
