package fair_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
	"github.com/mc/mc/properties/internal/graphtest"
)

func class(name string, strong bool) system.Class {
	return system.Class{ClassID: system.ClassID{Kind: system.ActionClass, Action: name}, Strong: strong}
}

var classes = []system.Class{class("a", false), class("b", false), class("c", true)}

func build(t *testing.T, nodes []graphtest.Node) *fair.Graph {
	g := graphtest.Build(t, nodes)
	return fair.New(g, g.Labels())
}

// onRandomGraphs runs a test on graphs of up to five states and ten edges.
func onRandomGraphs(t *testing.T, test func(t *testing.T, g *fair.Graph)) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		some := func(oneIn int) []system.Class {
			return slices.DeleteFunc(slices.Clone(classes), func(system.Class) bool { return random.IntN(oneIn) > 0 })
		}
		nodes := make([]graphtest.Node, 2+random.IntN(4))
		for i := range nodes {
			nodes[i].Atoms = random.Uint64N(2)
			for range min(2, random.IntN(6)) {
				label := system.Label{Enables: some(2), Takes: some(4), Owes: some(8)}
				nodes[i].Edges = append(nodes[i].Edges, graphtest.Edge{To: random.IntN(len(nodes)), Label: label})
			}
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, build(t, nodes)) })
	}
}

const far = 1000

// distances is Floyd and Warshall's method. It gives the fewest edges, at least one, from
// each state to each, or far.
func distances(g *fair.Graph, edges []int) [][]int {
	d := make([][]int, g.Len())
	for i := range d {
		d[i] = slices.Repeat([]int{far}, g.Len())
	}
	for _, edge := range edges {
		d[g.Source(edge)][g.Target(edge)] = 1
	}
	for via := range d {
		for i := range d {
			for j := range d {
				d[i][j] = min(d[i][j], d[i][via]+d[via][j])
			}
		}
	}
	return d
}

func edgesWhere(g *fair.Graph, test func(edge int) bool) (edges []int) {
	for edge := range g.EdgeCount() {
		if test(edge) {
			edges = append(edges, edge)
		}
	}
	return edges
}

func anyEdge(int) bool { return true }

// isFair applies the definition in system.Label to a run that takes just these edges for ever.
func isFair(g *fair.Graph, edges []int) bool {
	label := func(edge int) system.Label { return g.Labels()[g.Label(edge)] }
	for _, c := range classes {
		taken, owed, enabledIn := false, false, 0
		for _, edge := range edges {
			taken = taken || slices.Contains(label(edge).Takes, c)
			owed = owed || slices.Contains(label(edge).Owes, c)
			enabling := edgesWhere(g, func(other int) bool {
				return g.Source(other) == g.Source(edge) && slices.Contains(label(other).Enables, c)
			})
			enabledIn += min(1, len(enabling))
		}
		if !taken && (owed || enabledIn == len(edges) || c.Strong && enabledIn > 0) {
			return false
		}
	}
	return true
}

// onFairCycles tries every set of edges, and returns the states of the fair, strongly connected ones.
func onFairCycles(g *fair.Graph, within bitset.Set) bitset.Set {
	states := bitset.New(g.Len())
	for subset := 1; subset < 1<<g.EdgeCount(); subset++ {
		edges := edgesWhere(g, func(edge int) bool { return subset>>edge&1 != 0 })
		d, root := distances(g, edges), g.Source(edges[0])
		astray := func(edge int) bool {
			return !within.Has(g.Source(edge)) || d[root][g.Source(edge)] == far || d[g.Target(edge)][root] == far
		}
		if !slices.ContainsFunc(edges, astray) && isFair(g, edges) {
			for _, edge := range edges {
				states.Add(g.Source(edge))
			}
		}
	}
	return states
}

func wantPath(t *testing.T, g *fair.Graph, from explorer.ID, edges []int, to explorer.ID) {
	t.Helper()
	for _, edge := range edges {
		if g.Source(edge) != from {
			t.Fatalf("edge %d of %v does not leave state %d", edge, edges, from)
		}
		from = g.Target(edge)
	}
	if from != to {
		t.Fatalf("the edges %v end in state %d, want %d", edges, from, to)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSplitAndTrimAgreeWithReachability(t *testing.T) {
	onRandomGraphs(t, func(t *testing.T, g *fair.Graph) {
		order, count := make([]int, g.Len()), 0
		must(t, g.Split(t.Context(), bitset.Full(g.Len()), func(states []explorer.ID) bool {
			count++
			for _, state := range states {
				order[state] = count
			}
			return true
		}))
		kept, err := g.Trim(t.Context(), bitset.Full(g.Len()))
		must(t, err)
		d := distances(g, edgesWhere(g, anyEdge))
		for i := range d {
			if d[i][i] < far && !kept.Has(uint32(i)) {
				t.Errorf("Trim drops state %d, which lies on a cycle", i)
			}
			for j := range d {
				mutual := i == j || d[i][j] < far && d[j][i] < far
				if mutual != (order[i] == order[j]) || d[i][j] < far && order[j] > order[i] {
					t.Errorf("Split puts states %d and %d in components %d and %d", i, j, order[i], order[j])
				}
			}
		}
	})
}

func TestPathsAgreeWithDistances(t *testing.T) {
	onRandomGraphs(t, func(t *testing.T, g *fair.Graph) {
		d, from := distances(g, edgesWhere(g, anyEdge)), explorer.ID(g.Len()-1)
		d[from][from] = 0
		reached := bitset.New(g.Len())
		reached.Add(from)
		must(t, g.AddReachable(t.Context(), reached, bitset.Full(g.Len())))
		for to := range explorer.ID(g.Len()) {
			follow := func(bool, int) (bool, bool) { return false, true }
			arrived := func(at fair.Flagged) bool { return at.State == to }
			path, _, err := g.Shortest(t.Context(), []fair.Flagged{{State: from}}, follow, arrived)
			must(t, err)
			length := far
			if path != nil {
				length = len(path.Edges)
				wantPath(t, g, from, path.Edges, to)
			}
			if want := d[from][to]; length != want || reached.Has(to) != (want < far) {
				t.Errorf("state %d: %d edges, reached %v; the distance is %d", to, length, reached.Has(to), want)
			}
		}
	})
}

func TestComponentsHoldExactlyTheFairCycles(t *testing.T) {
	onRandomGraphs(t, func(t *testing.T, g *fair.Graph) {
		all, got := bitset.Full(g.Len()), bitset.New(g.Len())
		must(t, g.Components(t.Context(), all, func(c fair.Component) bool {
			for _, state := range c.States {
				got.Add(state)
				loop, err := g.Loop(t.Context(), c, state, nil)
				must(t, err)
				wantPath(t, g, state, loop, state)
				if len(loop) == 0 || !isFair(g, loop) {
					t.Errorf("the loop %v from state %d is not fair", loop, state)
				}
			}
			return true
		}))
		if want := onFairCycles(g, all); !slices.Equal(got, want) {
			t.Errorf("the fair components have the states %b, want %b", got, want)
		}
	})
}

func TestFindsALassoExactlyIfAFairRunCanStay(t *testing.T) {
	onRandomGraphs(t, func(t *testing.T, g *fair.Graph) {
		stay := g.WhereAtom(0)
		match, err := g.Find(t.Context(), fair.Pattern{Trigger: stay, Stay: stay, Ends: g.Finals()})
		must(t, err)
		if want := onFairCycles(g, stay).Len() > 0; (match != nil) != want {
			t.Fatalf("found a run: %v, want %v", match != nil, want)
		}
		if match == nil {
			return
		}
		lasso, err := match.Lasso(t.Context())
		must(t, err)
		entry := g.End(lasso.Stem)
		wantPath(t, g, 0, lasso.Stem.Edges, entry)
		wantPath(t, g, entry, lasso.Loop, entry)
		leaves := slices.ContainsFunc(lasso.Loop, func(edge int) bool { return !stay.Has(g.Target(edge)) })
		if len(lasso.Loop) == 0 || leaves || !isFair(g, lasso.Loop) {
			t.Errorf("the loop %v is unfair, or does not stay", lasso.Loop)
		}
	})
}

// A loop that owes a message of the current epoch, and never delivers it, is fair only if
// each turn is about another epoch.
func TestADatedClassIsOwedForEverOnlyWithoutDrift(t *testing.T) {
	dated := class("deliver", false)
	dated.Dated = true
	for back, want := range map[int64]bool{-1: false, 0: true} {
		g := build(t, []graphtest.Node{
			{Edges: []graphtest.Edge{{To: 1, Label: system.Label{Owes: []system.Class{dated}, Shift: 1}}}},
			{Edges: []graphtest.Edge{{To: 0, Label: system.Label{Shift: back}}}},
		})
		found := false
		must(t, g.Components(t.Context(), bitset.Full(g.Len()), func(fair.Component) bool {
			found = true
			return false
		}))
		if found != want {
			t.Errorf("with shifts 1 and %d the loop is fair: %v, want %v", back, found, want)
		}
	}
}
