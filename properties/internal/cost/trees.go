package cost

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// A fork is where the scheduler, or chance, picks a branch on the way from a state
// to one of its edges.
type fork struct {
	random   bool
	branches []branch
}

// A branch leads to another fork or, if that is nil, to an edge.
type branch struct {
	fork *fork
	edge int // its index among those of the state
	// odds is one over the probability, at a random fork. It is a whole number,
	// small enough to be exact.
	odds float64
}

// choiceTrees has the tree of forks of each open state. Few trees differ, so states
// share them.
type choiceTrees struct {
	trees  []*fork
	treeOf []uint32

	labels []system.Label
	paths  [][]uint32  // for each label, its named picks by number
	odds   [][]float64 // for each label, the factors of the odds of its unnamed picks
	order  []int       // for each label, the rank of its picks among those of all labels
}

func (f *choiceTrees) tree(state explorer.ID) *fork { return f.trees[f.treeOf[state]] }

// A leaf is an edge, and how its path parts from that of the leaf before it.
type leaf struct {
	edge, depth int
	random      bool
	repeats     bool // it does not part at all
	odds        []float64
}

func (c *pricedGraph) newChoiceTrees(ctx context.Context) (*choiceTrees, error) {
	treeOf, err := array[uint32](c, c.Len())
	if err != nil {
		return nil, err
	}
	f := &choiceTrees{treeOf: treeOf, labels: c.labels}
	if err := f.numberPicks(ctx); err != nil {
		return nil, err
	}
	var leaves []leaf
	var key []byte
	known := map[string]uint32{}
	mean := c.cost.Aggregate == system.Mean
	for state := range c.open.All() {
		if err := stopped(ctx, state); err != nil {
			return nil, err
		}
		first, end := c.Edges(state)
		leaves = f.leaves(leaves, end-first, func(i int) system.LabelID { return c.Label(first + i) })
		key = appendKey(key[:0], leaves)
		id, found := known[string(key)]
		if !found {
			tree := buildTree(leaves, mean, mean)
			one := tree.value(slices.Repeat([]bounds{{1, 1}}, len(leaves)))
			if len(leaves) > 0 && (one.low > 1 || one.high < 1) {
				return nil, errors.New("internal error: the chances of a step do not add up to 1")
			}
			id = uint32(len(f.trees))
			known[string(key)] = id
			f.trees = append(f.trees, tree)
		}
		treeOf[state] = id
	}
	return f, nil
}

// appendKey encodes leaves, so that equal keys stand for equal trees.
func appendKey(key []byte, leaves []leaf) []byte {
	for _, l := range leaves {
		parting := 3 * uint64(l.depth)
		if l.random {
			parting++
		} else if l.repeats {
			parting += 2
		}
		key = binary.AppendUvarint(key, uint64(l.edge))
		key = binary.AppendUvarint(key, parting)
		for _, odds := range l.odds {
			key = binary.AppendUvarint(key, uint64(odds))
		}
		key = append(key, 0)
	}
	return key
}

// numberPicks orders the labels by their picks, since the order of their ids
// depends on timing, and sums depend on the order of their terms.
func (f *choiceTrees) numberPicks(ctx context.Context) error {
	numbers := map[system.Pick]uint32{}
	sorted := make([]int, len(f.labels))
	f.paths = make([][]uint32, len(f.labels))
	f.odds = make([][]float64, len(f.labels))
	f.order = make([]int, len(f.labels))
	for i, label := range f.labels {
		if err := stopped(ctx, i); err != nil {
			return err
		}
		sorted[i] = i
		for _, pick := range label.Picks {
			if pick.Among != 0 {
				f.odds[i] = multiplyOdds(f.odds[i], float64(pick.Among))
				continue
			}
			if numbers[pick] == 0 {
				numbers[pick] = uint32(len(numbers) + 1)
			}
			f.paths[i] = append(f.paths[i], numbers[pick])
		}
	}
	named := func(label int) []system.Pick { return f.labels[label].Picks[:len(f.paths[label])] }
	slices.SortFunc(sorted, func(a, b int) int {
		if ctx.Err() != nil {
			return 0 // which ends the sort soon
		}
		return slices.CompareFunc(named(a), named(b), comparePicks)
	})
	for i := 1; i < len(sorted); i++ {
		f.order[sorted[i]] = i
		if slices.Equal(f.paths[sorted[i]], f.paths[sorted[i-1]]) {
			f.order[sorted[i]] = f.order[sorted[i-1]]
		}
	}
	return ctx.Err()
}

func comparePicks(p, q system.Pick) int {
	switch {
	case p.Branch != q.Branch || p.Random == q.Random:
		return strings.Compare(p.Branch, q.Branch)
	case p.Random:
		return 1
	}
	return -1
}

// maxOdds keeps whole numbers exact in a float64.
const maxOdds = 1 << 50

// multiplyOdds multiplies odds, which are kept as factors of at most maxOdds.
func multiplyOdds(odds []float64, by float64) []float64 {
	if last := len(odds) - 1; last >= 0 && odds[last]*by <= maxOdds {
		odds[last] *= by
		return odds
	}
	return append(odds, by)
}

// leaves lists n edges in the order of their paths, reusing a slice.
func (f *choiceTrees) leaves(leaves []leaf, n int, label func(int) system.LabelID) []leaf {
	leaves = leaves[:0]
	for i := range n {
		// Until the leaves are sorted, depth holds what they are sorted by.
		leaves = append(leaves, leaf{edge: i, depth: f.order[label(i)], odds: f.odds[label(i)]})
	}
	slices.SortFunc(leaves, func(a, b leaf) int { return cmp.Or(a.depth-b.depth, a.edge-b.edge) })
	var before []uint32
	for i := range leaves {
		id, depth := label(leaves[i].edge), 0
		path := f.paths[id]
		for depth < min(len(path), len(before)) && path[depth] == before[depth] {
			depth++
		}
		leaves[i].depth = depth
		leaves[i].random = depth < len(before) && depth < len(path) && f.labels[id].Picks[depth].Random
		leaves[i].repeats = depth == len(path) && depth == len(before)
		before = path
	}
	return leaves
}

// buildTree builds the tree of some leaves, and joins adjacent forks of one kind. If
// uniform is set the scheduler's forks are left to chance too; uniformBelow says
// the same of those that follow a draw.
func buildTree(leaves []leaf, uniform, uniformBelow bool) *fork {
	if len(leaves) == 0 {
		return &fork{}
	}
	parts := func(l leaf) bool { return !l.repeats }
	if len(leaves) > 1 && leaves[0].odds != nil && !slices.ContainsFunc(leaves[1:], parts) {
		return drawn(leaves)
	}
	var starts []int // of the branches after the first
	for i := 1; i < len(leaves); i++ {
		if len(starts) == 0 || leaves[i].depth < leaves[starts[0]].depth {
			starts = append(starts[:0], i)
		} else if leaves[i].depth == leaves[starts[0]].depth {
			starts = append(starts, i)
		}
	}
	chosen := slices.ContainsFunc(starts, func(i int) bool { return !leaves[i].random })
	f := &fork{random: len(starts) > 0 && (uniform || !chosen)}
	first, odds := 0, float64(len(starts)+1)
	for _, end := range append(starts, len(leaves)) {
		if end-first == 1 {
			f.branches = append(f.branches, branch{edge: leaves[first].edge, odds: odds})
		} else {
			f.attach(buildTree(leaves[first:end], uniform || f.random && uniformBelow, uniformBelow), odds)
		}
		first = end
	}
	return f
}

// drawn returns the fork of leaves that differ only in unnamed draws.
func drawn(leaves []leaf) *fork {
	f := &fork{random: true}
	for _, l := range leaves {
		b := branch{edge: l.edge, odds: l.odds[0]}
		for _, odds := range l.odds[1:] {
			b = branch{fork: &fork{random: true, branches: []branch{b}}, odds: odds}
		}
		f.branches = append(f.branches, b)
	}
	return f
}

// attach adds a fork as a branch or, if it is of the same kind, adds its branches.
func (f *fork) attach(below *fork, odds float64) {
	inexact := func(b branch) bool { return b.odds*odds > maxOdds }
	if below.random != f.random || f.random && slices.ContainsFunc(below.branches, inexact) {
		f.branches = append(f.branches, branch{fork: below, odds: odds})
		return
	}
	for _, b := range below.branches {
		b.odds *= odds
		f.branches = append(f.branches, b)
	}
}
