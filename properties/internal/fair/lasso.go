package fair

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
)

// A Pattern describes the fair runs that reach Trigger, stay in Stay from then on,
// and visit each of Visits again and again. A run that ends repeats its last state.
type Pattern struct {
	// Trigger must be met by the start state itself if AtStart is set.
	Trigger bitset.Set
	AtStart bool
	Stay    bitset.Set
	Visits  []bitset.Set
	// Ends has the states where a run may end. Visits do not apply to them.
	Ends bitset.Set
	// Cyclic, if not nil, has every state that lies on a cycle. It only saves time.
	Cyclic bitset.Set
}

// A Lasso is a run: a stem from a start state, and a loop that repeats for ever.
// Without a loop the run ends.
type Lasso struct {
	Stem Path
	Loop []int
}

// A Match is proof that some run fits a pattern.
type Match struct {
	graph   *Graph
	pattern Pattern
	// cyclic has every state that the loop of such a run can be in.
	cyclic bitset.Set
}

// Find returns a match, or nil if no fair run fits the pattern.
func (g *Graph) Find(ctx context.Context, p Pattern) (*Match, error) {
	// open has the states that a run can be in after the trigger.
	open := slices.Clone(p.Trigger)
	open.Intersect(p.Stay)
	if p.AtStart {
		starts := bitset.New(g.Len())
		copy(starts, bitset.Full(int(g.Starts)))
		open.Intersect(starts)
	}
	if err := g.AddReachable(ctx, open, p.Stay); err != nil {
		return nil, err
	}
	ends := slices.Clone(p.Ends)
	ends.Intersect(open)
	m := &Match{g, p, open}
	if p.Cyclic != nil {
		m.cyclic.Intersect(p.Cyclic)
	}
	// A loop lies downstream of each set that it visits.
	for _, visit := range p.Visits {
		downstream := slices.Clone(visit)
		downstream.Intersect(m.cyclic)
		if err := g.AddReachable(ctx, downstream, m.cyclic); err != nil {
			return nil, err
		}
		m.cyclic = downstream
	}
	if ends.Len() > 0 {
		return m, nil
	}
	found := false
	err := m.components(ctx, m.cyclic, func(Component) bool {
		found = true
		return false
	})
	if !found {
		return nil, err
	}
	return m, nil
}

func (m *Match) components(ctx context.Context, within bitset.Set, yield func(Component) bool) error {
	return m.graph.Components(ctx, within, func(c Component) bool {
		if slices.ContainsFunc(m.pattern.Visits, func(set bitset.Set) bool { return !c.Visits(set) }) {
			return true
		}
		return yield(c)
	})
}

// Lasso returns a run that fits the pattern, with a shortest stem and a short loop.
func (m *Match) Lasso(ctx context.Context) (*Lasso, error) {
	g, p := m.graph, m.pattern
	// Looping has the states of the fair components. Triggering has those of the ones that
	// contain a trigger: a stem into them need not meet the trigger, since the loop can.
	looping, triggering := bitset.New(g.Len()), bitset.New(g.Len())
	err := m.components(ctx, m.cyclic, func(c Component) bool {
		triggers := !p.AtStart && c.Visits(p.Trigger)
		for _, state := range c.States {
			looping.Add(state)
			if triggers {
				triggering.Add(state)
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	// The flag says that the run has met the trigger and stayed since.
	var sources []Flagged
	for state := range explorer.ID(g.Starts) {
		if open := p.Stay.Has(state) && p.Trigger.Has(state); open || !p.AtStart {
			sources = append(sources, Flagged{state, open})
		}
	}
	follow := func(open bool, edge int) (bool, bool) {
		target := g.Target(edge)
		open = p.Stay.Has(target) && (open || p.Trigger.Has(target))
		return open, open || !p.AtStart
	}
	endsStem := func(at Flagged) bool {
		return triggering.Has(at.State) || at.Flag && (looping.Has(at.State) || p.Ends.Has(at.State))
	}
	stem, entry, err := g.Shortest(ctx, sources, follow, endsStem)
	if err != nil {
		return nil, err
	}
	if stem == nil {
		return nil, errors.New("internal error: no start state leads to a run that was found")
	}
	lasso := &Lasso{Stem: *stem}
	if entry.Flag && p.Ends.Has(entry.State) {
		return lasso, nil
	}
	visits := p.Visits
	if !entry.Flag {
		visits = append(slices.Clip(visits), p.Trigger)
	}
	around := bitset.New(g.Len())
	around.Add(entry.State)
	if err := g.AddReachable(ctx, around, looping); err != nil {
		return nil, err
	}
	var loopErr error
	err = m.components(ctx, around, func(c Component) bool {
		if slices.Contains(c.States, entry.State) {
			lasso.Loop, loopErr = g.Loop(ctx, c, entry.State, visits)
			return false
		}
		return true
	})
	return lasso, errors.Join(err, loopErr)
}
