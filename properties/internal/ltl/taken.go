package ltl

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// SeesMoves reports whether a formula asks which moves were taken.
func SeesMoves(formula *system.Formula) bool {
	return formula.Contains(func(f *system.Formula) bool { return f.Op == system.Taken })
}

// conjunctsOf returns formulas that are all true exactly where f is.
func conjunctsOf(f *system.Formula) (conjuncts []*system.Formula) {
	switch f.Op {
	case system.And:
		for _, arg := range f.Args {
			conjuncts = append(conjuncts, conjunctsOf(arg)...)
		}
	case system.Always:
		for _, kept := range conjunctsOf(f.Args[0]) {
			conjuncts = append(conjuncts, &system.Formula{Op: system.Always, Args: []*system.Formula{kept}})
		}
	default:
		conjuncts = append(conjuncts, f)
	}
	return conjuncts
}

// partsByMoves splits a formula into conjuncts, and joins again those that ask about the same moves.
func partsByMoves(formula *system.Formula) (parts []*system.Formula) {
	byMoves := map[string]*system.Formula{}
	for _, conjunct := range conjunctsOf(formula) {
		key := fmt.Sprint(movesIn(conjunct))
		if byMoves[key] == nil {
			byMoves[key] = &system.Formula{Op: system.And}
			parts = append(parts, byMoves[key])
		}
		byMoves[key].Args = append(byMoves[key].Args, conjunct)
	}
	return parts
}

func movesIn(f *system.Formula) (moves []system.MovePattern) {
	if f.Op == system.Taken {
		return []system.MovePattern{f.Move}
	}
	for _, arg := range f.Args {
		moves = append(moves, movesIn(arg)...)
	}
	return moves
}

// overMoves is Counterexample for a formula that sees moves.
func (c *Checker) overMoves(ctx, traceCtx context.Context, formula *system.Formula) (run *fair.Lasso, err error) {
	err = c.withMoves(ctx, formula, func(derived *Checker, formula *system.Formula) error {
		lasso, err := derived.overStates(ctx, traceCtx, formula)
		if lasso != nil {
			run = c.withoutMoves(derived.graph, lasso)
		}
		return err
	})
	return run, err
}

// A moveGraph is a graph whose states remember what a formula asks of the step into them, so
// that each "taken" becomes an atom. It is a system.Program, as a product is.
//
// Its state is one word: the graph's state, and above that an arrival. A state has the edges of
// the graph's, in their order. A run that ends just after a move that the formula sees must
// still show it a state without that move. So it takes one more edge, which comes last and has
// no mover, to the arrival "ended", from which no edge leads on.
type moveGraph struct {
	graph  *fair.Graph
	labels []system.Label // those of the graph, and last that of the edge which ends a run
	// leaves has, for each atom, the formula of the graph that it stands for.
	leaves []leaf
	// taken has the atoms that are true after each arrival, and arrivals the arrival by each label.
	taken    []bitset.Set
	arrivals []uint64
}

// A leaf is an atom of the graph or, if that is system.NoAtom, says that one of some moves was taken.
type leaf struct {
	atom  system.AtomID
	moves []system.MovePattern
}

// The arrivals after which no "taken" is true.
const (
	unseen = iota
	ended
)

// withMoves runs work on a checker for the moveGraph of a formula, and on the formula in its atoms.
func (c *Checker) withMoves(
	ctx context.Context, formula *system.Formula, work func(*Checker, *system.Formula) error,
) error {
	m := &moveGraph{graph: c.graph, labels: append(slices.Clip(c.labels), system.Label{})}
	formula = m.inAtoms(formula, map[string]system.AtomID{})
	m.numberArrivals()
	held := c.graph.Budget().Used()
	info := &system.Info{StateBytes: 8, Atoms: make([]system.Atom, len(m.leaves))}
	built, err := fair.Build(ctx, info, m, c.options, held)
	if err != nil {
		return err
	}
	defer built.Close()
	options := c.options
	if options.Memory > 0 {
		options.Memory = max(1, options.Memory-held)
	}
	derived := NewChecker(built, m.labels, options)
	derived.byChance = c.byChance
	return work(derived, formula)
}

// inAtoms returns a formula with each leaf replaced by an atom, which it adds if it is new.
func (m *moveGraph) inAtoms(f *system.Formula, atoms map[string]system.AtomID) *system.Formula {
	l := leaf{atom: f.Atom}
	switch {
	case f.Op == system.Holds:
	case !f.Contains(func(part *system.Formula) bool { return part.Op != system.Or && part.Op != system.Taken }):
		// Which of some alternatives was taken need not be remembered.
		l = leaf{system.NoAtom, movesIn(f)}
	default:
		translated := &system.Formula{Op: f.Op}
		for _, arg := range f.Args {
			translated.Args = append(translated.Args, m.inAtoms(arg, atoms))
		}
		return translated
	}
	key := fmt.Sprint(l)
	if _, known := atoms[key]; !known {
		atoms[key] = system.AtomID(len(m.leaves))
		m.leaves = append(m.leaves, l)
	}
	return &system.Formula{Op: system.Holds, Atom: atoms[key]}
}

// numberArrivals gives labels the same arrival if they make the same atoms true. The order of
// labels depends on timing, and that of states on their words, so arrivals are sorted.
func (m *moveGraph) numberArrivals() {
	none := bitset.New(len(m.leaves))
	byLabel := make([]bitset.Set, len(m.labels))
	for i, label := range m.labels {
		byLabel[i] = slices.Clone(none)
		for atom, l := range m.leaves {
			if slices.ContainsFunc(l.moves, func(move system.MovePattern) bool { return move.In(label.Movers) }) {
				byLabel[i].Add(uint32(atom))
			}
		}
	}
	// The last label has no mover, so the least set is empty.
	sorted := slices.CompactFunc(slices.SortedFunc(slices.Values(byLabel), slices.Compare), slices.Equal)
	m.taken = append([]bitset.Set{unseen: none, ended: none}, sorted[1:]...)
	m.arrivals = make([]uint64, len(m.labels))
	for i, set := range byLabel {
		if place, _ := slices.BinarySearchFunc(sorted, set, slices.Compare); place > 0 {
			m.arrivals[i] = ended + uint64(place)
		}
	}
}

// withoutMoves returns the run of the checker's graph that a run of its moveGraph follows.
func (c *Checker) withoutMoves(g *fair.Graph, lasso *fair.Lasso) *fair.Lasso {
	first := baseOf(g, lasso.Stem.First)
	var followed []int
	at := first
	for _, offset := range g.Offsets(lasso.Path()) {
		if firstEdge, end := c.graph.Edges(at); firstEdge+offset < end {
			followed = append(followed, firstEdge+offset)
			at = c.graph.Target(firstEdge + offset)
		}
	}
	split := len(followed) - len(lasso.Loop)
	stem := fair.Path{First: first, Edges: followed[:split]}
	return tightened(stem, followed[split:], basesOf(c.graph, g, lasso.Around))
}

func (m *moveGraph) Worker() (system.Worker, error) { return &moveWorker{moveGraph: m}, nil }
func (m *moveGraph) Reductions() system.Reductions  { return system.Reductions{} }
func (m *moveGraph) Labels() []system.Label         { return m.labels }
func (m *moveGraph) Close()                         {}

type moveWorker struct {
	*moveGraph
	derivedWorker
}

func (w *moveWorker) Start(_ context.Context, yield func(*system.Batch) bool) error {
	for edges := range slices.Chunk(w.graph.StartEdges, 256) {
		batch := w.clear()
		for _, edge := range edges {
			if !w.labels[edge.Label].Cut {
				w.add(unseen<<32|uint64(edge.Target), edge.Label)
			}
		}
		w.endSource(0, w.taken[unseen])
		if !yield(batch) {
			break
		}
	}
	return nil
}

func (w *moveWorker) Expand(_ context.Context, states []uint64) (*system.Batch, error) {
	batch := w.clear()
	for _, word := range states {
		if len(batch.Targets) > batchEdges {
			break
		}
		state, arrival := explorer.ID(word), word>>32
		if arrival != ended {
			w.addEdges(word)
		}
		status := w.graph.StatusOf(state) & system.Final
		if status != 0 && arrival > ended {
			w.add(ended<<32|uint64(state), system.LabelID(len(w.labels)-1))
			status = 0
		}
		w.endSource(status, w.taken[arrival])
		atoms := bitset.Set(batch.Atoms[len(batch.Atoms)-len(w.taken[arrival]):])
		for atom, l := range w.leaves {
			if l.atom != system.NoAtom && w.graph.Holds(state, l.atom) {
				atoms.Add(uint32(atom))
			}
		}
	}
	return batch, nil
}

func (w *moveWorker) addEdges(word uint64) {
	first, end := w.graph.Edges(explorer.ID(word))
	for edge := first; edge < end; edge++ {
		if label := w.graph.Label(edge); w.graph.IsCut(edge) {
			w.add(word, label)
		} else {
			w.add(w.arrivals[label]<<32|uint64(w.graph.Target(edge)), label)
		}
	}
}
