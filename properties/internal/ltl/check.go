// Package ltl decides whether every fair run of a state graph satisfies a formula.
// The negated formula is a disjunction of ways to fail. The common ones are sought
// in the graph itself, and the others in its product with an automaton.
package ltl

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties/internal/fair"
)

// A Checker judges formulas on one graph.
type Checker struct {
	graph   *fair.Graph
	labels  []model.Label
	options explorer.Options
	finals  fair.Set
	cyclic  fair.Set // nil until several searches are to share it

	atoms sync.Map // from model.AtomID to fair.Set
}

// NewChecker prepares a complete graph. Options.Workers must be positive, and
// Options.Memory covers the graph as well.
func NewChecker(graph *explorer.Graph, labels []model.Label, options explorer.Options) *Checker {
	g := fair.New(graph, labels)
	return &Checker{graph: g, labels: labels, options: options, finals: g.Finals()}
}

// Counterexample returns a fair run that violates the formula, or nil if there is
// none. A violation that was found outranks an error, even the context's.
func (c *Checker) Counterexample(ctx context.Context, formula *model.Formula) (*fair.Lasso, error) {
	b := newBuilder()
	ways := b.normal(formula, false).parts(or)
	lassos, errs := make([]*fair.Lasso, len(ways)), make([]error, len(ways))
	if len(ways) > 1 && c.cyclic == nil {
		var err error
		if c.cyclic, err = c.graph.Peel(ctx, fair.FullSet(c.graph.Len())); err != nil {
			return nil, err
		}
	}
	var group errgroup.Group
	group.SetLimit(c.options.Workers)
	var hard []int
	for i, way := range ways {
		shape := b.shapeOf(way)
		if shape == nil {
			hard = append(hard, i)
			continue
		}
		group.Go(func() error {
			lassos[i], errs[i] = search(ctx, c.graph, c.pattern(shape))
			return nil
		})
	}
	_ = group.Wait() // errs has the errors, in a fixed order
	for _, i := range hard {
		lassos[i], errs[i] = c.searchProduct(ctx, ways[i])
	}
	var best *fair.Lasso
	for i, lasso := range lassos {
		if errs[i] == nil && lasso != nil && (best == nil || shorter(lasso, best)) {
			best = lasso
		}
	}
	if best != nil {
		return best, nil
	}
	return nil, cmp.Or(errs...)
}

// Offsets returns, for each step of a run, its place among the edges of its state.
func (c *Checker) Offsets(lasso *fair.Lasso) []int {
	return c.graph.Offsets(fair.Path{First: lasso.Stem.First, Edges: slices.Concat(lasso.Stem.Edges, lasso.Loop)})
}

func shorter(a, b *fair.Lasso) bool {
	return cmp.Or(len(a.Stem.Edges)-len(b.Stem.Edges), len(a.Loop)-len(b.Loop)) < 0
}

func search(ctx context.Context, g *fair.Graph, pattern fair.Pattern) (*fair.Lasso, error) {
	match, err := g.Find(ctx, pattern)
	if match == nil {
		return nil, err
	}
	return match.Lasso(context.WithoutCancel(ctx))
}

func (c *Checker) pattern(s *shape) fair.Pattern {
	p := fair.Pattern{Trigger: c.whereAll(s.trigger), AtStart: !s.later, Stay: c.whereAll(s.stay), Ends: fair.NewSet(c.graph.Len())}
	if p.Cyclic = c.cyclic; !s.endless {
		p.Ends.Union(c.finals)
	}
	for _, visit := range s.visits {
		set := c.where(visit)
		p.Visits = append(p.Visits, set)
		p.Ends.Intersect(set)
	}
	return p
}

// where returns a new set of the states that satisfy a plain formula.
func (c *Checker) where(n *node) fair.Set {
	if n.op == and {
		return c.whereAll(n.args)
	}
	set := fair.NewSet(c.graph.Len())
	if n.op == or {
		for _, arg := range n.args {
			set.Union(c.where(arg))
		}
		return set
	}
	known, ok := c.atoms.Load(n.atom)
	if !ok {
		known, _ = c.atoms.LoadOrStore(n.atom, c.graph.WhereAtom(n.atom))
	}
	if set.Union(known.(fair.Set)); n.op == isNot {
		set.Invert(c.graph.Len())
	}
	return set
}

func (c *Checker) whereAll(nodes []*node) fair.Set {
	set := fair.FullSet(c.graph.Len())
	for _, n := range nodes {
		set.Intersect(c.where(n))
	}
	return set
}
