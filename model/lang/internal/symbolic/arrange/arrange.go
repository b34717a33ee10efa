// Package arrange orders the fields of a state so that the diagrams of sets of states stay narrow.
//
// At each point of the order, a diagram must remember whatever the fields above tell about those below.
// So a good order cuts few strong ties anywhere. Several first orders are improved by that measure, and
// the best one is taken.
package arrange

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/bdd"
)

// full is the strength of a tie by which one field may tell everything about another.
const full = 256

// A Graph has the fields, and how strongly they are tied.
type Graph struct {
	widths []int
	// strengths has, for each field, those of its ties.
	strengths []map[int]int
	// ties has the same in order, the strongest first.
	ties [][]tie
	work func(steps int)
}

type tie struct{ to, strength int }

// New returns a graph without ties, for fields of some widths. It tells work of the steps that it takes.
func New(widths []int, work func(steps int)) *Graph {
	g := &Graph{widths: widths, work: work}
	for range widths {
		g.strengths = append(g.strengths, map[int]int{})
	}
	return g
}

// Tie says that the value of a field goes with those of some others, which must all differ. Among more than
// three, each tells little: a quorum of many votes is hardly tied to any one of them.
func (g *Graph) Tie(field int, others []int) {
	n := len(others)
	if slices.Contains(others, field) {
		n--
	}
	strength := min(full, 3*3*full/max(n*n, 1))
	if strength == 0 {
		return
	}
	g.work(len(others))
	for _, other := range others {
		if other != field && strength > g.strengths[field][other] {
			g.strengths[field][other], g.strengths[other][field] = strength, strength
		}
	}
}

// Order returns the fields from the root down.
func (g *Graph) Order() []int {
	g.ties = make([][]tie, len(g.widths))
	declared := make([]int, len(g.widths))
	var strong [][]int
	for field, strengths := range g.strengths {
		declared[field] = field
		for _, other := range slices.Sorted(maps.Keys(strengths)) {
			g.ties[field] = append(g.ties[field], tie{other, strengths[other]})
			if field < other && strengths[other] >= full/2 {
				strong = append(strong, []int{field, other})
			}
		}
		slices.SortStableFunc(g.ties[field], func(a, b tie) int { return b.strength - a.strength })
	}
	clustered := g.cluster()
	reversed := slices.Clone(clustered)
	slices.Reverse(reversed)
	best, least := declared, int64(-1)
	for _, order := range [][]int{declared, bdd.Force(len(declared), strong), clustered, reversed} {
		if cost := g.improve(order); least < 0 || cost < least {
			best, least = order, cost
		}
	}
	return best
}
