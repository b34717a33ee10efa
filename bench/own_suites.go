package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func (b *bench) scaling() {
	t := b.table("Workers", "model", "states", "1 worker", "2 workers", "speed-up")
	for _, model := range []subject{twoPhase, ascendingRing, ricartAgrawala, bakery, paxos, goBackN} {
		t.add(model.name(), b.label(model), func(r *row) []string {
			one, two := r.check(model, "--no-reduce", "--workers", "1"), r.check(model, "--no-reduce", "--workers", "2")
			r.agree(one, two)
			return []string{count(one.states), one.cost(), two.cost(), ratio(one.seconds, two.seconds)}
		})
	}

	t = b.table("Self-sizing", "model", "states", "`int`", "declared ranges", "`int` / declared")
	for _, model := range []struct {
		subject
		ranges []string
	}{
		{bakery, []string{": int", ": 0..MaxTicket"}},
		{goBackN, []string{": int", ": 0..Frames"}},
		{ricartAgrawala, []string{"replies: int", "replies: 0..N-1", ": int", ": 0..MaxClock"}},
	} {
		t.add(model.name(), b.label(model.subject), func(r *row) []string {
			declared := model.subject
			declared.replaced = model.ranges
			free, fixed := r.check(model.subject, "--no-reduce"), r.check(declared, "--no-reduce")
			r.agree(free, fixed)
			return []string{count(free.states), free.cost(), fixed.cost(), ratio(free.seconds, fixed.seconds)}
		})
	}
	t.note("Links size themselves in both columns: the language has no capacities.")

	t = b.table("From ten to a hundred million states",
		"model", "states", "mc", "ns a state", "ns a transition", "bytes a state")
	largeBakery := bakery.sized("N=4 MaxTicket=15", "N=3 MaxTicket=6")
	for _, model := range []subject{largeBakery, twoPhase, filterLock.sized("N=5", "N=3")} {
		t.add(model.name(), b.label(model), func(r *row) []string {
			m := r.check(model, "--no-reduce")
			each := func(total float64, n int64) string { return fmt.Sprintf("%.1f", total/float64(n)) }
			return []string{
				count(m.states), m.cost(),
				each(m.seconds*1e9, m.states), each(m.seconds*1e9, m.transitions), each(m.peak, m.states),
			}
		})
	}
}

func (b *bench) goModels() {
	t := b.table("Models written in Go", "model", "states", "spec", "Go", "Go / spec")
	for _, model := range []subject{twoPhase, changRoberts, dijkstra} {
		t.add(model.name(), b.label(model), func(r *row) []string {
			spec := r.check(model, "--no-reduce")
			native := r.take(func() (measure, error) {
				return r.reporting(holds, "gocheck", model.name(), strings.TrimPrefix(r.params(model)[0], "N="))
			})
			r.agree(spec, native)
			if r.err == nil && !slices.Equal(spec.figures, native.figures) {
				r.err = fmt.Errorf("the figures differ: %v and %v", spec.figures, native.figures)
			}
			return []string{
				count(spec.states), spec.cost(), native.cost(), atMost(2).judge(native.seconds / spec.seconds),
			}
		})
	}
}

// A feature is timed at its subject's quick size, and at its full one.
type feature struct {
	title string
	subject
	command string
	status  int
	flags   []string
}

func checks(title string, s subject, flags ...string) feature {
	return feature{title, s, "check", holds, flags}
}

func with(s subject, property, declaration string) subject {
	s.added = declaration
	s.only = property
	return s
}

func cost(s subject, figure string) feature {
	return checks("`"+figure+"`", with(s, "figure", "cost figure: "+figure))
}

func (b *bench) features() {
	herman := subject{spec: examples + "herman-ring", full: "N=11", quick: "N=5"}
	leaderless := with(ascendingRing.sized("N=12", "N=5"),
		"leaderless", "invariant leaderless: Node[0].state != Leader")
	t := b.table("Features, small and large", "feature", "small", "states", "mc", "large", "states", "mc")
	for _, f := range []feature{
		checks("start-up", filterLock.sized("N=3", "N=2")),
		cost(changRoberts, "max(sent)"),
		cost(changRoberts, "min(sent)"),
		cost(changRoberts, "mean(sent)"),
		cost(changRoberts, "max(steps)"),
		cost(changRoberts, "max(moves)"),
		cost(changRoberts, "max(rounds)"),
		cost(changRoberts.sized("N=5", "N=3"), "max(time)"),
		cost(herman, "max_mean(steps until stable())"),
		checks("`almost_surely`", herman.checking("settles")),
		checks("distributed daemon", dijkstra.sized("N=7", "N=4"), "--daemon", "distributed"),
		checks("every connected graph", subject{spec: examples + "dijkstra-scholten", full: "N=5", quick: "N=3"}),
		{"a trace through a wide graph", leaderless, "check", violated, []string{"--no-reduce"}},
		{"a long trace", with(goBackN, "unfinished", "invariant unfinished: Receiver.expected < Frames"),
			"check", violated, []string{"--no-reduce"}},
		{"simulation, 10,000 runs", ricartAgrawala.sized("N=8", "N=3"),
			"simulate", inconclusive, []string{"--seed", "1", "--runs", "10000", "--steps", "200"}},
		checks("liveness on a chain", subject{spec: models + "chain", full: "Length=10000000", quick: "Length=1000"}),
	} {
		t.add(f.name(), f.title, func(r *row) []string {
			return r.smallAndLarge(f.sized(f.quick, f.quick), f.subject, func(s subject) (string, measure) {
				return r.label(s), r.mc(f.command, f.status, s, f.flags...)
			})
		})
	}
	t.add("examples", "`mc test`", func(r *row) []string {
		one, all := subject{spec: examples + "two-phase.mc"}, subject{spec: examples}
		return r.smallAndLarge(one, all, func(s subject) (string, measure) {
			return s.name(), r.take(func() (measure, error) {
				return r.time(holds, filepath.Join(r.work, "mc"), "test", filepath.Join(r.root, s.spec))
			})
		})
	})
}

func (r *row) smallAndLarge(small, large subject, measureOf func(subject) (string, measure)) []string {
	cells := func(label string, m measure) []string { return []string{label, count(m.states), m.cost()} }
	if r.quick {
		return append(cells(measureOf(small)), cells(unknown, measure{})...)
	}
	return append(cells(measureOf(small)), cells(measureOf(large))...)
}
