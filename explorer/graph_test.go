package explorer

import (
	"slices"
	"testing"

	"github.com/mc/mc/model/system"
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
	toys := []*toy{tangle(3, 1, 0), tangle(3, 50, 1), tangle(5, 100000, 2), tangle(21, 20000, 3), chain(3000)}
	for _, toy := range toys {
		depths, transitions := naive(toy)
		var firstOrder []uint64
		for _, workers := range []int{1, 2, 5} {
			g := build(t, toy, Options{Workers: workers})
			if g.End != Complete || g.Len() != len(depths) || int64(g.EdgeCount()) != transitions {
				t.Fatalf("%v with %d states and %d edges, want %d and %d",
					g.End, g.Len(), g.EdgeCount(), len(depths), transitions)
			}
			order := orderOf(toy, g)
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

func orderOf(toy *toy, g *Graph) []uint64 {
	order := make([]uint64, g.Len())
	for id := range order {
		order[id] = toy.decode(g.State(ID(id)))
	}
	return order
}

func TestAResumedGraphLosesNoStartAndNoEdge(t *testing.T) {
	for size, step := range map[uint64]int64{200: 70, 40000: 15000} {
		original, options := tangle(5, size, 2), Options{Checkpoint: open(t, t.TempDir())}
		want := orderOf(original, build(t, original, Options{}))
		for finished := 0; finished < 2; {
			toy, ctx := stopAfter(t, original, step)
			options.Workers++
			g, err := BuildGraph(ctx, toy.info(), toy, toyWatches[:1], options)
			if err != nil {
				t.Fatal(err)
			}
			if g.End != Interrupted {
				finished++
				if g.Resumed == 0 || !slices.Equal(orderOf(toy, g), want) {
					t.Fatalf("%v with other ids, having resumed %d states", g.End, g.Resumed)
				}
				wantEdges(t, toy, g, want)
			}
			g.Close()
		}
		options.Memory = int64(size) * 30
		if g := build(t, original, options); g.End != OutOfMemory {
			t.Errorf("in too little memory it ended as %v", g.End)
		}
	}
}

func wantEdges(t *testing.T, toy *toy, g *Graph, order []uint64) {
	t.Helper()
	labels := g.Labels()
	labelled := func(id system.LabelID, from, to uint64) bool {
		return labels[id].Movers[0].Process == int(toy.label(from, to))
	}
	for i, x := range toy.starts {
		edge := g.StartEdges[i]
		if order[edge.Target] != x || !labelled(edge.Label, 0, x) || int64(edge.Target) >= g.Starts {
			t.Fatalf("start edge %d is %+v", i, edge)
		}
	}
	for id, x := range order {
		want := toy.next(x, nil)
		first, end := g.Edges(ID(id))
		if end-first != len(want) || (g.StatusOf(ID(id)) == system.Stuck) != (len(want) == 0) ||
			g.Holds(ID(id), 0) != (toy.marked != nil && toy.marked(x)) {
			t.Fatalf("state %d has wrong edges, status or atoms", x)
		}
		for i, to := range want {
			if order[g.Target(first+i)] != to || !labelled(g.Label(first+i), x, to) {
				t.Fatalf("edge %d of state %d is wrong", i, x)
			}
		}
	}
}

func TestGraphThatDoesNotFitSaysWhatWouldDo(t *testing.T) {
	toy := tangle(5, 200000, 1)
	// Which buffer is the first to find no room depends on the limit.
	var small *Graph
	for memory := int64(4 << 20); memory <= 8<<20; memory += 1 << 19 {
		small = build(t, toy, Options{Memory: memory})
		if small.End != OutOfMemory || !small.Counted {
			t.Fatalf("in %d bytes it ended as %v, counted: %v", memory, small.End, small.Counted)
		}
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
