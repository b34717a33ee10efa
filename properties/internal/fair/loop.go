package fair

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
)

// Loop returns the edges of a short fair cycle from entry, inside its component,
// that passes through each of the sets in visits. The component must visit them.
func (g *Graph) Loop(ctx context.Context, c Component, entry explorer.ID, visits []Set) ([]int, error) {
	inside := NewSet(g.Len())
	for _, state := range c.States {
		inside.Add(state)
	}
	d := debts{Graph: g, visits: slices.Clone(visits), taken: map[class]bool{}, due: map[class]bool{}}
	g.enables(entry, func(k class) bool {
		d.waiting = append(d.waiting, k)
		return false
	})
	d.enter(entry)
	loop := Path{First: entry}
	// Each round settles a debt for good, or closes the cycle, which may run up more.
	for {
		wanted := d.settledBy
		if len(d.visits)+len(d.waiting)+len(d.due) == 0 {
			if len(loop.Edges) > 0 && g.End(loop) == entry {
				return loop.Edges, nil
			}
			wanted = func(edge int) bool { return g.Target(edge) == entry }
		}
		leg, _, err := g.Shortest(ctx, []Place{{State: g.End(loop)}}, func(_ bool, edge int) (bool, bool) {
			allowed := inside.Has(g.Target(edge)) && !g.shuns(edge, c.banned)
			return allowed && wanted(edge), allowed
		}, func(p Place) bool { return p.Flag })
		if err != nil {
			return nil, err
		}
		if leg == nil {
			return nil, errors.New("internal error: a fair component has no fair cycle")
		}
		for _, edge := range leg.Edges {
			d.take(edge)
		}
		loop.Edges = append(loop.Edges, leg.Edges...)
	}
}

// debts are what a path must still do before it may be repeated for ever.
type debts struct {
	*Graph
	visits  []Set
	waiting []class        // enabled all along, and not taken
	due     map[class]bool // owed, or strong and once enabled, and not taken
	taken   map[class]bool
}

func (d *debts) enter(state explorer.ID) {
	d.visits = slices.DeleteFunc(d.visits, func(set Set) bool { return set.Has(state) })
	d.waiting = slices.DeleteFunc(d.waiting, func(k class) bool { return d.taken[k] || !d.enablesClass(state, k) })
	d.enables(state, func(k class) bool {
		if d.strong[k] {
			d.owe(k)
		}
		return false
	})
}

func (d *debts) owe(k class) {
	if !d.taken[k] {
		d.due[k] = true
	}
}

func (d *debts) take(edge int) {
	for _, k := range d.label(edge).takes {
		d.taken[k] = true
		delete(d.due, k)
	}
	for _, k := range d.label(edge).owes {
		d.owe(k)
	}
	d.enter(d.Target(edge))
}

func (d *debts) settledBy(edge int) bool {
	target := d.Target(edge)
	return slices.ContainsFunc(d.label(edge).takes, func(k class) bool { return d.due[k] || slices.Contains(d.waiting, k) }) ||
		slices.ContainsFunc(d.visits, func(set Set) bool { return set.Has(target) }) ||
		slices.ContainsFunc(d.waiting, func(k class) bool { return !d.enablesClass(target, k) })
}
