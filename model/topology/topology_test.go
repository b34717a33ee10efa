package topology_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/mc/mc/model/topology"
)

func ExampleFromEdges() {
	g, _ := topology.FromEdges(3, []topology.Edge{{From: 1, To: 0, Weight: 4}, {From: 1, To: 2, Weight: 1}})
	distance, _ := g.Distance(0, 2)
	fmt.Println(g, g.Neighbors(1), distance)
	// Output: graph(0-1: 4, 1-2) [0 2] 5
}

func ExampleFamily() {
	trees, _ := topology.Family("trees", 3)
	fmt.Println(trees)
	// Output: [graph(0-1, 0-2) graph(0-1, 1-2) graph(0-2, 1-2)]
}

// The counts are Cayley's n^(n-2) and OEIS A001187.
func TestFamiliesHaveThePublishedSizes(t *testing.T) {
	for name, counts := range map[string][]int{
		"trees":  {1, 1, 3, 16, 125, 1296, 16807},
		"graphs": {1, 1, 4, 38, 728, 26704},
	} {
		for i, want := range counts {
			n := i + 1
			members, err := topology.Family(name, n)
			if err != nil {
				t.Fatal(err)
			}
			distinct := map[string]bool{}
			for _, g := range members {
				distinct[g.String()] = true
				for p := 1; p < n && n <= 5; p++ {
					if _, ok := g.Parent(p); !ok {
						t.Fatalf("%s is not connected", g)
					}
				}
				if name == "trees" && g.EdgeCount() != n-1 {
					t.Fatalf("%s is no tree", g)
				}
			}
			if len(members) != want || len(distinct) != want {
				t.Errorf("%s of %d: %d members, %d distinct, want %d", name, n, len(members), len(distinct), want)
			}
		}
	}
}

func TestShapesFollowTheirFormulas(t *testing.T) {
	for n := 1; n <= 7; n++ {
		for name, want := range map[string][2]int{
			"ring":     {min(n, 2*(n-1)), n - 1},
			"biring":   {min(n, n*(n-1)/2), n / 2},
			"line":     {n - 1, n - 1},
			"star":     {n - 1, min(n-1, 2)},
			"complete": {n * (n - 1) / 2, min(n-1, 1)},
		} {
			g, err := topology.Named(name, n)
			if err != nil {
				t.Fatal(err)
			}
			if got := [2]int{g.EdgeCount(), g.Diameter()}; got != want || g.String() != name || g.Size() != n {
				t.Errorf("%s of %d is %s of %d, with edges and diameter %v, want %v", name, n, g, g.Size(), got, want)
			}
			if g.Next(n-1) != 0 || g.Prev(0) != n-1 {
				t.Errorf("%s of %d: next and prev do not wrap around", name, n)
			}
		}
	}
}

func TestChildrenHangFromTheLeastNearerNeighbour(t *testing.T) {
	for name, want := range map[string]string{
		"ring":   "[[3] [] [1] [2]]",
		"biring": "[[1 3] [2] [] []]",
		"line":   "[[1] [2] [3] []]",
		"star":   "[[1 2 3] [] [] []]",
	} {
		g, _ := topology.Named(name, 4)
		if got := fmt.Sprint([][]int{g.Children(0), g.Children(1), g.Children(2), g.Children(3)}); got != want {
			t.Errorf("%s: children %s, want %s", name, got, want)
		}
	}
}

func TestDistancesAgreeWithFloydWarshall(t *testing.T) {
	const far = 1 << 60
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n := 1 + random.IntN(7)
		var want [7][7]int64
		var edges []topology.Edge
		for p := range n {
			for q := range p {
				weight := int64(far)
				if random.IntN(2) == 0 {
					weight = random.Int64N(5) + random.Int64N(2)*(topology.MaxWeight-5)
					edges = append(edges, topology.Edge{From: p, To: q, Weight: weight})
				}
				want[p][q], want[q][p] = weight, weight
			}
		}
		for via := range n {
			for p := range n {
				for q := range n {
					want[p][q] = min(want[p][q], want[p][via]+want[via][q])
				}
			}
		}
		g, err := topology.FromEdges(n, edges)
		if err != nil {
			t.Fatal(err)
		}
		var askers sync.WaitGroup
		for p := range n {
			askers.Go(func() {
				for q := range n {
					if got, ok := g.Distance(p, q); ok != (want[p][q] < far) || ok && got != want[p][q] {
						t.Errorf("%s: distance(%d, %d) = %d, %t, want %d", g, p, q, got, ok, want[p][q])
					}
				}
			})
		}
		askers.Wait()
	}
}

func TestBadGraphsAreRefused(t *testing.T) {
	refused := func(_ any, err error) string { return fmt.Sprint(err) }
	type edges = []topology.Edge
	for want, got := range map[string]string{
		"unknown shape":     refused(topology.Named("torus", 3)),
		"at least one node": refused(topology.Named("ring", 0)),
		"unknown family":    refused(topology.Family("ring", 3)),
		"at most 6 nodes":   refused(topology.Family("graphs", 1000)),
		"at most 8 nodes":   refused(topology.Family("trees", 9)),
		"nodes are 0..1":    refused(topology.FromEdges(2, edges{{From: 0, To: 2}})),
		"to itself":         refused(topology.FromEdges(2, edges{{From: 1, To: 1}})),
		"weight -1":         refused(topology.FromEdges(2, edges{{From: 0, To: 1, Weight: -1}})),
		"given twice":       refused(topology.FromEdges(2, edges{{From: 0, To: 1}, {From: 1, To: 0}})),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want it to say %q", got, want)
		}
	}
}
