package main

import "fmt"

// Each of these specs has an invariant, plain, and a refines or linearizable property, included.
const refinements = "bench/refinement/"

// An inclusionRow is a spec, with or without the reductions.
type inclusionRow struct {
	subject
	reduced bool
}

func inclusionOf(spec, full, quick string, reduced bool) inclusionRow {
	return inclusionRow{subject{spec: refinements + spec, full: full, quick: quick}, reduced}
}

// inclusion measures refinement and linearizability beside a search for an invariant.
func (b *bench) inclusion() {
	t := b.table("Refinement with nothing hidden", "model", "states", "invariant", "`refines`", "ratio")
	for _, model := range []inclusionRow{
		inclusionOf("two-phase", "N=10", "N=3", false),
		inclusionOf("two-phase", "N=28", "N=3", true),
		inclusionOf("two-phase-links", "N=9", "N=3", false),
		inclusionOf("paxos", "Proposers=2 Acceptors=4", "Proposers=2 Acceptors=2", false),
	} {
		t.add(model.name(), model.title(b), func(r *row) []string {
			plain, included := model.measure(r)
			r.agree(plain, included)
			ratio := atMost(1.5).judge(included.seconds / plain.seconds)
			return []string{count(plain.states), plain.cost(), included.cost(), ratio}
		})
	}
	t = b.table("Linearizability", "model", "states", "invariant", "states", "`linearizable`", "ratio for each state")
	for _, model := range []inclusionRow{
		inclusionOf("abd", "Writes=2 Reads=2", "N=2 Reads=1", true),
		inclusionOf("abd", "Writes=1 Reads=2", "N=2 Reads=1", false),
		inclusionOf("counter", "N=3 Calls=12", "N=2 Calls=2", false),
		inclusionOf("counter", "N=4 Calls=3", "N=3 Calls=1", false),
	} {
		t.add(model.name(), model.title(b), func(r *row) []string {
			plain, included := model.measure(r)
			ratio := included.seconds / float64(included.states) / (plain.seconds / float64(plain.states))
			return []string{
				count(plain.states), plain.cost(), count(included.states), included.cost(), atMost(2).judge(ratio),
			}
		})
	}
}

func (m inclusionRow) title(b *bench) string {
	if m.reduced {
		return fmt.Sprint(b.label(m.subject), ", with reductions")
	}
	return b.label(m.subject)
}

func (m inclusionRow) measure(r *row) (plain, included measure) {
	var flags []string
	if !m.reduced {
		flags = []string{"--no-reduce"}
	}
	return r.check(m.checking("plain"), flags...), r.check(m.checking("included"), flags...)
}
