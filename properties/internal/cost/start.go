package cost

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
)

// entryBytes is what the heap holds for each entry of a start tree.
const entryBytes = 200

// startValue returns what the start is worth, once every state has its value. There may
// be millions of entries, so their tree is built only if they have picks.
func (s *solver) startValue(ctx context.Context) (bounds, error) {
	if !slices.ContainsFunc(s.entries, func(e explorer.StartEdge) bool { return len(s.labels[e.Label].Picks) > 0 }) {
		if s.cost.Aggregate == system.Mean {
			return s.meanEntry(ctx)
		}
		return s.worstEntry(), nil
	}
	if bytes := entryBytes * int64(len(s.entries)); bytes > max(s.Budget().Left(), leastBytes) {
		return bounds{}, &memory.Error{Needed: s.Budget().Used() + bytes}
	}
	worths := make([]bounds, len(s.entries))
	for i, entry := range s.entries {
		worths[i] = s.worth(entry)
	}
	return s.startTree(s.trees).value(worths), nil
}

func (s *solver) worth(entry explorer.StartEdge) bounds {
	return s.at(entry.Target).plus(float64(s.prices[entry.Label]))
}

func (s *solver) worstEntry() (worst bounds) {
	for _, entry := range s.entries {
		worst = worst.max(s.worth(entry))
	}
	return worst
}

// meanEntry gives each start the same chance, however many entries lead to it.
func (s *solver) meanEntry(ctx context.Context) (bounds, error) {
	distinct, err := memory.Make[uint32](s.Budget(), len(s.entries))
	if err != nil {
		return bounds{}, err
	}
	defer memory.Free(s.Budget(), distinct)
	distinct, seen := distinct[:0], s.newStartSet()
	for i, entry := range s.entries {
		if err := stopped(ctx, i); err != nil {
			return bounds{}, err
		}
		isNew := seen.add(entry)
		if isNew {
			distinct = append(distinct, uint32(i))
		}
	}
	if len(distinct) == 1 {
		return s.worth(s.entries[0]), nil
	}
	return s.sumEntries(distinct, float64(len(distinct))).widened(len(distinct)), nil
}

// sumEntries is weightedSum for some entries, which all have the same odds.
func (s *solver) sumEntries(indices []uint32, odds float64) (sum bounds) {
	if half := len(indices) / 2; len(indices) > block {
		left, right := s.sumEntries(indices[:half], odds), s.sumEntries(indices[half:], odds)
		return bounds{left.low + right.low, left.high + right.high}
	}
	for _, i := range indices {
		term := s.worth(s.entries[i])
		sum.low += term.low / odds
		sum.high += term.high / odds
	}
	return sum
}

// A startSet tells starts apart: by their state, and by what it costs to enter it.
type startSet struct {
	*pricedGraph
	states map[uint32]bitset.Set // for each price
}

func (c *pricedGraph) newStartSet() startSet { return startSet{c, map[uint32]bitset.Set{}} }

// add reports whether the start of an entry is new.
func (s startSet) add(entry explorer.StartEdge) bool {
	price := s.prices[entry.Label]
	if s.states[price] == nil {
		s.states[price] = bitset.New(s.Len())
	}
	known := s.states[price].Has(entry.Target)
	s.states[price].Add(entry.Target)
	return !known
}

// startTree returns the tree whose edges are the entries. A mean gives each start
// the same chance, however many ways lead to it; the draws of init come after that.
func (c *pricedGraph) startTree(f *choiceTrees) *fork {
	mean := c.cost.Aggregate == system.Mean
	leaves := f.leaves(nil, len(c.entries), func(i int) system.LabelID { return c.entries[i].Label })
	root := buildTree(leaves, false, mean)
	if !mean || root.random {
		return root
	}
	seen := c.newStartSet()
	root.branches = slices.DeleteFunc(root.branches, func(b branch) bool {
		return b.fork == nil && !seen.add(c.entries[b.edge])
	})
	root.random = len(root.branches) > 1
	for i := range root.branches {
		root.branches[i].odds = float64(len(root.branches))
	}
	return root
}
