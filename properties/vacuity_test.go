package properties_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// No task ever waits, and only one that is done holds no ticket.
const tasks = `param strict = false
	process Task[3] symmetric {
		var state: enum { Idle, Waiting, Inside, Done } = Idle
		var ticket: int? = 1
		action enter when state == Idle { state = Inside }
		action leave when state == Inside { state = Done; ticket = none }
		def patient = state == Waiting -> ticket > 0
	}
	def served(p: Task) = p.state == Waiting -> p.ticket > 0
	final over: true
	`

func TestAPremiseThatNeverHoldsIsReported(t *testing.T) {
	const waiting = "“p.state == Waiting” never holds"
	cases := []struct{ kind, text, reason string }{
		{"invariant", "forall p in Task: p.state == Waiting -> false", waiting},
		{"invariant", "forall p in Task: p.state == Inside -> p.ticket == 1", ""},
		{"invariant", "forall p in Task where p.state == Waiting: p.ticket > 0", waiting},
		{"invariant", "forall p in Task: served(p)", waiting},
		{"invariant", "forall p in Task: p.patient", "“state == Waiting” never holds"},
		{"invariant", "let n = count(p in Task: p.state == Inside) in n > 3 -> false", "“n > 3” never holds"},
		{"invariant", "let n = count(p in Task: p.state == Inside) in n > 2 -> n == 3", ""},
		{"invariant", "strict -> false", "“strict” never holds"},
		{"invariant", "forall p in Task: p.ticket != none -> p.ticket > 1 -> false",
			"“p.ticket != none && p.ticket > 1” never holds"},
		{
			"invariant",
			"forall p in Task: if p.ticket == none then true else p.ticket > 1 -> false",
			"“p.ticket > 1” never holds",
		},
		{"invariant", "forall p in Task: served(p) && p.ticket != 2", "in part vacuously: " + waiting},
		{
			"invariant",
			"forall p in Task: served(p) && (strict -> false)",
			"“p.state == Waiting” and “strict” never hold",
		},
		{"invariant", "forall p in Task: !served(p) -> false", "“!served(p)” never holds"},
		{"invariant", "forall p in Task: p.state != Waiting", ""},
		{
			"invariant",
			"forall p in Task: old(p.state) == Waiting -> false",
			"“old(p.state) == Waiting” never holds on a step",
		},
		{"invariant", "forall p in Task: old(p.state) == Inside -> p.state != Idle", ""},
		{"invariant", "((forall p in Task: p.state == Idle) -> !strict) && forall p in Task: old(p.ticket) != 2", ""},
		{"final", "forall p in Task: p.state == Inside -> false", "“p.state == Inside” never holds in a final state"},
		{"final", "forall p in Task: p.state == Done -> p.ticket == none", ""},
		{"temporal", "forall p in Task: p.state == Waiting leadsto false", waiting},
		{"temporal", "forall p in Task: p.state == Inside leadsto p.state == Done", ""},
		{"temporal", "forall p, q in Task where p != q: p.state == Waiting leadsto q.state == Done", waiting},
		{"temporal", "forall p, q in Task: (p == q && p.state == Idle) leadsto q.state == Done", ""},
		{"temporal", "forall p in Task: always (p.state == Waiting -> eventually false)", waiting},
		{"temporal", "forall p in Task: always (p.state == Waiting -> false)", waiting},
		{"temporal", "always forall p in Task: served(p)", waiting},
		{"temporal", "forall p in Task: eventually (p.state == Idle -> false)", ""},
		{
			"temporal",
			"forall p in Task: initially (p.state == Done) -> always false",
			"“initially p.state == Done” never holds",
		},
		{
			"temporal",
			"forall p in Task: (always p.state == Idle) -> eventually false",
			"“always p.state == Idle” never holds",
		},
		{"temporal", "forall p in Task: (eventually p.state == Done) -> eventually p.ticket == none", ""},
		{
			"temporal",
			"terminates && forall p in Task: p.state == Waiting leadsto false",
			"in part vacuously: " + waiting,
		},
	}
	spec := tasks
	var safety []string
	for i, c := range cases {
		spec += fmt.Sprintf("%s p%d: %s\n", c.kind, i, c.text)
		if c.kind != "temporal" && !strings.Contains(c.text, "old") {
			safety = append(safety, fmt.Sprint("p", i))
		}
	}
	sys := compile(t, spec, lang.Setting{})
	// One search is on the whole graph, and the other is reduced.
	for _, only := range [][]string{nil, safety} {
		report := check(t, sys, properties.Options{Only: only})
		if report.Verdict != properties.Holds || (only == nil) != (report.Reductions == nil) {
			t.Fatal(asJSON(t, report))
		}
		for i, c := range cases {
			got := report.Result(fmt.Sprint("p", i))
			vacuous := c.reason != "" && !strings.HasPrefix(c.reason, "in part")
			if got != nil && (got.Reason != c.reason || got.Vacuous != vacuous) {
				t.Errorf("%s: got %t, %q; want %t, %q", c.text, got.Vacuous, got.Reason, vacuous, c.reason)
			}
		}
	}
}

func TestAFalseInvariantEvaluatesNoPremise(t *testing.T) {
	spec := tasks + "invariant held: forall p in Task: p.ticket != none && (p.ticket > 1 -> false)"
	report := check(t, compile(t, spec, lang.Setting{}), properties.Options{KeepGoing: true})
	if got := report.Result("held"); got.Verdict != properties.Violated || got.Vacuous ||
		report.Result("error") != nil {
		t.Error(asJSON(t, report))
	}
}

// The oracle is a reachable property, which the reductions watch, on the unreduced system.
func TestNoReductionMakesAPremiseSeemUnmet(t *testing.T) {
	t.Parallel()
	tally := map[string]int{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 3))
		test := func(p string) string {
			return fmt.Sprintf("%s.%s == %d", p, []string{"x", "y"}[random.IntN(2)], random.IntN(4))
		}
		first, second := "p != q && "+test("q"), test("p")
		// Each is true, and as a whole hides the second test from the reduction.
		property := []string{
			fmt.Sprintf("%s -> (%s -> p.x + p.y < 6)", first, second),
			fmt.Sprintf("%s && %s -> p.x + p.y < 6", first, second),
			fmt.Sprintf("%s && %s -> true", first, second),
		}[seed%3]
		spec := fmt.Sprintf(`process P[3] %s {
				var x: 0..3 = 0
				var y: 0..3 = 0
				action up when x < 2 { x += 1 }
				action over when x == %d && y < 2 { y += 1 }
			}
			invariant property: forall p, q in P: %s
			reachable premise: exists p, q in P: %s && %s`,
			[]string{"", "symmetric"}[seed%2], 1+random.IntN(2), property, first, second)
		sys := compile(t, spec, lang.Setting{})
		plain := check(
			t,
			sys,
			properties.Options{Only: []string{"property", "premise"}, NoOrder: true, NoSymmetry: true},
		)
		unmet := plain.Result("premise").Verdict == properties.Violated
		reduced := check(t, sys, properties.Options{Only: []string{"property"}})
		if plain.Result("property").Vacuous != unmet || reduced.Result("property").Vacuous && !unmet {
			t.Fatalf(
				"seed %d: the premise is unmet: %t\n%s\n%s\n%s",
				seed,
				unmet,
				asJSON(t, plain),
				asJSON(t, reduced),
				spec,
			)
		}
		if slices.Contains(reduced.Reductions, "order") {
			tally[fmt.Sprint(unmet, reduced.Result("property").Vacuous)]++
		}
	}
	if tally["false false"] < 10 || tally["true true"] < 5 {
		t.Errorf("the cases are one-sided: %v", tally)
	}
}

// unwatched is a system that lists no premises, as when the first checkpoints were made.
type unwatched struct{ model.System }

func (u unwatched) Info() *system.Info {
	info := *u.System.Info()
	info.Properties = slices.Clone(info.Properties)
	for i := range info.Properties {
		info.Properties[i].Premises = nil
	}
	return &info
}

func TestACheckpointKeepsWhatIsKnownOfPremises(t *testing.T) {
	sys := compile(t, tasks+`invariant unmet: forall p in Task: served(p)
		invariant early: (forall p in Task: p.state == Idle) -> !strict`, lang.Setting{})
	for _, watched := range []bool{true, false} {
		checkpoint, err := explorer.OpenCheckpoint(t.TempDir(), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		options, first := properties.Options{Checkpoint: checkpoint}, sys
		if !watched {
			first = unwatched{sys}
		}
		check(t, first, options)
		resumed := check(t, sys, options)
		checkpoint.Close()
		if resumed.ResumedStates == 0 || resumed.Result("unmet").Vacuous != watched ||
			resumed.Result("early").Reason != "" {
			t.Errorf("watched at first: %t; got %s", watched, asJSON(t, resumed))
		}
	}
}

func TestAGoModelHoldsVacuously(t *testing.T) {
	type lamp struct{ lit, broken bool }
	m := model.New[lamp]("lamp")
	m.Action("toggle", nil, func(s *lamp, _ *model.Turn) { s.lit = !s.lit })
	lit := m.Condition("lit", func(s *lamp) bool { return s.lit })
	broken := m.Condition("broken", func(s *lamp) bool { return s.broken })
	m.Temporal("mended", broken.LeadsTo(lit))
	m.Temporal("dark_if_broken", broken.Not().Or(lit.Not()).Always())
	m.Temporal("blinks", lit.LeadsTo(lit.Not()))
	sys, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	report := check(t, sys, properties.Options{})
	for name, want := range map[string]bool{"mended": true, "dark_if_broken": true, "blinks": false} {
		if got := report.Result(name); got.Verdict != properties.Holds || got.Vacuous != want {
			t.Errorf("got %+v", got)
		}
	}
}
