package wasm

import (
	"context"
	"errors"
	"slices"
	"unsafe"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/system"
)

// ErrTooMuch says that the sources of one call need more time or room than a call
// may take. Fewer of them may not.
var ErrTooMuch = errors.New("too much work for one step")

// ErrStepMemory says that the successors of one state need more than StepBytes.
var ErrStepMemory error = &system.MemoryError{What: "holding the successors of one state"}

// StepBytes returns how much of a context's memory may hold the successors of single
// states. It is a small part, since they are copied as buffers grow, as they are amended
// and as they are stored.
func StepBytes(ctx context.Context) int64 { return max(system.Memory(ctx)/8, sharedLimit) }

const (
	// sourceBytes bounds the sources of one call, so that its output stays in cache.
	sourceBytes = 1 << 13
	maxSources  = 512
	// bufferLimit is the most that the targets or the notes of one source may
	// take, and sharedLimit those of several.
	bufferLimit, sharedLimit = 1 << 27, 1 << 22
)

// Edges is the output of a call. It is valid until the next one.
type Edges struct {
	Ends    []uint32 // for each source, the number of edges so far
	Facts   []uint64 // FactWords for each source
	Targets []uint64 // TargetWords for each edge
	Log     Log
	// Arrivals has those of each edge, if Expand was given those of the sources.
	Arrivals []uint32
}

// A Log holds notes in order of edge: a header, then the arguments.
type Log struct {
	Words []uint64
	// A header's high half is First + Step * edge.
	First, Step uint32
}

// Header returns the high half of the headers of an edge's notes.
func (l Log) Header(edge int) uint32 { return l.First + l.Step*uint32(edge) }

// An Engine runs a module for one goroutine. Its methods stop soon after their context
// ends, and return a *system.MemoryError if the edges need too much of its system.Memory.
type Engine struct {
	module  *Module
	program *core.Program
	*instance
	polls bool // whether instance is of the polling form

	// Capacity is the most sources that one call takes.
	Capacity int
	// Arrivals has those of the sources of the next Expand. If it is nil, no edge sleeps.
	Arrivals []uint32

	bytes                              []byte
	sources, facts, ends, targets, log int // offsets in bytes
	column                             int // the offset of the edges' arrivals
	targetBytes, logBytes              int
	largeBytes                         int64 // its part of the module's
	saved                              Edges
}

// Engine returns a new instance of the module.
func (m *Module) Engine() (*Engine, error) {
	p := &m.program
	e := &Engine{
		module: m, program: p,
		Capacity:    max(min(sourceBytes/(8*p.Words), maxSources, sliceBytes()/m.code.bytes), 1),
		targetBytes: 1<<14 + m.spare.targets, logBytes: 1<<12 + m.spare.log,
	}
	e.sources = tableAddress(p) + 8*len(p.Table)
	e.facts = e.sources + 8*p.Words*e.Capacity
	e.ends = e.facts + 8*p.FactWords*e.Capacity
	e.targets = (e.ends + 4*e.Capacity + 63) &^ 63
	if err := e.load(m.plain); err != nil {
		return nil, err
	}
	if m.borrowed {
		m.engines.Lock()
		defer m.engines.Unlock()
		m.engines.list = append(m.engines.list, e)
	}
	return e, nil
}

// load moves the engine to a new instance of one form of its module. The marks, sources
// and facts move with it.
func (e *Engine) load(f form) error {
	instance, err := e.module.host.instantiate(f)
	if err != nil {
		return err
	}
	if e.instance != nil {
		e.close()
	}
	e.instance = instance
	old := e.bytes
	if err := e.reserve(); err != nil {
		return err
	}
	if old != nil {
		copy(e.bytes[marksAddress:], old[marksAddress:e.targets])
	}
	copy(view[int64](e, tableAddress(e.program), len(e.program.Table)), e.module.table)
	return nil
}

// Close releases the engine.
func (e *Engine) Close() {
	e.module.largeBytes.Add(-e.largeBytes)
	e.largeBytes = 0
	e.close()
}

// reserve makes memory hold the buffers. Targets stay where they are, and the log moves.
func (e *Engine) reserve() error {
	e.log = e.targets + e.targetBytes
	column := e.log + e.logBytes
	bytes := e.hold(column + e.columnBytes())
	if bytes == nil {
		return ErrTooMuch
	}
	e.bytes = bytes
	e.put(factsControl, e.address(e.facts))
	e.placeColumn(column)
	e.put(outLimitControl, e.address(e.log-e.module.spare.targets))
	e.put(logLimitControl, e.address(e.log+e.logBytes-e.module.spare.log))
	return nil
}

// grow doubles a buffer.
func (e *Engine) grow(ctx context.Context, size *int, sources int) error {
	if *size >= bufferLimit || sources > 1 && *size >= sharedLimit {
		return ErrTooMuch
	}
	if more := int64(*size); more >= sharedLimit {
		total := e.module.largeBytes.Add(more)
		if total > StepBytes(ctx) {
			e.module.largeBytes.Add(-more)
			return ErrStepMemory
		}
		e.largeBytes += more
	}
	*size *= 2
	return e.reserve()
}

// view returns part of memory as numbers. They are little-endian, which
// system.CheckPlatform requires of the processor too.
func view[T uint32 | uint64 | int64](e *Engine, offset, count int) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&e.bytes[offset])), count)
}

// Marks returns the high-water marks, which start at 0.
func (e *Engine) Marks() []int64 { return view[int64](e, marksAddress, e.program.Marks) }

// call runs a driver on count sources, with larger buffers until its output fits.
// Before each try it calls prepare.
func (e *Engine) call(ctx context.Context, driver driverID, count int, prepare func()) (Log, error) {
	for {
		prepare()
		e.put(fuelControl, maxFuel)
		e.put(logControl, e.address(e.log))
		end := e.sources + 8*e.program.Words*count
		finished, err := e.run(ctx, driver, e.sources, end, e.targets, e.ends)
		if err != nil {
			return Log{}, err
		}
		if finished {
			words := view[uint64](e, e.log, (e.at(logControl)-e.address(e.log))/8)
			return Log{words, uint32(e.address(e.targets)), uint32(8 * e.program.TargetWords)}, nil
		}
		if err := e.prepareRetry(ctx, count); err != nil {
			return Log{}, err
		}
	}
}

// prepareRetry removes what made a call on count sources give up, if it can.
func (e *Engine) prepareRetry(ctx context.Context, count int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch why := outcome(e.at(outcomeControl)); {
	case why == targetsFull:
		return e.grow(ctx, &e.targetBytes, count)
	case why == logFull:
		return e.grow(ctx, &e.logBytes, count)
	case e.polls || count > 1:
		return ErrTooMuch
	}
	polling, err := e.module.pollingForm(ctx)
	if err != nil {
		return err
	}
	e.polls = true
	return e.load(polling)
}

func (e *Engine) edges(ctx context.Context, driver driverID, count int, out *Edges, prepare func()) (err error) {
	p := e.program
	out.Log, err = e.call(ctx, driver, count, func() {
		clear(view[uint64](e, e.facts, count*p.FactWords))
		prepare()
	})
	if err != nil {
		return err
	}
	out.Arrivals = nil
	out.Facts = view[uint64](e, e.facts, count*p.FactWords)
	out.Ends = view[uint32](e, e.ends, count)
	ends, first := out.Ends, out.Log.First
	shift, factor := columnScale(p.TargetWords)
	for i, address := range ends {
		ends[i] = (address - first) >> (shift & 31) * factor / 4 // quicker than dividing by a target's bytes
	}
	out.Targets = view[uint64](e, e.targets, int(out.Ends[count-1])*p.TargetWords)
	return nil
}

// Expand computes the edges of at most Capacity states.
func (e *Engine) Expand(ctx context.Context, states []uint64, out *Edges) error {
	copy(view[uint64](e, e.sources, len(states)), states)
	count := len(states) / e.program.Words
	err := e.edges(ctx, expandDriver, count, out, func() {
		arrivals := view[uint32](e, e.ends, count)
		clear(arrivals[copy(arrivals, e.Arrivals):])
	})
	if err == nil && e.Arrivals != nil {
		out.Arrivals = view[uint32](e, e.column, int(out.Ends[count-1]))
	}
	return err
}

// A Cursor is a position among the start states. The zero Cursor is the beginning.
type Cursor struct {
	odometer []byte
	Done     bool
}

// Start computes some start states, as the edges of one source, and moves the cursor on.
func (e *Engine) Start(ctx context.Context, cursor *Cursor, out *Edges) error {
	clear(view[uint64](e, e.sources, e.program.Words))
	err := e.edges(ctx, startDriver, 1, out, func() {
		e.put(digitsControl, copy(e.bytes[odometerAddress:], cursor.odometer))
	})
	cursor.odometer = slices.Clone(e.bytes[odometerAddress:][:e.at(digitsControl)])
	cursor.Done = len(cursor.odometer) == 0
	return err
}

// Amend runs AfterStart or AfterExpand on edges from the sources of the last call,
// and returns its notes. The edges may have been changed or replaced since.
func (e *Engine) Amend(ctx context.Context, start bool, edges *Edges) (Log, error) {
	driver, count := afterExpandDriver, len(edges.Ends)
	if start {
		driver = afterStartDriver
	}
	if !e.module.code.hasDriver[driver] {
		return Log{}, nil
	}
	for 8*(len(edges.Targets)+e.program.TargetWords) > e.targetBytes {
		if err := e.grow(ctx, &e.targetBytes, count); err != nil {
			return Log{}, err
		}
	}
	// Amending works in place, so a second try needs the edges as they were.
	e.saved = Edges{
		Ends: append(e.saved.Ends[:0], edges.Ends...), Facts: edges.Facts,
		Targets: append(e.saved.Targets[:0], edges.Targets...),
		Log:     Log{append(e.saved.Log.Words[:0], edges.Log.Words...), edges.Log.First, edges.Log.Step},
	}
	log, err := e.call(ctx, driver, count, func() {
		copy(view[uint64](e, e.targets, len(e.saved.Targets)), e.saved.Targets)
		ends := view[uint32](e, e.ends, count)
		for i, end := range e.saved.Ends {
			ends[i] = uint32(e.address(e.targets) + 8*e.program.TargetWords*int(end))
		}
	})
	*edges = e.saved
	edges.Targets = view[uint64](e, e.targets, len(e.saved.Targets))
	return log, err
}
