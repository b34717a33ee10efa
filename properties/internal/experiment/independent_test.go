package experiment

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestExactDrawsMatchAListOfAllIndependentSets(t *testing.T) {
	const vertices, draws = 6, 2000
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		var edges [vertices]int // a bit for each lesser neighbour
		processes := make([]process, vertices)
		for v := range processes {
			processes[v], edges[v] = process{index: v, moves: make([][]leaf, 1+random.IntN(3))}, random.IntN(1<<v)
		}
		var steps, drawn [1 << vertices]float64
		total := 0.0
		for set := range steps {
			steps[set] = 1
			for v, p := range processes {
				if set>>v&1 == 1 && set&edges[v] != 0 {
					steps[set] = 0
				} else if set>>v&1 == 1 {
					steps[set] *= float64(len(p.moves))
				}
			}
			total += steps[set]
		}
		g := newConflictGraph(processes, func(p, q int) bool { return edges[max(p, q)]>>min(p, q)&1 == 1 })
		for range draws {
			members, counted, ok := g.drawExactly(random)
			if !ok || math.Abs(counted-total) > 1e-6 {
				t.Fatalf("%v: counted %v steps of %v", edges, counted, total)
			}
			set := 0
			for _, v := range members {
				set |= 1 << v
			}
			drawn[set]++
		}
		for set, got := range drawn {
			if want := draws * steps[set] / total; math.Abs(got-want) > 5*math.Sqrt(want) {
				t.Errorf("%v: the set %b came up %v times, and not about %v", edges, set, got, want)
			}
		}
	}
}
