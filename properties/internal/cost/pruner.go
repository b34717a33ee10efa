package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/properties/internal/fair"
	"github.com/mc/mc/properties/internal/worklist"
)

// maxClosedSet is the most states that a pruner splits off a component by itself.
const maxClosedSet = 64

// A pruner bars the edges of a component that a scheduler cannot aim at without
// the risk of leaving it.
type pruner struct {
	*endComponents
	trees *choiceTrees
	// unsettled has the states that must be split into components again.
	unsettled bitset.Set

	component fair.Component
	inside    bitset.Set
	size      int // of inside
	// changed says that the component lost a step, and barredMore that the last state looked at lost an edge.
	changed, barredMore bool

	// list is nil as long as sweeps do, or if there is no memory for it.
	list      *worklist.List
	triedList bool
	closed    []explorer.ID
}

// useWorklist replaces sweeps from now on, if memory allows.
func (p *pruner) useWorklist(ctx context.Context) {
	if !p.triedList {
		p.triedList = true
		p.list = worklist.New(ctx, p.graph.Budget(), p.graph.Len(), p.graph.Targets)
	}
}

func (p *pruner) close() {
	if p.list != nil {
		p.list.Close()
	}
}

// prune reports whether the component lost a step. Its other states stay inside, or become
// unsettled. The result means nothing if the context has ended.
func (p *pruner) prune(ctx context.Context, component fair.Component) bool {
	p.component = component
	p.changed = false
	states := slices.Clone(component.States)
	for _, state := range states {
		p.inside.Add(state)
	}
	p.size = len(states)
	// Removing a state may force out its neighbours, so sweep in alternate directions.
	for sweep, before := 0, 0; len(states) != before && ctx.Err() == nil; sweep++ {
		if sweep == worklist.Sweeps {
			p.useWorklist(ctx)
		}
		if p.list != nil {
			return p.pruneAlongList(ctx, states) != nil || p.changed
		}
		before = len(states)
		states = slices.DeleteFunc(states, func(state explorer.ID) bool {
			return ctx.Err() == nil && !p.pruneState(state)
		})
		slices.Reverse(states)
	}
	return p.changed
}

func (p *pruner) pruneAlongList(ctx context.Context, states []explorer.ID) error {
	for _, state := range states {
		p.list.Add(state)
	}
	return p.list.Drain(ctx, func(state explorer.ID) {
		switch {
		case !p.inside.Has(state):
		case !p.pruneState(state):
			p.list.AddPredecessors(state)
		case p.barredMore:
			p.splitOff(state)
		}
	})
}

// pruneState bars the risky edges of a state, and reports whether it stays inside.
func (p *pruner) pruneState(state explorer.ID) bool {
	first, _ := p.graph.Edges(state)
	root := branch{fork: p.trees.tree(state)}
	stays := func(edge int) bool { return p.stays(first + edge) }
	safe := root.keeps(stays)
	p.barredMore = false
	p.bar(root, first, stays, safe)
	if !safe {
		p.remove(state)
	}
	return safe
}

func (p *pruner) remove(state explorer.ID) {
	p.inside.Remove(state)
	p.size--
	p.changed = true
}

// splitOff makes the states that one state leads to unsettled, if they are few and not all. No run
// comes back from them, so they share no end component with the others. Without this, a chain of
// small end components would lose only its ends each time that it is split.
func (p *pruner) splitOff(from explorer.ID) {
	p.closed = append(p.closed[:0], from)
	for i := 0; i < len(p.closed); i++ {
		first, end := p.graph.Edges(p.closed[i])
		for edge := first; edge < end; edge++ {
			if target := p.graph.Target(edge); p.stays(edge) && !slices.Contains(p.closed, target) {
				if len(p.closed) == maxClosedSet {
					return
				}
				p.closed = append(p.closed, target)
			}
		}
	}
	if len(p.closed) == p.size {
		return
	}
	for _, state := range p.closed {
		p.remove(state)
		p.unsettled.Add(state)
		p.list.AddPredecessors(state)
	}
}

func (p *pruner) stays(edge int) bool {
	return p.inside.Has(p.graph.Target(edge)) && p.graph.Takes(p.component, edge)
}

// bar bars the edges under a branch, except those on safe branches all the way.
func (p *pruner) bar(b branch, first int, stays func(int) bool, safe bool) {
	if b.fork != nil {
		for _, next := range b.fork.branches {
			p.bar(next, first, stays, safe && next.keeps(stays))
		}
	} else if edge := first + b.edge; !safe {
		p.changed = p.changed || p.stays(edge)
		p.barredMore = p.barredMore || !p.isBarred(edge)
		p.barred[edge/64] |= 1 << (edge % 64)
	}
}

// keeps reports whether a scheduler that takes the branch can be sure of a good edge.
func (b branch) keeps(good func(edge int) bool) bool {
	if b.fork == nil {
		return good(b.edge)
	}
	for _, next := range b.fork.branches {
		if next.keeps(good) != b.fork.random {
			return !b.fork.random
		}
	}
	return b.fork.random
}
