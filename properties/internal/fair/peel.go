package fair

import (
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
)

// Peel returns within without many of the states that lie on no cycle in it: those
// that Kahn's topological sort can place. It sweeps the graph in order, and so costs
// a fraction of Tarjan's method, for which it often leaves nothing.
func (g *Graph) Peel(ctx context.Context, within bitset.Set) (bitset.Set, error) {
	if within.Len() == 0 {
		return within, ctx.Err()
	}
	// The edges into each state from other states that are still there. A count
	// that reaches the top stays there.
	const many = math.MaxUint8
	incoming, err := memory.Make[uint8](g.Budget(), g.Len())
	if err != nil {
		return nil, err
	}
	defer memory.Free(g.Budget(), incoming)
	pulse := pulse{ctx: ctx}
	for state := range within.All() {
		if err := pulse.beat(); err != nil {
			return nil, err
		}
		for _, target := range g.Targets(state) {
			if target != state && incoming[target] != many {
				incoming[target]++
			}
		}
	}
	rest, ready := slices.Clone(within), bitset.New(g.Len())
	for state := range within.All() {
		if incoming[state] == 0 {
			ready.Add(state)
		}
	}
	// An edge to a lower id takes another sweep, which must be worth reading the set.
	for placed := len(ready); placed > len(ready)/64; {
		placed = 0
		for state := range ready.All() {
			if err := pulse.beat(); err != nil {
				return nil, err
			}
			placed++
			ready.Remove(state)
			rest.Remove(state)
			for _, target := range g.Targets(state) {
				if target == state {
					rest.Add(state)
				} else if incoming[target] != many {
					if incoming[target]--; incoming[target] == 0 && within.Has(target) {
						ready.Add(target)
					}
				}
			}
		}
	}
	return rest, nil
}
