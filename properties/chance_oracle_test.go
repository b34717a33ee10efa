package properties_test

import (
	"math/big"
	"slices"

	"github.com/mc/mc/model/system"
)

// The exact oracle for means and probabilities: policy iteration in fractions on the whole graph
// at once, with dense elimination. It merges no end components, and never rounds.

// A gameTree has the forks between a node and its edges.
type gameTree struct {
	edge     *toldEdge // of a leaf
	branches []*gameTree
	random   bool
	weight   int64
	policy   int
}

func newGameTree(edges []toldEdge, depth int, uniform bool) *gameTree {
	if len(edges) == 1 {
		return &gameTree{edge: &edges[0]}
	}
	var picks []system.Pick
	groups := map[system.Pick][]toldEdge{}
	for i, edge := range edges {
		pick := system.Pick{Among: int64(i)}
		if depth < len(edge.Label.Picks) {
			pick = edge.Label.Picks[depth]
		}
		if groups[pick] == nil {
			picks = append(picks, pick)
		}
		groups[pick] = append(groups[pick], edge)
	}
	tree := &gameTree{}
	for _, pick := range picks {
		branch := newGameTree(groups[pick], depth+1, uniform)
		branch.weight = max(pick.Weight, 1)
		tree.branches, tree.random = append(tree.branches, branch), uniform || pick.Random
	}
	return tree
}

// outcomes yields the edges under the policy, with their chances.
func (t *gameTree) outcomes(chance *big.Rat, yield func(*toldEdge, *big.Rat)) {
	switch {
	case t.edge != nil:
		yield(t.edge, chance)
	case t.random:
		var total int64
		for _, branch := range t.branches {
			total += branch.weight
		}
		for _, branch := range t.branches {
			branch.outcomes(new(big.Rat).Mul(chance, big.NewRat(branch.weight, total)), yield)
		}
	case len(t.branches) > 0:
		t.branches[t.policy].outcomes(chance, yield)
	}
}

func (t *gameTree) worth(values []*big.Rat) *big.Rat {
	sum := new(big.Rat)
	t.outcomes(big.NewRat(1, 1), func(edge *toldEdge, chance *big.Rat) {
		term := new(big.Rat).SetFloat64(edge.price)
		sum.Add(sum, term.Mul(chance, term.Add(term, values[edge.to])))
	})
	return sum
}

// improve switches to branches that are strictly better: greater if sign is 1, and less if it is -1.
func (t *gameTree) improve(values []*big.Rat, sign int) (improved bool) {
	for _, branch := range t.branches {
		improved = branch.improve(values, sign) || improved
	}
	for i, branch := range t.branches {
		if !t.random && branch.worth(values).Cmp(t.branches[t.policy].worth(values)) == sign {
			t.policy, improved = i, true
		}
	}
	return improved
}

// surrender is what a scheduler that wants to pay least may pay anywhere, to end the run.
var surrender = new(big.Rat).SetFloat64(1e60)

// solveExactly returns what the start is worth, if a run stops at each node that has a given worth.
func (g *told) solveExactly(given map[int]*big.Rat, uniform bool, sign int) *big.Rat {
	n := len(g.nodes)
	trees, surrenders := make([]*gameTree, n), make([]bool, n)
	for i, node := range g.nodes {
		trees[i], surrenders[i] = newGameTree(node.edges, 0, uniform), sign < 0
	}
	start := newGameTree(g.starts, 0, uniform)
	for {
		// Row i says that the sum of its first n entries, each times a value, is its last entry.
		rows := make([][]big.Rat, n)
		for i := range rows {
			row := make([]big.Rat, n+1)
			rows[i] = row
			row[i].SetInt64(1)
			switch {
			case given[i] != nil:
				row[n].Set(given[i])
			case surrenders[i]:
				row[n].Set(surrender)
			default:
				trees[i].outcomes(big.NewRat(1, 1), func(edge *toldEdge, chance *big.Rat) {
					row[edge.to].Sub(&row[edge.to], chance)
					row[n].Add(&row[n], new(big.Rat).Mul(chance, new(big.Rat).SetFloat64(edge.price)))
				})
			}
		}
		values := gaussJordan(rows)
		improved := start.improve(values, sign)
		for i, tree := range trees {
			improved = tree.improve(values, sign) || improved
			if surrenders[i] && len(g.nodes[i].edges) > 0 && tree.worth(values).Cmp(surrender) < 0 {
				surrenders[i], improved = false, true
			}
		}
		if !improved {
			return start.worth(values)
		}
	}
}

// gaussJordan solves the rows. A pivot is 0 only where a run stays for ever, which is worth nothing.
func gaussJordan(rows [][]big.Rat) (values []*big.Rat) {
	n := len(rows)
	for k, pivot := range rows {
		if pivot[k].Sign() == 0 {
			pivot[k].SetInt64(1)
		}
		for i, row := range rows {
			if i == k || row[k].Sign() == 0 {
				continue
			}
			factor := new(big.Rat).Quo(&row[k], &pivot[k])
			for j := range row {
				if pivot[j].Sign() != 0 {
					row[j].Sub(&row[j], new(big.Rat).Mul(factor, &pivot[j]))
				}
			}
		}
	}
	for k, row := range rows {
		values = append(values, new(big.Rat).Quo(&row[n], &row[k]))
	}
	return values
}

// exactMean returns a mean of a cost. Only a least one may be unbounded, and is then nil.
func (o *oracle) exactMean(cost *system.Cost) *big.Rat {
	g, given := o.product(cost), map[int]*big.Rat{}
	if cost.Aggregate != system.MinMean {
		return g.solveExactly(given, cost.Aggregate == system.Mean, 1)
	}
	mayStop := func(node int) bool { return cost.Until == system.NoAtom || g.nodes[node].waiting }
	free := g.staying(func(from int, edge toldEdge) bool { return mayStop(from) && edge.price == 0 }, true)
	for i, node := range g.nodes {
		if node.goal || mayStop(i) && node.final || free[i] {
			given[i] = new(big.Rat)
		}
	}
	if least := g.solveExactly(given, false, -1); least.Cmp(new(big.Rat).SetFloat64(1e20)) < 0 {
		return least
	}
	return nil
}

// exactProbability spells out the steps to go. The least probability is 1 less the greatest of
// coming to where a fair run can miss the goal for ever.
func (o *oracle) exactProbability(cost *system.Cost) *big.Rat {
	type place struct{ node, steps int }
	g, event := &told{}, cost.Event
	var places []place
	into := func(edge toldEdge, steps int) toldEdge {
		at := place{edge.to, steps}
		if !slices.Contains(places, at) {
			places, g.nodes = append(places, at), append(g.nodes, &toldNode{})
		}
		return toldEdge{Step: edge.Step, to: slices.Index(places, at)}
	}
	for _, start := range o.starts {
		g.starts = append(g.starts, into(start, max(0, int(event.Steps))))
	}
	for i := 0; i < len(places); i++ {
		at, node := places[i], g.nodes[i]
		node.goal = at.steps >= 0 && o.holds(at.node, cost.Until)
		failed := at.steps < 0 || event.While != system.NoAtom && !o.holds(at.node, event.While)
		node.final = failed || o.nodes[at.node].final
		for _, edge := range o.nodes[at.node].edges {
			steps := at.steps
			if event.Steps >= 0 {
				steps -= int(priceOf(edge.Moves, cost))
			}
			if !failed && !node.goal {
				node.edges = append(node.edges, into(edge, steps))
			}
		}
	}
	least, given := cost.Aggregate == system.MinMean, map[int]*big.Rat{}
	var staying map[int]bool
	if least {
		staying = g.staying(func(int, toldEdge) bool { return true }, true)
	}
	for i, node := range g.nodes {
		if node.goal != least && (!least || node.final || staying[i]) {
			given[i] = big.NewRat(1, 1)
		}
	}
	chance := g.solveExactly(given, cost.Aggregate == system.Mean, 1)
	if least {
		chance.Sub(big.NewRat(1, 1), chance)
	}
	return chance
}
