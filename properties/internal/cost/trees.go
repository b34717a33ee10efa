package cost

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/markov"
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
	// chance is its probability, at a random fork.
	chance chance
}

// A chance is a probability, both exact and rounded.
type chance struct {
	exact   *big.Rat
	rounded float64
}

func chanceOf(exact *big.Rat) chance {
	rounded, _ := exact.Float64()
	return chance{exact, rounded}
}

// chanceRoundings bounds the error of a rounded chance.
const chanceRoundings = 1

// choiceTrees has the tree of forks of each open state. Few trees differ, so states
// share them.
type choiceTrees struct {
	trees  []*fork
	treeOf []uint32

	labels  []system.Label
	paths   [][]uint32 // for each label, its named picks by number
	draws   []uint32   // for each label, the index in chances of its unnamed picks, or 0 if it has none
	chances []chance
	order   []int // for each label, the rank of its picks among those of all labels
	// underflows says that some chance is too small to compute with.
	underflows bool
}

func (f *choiceTrees) tree(state explorer.ID) *fork { return f.trees[f.treeOf[state]] }

// A leaf is an edge, and how its path parts from that of the leaf before it.
type leaf struct {
	edge, depth int
	random      bool
	repeats     bool   // it does not part at all
	draw        uint32 // as in choiceTrees.draws
	// weight is that of the branch that it takes where it parts, and weightBefore that of the leaf before.
	weight, weightBefore int64
}

// newChoiceTrees builds the trees of the open states.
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
			tree := f.buildTree(leaves, mean, mean)
			if !tree.addsUp() {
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
		key = binary.AppendUvarint(key, uint64(l.draw))
		if l.random {
			key = binary.AppendVarint(binary.AppendVarint(key, l.weight), l.weightBefore)
		}
	}
	return key
}

// numberPicks orders the labels by their picks, since the order of their ids
// depends on timing, and sums depend on the order of their terms.
func (f *choiceTrees) numberPicks(ctx context.Context) error {
	numbers := map[system.Pick]uint32{}
	sorted := make([]int, len(f.labels))
	f.paths = make([][]uint32, len(f.labels))
	f.draws, f.chances = make([]uint32, len(f.labels)), make([]chance, 1)
	drawOf := map[string]uint32{}
	f.order = make([]int, len(f.labels))
	for i, label := range f.labels {
		if err := stopped(ctx, i); err != nil {
			return err
		}
		sorted[i] = i
		for _, pick := range label.Picks {
			if pick.Among != 0 {
				f.draws[i] = f.numberDraw(label.Picks[len(f.paths[i]):], drawOf)
				break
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
		return cmp.Or(strings.Compare(p.Branch, q.Branch), cmp.Compare(p.Weight, q.Weight))
	case p.Random:
		return 1
	}
	return -1
}

// numberDraw returns the index in chances of the probability of some unnamed picks.
func (f *choiceTrees) numberDraw(picks []system.Pick, known map[string]uint32) uint32 {
	shares, totals := big.NewInt(1), big.NewInt(1)
	for _, pick := range picks {
		shares.Mul(shares, big.NewInt(pick.Share()))
		totals.Mul(totals, big.NewInt(pick.Among))
	}
	exact := new(big.Rat).SetFrac(shares, totals)
	key := exact.String()
	if known[key] == 0 {
		known[key] = uint32(len(f.chances))
		f.chances = append(f.chances, chanceOf(exact))
		f.underflows = f.underflows || f.chances[known[key]].rounded < markov.LeastChance
	}
	return known[key]
}

// addsUp reports whether the chances at each random fork add up to about 1.
func (f *fork) addsUp() bool {
	total := 0.0
	for _, b := range f.branches {
		if b.fork != nil && !b.fork.addsUp() {
			return false
		}
		total += b.chance.rounded
	}
	return !f.random || math.Abs(total-1) <= ulp*float64(chanceRoundings+len(f.branches))
}

// leaves lists n edges in the order of their paths, reusing a slice.
func (f *choiceTrees) leaves(leaves []leaf, n int, label func(int) system.LabelID) []leaf {
	leaves = leaves[:0]
	for i := range n {
		// Until the leaves are sorted, depth holds what they are sorted by.
		leaves = append(leaves, leaf{edge: i, depth: f.order[label(i)], draw: f.draws[label(i)]})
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
		if leaves[i].random {
			leaves[i].weight = f.labels[id].Picks[depth].Share()
			leaves[i].weightBefore = f.labels[label(leaves[i-1].edge)].Picks[depth].Share()
		}
		leaves[i].repeats = depth == len(path) && depth == len(before)
		before = path
	}
	return leaves
}

// buildTree builds the tree of some leaves, and joins adjacent forks of the scheduler. If
// uniform is set the scheduler's forks are left to chance too; uniformBelow says
// the same of those that follow a draw.
func (f *choiceTrees) buildTree(leaves []leaf, uniform, uniformBelow bool) *fork {
	if len(leaves) == 0 {
		return &fork{}
	}
	parts := func(l leaf) bool { return !l.repeats }
	if len(leaves) > 1 && leaves[0].draw != 0 && !slices.ContainsFunc(leaves[1:], parts) {
		return f.drawn(leaves)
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
	root := &fork{random: len(starts) > 0 && (uniform || !chosen)}
	weights := slices.Repeat([]int64{1}, len(starts)+1)
	if len(starts) > 0 && !chosen {
		weights[0] = leaves[starts[0]].weightBefore
		for i, start := range starts {
			weights[i+1] = leaves[start].weight
		}
	}
	var total int64
	for _, weight := range weights {
		total += weight
	}
	first := 0
	for i, end := range append(starts, len(leaves)) {
		b := branch{edge: leaves[first].edge}
		if root.random {
			b.chance = chanceOf(big.NewRat(weights[i], total))
		}
		if end-first > 1 {
			b.fork = f.buildTree(leaves[first:end], uniform || root.random && uniformBelow, uniformBelow)
		}
		if b.fork != nil && !b.fork.random && !root.random {
			root.branches = append(root.branches, b.fork.branches...)
		} else {
			root.branches = append(root.branches, b)
		}
		first = end
	}
	return root
}

// drawn returns the fork of leaves that differ only in unnamed draws.
func (f *choiceTrees) drawn(leaves []leaf) *fork {
	root := &fork{random: true, branches: make([]branch, len(leaves))}
	for i, l := range leaves {
		root.branches[i] = branch{edge: l.edge, chance: f.chances[l.draw]}
	}
	return root
}
