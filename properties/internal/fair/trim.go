package fair

import (
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
)

// Trim returns the states of within that may lie on a cycle in it. It removes those that
// Kahn's topological sort can order, which lie on none. It reads the graph in order, and
// so is much faster than Tarjan's method, and often leaves that nothing to do.
func (g *Graph) Trim(ctx context.Context, within bitset.Set) (bitset.Set, error) {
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
	poller := poller{ctx: ctx}
	for state := range within.All() {
		if err := poller.poll(); err != nil {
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
	// A state that becomes ready behind the sweep waits for the next one. Sweeps stop when
	// one removes too few states to pay for reading the whole set.
	for removed := len(ready); removed > len(ready)/64; {
		removed = 0
		for state := range ready.All() {
			if err := poller.poll(); err != nil {
				return nil, err
			}
			removed++
			ready.Remove(state)
			rest.Remove(state)
			for _, target := range g.Targets(state) {
				if target == state {
					rest.Add(state)
				} else if incoming[target] != many {
					incoming[target]--
					if incoming[target] == 0 && within.Has(target) {
						ready.Add(target)
					}
				}
			}
		}
	}
	return rest, nil
}
