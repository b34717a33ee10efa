package main

import (
	"fmt"
	"slices"
)

// symmetry measures figures on one state of each orbit, beside the same figures on all states.
func (b *bench) symmetry() {
	t := b.table("Figures under symmetry", "model", "states", "`--no-reduce`", "orbits", "symmetry", "speed-up")
	for _, model := range []subject{
		{spec: "bench/symmetry/colouring", full: "N=8", quick: "N=3", only: "settles"},
		{spec: "bench/symmetry/matching", full: "N=7", quick: "N=3", only: "settles"},
		{spec: "bench/symmetry/matching", full: "N=7", quick: "N=3", only: "most,usual"},
		{spec: "bench/symmetry/coin", full: "N=5", quick: "N=2", only: "slowest,heads,finishes"},
	} {
		t.add(model.name(), b.label(model)+": "+model.only, func(r *row) []string {
			all, orbits := r.check(model, "--no-reduce"), r.check(model)
			if r.err == nil && (all.worstCase != orbits.worstCase || !slices.Equal(all.figures, orbits.figures)) {
				r.err = fmt.Errorf("the figures differ: %d %v, but under symmetry %d %v",
					all.worstCase, all.figures, orbits.worstCase, orbits.figures)
			}
			speedUp := fmt.Sprintf("%.0fx", all.seconds/orbits.seconds)
			return []string{count(all.states), all.cost(), count(orbits.states), orbits.cost(), speedUp}
		})
	}
}
