package main

import "fmt"

// families shows what a member costs beside its states. The last spec has types that are read
// off the graph, so its members cannot share their code.
func (b *bench) families() {
	t := b.table("Families of graphs", "model", "members", "states", "mc", "ms a member")
	detection := subject{spec: examples + "dijkstra-scholten"}
	for _, model := range []subject{
		detection.sized("N=5 Budget=1", "N=4 Budget=1"),
		detection.sized("N=5 Budget=3", "N=3 Budget=3"),
		{spec: catalogue + "stabilization/hsu-huang-matching", full: "N=5", quick: "N=3"},
	} {
		t.add(model.name(), b.label(model), func(r *row) []string {
			m := r.check(model, "--topology", "graphs")
			each := fmt.Sprintf("%.1f", 1000*m.seconds/float64(max(m.instances, 1)))
			return []string{count(int64(m.instances)), count(m.states), m.cost(), each}
		})
	}
}
