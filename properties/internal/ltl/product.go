package ltl

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// A product runs an automaton beside a graph. It is a system.Program, so that the
// explorer builds it on all cores and within the memory limit.
//
// Its state is one word: the graph's state, and above that the automaton's plus
// one. A step that the automaton refuses leads to the word deadEnd, since its
// label still counts as enabled. Atom 0 is true everywhere else, and atom 1+i
// where eventuality i is not postponed.
type product struct {
	graph     *fair.Graph
	labels    []system.Label
	automaton *automaton
	symbols   []uint32 // for each state of the graph
	info      system.Info
	atoms     []bitset.Set // for each state of the automaton
}

const deadEnd = 0

// searchProduct returns a fair run that satisfies n and some pairs, or nil.
func (c *Checker) searchProduct(ctx, traceCtx context.Context, n *node, pairs []pair) (*fair.Lasso, error) {
	budget, lease := c.graph.Budget(), c.graph.Lease()
	defer lease.Close()
	symbols, err := memory.Make[uint32](budget, c.graph.Len())
	if err != nil {
		return nil, err
	}
	defer memory.Free(budget, symbols)
	alphabet, err := c.alphabetOf(ctx, lease, n, symbols)
	if err != nil {
		return nil, err
	}
	a, err := newAutomaton(ctx, lease, n, len(alphabet.examples), alphabet.holds)
	if err == nil && c.byChance {
		a, err = a.limitDeterministic(ctx, lease)
	}
	if err != nil {
		return nil, err
	}
	if err := lease.Add(2 * len(pairs) * c.graph.SetBytes()); err != nil {
		return nil, err
	}
	pairSets, err := c.pairSets(ctx, pairs)
	if err != nil {
		return nil, err
	}
	p := newProduct(c, a, symbols)
	built, err := fair.Build(ctx, &p.info, p, c.options, budget.Used())
	if err != nil {
		return nil, err
	}
	defer built.Close()
	g := c.graph.On(built)
	// Closing the product ends this lease.
	if err := g.Lease().Add((searchSets + a.eventualities + 2*len(pairs)) * g.SetBytes()); err != nil {
		return nil, err
	}
	var lasso *fair.Lasso
	if c.byChance {
		lasso, err = c.searchLikely(ctx, traceCtx, g)
	} else {
		lasso, err = searchAccepted(ctx, traceCtx, g, a, pairSets)
	}
	if lasso == nil {
		return nil, err
	}
	return p.project(g, lasso), nil
}

// searchAccepted returns a fair run of a product that its automaton accepts, and that satisfies some pairs.
func searchAccepted(
	ctx, traceCtx context.Context, g *fair.Graph, a *automaton, pairs []fair.Pair,
) (_ *fair.Lasso, err error) {
	alive := g.WhereAtom(0)
	pattern := fair.Pattern{Trigger: alive, AtStart: true, Stay: alive, Ends: g.Finals()}
	pattern.Pairs, err = liftPairs(ctx, g, pairs)
	if err != nil {
		return nil, err
	}
	for i := range a.eventualities {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		pattern.Visits = append(pattern.Visits, g.WhereAtom(system.AtomID(1+i)))
	}
	return search(ctx, traceCtx, g, pattern)
}

// An alphabet has a symbol for each valuation of a formula's plain parts that occurs.
type alphabet struct {
	sets     map[*node]bitset.Set // where each part is true
	examples []explorer.ID        // a state for each symbol
}

func (a *alphabet) holds(part *node, symbol int) bool { return a.sets[part].Has(a.examples[symbol]) }

// alphabetOf fills in a symbol for each state. Two states get the same one if each plain
// part of n has the same value in both.
func (c *Checker) alphabetOf(ctx context.Context, lease *fair.Lease, n *node, symbols []uint32) (*alphabet, error) {
	var parts []*node
	walk(n, map[*node]bool{}, func(part *node) {
		if part.plain {
			parts = append(parts, part)
		}
	})
	const symbolBytes = 16 // its example, and the table that splits it
	a := &alphabet{map[*node]bitset.Set{}, []explorer.ID{0}}
	for _, part := range parts {
		set, err := c.where(ctx, part)
		if err != nil {
			return nil, err
		}
		before := len(a.examples)
		a.split(part, set, symbols)
		if err := lease.Add(c.graph.SetBytes() + symbolBytes*(len(a.examples)-before)); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// split tells apart the states of each symbol in which a part is true and false.
func (a *alphabet) split(part *node, set bitset.Set, symbols []uint32) {
	a.sets[part] = set
	halves := make([]uint32, 2*len(a.examples)) // each new symbol, plus one
	a.examples = a.examples[:0]
	for state, symbol := range symbols {
		half := 2 * symbol
		if set.Has(explorer.ID(state)) {
			half++
		}
		if halves[half] == 0 {
			a.examples = append(a.examples, explorer.ID(state))
			halves[half] = uint32(len(a.examples))
		}
		symbols[state] = halves[half] - 1
	}
}

func newProduct(c *Checker, a *automaton, symbols []uint32) *product {
	p := &product{graph: c.graph, labels: c.labels, automaton: a, symbols: symbols}
	p.info = system.Info{StateBytes: 7, Atoms: make([]system.Atom, 1+a.eventualities)}
	for _, postponed := range a.postponed {
		atoms := bitset.Full(len(p.info.Atoms))
		for i := range postponed {
			if postponed[i] {
				atoms.Remove(uint32(1 + i))
			}
		}
		p.atoms = append(p.atoms, atoms)
	}
	return p
}

// project returns the run of the graph that a run of the product follows.
func (p *product) project(g *fair.Graph, lasso *fair.Lasso) *fair.Lasso {
	first := baseOf(g, lasso.Stem.First)
	at := first
	follow := func(edges []int) []int {
		followed := make([]int, len(edges))
		for i, edge := range edges {
			target := baseOf(g, g.Target(edge))
			same, _ := p.graph.Edges(at)
			for p.graph.Target(same) != target || p.graph.Label(same) != g.Label(edge) {
				same++
			}
			followed[i] = same
			at = target
		}
		return followed
	}
	stem := fair.Path{First: first, Edges: follow(lasso.Stem.Edges)}
	return tightened(stem, follow(lasso.Loop), basesOf(p.graph, g, lasso.Around))
}

func (p *product) Worker() (system.Worker, error) { return &productWorker{product: p}, nil }
func (p *product) Reductions() system.Reductions  { return system.Reductions{} }
func (p *product) Labels() []system.Label         { return p.labels }
func (p *product) Close()                         {}

type productWorker struct {
	*product
	derivedWorker
}

func (w *productWorker) enter(from uint64, target explorer.ID, label system.LabelID) {
	moves := w.automaton.moves[from][w.symbols[target]]
	for _, next := range moves {
		w.add(uint64(next+1)<<32|uint64(target), label)
	}
	if len(moves) == 0 {
		w.add(deadEnd, label)
	}
}

func (w *productWorker) Start(_ context.Context, yield func(*system.Batch) bool) error {
	for edges := range slices.Chunk(w.graph.StartEdges, 256) {
		batch := w.clear()
		for _, edge := range edges {
			if !w.labels[edge.Label].Cut {
				w.enter(0, edge.Target, edge.Label)
			}
		}
		w.endSource(0, make([]uint64, w.info.AtomWords()))
		if !yield(batch) {
			break
		}
	}
	return nil
}

func (w *productWorker) Expand(_ context.Context, states []uint64) (*system.Batch, error) {
	batch := w.clear()
	for _, word := range states {
		if len(batch.Targets) > batchEdges {
			break
		}
		if word == deadEnd {
			w.endSource(0, make([]uint64, w.info.AtomWords()))
			continue
		}
		state, from := explorer.ID(word), word>>32-1
		first, end := w.graph.Edges(state)
		for edge := first; edge < end; edge++ {
			if w.graph.IsCut(edge) {
				w.add(word, w.graph.Label(edge))
			} else {
				w.enter(from, w.graph.Target(edge), w.graph.Label(edge))
			}
		}
		var status system.Status
		if w.automaton.mayEnd[from][w.symbols[state]] {
			status = w.graph.StatusOf(state) & system.Final
		}
		w.endSource(status, w.atoms[from])
	}
	return batch, nil
}
