package topology_test

import (
	"fmt"
	"testing"

	"github.com/mc/mc/model/topology"
)

func TestLatticesHaveTheKnownDistances(t *testing.T) {
	apart := func(a, b int) int { return max(a-b, b-a) }
	around := func(n, a, b int) int { return min(apart(a, b), n-apart(a, b)) }
	for rows := 1; rows <= 5; rows++ {
		for columns := 1; columns <= 5; columns++ {
			grid, _ := topology.Grid(rows, columns)
			torus, _ := topology.Torus(rows, columns)
			if got, want := grid.EdgeCount(), 2*rows*columns-rows-columns; got != want {
				t.Errorf("%v has %d edges, want %d", grid, got, want)
			}
			for p := range rows * columns {
				for q := range rows * columns {
					wantDistance(t, grid, p, q, apart(p/columns, q/columns)+apart(p%columns, q%columns))
					wantDistance(t, torus, p, q,
						around(rows, p/columns, q/columns)+around(columns, p%columns, q%columns))
				}
			}
		}
	}
}

func wantDistance(t *testing.T, g *topology.Graph, p, q, want int) {
	t.Helper()
	if got, ok := g.Distance(p, q); !ok || got != int64(want) {
		t.Errorf("in %v, %d is %d from %d, want %d", g, q, got, p, want)
	}
}

func TestHypercubes(t *testing.T) {
	for d := range 7 {
		g, err := topology.Named("hypercube", 1<<d)
		if err != nil || g.EdgeCount() != d<<d/2 || g.Diameter() != d {
			t.Errorf("dimension %d: %v, %v", d, g, err)
		}
	}
	if _, err := topology.Named("hypercube", 6); err == nil {
		t.Error("there is a hypercube of 6 nodes")
	}
}

func ExampleDigraph() {
	g, _ := topology.Digraph(3, []topology.Edge{
		{From: 0, To: 1, Weight: 1}, {From: 1, To: 2, Weight: 5}, {From: 1, To: 0, Weight: 2},
	})
	fmt.Println(g, g.Neighbors(1), g.Neighbors(2), g.EdgeCount())
	fmt.Println(g.Distance(0, 2))
	fmt.Println(g.Distance(2, 0))
	// Output:
	// digraph(0->1, 1->0: 2, 1->2: 5) [0 2] [] 3
	// 6 true
	// 0 false
}
