package main

import "fmt"

// sampling compares the time of a simulated step on a small ring and on a large one.
func (b *bench) sampling() {
	t := b.table("A simulated step, on one worker", "model", "steps", "mc", "a step", "against the first row")
	ring := subject{spec: catalogue + "stabilization/dijkstra-k-state", only: "one_privilege"}
	var first float64
	for i, size := range []struct {
		subject
		runs int
	}{{ring.sized("N=10", "N=4"), 200_000}, {ring.sized("N=1000", "N=10"), 20}} {
		t.add(size.name(), b.label(size.subject), func(r *row) []string {
			simulate := func(runs int) measure {
				return r.mc("simulate", inconclusive, size.subject,
					"--seed", "1", "--workers", "1", "--runs", fmt.Sprint(runs))
			}
			if b.quick {
				size.runs = 20
			}
			// The difference from a single run leaves out the time for compiling.
			one, all := simulate(1), simulate(size.runs)
			step := (all.seconds - one.seconds) / float64(all.steps-one.steps)
			against := unknown
			if i == 0 {
				first = step
			} else {
				against = atMost(100).judge(step / first)
			}
			return []string{count(all.steps), all.cost(), fmt.Sprintf("%.2f µs", 1e6*step), against}
		})
	}
}
