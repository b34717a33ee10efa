package main

import (
	"fmt"
	"strings"
)

const ricartStarvation = models + "ricart-agrawala-starvation"

func (b *bench) liveness() {
	climber := filterLock
	climber.added = "temporal no_starvation: Thread[0].at == Climb leadsto Thread[0].at == Inside"
	t := b.table("Liveness: no starvation",
		"model", "states", "mc, safety", "mc, liveness", "liveness / safety", "Spin's flags", "Spin", "Spin / mc")
	for _, model := range []struct {
		subject
		twin   twin
		search search
	}{
		{ricartAgrawala, twin{file: ricartStarvation, width: 25, depth: 1000}, spinCycles},
		{climber, twin{file: models + "filter-lock-starvation", width: 23, depth: 1000000}, spinFair},
	} {
		t.add(model.name(), b.label(model.subject), func(r *row) []string {
			safe := r.check(model.checking("exclusion"), "--no-reduce")
			live := r.check(model.checking("no_starvation"), "--no-reduce")
			// With its never claim Spin counts the states of a product, so it counts once without.
			r.agree(live, safe, r.spin(model.subject, model.twin, spinSafety))
			spin := r.spin(model.subject, model.twin, model.search)
			return []string{
				count(live.states), safe.cost(), live.cost(), ratio(live.seconds, safe.seconds),
				"`" + strings.Join(model.search.run, " ") + "`", spin.cost(), ratio(spin.seconds, live.seconds),
			}
		})
	}
}

func (b *bench) stabilization() {
	t := b.table("Stabilization, with the exact worst case",
		"model", "configurations", "figure", "mc", "Spin, convergence only",
		"Spin's first row / mc", "memory, mc / Spin's first row")
	var first measure
	for i, model := range []subject{dijkstra, dijkstra.sized("N=9", "N=5")} {
		t.add(model.name(), b.label(model), func(r *row) []string {
			ours := r.check(model)
			var spin measure
			if i == 0 {
				promela := twin{file: yardsticks + "dijkstra-k-state", width: 25, depth: 10000, extra: 1}
				spin = r.spin(model, promela, spinCycles)
				r.agree(ours, spin)
				if r.err == nil {
					first = spin
				}
			}
			return []string{
				count(ours.states), strings.Join(ours.figures, ", "), ours.cost(), spin.cost(),
				ratio(first.seconds, ours.seconds), ratio(ours.peak, first.peak),
			}
		})
	}

	t = b.table("Stabilization, with no flags", "model", "configurations", "worst case", "engine", "mc", "target")
	for _, model := range []struct {
		subject
		worstCase int
		judge     func(measure) string
	}{
		{dijkstra, 75, func(m measure) string { return "Spin / mc " + atLeast(100).judge(first.seconds/m.seconds) }},
		{dijkstra.sized("N=12", "N=5"), 185, func(m measure) string {
			return "of a minute " + atMost(1).judge(m.seconds/60) + ", of 2 GiB " + atMost(1).judge(m.peak/(2<<30))
		}},
	} {
		t.add(model.name(), b.label(model.subject), func(r *row) []string {
			m := r.check(model.on(auto))
			r.expect("the worst case", m.worstCase, model.worstCase)
			return []string{exactCount(m), fmt.Sprint(m.worstCase), m.engine, m.cost(), model.judge(m)}
		})
	}
}

// reducedModels are small only with reductions.
var reducedModels = []struct {
	subject
	twin string
}{
	{twoPhase.sized("N=20", "N=6"), ""},
	{ascendingRing.sized("N=30", "N=6"), models + "ascending-ring-channels"},
	{subject{spec: models + "lelann-ring", full: "N=20", quick: "N=5"}, models + "lelann-ring-channels"},
}

func (b *bench) reductions() {
	t := b.table("Reductions, from source to verdict",
		"model", "mc stores", "mc", "Spin stores", "Spin", "of which the search", "Spin / mc")
	for _, model := range reducedModels {
		t.add(model.name(), b.label(model.subject), func(r *row) []string {
			// Should a reduction not apply, the search would never end.
			ours := r.check(model.subject, "--timeout", "30s")
			var spin, search measure
			if model.twin != "" {
				spin, search = r.spinFromSource(model.subject, twin{file: model.twin, width: 14, depth: 10000})
			}
			return []string{
				count(ours.states), ours.cost(), count(spin.states), spin.duration(), search.cost(),
				ratio(spin.seconds, ours.seconds),
			}
		})
	}
	t.note("Spin's rings have real channels, `xr` and `xs`, and its own reduction. " +
		"Each tool reduces in its own way, so these counts differ.")
}
