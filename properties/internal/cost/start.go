package cost

import (
	"context"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
)

// entryBytes is what the heap holds for each entry of a start tree.
const entryBytes = 200

// leastBytes of the heap are allowed under any limit.
const leastBytes = 4 << 20

// startValue returns what the start is worth, once every state has its value. There may
// be millions of entries, so their tree is built only if they have picks.
func (s *solver) startValue(ctx context.Context) (bounds, error) {
	switch {
	case s.input.StartChances != nil:
		return average(len(s.entries), func(i int) (float64, bounds) {
			return chanceOf(s.input.StartChances[i]).rounded, s.entryWorth(s.entries[i])
		}), nil
	case s.startHasPicks():
		tree, worths, err := s.valuedStartTree()
		if err != nil {
			return bounds{}, err
		}
		return tree.value(s.aim, worths), nil
	case s.cost.Aggregate == system.Mean:
		return s.meanEntry(ctx)
	}
	return s.bestEntry(), nil
}

func (s *solver) startHasPicks() bool {
	return slices.ContainsFunc(s.entries, func(e explorer.StartEdge) bool { return len(s.labels[e.Label].Picks) > 0 })
}

// valuedStartTree returns the tree of the entries, and what each is worth.
func (s *solver) valuedStartTree() (*fork, []bounds, error) {
	if bytes := entryBytes * int64(len(s.entries)); bytes > max(s.Budget().Left(), leastBytes) {
		return nil, nil, &memory.Error{Needed: s.Budget().Used() + bytes}
	}
	worths := make([]bounds, len(s.entries))
	for i, entry := range s.entries {
		worths[i] = s.entryWorth(entry)
	}
	return s.startTree(s.trees), worths, nil
}

func (s *solver) entryWorth(entry explorer.StartEdge) bounds {
	return s.values.at(entry.Target).plus(s.payment(entry.Label))
}

func (s *solver) bestEntry() bounds {
	best := s.aim.worst()
	for _, entry := range s.entries {
		best = s.aim.better(best, s.entryWorth(entry))
	}
	return best
}

// meanEntry gives each start the same chance, however many entries lead to it.
func (s *solver) meanEntry(ctx context.Context) (bounds, error) {
	distinct, err := memory.Make[uint32](s.Budget(), len(s.entries))
	if err != nil {
		return bounds{}, err
	}
	defer memory.Free(s.Budget(), distinct)
	distinct, seen := distinct[:0], s.newStartSet()
	for i := range s.entries {
		if err := stopped(ctx, i); err != nil {
			return bounds{}, err
		}
		isNew := seen.add(i)
		if isNew {
			distinct = append(distinct, uint32(i))
		}
	}
	if len(distinct) == 0 {
		return bounds{}, nil
	}
	return average(len(distinct), func(i int) (float64, bounds) {
		return 1 / float64(len(distinct)), s.entryWorth(s.entries[distinct[i]])
	}), nil
}

// A startSet tells starts apart: by their state, and by what it costs to enter it.
type startSet struct {
	*pricedGraph
	states map[uint32]bitset.Set // for each price
}

func (c *pricedGraph) newStartSet() startSet { return startSet{c, map[uint32]bitset.Set{}} }

// add reports whether the start of an entry is new.
func (s startSet) add(entry int) bool {
	price, state := s.prices[s.entries[entry].Label], s.entries[entry].Target
	if s.input.RealStarts != nil {
		state = s.input.RealStarts[entry].Target
	}
	if s.states[price] == nil {
		s.states[price] = bitset.New(max(s.Len(), len(s.input.RealStarts)))
	}
	known := s.states[price].Has(state)
	s.states[price].Add(state)
	return !known
}

// startTree returns the tree whose edges are the entries. A mean gives each start
// the same chance, however many ways lead to it; the draws of init come after that.
func (c *pricedGraph) startTree(f *choiceTrees) *fork {
	if c.input.StartChances != nil {
		root := &fork{random: true}
		for i, share := range c.input.StartChances {
			root.branches = append(root.branches, branch{edge: i, chance: chanceOf(share)})
		}
		return root
	}
	mean := c.cost.Aggregate == system.Mean
	leaves := f.leaves(nil, len(c.entries), func(i int) system.LabelID { return c.entries[i].Label })
	root := f.buildTree(leaves, false, mean)
	if !mean || root.random {
		return root
	}
	seen := c.newStartSet()
	root.branches = slices.DeleteFunc(root.branches, func(b branch) bool {
		return b.fork == nil && !seen.add(b.edge)
	})
	root.random = len(root.branches) > 1
	even := chanceOf(big.NewRat(1, int64(max(1, len(root.branches)))))
	for i := range root.branches {
		root.branches[i].chance = even
	}
	return root
}
