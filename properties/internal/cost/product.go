package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// A state of a product has the input's state in its low 32 bits. One more says
// that counting has yet to begin, and the rest are the counter's.
const (
	waitingBit = 32
	counterBit = 33
)

// The atoms of a product.
const (
	goalAtom system.AtomID = iota
	waitingAtom
)

// A counter is what a cost must remember of a run. Its methods fill in the bits
// of a product's state that has only its low ones, and report whether the price
// of the edge into it is due. They are safe for concurrent use.
type counter interface {
	// bits is how many it needs, from counterBit on.
	bits() int
	// begin starts to count in a state that is no goal.
	begin(state bitset.Set) bool
	// step follows an edge of the input. A goal remembers nothing.
	step(source bitset.Set, edge int, target bitset.Set, goal bool) bool
}

// everyEdge is the counter of a cost that pays for every edge.
type everyEdge struct{}

func (everyEdge) bits() int                                   { return 0 }
func (everyEdge) begin(bitset.Set) bool                       { return false }
func (everyEdge) step(bitset.Set, int, bitset.Set, bool) bool { return true }

// A product is a system.Program, so that the explorer builds it on all cores and
// within the memory limit. Each label n of the input becomes two: 2n, which is
// free, and 2n+1, which has the price of n.
type product struct {
	*pricedGraph
	counter counter
	words   int
	doubled []system.Label
}

// buildProduct replaces the graph by a product, if the cost needs one, and returns
// the states that lie before the counting.
func (c *pricedGraph) buildProduct(ctx context.Context) (waiting bitset.Set, err error) {
	p := &product{pricedGraph: c, counter: everyEdge{}}
	switch {
	case c.cost.Counter == system.Rounds:
		p.counter, err = c.newRounds(ctx)
	case c.cost.Counter == system.Time:
		p.counter, err = c.newClock(ctx)
	case !c.waits():
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	info := &system.Info{StateBytes: (counterBit + p.counter.bits() + 7) / 8, Atoms: make([]system.Atom, 2)}
	p.words = info.Words()
	var prices []uint32
	for i, label := range c.labels {
		p.doubled = append(p.doubled, label, label)
		prices = append(prices, 0, c.prices[i])
	}
	graph, err := fair.Build(ctx, info, p, c.input.Options, c.Budget().Used())
	if err != nil {
		return nil, err
	}
	c.cleanups = append(c.cleanups, graph.Close)
	c.Graph = fair.New(graph, p.doubled)
	c.labels = p.doubled
	c.prices = prices
	c.entries = graph.StartEdges
	c.goals = c.WhereAtom(goalAtom)
	return c.WhereAtom(waitingAtom), nil
}

// waits reports whether runs are followed from the start, but counted from later on.
func (c *pricedGraph) waits() bool { return isMean(c.cost) && c.cost.From != system.NoAtom }

func (p *product) Worker() (system.Worker, error) { return &productWorker{product: p}, nil }
func (p *product) Reductions() system.Reductions  { return system.Reductions{} }
func (p *product) Labels() []system.Label         { return p.doubled }
func (p *product) Close()                         {}

type productWorker struct {
	*product
	batch system.Batch
}

func (w *productWorker) Represent(system.State) error { return nil }
func (w *productWorker) Fired() []bool                { return nil }

func (w *productWorker) Start(_ context.Context, yield func(*system.Batch) bool) error {
	// What init sends counts only if counting begins before it.
	paysInit := w.cost.Counter == system.Sent && w.cost.From == system.NoAtom
	for entries := range slices.Chunk(w.entries, 1024) {
		w.batch.Reset()
		for _, entry := range entries {
			due := w.arrive(w.add(entry.Target))
			w.label(entry.Label, due || paysInit)
		}
		w.endSource(0, 0)
		if !yield(&w.batch) {
			break
		}
	}
	return nil
}

func (w *productWorker) Expand(_ context.Context, states []uint64) (*system.Batch, error) {
	w.batch.Reset()
	base := w.base
	for source := range slices.Chunk(states, w.words) {
		state, waiting := explorer.ID(source[0]), bitset.Set(source).Has(waitingBit)
		status := base.StatusOf(state) & system.Final
		first, end := base.Edges(state)
		switch {
		case waiting:
			for edge := first; edge < end; edge++ {
				w.label(base.Label(edge), w.arrive(w.add(base.Target(edge))))
			}
			w.endSource(status, 1<<waitingAtom)
		case w.goals.Has(state):
			w.endSource(status, 1<<goalAtom)
		default:
			for edge := first; edge < end; edge++ {
				target := base.Target(edge)
				w.label(base.Label(edge), w.counter.step(source, edge, w.add(target), w.goals.Has(target)))
			}
			w.endSource(status, 0)
		}
	}
	return &w.batch, nil
}

// arrive fills in a state that is entered before counting has begun.
func (w *productWorker) arrive(target bitset.Set) (due bool) {
	state := explorer.ID(target[0])
	if w.waits() && !w.base.Holds(state, w.cost.From) {
		target.Add(waitingBit)
		return false
	}
	return !w.goals.Has(state) && w.counter.begin(target)
}

func (w *productWorker) add(target explorer.ID) bitset.Set {
	targets := append(w.batch.Targets, uint64(target))
	for range w.words - 1 {
		targets = append(targets, 0)
	}
	w.batch.Targets = targets
	return targets[len(targets)-w.words:]
}

func (w *productWorker) label(label system.LabelID, due bool) {
	label *= 2
	if due {
		label++
	}
	w.batch.Labels = append(w.batch.Labels, label)
}

func (w *productWorker) endSource(status system.Status, atoms uint64) {
	b := &w.batch
	b.Transitions = len(b.Labels)
	b.Ends = append(b.Ends, uint32(len(b.Labels)))
	b.Status = append(b.Status, status)
	b.Atoms = append(b.Atoms, atoms)
}
