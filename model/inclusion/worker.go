package inclusion

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/system"
)

// A worker has the base's worker expand states, and then follows the other systems along the edges.
type worker struct {
	system.Worker
	program   *program
	followers []*follower

	// states are the sources of the batch, and bases the base's part of them, which is nil for the start.
	states, bases []uint64
	// base is the batch of the base. Its targets may be those of batch.
	base  *system.Batch
	batch system.Batch

	baseRoom, targetRoom []uint64
	least                map[uint64]leastSet // by number
	best, renamed        system.State
}

// mostSources is how many states are made ready for the base at once.
const mostSources = 1 << 10

func (w *worker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	w.load(states)
	base, err := w.Worker.Expand(ctx, w.bases)
	return w.follow(ctx, base, err)
}

func (w *worker) Start(ctx context.Context, yield func(*system.Batch) bool) error {
	var failure error
	err := w.Worker.Start(ctx, func(base *system.Batch) bool {
		w.states, w.bases = w.program.beforeStart(), nil
		var batch *system.Batch
		batch, failure = w.follow(ctx, base, nil)
		return failure == nil && yield(batch)
	})
	return cmp.Or(failure, w.program.inBase(err))
}

// ChooseStart is that of system.StartChooser.
func (w *worker) ChooseStart(ctx context.Context, choose func(ways int64) int64) (*system.Batch, error) {
	chooser, ok := w.Worker.(system.StartChooser)
	if !ok {
		return nil, errNoChoosing
	}
	base, err := chooser.ChooseStart(ctx, choose)
	w.states, w.bases = w.program.beforeStart(), nil
	return w.follow(ctx, base, err)
}

var errNoChoosing = errors.New("the system cannot choose among its start states")

func (w *worker) load(states []uint64) {
	w.states, w.bases = states, states
	if p := w.program; p.hasNumbers {
		w.baseRoom = p.appendBase(w.baseRoom[:0], states[:min(len(states), mostSources*p.words)])
		w.bases = w.baseRoom
	}
}

// follow makes the product's batch from what the base's worker returned.
func (w *worker) follow(ctx context.Context, base *system.Batch, err error) (*system.Batch, error) {
	if err != nil {
		return nil, w.program.inBase(err)
	}
	failures := append(w.batch.Failures[:0], base.Failures...)
	w.base, w.batch = base, *base
	w.batch.Failures = failures
	if w.program.hasNumbers {
		w.carryNumbers()
	}
	for _, f := range w.followers {
		if err := f.follow(ctx, w); err != nil {
			return nil, err
		}
	}
	if len(w.batch.Failures) > len(base.Failures) {
		bySource := func(a, b system.Failure) int { return cmp.Compare(a.Source, b.Source) }
		slices.SortStableFunc(w.batch.Failures, bySource)
	}
	if w.program.renamesLate {
		err = w.representTargets(ctx)
	}
	return &w.batch, err
}

// carryNumbers gives each target the numbers of its source, which is all that an unobserved edge needs.
func (w *worker) carryNumbers() {
	words, baseWords, ends := w.program.words, w.program.baseWords, w.base.Ends
	size := int(ends[len(ends)-1]) * words
	w.targetRoom = slices.Grow(w.targetRoom[:0], size)[:size]
	w.batch.Targets = w.targetRoom
	from, to, last := w.base.Targets, w.targetRoom, baseWords-1
	for i, edge := 0, uint32(0); i < len(ends); i++ {
		source := w.states[i*words:][:words]
		numbers := source[last] &^ w.program.baseMask
		for ; edge < ends[i]; edge++ {
			// A call of copy costs more than these few words.
			for j := range last {
				to[j] = from[j]
			}
			to[last] = from[last] | numbers
			for j := baseWords; j < words; j++ {
				to[j] = source[j]
			}
			from, to = from[baseWords:], to[words:]
		}
	}
}

// take applies a transition to an edge.
func (w *worker) take(f *follower, edge int, e *entry) {
	if f.field.width > 0 {
		f.field.flip(w.batch.Targets[edge*w.program.words:], e.from^e.to)
	}
	if e.fails {
		source, _ := slices.BinarySearch(w.batch.Ends, uint32(edge)+1)
		w.batch.Failures = append(w.batch.Failures, system.Failure{Source: source, Property: int(e.failure)})
	}
}

func (w *worker) representTargets(ctx context.Context) error {
	words := w.program.words
	for edge := range int(w.batch.Ends[len(w.batch.Ends)-1]) {
		if edge%64 == 63 && ctx.Err() != nil {
			return ctx.Err()
		}
		if err := w.represent(ctx, w.batch.Targets[edge*words:][:words]); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) Represent(state system.State) error {
	return w.represent(context.WithoutCancel(w.program.ctx), state)
}

// represent picks, of the renamings that make the set least, one that makes the rest of the state least.
func (w *worker) represent(ctx context.Context, state system.State) error {
	p := w.program
	if !p.hasNumbers {
		return w.Worker.Represent(state)
	}
	if len(p.renamings) == 0 {
		w.best = p.appendBase(w.best[:0], state)
		err := w.Worker.Represent(w.best)
		p.setBase(state, w.best)
		return err
	}
	m := p.monitors[0]
	number := m.field.get(state)
	least, known := w.least[number]
	if !known {
		var err error
		least, err = m.least(ctx, number, p.renamings)
		if err != nil {
			return err
		}
		w.least[number] = least
	}
	for i, renaming := range least.renamings {
		w.renamed = p.appendBase(w.renamed[:0], state)
		if renaming != 0 {
			p.renamings[renaming].Concrete(w.renamed)
		}
		if err := w.Worker.Represent(w.renamed); err != nil {
			return err
		}
		if i == 0 || slices.Compare(w.renamed, w.best) < 0 {
			w.best, w.renamed = w.renamed, w.best
		}
	}
	p.setBase(state, w.best)
	m.field.flip(state, number^least.number)
	return nil
}
