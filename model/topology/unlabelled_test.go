package topology_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mc/mc/model/topology"
)

func ExampleUnlabelledFamily() {
	trees, _ := topology.UnlabelledFamily("trees", 4)
	fmt.Println(trees)
	// Output: [graph(0-1, 0-2, 0-3) graph(0-1, 0-2, 1-3)]
}

// The counts are the OEIS's sequences A001349 and A000055.
func TestUnlabelledFamiliesHaveThePublishedSizes(t *testing.T) {
	for name, counts := range map[string][]int{
		"graphs": {1, 1, 2, 6, 21, 112, 853, 11117},
		"trees":  {1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551, 1301, 3159},
	} {
		for i, want := range counts {
			if members, err := topology.UnlabelledFamily(name, i+1); err != nil || len(members) != want {
				t.Errorf("there are %d %s of %d nodes, want %d: %v", len(members), name, i+1, want, err)
			}
		}
		if _, err := topology.UnlabelledFamily(name, len(counts)+1); err == nil {
			t.Errorf("%s have no limit", name)
		}
	}
}

func TestEachLabelledGraphRenumbersExactlyOneUnlabelledGraph(t *testing.T) {
	const n = 5
	for _, name := range []string{"trees", "graphs"} {
		unlabelled, _ := topology.UnlabelledFamily(name, n)
		origin := map[string]*topology.Graph{}
		for _, g := range unlabelled {
			for _, to := range permutations(n) {
				renumbered := renumber(g, to).String()
				if other := origin[renumbered]; other != nil && other != g {
					t.Fatalf("%v and %v have one shape", g, other)
				}
				origin[renumbered] = g
			}
		}
		labelled, _ := topology.Family(name, n)
		missing := slices.IndexFunc(labelled, func(g *topology.Graph) bool { return origin[g.String()] == nil })
		if missing >= 0 || len(origin) != len(labelled) {
			t.Errorf("the %s cover %d of %d, and not number %d", name, len(origin), len(labelled), missing)
		}
	}
}

func permutations(n int) (all [][]int) {
	if n == 0 {
		return [][]int{nil}
	}
	for _, shorter := range permutations(n - 1) {
		for at := range n {
			all = append(all, slices.Insert(slices.Clone(shorter), at, n-1))
		}
	}
	return all
}

func renumber(g *topology.Graph, to []int) *topology.Graph {
	var edges []topology.Edge
	for p := range g.Size() {
		for _, q := range g.Neighbors(p) {
			if p < q {
				edges = append(edges, topology.Edge{From: to[p], To: to[q], Weight: 1})
			}
		}
	}
	renumbered, _ := topology.FromEdges(g.Size(), edges)
	return renumbered
}
