package main

import (
	"fmt"
	"math"
	"slices"
)

// engines measures what it costs to leave the choice of an engine to mc.
func (b *bench) engines() {
	t := b.table("`auto` against each engine",
		"model", "`auto` ends with", "`auto`", "`explicit`", "`symbolic`", "`auto` / explicit", "`auto` / symbolic")
	all := slices.Concat([]subject{handEncoded}, paxosOverSets, untunedModels, buggyModels, []subject{dijkstra})
	for _, model := range safetyModels {
		all = append(all, model.subject)
	}
	for _, model := range reducedModels {
		all = append(all, model.subject)
	}
	for _, model := range symbolicModels {
		all = append(all, model.subject)
	}
	if b.quick {
		all = []subject{twoPhase, dijkstra, changRoberts}
	}
	for _, model := range all {
		t.add(model.name(), b.label(model), func(r *row) []string { return r.onEachEngine(model) })
	}
	t.note("An engine is stopped one second after it has taken twice the time of `auto`.")
}

func (r *row) onEachEngine(s subject) []string {
	chosen := r.within(120, s.on(auto))
	if r.err == nil && chosen.status > violated {
		r.err = fmt.Errorf("auto exited with %d: %.300s", chosen.status, chosen.log)
	}
	limit := 2*chosen.seconds + 1
	// alone returns the time of an engine, or 0 if it gives no verdict.
	alone := func(engine string) (float64, string) {
		m := r.within(limit, s.on(engine))
		switch {
		case m.status == badInput:
			return 0, "cannot"
		case m.status == inconclusive:
			return 0, "over " + measure{seconds: limit}.duration()
		case m.status != chosen.status && r.err == nil:
			r.err = fmt.Errorf("auto exited with %d, and %s with %d", chosen.status, engine, m.status)
		}
		return m.seconds, m.cost()
	}
	explicitSeconds, explicitCost := alone(explicit)
	symbolicSeconds, symbolicCost := alone(symbolic)
	againstSymbolic := unknown
	if symbolicSeconds > 0 && (explicitSeconds == 0 || symbolicSeconds < explicitSeconds) {
		// The target is three times as long, or one second more.
		bound := max(3, math.Floor(10*(symbolicSeconds+1)/symbolicSeconds)/10)
		againstSymbolic = atMost(bound).judge(chosen.seconds / symbolicSeconds)
	}
	return []string{
		chosen.engine, chosen.cost(), explicitCost, symbolicCost,
		atMost(1.3).judge(chosen.seconds / explicitSeconds), againstSymbolic,
	}
}

// within measures a check that may end in any way, and is stopped after some seconds.
func (r *row) within(seconds float64, s subject) measure {
	flags := []string{"--timeout", fmt.Sprintf("%.3fs", seconds), "--scratch", "none"}
	return r.mc("check", anyStatus, s, flags...)
}
