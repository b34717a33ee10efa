package machine

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

const (
	// pollEdges is how many edges are labelled or reduced between looks at the context.
	pollEdges = 64
	// A batch of more than manyEdges may bring as many new labels, of about labelBytes each.
	manyEdges, labelBytes = 1 << 12, 1 << 10
)

// A worker runs the compiled code, and makes batches of the edges that it yields.
type worker struct {
	*program
	engine *wasm.Engine
	// statesPerCall is how many states the next call takes. It shrinks if they have too many edges.
	statesPerCall int

	edges       wasm.Edges
	notes       edgeReader
	combiner    *combiner // nil under the central daemon
	batch       system.Batch
	fired       []uint64 // the union of all facts
	firedBefore []uint64 // the same, without the batch that is being filled
	labelIDs    step.LabelCache
	callWords   []uint64 // what the batch's Calls point into

	chooser    *symmetry.Chooser
	filling    context.Context // of the call of fillBatch that is under way, if one is
	candidates []candidate
	offered    []uint64 // during the trial, their edges

	census *encode.Census // during a probe
}

func (p *program) worker() (*worker, error) {
	engine, err := p.module.Engine()
	if err != nil {
		return nil, err
	}
	w := &worker{program: p, engine: engine, statesPerCall: engine.Capacity}
	w.fired = make([]uint64, p.layout.Facts.Words)
	w.labelIDs = p.labels.Cache(func(notes []uint64) system.Label { return p.labelOf(p.decode(notes)) })
	if p.layout.Simultaneous() {
		w.combiner = newCombiner(p)
	}
	if p.symmetry.Group != nil {
		w.chooser = p.symmetry.Group.Chooser()
		w.chooser.Abandon = func() bool { return w.filling != nil && w.filling.Err() != nil }
	}
	return w, nil
}

func (w *worker) Fired() []bool { return w.layout.Facts.Fired(w.fired) }

// amend finishes the edges, and readies their notes.
func (w *worker) amend(ctx context.Context, start bool) error {
	w.member.count(&w.edges)
	after, err := w.engine.Amend(ctx, start, &w.edges)
	w.notes.step = reader{w.edges.Log, w.summaries}
	w.notes.after = reader{after, w.summaries}
	return err
}

// successorsOf computes the edges of some states.
func (w *worker) successorsOf(ctx context.Context, states []uint64) error {
	if err := w.engine.Expand(ctx, states, &w.edges); err != nil {
		return err
	}
	if w.combiner != nil {
		if err := w.combine(ctx, states); err != nil {
			return err
		}
	}
	return w.amend(ctx, false)
}

// combine turns the moves of some states into steps, within the context's memory.
func (w *worker) combine(ctx context.Context, states []uint64) error {
	words := int(min(wasm.StepBytes(ctx)/8, stepWordsLimit))
	err := w.combiner.combine(states, &w.edges, words)
	if err != nil && len(states) == w.layout.Words && words < stepWordsLimit {
		return wasm.ErrStepMemory
	}
	return err
}

// starts computes the edges into start states, some at a time, until more returns false.
func (w *worker) starts(ctx context.Context, more func() (bool, error)) error {
	for cursor := (wasm.Cursor{}); !cursor.Done; {
		err := ctx.Err()
		if err == nil {
			err = w.engine.Start(ctx, &cursor, &w.edges)
		}
		if err == nil {
			err = w.amend(ctx, true)
		}
		if err != nil {
			return err
		}
		wanted, err := more()
		if !wanted || err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) Start(ctx context.Context, yield func(*system.Batch) bool) error {
	err := w.starts(ctx, func() (bool, error) {
		if err := w.fillBatch(ctx, nil); err != nil {
			return false, err
		}
		w.batch.Status[0] &= system.Cut
		w.batch.Transitions = 0
		return yield(&w.batch), nil
	})
	if errors.Is(err, wasm.ErrTooMuch) {
		yield(w.givenUp())
		return nil
	}
	return err
}

func (w *worker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		count := min(len(states)/w.layout.Words, w.statesPerCall)
		states = states[:count*w.layout.Words]
		switch err := w.successorsOf(ctx, states); {
		case err == nil:
			w.statesPerCall = min(w.statesPerCall+w.statesPerCall/64+1, w.engine.Capacity)
			return &w.batch, w.fillBatch(ctx, states)
		case !errors.Is(err, wasm.ErrTooMuch):
			return nil, err
		case count == 1:
			return w.givenUp(), nil
		}
		w.statesPerCall = count / 2
	}
}

// givenUp is the batch of a source whose edges could not be computed.
func (w *worker) givenUp() *system.Batch {
	return &system.Batch{
		Ends: []uint32{0}, Status: []system.Status{0}, Atoms: make([]uint64, w.info.AtomWords()),
		Failures: []system.Failure{{Property: system.LimitReached}},
	}
}

// fillBatch makes the batch from the edges of some sources, or from those of the start.
func (w *worker) fillBatch(ctx context.Context, sources []uint64) error {
	b := &w.batch
	w.candidates = w.candidates[:0]
	b.Ends = w.edges.Ends
	b.Targets = w.edges.Targets
	b.Arrivals = w.edges.Arrivals
	b.Labels = b.Labels[:0]
	b.Failures = b.Failures[:0]
	b.Calls, w.callWords = b.Calls[:0], w.callWords[:0]
	w.firedBefore = append(w.firedBefore[:0], w.fired...)
	w.readFacts()
	if w.edgesAreReady() && w.takeOnlyCalls() {
		b.Transitions += int(b.Ends[len(b.Ends)-1])
		return nil
	}
	w.filling = ctx
	defer func() { w.filling = nil }()
	words, stride := w.layout.Words, w.layout.TargetWords
	// The edges that are kept move up, in place, over those that are dropped.
	edge, kept := 0, 0
	for i, end := range b.Ends {
		var source system.State
		first := kept
		if sources != nil {
			source = sources[i*words:][:words]
		}
		for ; edge < int(end); edge++ {
			if edge%pollEdges == pollEdges-1 {
				if err := w.poll(ctx, edge); err != nil {
					return err
				}
			}
			target := b.Targets[edge*stride:][:words]
			notes, found := w.notes.take(edge)
			if found&(aborted|failed) != 0 && found&impossible == 0 {
				if err := w.report(i, notes); err != nil {
					// A move that outgrew the layout counts as enabled, but with more room it may be ruled out.
					copy(w.fired, w.firedBefore)
					return err
				}
			}
			switch {
			case found&aborted != 0:
				continue
			case found&cut != 0:
				b.Status[i] |= system.Cut
				if w.census != nil {
					w.census.Observe(target) // a state past a bound must fit, too
				}
				if !w.detail.Moves || source == nil {
					continue
				}
				target = source
			default:
				b.Transitions++
				if w.renamesTargets() {
					w.chooser.Represent(target)
				}
				if found&called != 0 {
					w.addCalls(kept, notes)
				} else if !w.detail.Loops && slices.Equal(target, source) {
					if found&independence != 0 {
						w.consider(notes, kept, kept)
					}
					continue
				}
			}
			if found&independence != 0 {
				w.consider(notes, kept, kept+1)
			}
			if kept*words != edge*stride || found&cut != 0 {
				copy(b.Targets[kept*words:], target)
				if b.Arrivals != nil {
					b.Arrivals[kept] = b.Arrivals[edge]
				}
			}
			kept++
			if w.detail.Moves {
				if found&drewShare != 0 {
					w.sortShares(notes)
				}
				b.Labels = append(b.Labels, w.labelIDs.ID(notes))
			}
		}
		if len(w.candidates) > 0 {
			kept = w.reorder(source, first, kept)
		}
		b.Ends[i] = uint32(kept)
	}
	b.Targets = b.Targets[:kept*words]
	if w.chooser != nil {
		// The chooser gives up when the context ends, so some targets may not be representatives.
		return ctx.Err()
	}
	return nil
}

func (w *worker) renamesTargets() bool { return w.chooser != nil && !w.symmetry.late }

// edgesAreReady reports whether the edges can go into the batch as they are, but for the notes of their moves.
func (w *worker) edgesAreReady() bool {
	return len(w.notes.after.Words) == 0 && !w.detail.Moves && !w.renamesTargets() &&
		w.layout.Words == w.layout.TargetWords &&
		(w.detail.Loops || w.detail.SkipsLoops(w.layout))
}

// poll returns the limit that is reached after so many edges of a batch, if there is one.
func (w *worker) poll(ctx context.Context, edges int) error {
	manyLabels := w.detail.Moves && edges > manyEdges
	if manyLabels && int64(len(w.Labels()))*labelBytes > max(system.Memory(ctx), leastMemory) {
		return &system.MemoryError{What: "labelling the steps of one state"}
	}
	return ctx.Err()
}

func (w *worker) report(source int, notes []uint64) error {
	for event := range w.each(notes) {
		failure := system.Failure{Source: source, Property: event.Property, InAtom: event.InAtom, Atom: event.Atom}
		switch event.Kind {
		case lower.Outgrew:
			return w.outgrown(event.Size)
		case lower.Erred, lower.Clashed:
			failure.Property = system.RunTimeError
		case lower.Overflowed:
			failure.Property = system.LimitReached
		case lower.Failed:
		default:
			continue
		}
		if n := len(w.batch.Failures); n == 0 || w.batch.Failures[n-1] != failure {
			w.batch.Failures = append(w.batch.Failures, failure)
		}
	}
	return nil
}

// readFacts fills in the status and atoms of each source, and counts the loops
// and the sleeping edges that were left out.
func (w *worker) readFacts() {
	b, layout := &w.batch, &w.layout.Facts
	sources, atomWords, fired := len(b.Ends), w.info.AtomWords(), w.fired
	b.Status = slices.Grow(b.Status[:0], sources)[:sources]
	b.Atoms = slices.Grow(b.Atoms[:0], sources*atomWords)[:sources*atomWords]
	loops := 0
	for i := range b.Status {
		facts := w.edges.Facts[i*len(fired):][:len(fired)]
		for j, word := range facts[:atomWords] {
			b.Atoms[i*atomWords+j] = word
		}
		var enabled, demanded uint64
		for j := atomWords; j < len(facts); j++ {
			fired[j] |= facts[j]
			enabled |= facts[j] & layout.Enabled[j]
			demanded |= facts[j] & layout.Demanded[j]
		}
		var status system.Status
		if demanded == 0 {
			status = system.Final
			if enabled == 0 {
				unread := facts[layout.Unread/64] >> (layout.Unread % 64) & 1
				status |= system.Stuck | system.Unread*system.Status(unread)
			}
		}
		b.Status[i] = status
		loops += int(uint32(facts[len(facts)-1]))
	}
	b.Transitions = loops
}
