package properties_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// wantVerdict also replays a violation.
func wantVerdict(t *testing.T, sys model.System, result *properties.Result, holds bool) {
	t.Helper()
	if result.Verdict == properties.Inconclusive || holds != (result.Verdict == properties.Holds) {
		t.Errorf("%s is %v (%s), but that it holds should be %v", result.Name, result.Verdict, result.Reason, holds)
	} else if !holds && !replay(t, sys, result.Trace).Violates {
		t.Errorf("the run of %s does not violate it when it is replayed", result.Name)
	}
}

// The oracle needs no automaton for these formulas, since they ask only where a run stays in the end.
func TestAlmostSureFormulasAgreeWithANaiveOracle(t *testing.T) {
	seen := map[string]bool{}
	for seed := range 2 * *seeds {
		random := rand.New(rand.NewPCG(seed, 8))
		m := randomBoard(random)
		p, q := m.Condition("P", randomSquares(random, 60)), m.Condition("Q", randomSquares(random, 60))
		m.AlmostSurely("recurs", p.Eventually().Always())
		m.AlmostSurely("settles", p.Always().Eventually())
		m.AlmostSurely("either_settles", p.Always().Eventually().Or(q.Always().Eventually()))
		m.AlmostSurely("streett", q.Not().Always().Eventually().Or(p.Eventually().Always()))
		m.AlmostSurely("until", q.Until(p))
		sys := built(m)
		o := tell(t, sys)
		inP := func(node int) bool { return o.holds(node, p.Atom) }
		inQ := func(node int) bool { return o.holds(node, q.Atom) }
		notP, anywhere := func(node int) bool { return !inP(node) }, func(int) bool { return true }
		until := &system.Cost{Aggregate: model.MinMean, Until: p.Atom, Event: &system.Event{While: q.Atom, Steps: -1}}
		holding := map[string]bool{
			"recurs":         !o.canStay(notP),
			"settles":        !o.canStay(anywhere, notP),
			"either_settles": !o.canStay(anywhere, notP, func(node int) bool { return !inQ(node) }),
			"streett":        !o.canStay(notP, inQ),
			"until":          o.exactProbability(until).RatString() == "1",
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			report := check(t, sys, properties.Options{KeepGoing: true})
			for name, holds := range holding {
				seen[fmt.Sprint(name, holds)] = true
				wantVerdict(t, sys, report.Result(name), holds)
			}
		})
	}
	if *seeds >= 15 && len(seen) != 5*2 {
		t.Errorf("the random systems cover only %v", seen)
	}
}

// canStay reports whether, whatever is drawn, a fair run can end or stay among some nodes while
// it goes on to visit each of some sets.
func (g *told) canStay(among func(node int) bool, visits ...func(node int) bool) bool {
	visitsAll := func(nodes map[int]bool) bool {
		return !slices.ContainsFunc(visits, func(in func(int) bool) bool {
			for node := range nodes {
				if in(node) {
					return false
				}
			}
			return true
		})
	}
	for i, node := range g.nodes {
		if node.final && among(i) && visitsAll(map[int]bool{i: true}) {
			return true
		}
	}
	return slices.ContainsFunc(g.fairSets(func(from int, _ toldEdge) bool { return among(from) }, true), visitsAll)
}

func TestWithoutDrawsAlmostSurelyIsTemporal(t *testing.T) {
	for seed := range 2 * *seeds {
		random := rand.New(rand.NewPCG(seed, 9))
		m := boardThatDraws(random, func(turn *model.Turn, _, n int) int { return turn.Choose("d", n) })
		var formula func(depth int) *model.Formula
		formula = func(depth int) *model.Formula {
			switch pick := random.IntN(7); {
			case depth == 0 && pick == 0:
				return m.Taken("a")
			case depth == 0:
				return m.Condition(fmt.Sprint("C", random.Uint32()), randomSquares(random, 60))
			case pick == 0:
				return formula(depth - 1).Always().Not()
			case pick <= 2:
				return formula(depth - 1).Until(formula(depth - 1))
			case pick == 3:
				return formula(depth - 1).LeadsTo(formula(depth - 1))
			case pick == 4:
				return formula(depth - 1).Always().Or(formula(depth - 1).Eventually())
			}
			return formula(depth - 1).Always().Eventually()
		}
		for i := range 3 {
			f := formula(i + 1)
			m.Temporal(fmt.Sprint("every", i), f)
			m.AlmostSurely(fmt.Sprint("almost", i), f)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			sys := built(m)
			report := check(t, sys, properties.Options{KeepGoing: true})
			for i := range 3 {
				holds := report.Result(fmt.Sprint("every", i)).Verdict == properties.Holds
				wantVerdict(t, sys, report.Result(fmt.Sprint("almost", i)), holds)
			}
		})
	}
}

// A die shows each finite word again and again. To accept the violations, an automaton has to foresee its throws.
func TestAlmostSurelyOfADie(t *testing.T) {
	sys := systemOf(t, `
var face: 0..2 = 0
action throw { random side in 0..2; face = side }
action note when face == 2 { }
almost_surely yes_words: always eventually (face == 0 && (face == 0 until (face == 1 && (face == 1 until face == 2))))
almost_surely yes_all: forall f in 0..2: true leadsto face == f
almost_surely yes_taken: always eventually taken(throw)
almost_surely no_foresight: !(always ((face == 0) -> ((face == 0 until face == 1) || (face == 0 until face == 2))))
almost_surely no_first: face == 0 until face == 1
almost_surely no_settling: eventually always face != 2
almost_surely no_end: terminates
almost_surely no_note: eventually taken(note)
`)
	for _, result := range check(t, sys, properties.Options{KeepGoing: true}).Results {
		wantVerdict(t, sys, &result, !strings.HasPrefix(result.Name, "no"))
	}
}

// On representatives the token would seem never to move.
func TestAlmostSurelyTellsSymmetricProcessesApart(t *testing.T) {
	sys := systemOf(t, `
process Node[3] symmetric {
    var has = false
    action take when forall p in Node: !p.has { has = true }
}
action pass when exists p in Node: p.has {
    random next in Node weight (if next.has then 1 else 2)
    for p in Node { p.has = p == next }
}
almost_surely yes_everyone: forall p in Node: always eventually p.has
almost_surely no_keeper: exists p in Node: eventually always p.has
probability yes_taken: min(eventually exists p in Node: p.has) == 1
`)
	for _, only := range [][]string{nil, {"yes_everyone"}, {"no_keeper"}, {"no_keeper", "yes_taken"}} {
		for _, result := range check(t, sys, properties.Options{KeepGoing: true, Only: only}).Results {
			wantVerdict(t, sys, &result, !strings.HasPrefix(result.Name, "no"))
		}
	}
}
