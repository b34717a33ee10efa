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

// A hub has ties that add up to over hubTies full ones, and hubFactor times those of the median field.
// It has at most hubWidth bits.
const hubTies, hubFactor, hubWidth = 6, 2, 6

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

// Tie says that the values of some fields go with those of some others. Neither list has a field twice.
// Where a list has more than three, each tells little: a quorum of many votes is hardly tied to any one of them.
func (g *Graph) Tie(fields, others []int) {
	n := max(len(fields), len(others))
	if slices.ContainsFunc(fields, func(field int) bool { return slices.Contains(others, field) }) {
		n-- // a field is not tied to itself
	}
	strength := min(full, 3*3*3*full/max(n*n*n, 1))
	if strength == 0 {
		return
	}
	g.work(len(fields) * len(others))
	for _, a := range fields {
		for _, b := range others {
			if a != b && strength > g.strengths[a][b] {
				g.strengths[a][b], g.strengths[b][a] = strength, strength
			}
		}
	}
}

// Order returns the fields from the root down. Shared lists those that belong to no one process or element.
func (g *Graph) Order(shared []int) []int {
	hubs := g.removeHubs(shared)
	others := slices.DeleteFunc(g.bestOrder(), func(field int) bool { return slices.Contains(hubs, field) })
	return append(hubs, others...)
}

// removeHubs returns the narrow shared fields that have far more ties than most, and takes those ties away.
// Such a field belongs at the root: it tells the diagram below which of a few modes all processes are in.
func (g *Graph) removeHubs(shared []int) (hubs []int) {
	volumes := make([]int, len(g.widths))
	for field, strengths := range g.strengths {
		for _, strength := range strengths {
			volumes[field] += strength
		}
	}
	sorted := slices.Sorted(slices.Values(volumes))
	for _, field := range shared {
		if volumes[field] > max(hubFactor*sorted[len(sorted)/2], hubTies*full) && g.widths[field] <= hubWidth {
			hubs = append(hubs, field)
		}
	}
	for _, hub := range hubs {
		for other := range g.strengths[hub] {
			delete(g.strengths[other], hub)
		}
		clear(g.strengths[hub])
	}
	return hubs
}

func (g *Graph) bestOrder() []int {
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
