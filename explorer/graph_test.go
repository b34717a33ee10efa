package explorer

import (
	"slices"
	"testing"

	"github.com/mc/mc/model"
)

func build(t *testing.T, toy *toy, options Options) *Graph {
	t.Helper()
	g, err := BuildGraph(t.Context(), toy.info(), toy, toyWatches[:1], options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func TestGraphHasEveryEdgeInOrderAndTheSameIDsForAnyWorkers(t *testing.T) {
	for _, toy := range []*toy{tangle(3, 1, 0), tangle(3, 50, 1), tangle(5, 90000, 2), tangle(21, 20000, 3), chain(3000)} {
		depths, transitions := naive(toy)
		var firstOrder []uint64
		for _, workers := range []int{1, 2, 5} {
			g := build(t, toy, Options{Workers: workers})
			if g.End != Complete || g.Len() != len(depths) || int64(g.EdgeCount()) != transitions {
				t.Fatalf("%v with %d states and %d edges, want %d and %d", g.End, g.Len(), g.EdgeCount(), len(depths), transitions)
			}
			order := make([]uint64, g.Len())
			for id := range order {
				order[id] = toy.decode(g.State(ID(id)))
			}
			if !slices.IsSortedFunc(order, func(a, b uint64) int { return depths[a] - depths[b] }) {
				t.Fatal("ids are not in order of depth")
			}
			if firstOrder == nil {
				firstOrder = order
			} else if !slices.Equal(order, firstOrder) {
				t.Fatalf("%d workers give other ids", workers)
			}
			wantEdges(t, toy, g, order)
		}
	}
}

func wantEdges(t *testing.T, toy *toy, g *Graph, order []uint64) {
	t.Helper()
	for i, x := range toy.starts {
		if edge := g.StartEdges[i]; order[edge.Target] != x || edge.Label != toyLabel(0, x) || int64(edge.Target) >= g.Starts {
			t.Fatalf("start edge %d is %+v", i, edge)
		}
	}
	for id, x := range order {
		want := toy.next(x, nil)
		first, end := g.Edges(ID(id))
		if end-first != len(want) || (g.StatusOf(ID(id)) == model.Stuck) != (len(want) == 0) ||
			g.Holds(ID(id), 0) != (toy.marked != nil && toy.marked(x)) {
			t.Fatalf("state %d has wrong edges, status or atoms", x)
		}
		for i, to := range want {
			if order[g.Target(first+i)] != to || g.Label(first+i) != toyLabel(x, to) {
				t.Fatalf("edge %d of state %d is wrong", i, x)
			}
		}
	}
}

func TestGraphThatDoesNotFitSaysWhatWouldDo(t *testing.T) {
	toy := tangle(5, 200000, 1)
	small := build(t, toy, Options{Memory: 5 << 20})
	if small.End != OutOfMemory || !small.Counted {
		t.Fatalf("ended as %v, counted: %v", small.End, small.Counted)
	}
	if g := build(t, toy, Options{Memory: small.Needed}); g.End != Complete {
		t.Errorf("%d bytes were said to do, but it ended as %v", small.Needed, g.End)
	}
	if g := build(t, toy, Options{Memory: small.Needed / 3}); g.End != OutOfMemory {
		t.Errorf("a third of the %d bytes said to be needed were enough", small.Needed)
	}
	if g := build(t, toy, Options{Memory: 1 << 20}); g.End != OutOfMemory || g.Counted || g.Needed <= 1<<20 {
		t.Errorf("ended as %v, counted: %v, needing %d", g.End, g.Counted, g.Needed)
	}
}
