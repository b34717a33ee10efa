// Package ltl decides whether every fair run of a state graph satisfies a formula.
// It splits the negated formula into disjuncts, and looks for a run that satisfies one.
// The common ones are sought in the graph itself, and the others in its product with an
// automaton.
package ltl

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// A Checker judges formulas on one graph.
type Checker struct {
	graph   *fair.Graph
	labels  []system.Label
	options explorer.Options
	finals  bitset.Set
	cyclic  bitset.Set // nil until several searches are to share it
	// byChance says that only violations with a positive probability count.
	byChance bool
}

// NewChecker prepares a complete graph. Options.Workers must be positive, and
// Options.Memory covers the graph as well.
func NewChecker(graph *explorer.Graph, labels []system.Label, options explorer.Options) *Checker {
	g := fair.New(graph, labels)
	return &Checker{graph: g, labels: labels, options: options, finals: g.Finals()}
}

// ErrUntraced is joined to the error that kept a violation from being traced.
var ErrUntraced = errors.New("a violation was found, but not its run")

// Counterexample returns a fair run that violates the formula, or nil if there is
// none. It searches under ctx, and traces what it found under traceCtx. A run that
// was traced outranks an error, even the context's.
func (c *Checker) Counterexample(ctx, traceCtx context.Context, formula *system.Formula) (*fair.Lasso, error) {
	if !SeesMoves(formula) {
		return c.overStates(ctx, traceCtx, formula)
	}
	// The graph that remembers moves grows with the number of them, so each part gets its own.
	parts := partsByMoves(formula)
	lassos, errs := make([]*fair.Lasso, len(parts)), make([]error, len(parts))
	for i, part := range parts {
		if SeesMoves(part) {
			lassos[i], errs[i] = c.overMoves(ctx, traceCtx, part)
		} else {
			lassos[i], errs[i] = c.overStates(ctx, traceCtx, part)
		}
	}
	return bestOf(lassos, errs)
}

// overStates is Counterexample for a formula that sees no moves.
func (c *Checker) overStates(ctx, traceCtx context.Context, formula *system.Formula) (*fair.Lasso, error) {
	b := newBuilder()
	disjuncts := b.normal(formula, false).parts(or)
	lassos, errs := make([]*fair.Lasso, len(disjuncts)), make([]error, len(disjuncts))
	if len(disjuncts) > 1 && c.cyclic == nil && !c.byChance {
		var err error
		c.cyclic, err = c.graph.Trim(ctx, bitset.Full(c.graph.Len()))
		if err != nil {
			return nil, err
		}
	}
	var group errgroup.Group
	group.SetLimit(c.options.Workers)
	forms := make([]*directForm, len(disjuncts))
	for i, disjunct := range disjuncts {
		if !c.byChance {
			forms[i] = b.directFormOf(disjunct)
		}
		if forms[i] != nil {
			group.Go(func() error {
				lassos[i], errs[i] = c.searchDirect(ctx, traceCtx, forms[i])
				return nil
			})
		}
	}
	_ = group.Wait() // errs has the errors, in a fixed order
	for i, disjunct := range disjuncts {
		switch {
		case c.byChance:
			lassos[i], errs[i] = c.searchProduct(ctx, traceCtx, disjunct, nil)
		case forms[i] == nil:
			pairs, rest := b.splitPairs(disjunct)
			lassos[i], errs[i] = c.searchProduct(ctx, traceCtx, rest, pairs)
		case memory.Shortage(errs[i]) != nil && len(disjuncts) > 1 && ctx.Err() == nil:
			// What did not fit beside other searches may fit alone.
			lassos[i], errs[i] = c.searchDirect(ctx, traceCtx, forms[i])
		}
	}
	return bestOf(lassos, errs)
}

// bestOf returns the shortest run that some searches found, or else the error that says most.
func bestOf(lassos []*fair.Lasso, errs []error) (*fair.Lasso, error) {
	var best *fair.Lasso
	for _, lasso := range lassos {
		if lasso != nil && (best == nil || shorter(lasso, best)) {
			best = lasso
		}
	}
	if best != nil {
		return best, nil
	}
	if i := slices.IndexFunc(errs, func(err error) bool { return errors.Is(err, ErrUntraced) }); i >= 0 {
		return nil, errs[i]
	}
	return nil, cmp.Or(errs...)
}

// Excludes reports whether no fair run satisfies a formula. For "P" and "eventually P" with
// a plain P it just looks at the states, since some fair run passes through each of them.
func (c *Checker) Excludes(ctx context.Context, formula *system.Formula) (excluded bool, err error) {
	if SeesMoves(formula) {
		err = c.withMoves(ctx, formula, func(derived *Checker, formula *system.Formula) error {
			excluded, err = derived.Excludes(ctx, formula)
			return err
		})
		return excluded, err
	}
	b := newBuilder()
	n, states := b.normal(formula, true), int(c.graph.Starts)
	if body := b.bodyOf(n, until); body != nil {
		n = body
		states = c.graph.Len()
	}
	if n.plain {
		for state := range explorer.ID(states) {
			if state%(1<<12) == 0 && ctx.Err() != nil {
				return false, ctx.Err()
			}
			if c.holdsIn(n, state) {
				return false, nil
			}
		}
		return true, nil
	}
	// Only the answer is wanted, so no run is traced.
	never, cancel := context.WithCancel(ctx)
	cancel()
	lasso, err := c.Counterexample(ctx, never, formula.Not())
	if errors.Is(err, ErrUntraced) {
		return false, nil
	}
	return lasso == nil && err == nil, err
}

func (c *Checker) holdsIn(plain *node, state explorer.ID) bool {
	switch plain.op {
	case and:
		return !slices.ContainsFunc(plain.args, func(arg *node) bool { return !c.holdsIn(arg, state) })
	case or:
		return slices.ContainsFunc(plain.args, func(arg *node) bool { return c.holdsIn(arg, state) })
	}
	return c.graph.Holds(state, plain.atom) == (plain.op == is)
}

// Offsets returns, for each step of a run, its index among the edges of its state.
func (c *Checker) Offsets(lasso *fair.Lasso) []int { return c.graph.Offsets(lasso.Path()) }

func shorter(a, b *fair.Lasso) bool {
	return cmp.Or(len(a.Stem.Edges)-len(b.Stem.Edges), len(a.Loop)-len(b.Loop)) < 0
}

// searchSets is how many sets of states a search needs at once, beside those to visit.
const searchSets = 14

// searchDirect returns a fair run that satisfies a direct form, or nil.
func (c *Checker) searchDirect(ctx, traceCtx context.Context, s *directForm) (*fair.Lasso, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lease := c.graph.Lease()
	defer lease.Close()
	if err := lease.Add((searchSets + len(s.visits) + 2*len(s.pairs)) * c.graph.SetBytes()); err != nil {
		return nil, err
	}
	pattern, err := c.pattern(ctx, s)
	if err != nil {
		return nil, err
	}
	return search(ctx, traceCtx, c.graph, pattern)
}

func search(ctx, traceCtx context.Context, g *fair.Graph, pattern fair.Pattern) (*fair.Lasso, error) {
	match, err := g.Find(ctx, pattern)
	if match == nil {
		return nil, err
	}
	lasso, err := match.Lasso(traceCtx)
	if err != nil {
		return nil, errors.Join(ErrUntraced, err)
	}
	return lasso, nil
}

func (c *Checker) pattern(ctx context.Context, s *directForm) (p fair.Pattern, err error) {
	p = fair.Pattern{AtStart: !s.later, Ends: bitset.New(c.graph.Len()), Cyclic: c.cyclic}
	p.Trigger, err = c.whereAll(ctx, s.trigger)
	if err != nil {
		return p, err
	}
	p.Stay, err = c.whereAll(ctx, s.stay)
	if err != nil {
		return p, err
	}
	if !s.endless {
		p.Ends.Union(c.finals)
	}
	for _, visit := range s.visits {
		set, err := c.where(ctx, visit)
		if err != nil {
			return p, err
		}
		p.Visits = append(p.Visits, set)
		p.Ends.Intersect(set)
	}
	p.Pairs, err = c.pairSets(ctx, s.pairs)
	return p, err
}

// where returns a new set of the states that satisfy a plain formula.
func (c *Checker) where(ctx context.Context, n *node) (bitset.Set, error) {
	switch n.op {
	case and:
		return c.whereAll(ctx, n.args)
	case or:
		return c.combine(ctx, bitset.New(c.graph.Len()), n.args, bitset.Set.Union)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	set := c.graph.WhereAtom(n.atom)
	if n.op == isNot {
		set.Invert(c.graph.Len())
	}
	return set, nil
}

func (c *Checker) whereAll(ctx context.Context, nodes []*node) (bitset.Set, error) {
	return c.combine(ctx, bitset.Full(c.graph.Len()), nodes, bitset.Set.Intersect)
}

func (c *Checker) combine(
	ctx context.Context,
	set bitset.Set,
	nodes []*node,
	add func(set, part bitset.Set),
) (bitset.Set, error) {
	for _, n := range nodes {
		part, err := c.where(ctx, n)
		if err != nil {
			return nil, err
		}
		add(set, part)
	}
	return set, nil
}
