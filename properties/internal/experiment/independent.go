package experiment

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Under the locally central daemon, the movers of a step are an independent set of this graph.
type conflictGraph struct {
	adjacent [][]int
	// moves is the number of moves of each vertex. A set stands for the product of those of its members, in steps.
	moves []int
}

func newConflictGraph(processes []process, neighbours func(p, q int) bool) conflictGraph {
	g := conflictGraph{adjacent: make([][]int, len(processes))}
	for i, p := range processes {
		g.moves = append(g.moves, len(p.moves))
		for j, q := range processes[:i] {
			if neighbours(p.index, q.index) {
				g.adjacent[i], g.adjacent[j] = append(g.adjacent[i], j), append(g.adjacent[j], i)
			}
		}
	}
	return g
}

// depthFirst orders the vertices so that those with a neighbour still to come tend to be few.
func (g conflictGraph) depthFirst() (order []int) {
	seen := make([]bool, len(g.moves))
	var visit func(v int)
	visit = func(v int) {
		if seen[v] {
			return
		}
		seen[v], order = true, append(order, v)
		for _, w := range g.adjacent[v] {
			visit(w)
		}
	}
	for v := range g.moves {
		visit(v)
	}
	return order
}

// A setClass has the independent sets, among the vertices so far, that rule out the same later vertices.
type setClass struct {
	ruledOut []byte  // a bit for each vertex
	logSteps float64 // the logarithm of the number of steps that they stand for
	drawn    *member // one of the sets, drawn in proportion to its steps
}

type member struct {
	vertex int
	rest   *member
}

// mergeClass adds a class to a list, in which no two rule out the same vertices.
func mergeClass(random *rand.Rand, classes []setClass, c setClass) []setClass {
	i := slices.IndexFunc(classes, func(old setClass) bool { return string(old.ruledOut) == string(c.ruledOut) })
	if i < 0 {
		return append(classes, c)
	}
	old := &classes[i]
	old.logSteps = max(old.logSteps, c.logSteps) + math.Log1p(math.Exp(-math.Abs(old.logSteps-c.logSteps)))
	if random.Float64() < math.Exp(c.logSteps-old.logSteps) {
		old.drawn = c.drawn
	}
	return classes
}

// mostClasses bounds the work of drawExactly. A ring needs four classes, and a complete bipartite graph three.
const mostClasses = 64

// drawExactly draws an independent set, perhaps the empty one, in proportion to its steps. It also returns
// the number of all steps, which may be +Inf. It reports false if the graph needs too many classes.
func (g conflictGraph) drawExactly(random *rand.Rand) (set []int, steps float64, ok bool) {
	classes := []setClass{{ruledOut: make([]byte, len(g.moves)/8+1)}}
	decided := make([]bool, len(g.moves))
	var next []setClass
	for _, v := range g.depthFirst() {
		decided[v], next = true, next[:0]
		for _, c := range classes {
			if c.ruledOut[v/8]&(1<<(v%8)) == 0 {
				logSteps := c.logSteps + math.Log(float64(g.moves[v]))
				with := setClass{slices.Clone(c.ruledOut), logSteps, &member{v, c.drawn}}
				for _, w := range g.adjacent[v] {
					if !decided[w] {
						with.ruledOut[w/8] |= 1 << (w % 8)
					}
				}
				next = mergeClass(random, next, with)
			}
			c.ruledOut[v/8] &^= 1 << (v % 8)
			next = mergeClass(random, next, c)
		}
		if len(next) > mostClasses {
			return nil, 0, false
		}
		classes, next = next, classes
	}
	// No vertex is left to rule out, so there is one class.
	for m := classes[0].drawn; m != nil; m = m.rest {
		set = append(set, m.vertex)
	}
	return set, math.Exp(classes[0].logSteps), true
}

// sweeps is how often drawBySweeps lets each vertex draw again.
const sweeps = 16

// drawBySweeps draws an independent set by Gibbs sampling. On a dense graph its chances can be far off.
func (g conflictGraph) drawBySweeps(random *rand.Rand) (set []int) {
	in := make([]bool, len(g.moves))
	order := random.Perm(len(g.moves))
	for range sweeps {
		for _, v := range order {
			if !slices.ContainsFunc(g.adjacent[v], func(w int) bool { return in[w] }) {
				in[v] = random.IntN(g.moves[v]+1) > 0
			}
		}
	}
	return slices.DeleteFunc(order, func(v int) bool { return !in[v] })
}
