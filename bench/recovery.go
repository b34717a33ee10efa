package main

import "fmt"

// recovery times Dijkstra's ring from one corrupted process. That should take time with the states
// that it reaches, and not with all N^N configurations.
func (b *bench) recovery() {
	t := b.table("Recovery from one corrupted process", "model", "states", "mc", "µs a state")
	for _, sizes := range [][2]string{{"N=8", "N=3"}, {"N=12", "N=4"}, {"N=16", "N=5"}} {
		model := dijkstra.sized(sizes[0], sizes[1]).on(auto)
		t.add(model.name(), b.label(model), func(r *row) []string {
			m := r.check(model, "--faults", "corrupt=1")
			return []string{count(m.states), m.cost(), fmt.Sprintf("%.2f", 1e6*m.seconds/float64(m.states))}
		})
	}
}
