package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// outcome returns the verdict on a property, or the error that refused the spec.
func outcome(t *testing.T, text string, setting lang.Setting, property string) string {
	t.Helper()
	systems, err := compile(text, setting)
	if err != nil {
		return err.Error()
	}
	report, err := properties.Check(t.Context(), systems[0], properties.Options{Only: []string{property}, Workers: 1})
	if err != nil {
		return err.Error()
	}
	return report.Results[0].Verdict.String()
}

func wantOutcomes(t *testing.T, frame string, wants map[string]string) {
	t.Helper()
	for rest, want := range wants {
		if got := outcome(t, frame+"\n"+rest, lang.Setting{}, "p"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", rest, got, want)
		}
	}
}

// Only the start state has x < 0, and every step raises x.
func TestConjunctsWithoutOldAreJudgedInStartStates(t *testing.T) {
	wantOutcomes(t, "var x = -1; action up when x < 2 { x += 1 }", map[string]string{
		"invariant p: x >= 0 && x > old(x)":                         "violated",
		"invariant p: x > old(x) && x >= 0":                         "violated",
		"invariant p: forall i in 0..1: x > old(x) - i && x >= 0":   "violated",
		"invariant p: let d = x - old(x) in d > 0 && x >= 0":        "violated",
		"invariant p: let y = x in y >= 0 && y > old(x)":            "violated",
		"invariant p: x < 5 -> x >= 0 && x > old(x)":                "violated",
		"invariant p: !(x < 0 || x <= old(x))":                      "violated",
		"invariant p: !(exists i in 0..1: x < 0 || x <= old(x))":    "violated",
		"invariant p: if x < 5 then x >= 0 && x > old(x) else true": "violated",
		"invariant p: x >= -1 && x > old(x)":                        "holds",
		"invariant p: x > old(x)":                                   "holds",
		"invariant p: x >= 0 || x > old(x)":                         "holds",
		"invariant p: x >= old(x) -> x >= 0":                        "holds",
		"invariant p: x >= 0 && x > old(x) || x > 9 && x < old(x)":  "holds",
		"invariant p: forall i in old(x)..x: x >= 0":                "holds",
	})
}

func TestAConditionThatStepsChangeNeedsATemporalOperator(t *testing.T) {
	const refused = `write "initially (`
	wantOutcomes(t, `message M
process P[2] {
    var asked = false
    var input: bool = any
    var rank = self + 1
    action ask when !asked { asked = true }
}`, map[string]string{
		"temporal p: P[0].asked":                                                         refused,
		"temporal p: P[0].asked -> eventually false":                                     refused,
		"temporal p: always true && len(network) == 0":                                   refused,
		"temporal p: forall q in P where q.asked: eventually false":                      refused,
		"def a = P[0].asked; temporal p: !a || eventually false":                         refused,
		"faults crash=1; temporal p: forall q in P where !faulty(q): eventually q.asked": refused,
		"faults recover=1; temporal p: P[0].input -> eventually P[0].asked":              refused,
		"faults dead=1; temporal p: forall q in P where !faulty(q): eventually q.asked":  "holds",
		"faults recover=1; temporal p: P[0].rank == 1 -> eventually P[0].asked":          "holds",
		"temporal p: P[0].input -> always P[0].input":                                    "holds",
		"temporal p: always (P[0].asked -> eventually false)":                            "violated",
		"temporal p: initially !P[0].asked":                                              "holds",
		"temporal p: initially P[0].input":                                               "violated",
		"temporal p: initially (P[0].asked) -> eventually false":                         "holds",
		"temporal p: forall q in P where initially !q.asked: always !q.asked":            "violated",
		"const initially = 1; temporal p: always initially == 1":                         "holds",
	})
}

func TestMembershipDoesNotGoThroughAGeneratedSet(t *testing.T) {
	wantOutcomes(t, `type Big = struct { a: set[1..60], b: [40]0..3, c: (1..5)? }
var s: set[int] = {}
var order: [20]int = [i for i in 0..19]
action add when len(s) < 3 { s += {len(s) + 1}; order[0] = 1 }
const Groups = subsets(1..100)`, map[string]string{
		"invariant p: s in subsets(1..30)":                                            "holds",
		"invariant p: s in subsets(2..30)":                                            "violated",
		"invariant p: s in Groups && {s, {100}} in subsets(Groups)":                   "holds",
		"invariant p: {s, {len(s) * 50}} - {{0}} in subsets(Groups)":                  "violated",
		"invariant p: (order in permutations(0..19)) == (s == {})":                    "holds",
		"var b: Big = (a: {}, b: [0 for i in 0..39], c: none); invariant p: b in Big": "holds",
		"invariant p: len(Groups) > 0":                                                "over 2^48 members",
		"invariant p: exists g in Groups: g == s":                                     "over 2^48 members",
	})
}

// A move that is ruled out is not enabled, whatever its assertions say.
func TestAMoveThatIsRuledOutAfterAnAssertIsOwedNothing(t *testing.T) {
	const frame = `var b = false; var n = 0; action flip { b = !b }
action t { assert a: n == 1; require n == 1 }`
	wantOutcomes(t, frame, map[string]string{
		"temporal p: eventually n == 1":                     "violated",
		"temporal p: eventually n == 1; fairness strong":    "violated",
		"temporal p: eventually n == 1; daemon synchronous": "violated",
		"almost_surely p: eventually n == 1":                "violated",
		"cost p: max(steps until n == 1) == unbounded":      "holds",
		"cost p: min(steps until n == 1) == unbounded":      "holds",
	})
}

// The changelog gives this way to make init atomic. It must keep the other faults.
func TestInitCanBeMadeAtomicWithoutLosingOtherFaults(t *testing.T) {
	const frame = `message M
process Node[2] { var began = false; init { began = true; send M to neighbors(self) }; on M { } }
init { require forall q in Node: !(q.began && faulty(q)) }`
	wantOutcomes(t, frame, map[string]string{
		"faults crash=1; temporal p: initially (forall q in Node: !faulty(q))": "holds",
		"faults crash=1; invariant p: forall q in Node: !faulty(q)":            "violated",
		"faults dead=1; invariant p: forall q in Node: !faulty(q)":             "violated",
		"faults byzantine=1; invariant p: forall q in Node: !faulty(q)":        "violated",
	})
}

func TestFaultsThatCannotBeCheckedAreRefused(t *testing.T) {
	wantOutcomes(t, "invariant p: true", map[string]string{
		"faults crash=1; var x = 0":                           "only a process can fail",
		"faults dead=1 of P; process P[0] { }; process Q { }": "only a process can fail",
		"faults crash=0; var x = 0":                           "holds",
		"faults byzantine=1; process P[2] { var n = 0; action a when P[1 - self].n > 0 { } }": "give it a finite type",
		"faults byzantine=1; process P[2] { var n = 0; action a when n > 0 { } }":             "holds",
	})
}

func TestAPropertyThatIsLeftOutLeavesDeadlockOn(t *testing.T) {
	declared := []string{"final f when On: true", "temporal f when On: terminates", "stabilizes f when On: x"}
	for _, property := range declared {
		text := "param On = false; var x = false; action a when !x { x = true }\n" +
			property + "\ntest \"t\" { fails deadlock }"
		if got := outcome(t, text, lang.Setting{}, "deadlock"); got != "violated" {
			t.Errorf("%s, left out: deadlock is %q", property, got)
		}
		if got := outcome(t, text, lang.Setting{Params: []string{"On=true"}}, "deadlock"); got == "violated" {
			t.Errorf("%s: deadlock is still on", property)
		}
	}
}

// An early timeout may fire while others are busy, but nothing makes it.
func TestEarlyTimeoutsOnlyAddRuns(t *testing.T) {
	const frame = `var fired = false
timeout action fire when !fired { fired = true }
temporal p: eventually fired
`
	for _, timeouts := range []string{"accurate", "early"} {
		for rest, want := range map[string]string{"action busy { }": "violated", "optional action idle { }": "holds"} {
			if got := outcome(t, frame+rest, lang.Setting{Timeouts: timeouts}, "p"); got != want {
				t.Errorf("%s, timeouts %s: got %q, want %q", rest, timeouts, got, want)
			}
		}
	}
}

func TestANetworkLineWithoutAnOrderAdds(t *testing.T) {
	spec, err := lang.Parse("spec.mc", `network unordered, duplicating
message M
process P { init { send M to self } }
test "lossy" { network lossy }
test "ordered" { network fifo }`)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		test       int
		flag, want string
	}{
		{0, "", "unordered,lossy,duplicating"},
		{0, "unordered", "unordered"},
		{1, "", "fifo"},
		{1, "lossy", "fifo,lossy"},
	} {
		instances, err := spec.Tests()[c.test].Instances(lang.Setting{Network: c.flag})
		if err != nil {
			t.Fatal(err)
		}
		system, err := instances[0].System(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := system.Info().Assumptions.Network; got != c.want {
			t.Errorf("test %d with %q: network %s, want %s", c.test, c.flag, got, c.want)
		}
	}
}

func TestAnInstanceNamesTheRevisedRulesThatTouchIt(t *testing.T) {
	const frame = "message M\nprocess P[2] symmetric { var x = false; on M { x = true }; " +
		"action a when len(network) == 0 { send M to self }\n"
	for rest, want := range map[string]string{
		"}; faults crash=1; network lossy; invariant i: forall p in P: old(p.x) -> p.x; final f: true": "",
		"action b { require x; assert x } }":                         "",
		"}; faults recover=1":                                        "restarts",
		"init { send M to self } }; faults crash=1":                  "during its init",
		"action b when forall q in P: q.x { } }; faults byzantine=1": "byzantine",
		"action b { assert x; require x } }":                         "an assert",
		"}; invariant i: forall p in P: !p.x && old(p.x)":            "without old",
		"}; final f when false: true":                                "deadlock",
		"action b { for s in subsets(P) { send M to s } } }":         "symmetry",
	} {
		systems, err := compile(frame+rest, lang.Setting{})
		if err != nil {
			t.Fatalf("%s: %v", rest, err)
		}
		got := systems[0].Info().Revised
		named := slices.ContainsFunc(got, func(rule string) bool { return strings.Contains(rule, want) })
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !named) {
			t.Errorf("%s: got %q, want one with %q", rest, got, want)
		}
	}
}

func TestAnImplicationAfterAnExcuseCanBeVacuous(t *testing.T) {
	for formula, want := range map[string]bool{
		"forall q in P: faulty(q) || (q.decided -> q.v == 1)":  true,
		"forall q in P: faulty(q) || (!q.decided -> q.v == 0)": false,
		"forall q in P: faulty(q) || q.v == 0":                 false,
	} {
		const frame = "process P[2] { var decided = false; var v = 0; action idle { } }\ninvariant p: "
		systems, err := compile(frame+formula, lang.Setting{})
		if err != nil {
			t.Fatal(err)
		}
		report, err := properties.Check(t.Context(), systems[0], properties.Options{Only: []string{"p"}})
		if err != nil {
			t.Fatal(err)
		}
		if got := report.Results[0]; got.Verdict != properties.Holds || got.Vacuous != want {
			t.Errorf("%s: %s, vacuous %t", formula, got.Verdict, got.Vacuous)
		}
	}
}

func TestStabilizesRefusesAnInputThatALiarCouldSet(t *testing.T) {
	const frame = `faults byzantine=1 of A
process B { var y: 0..1 = any; action copy when y != A.x { y = A.x } }
stabilizes p: B.y == A.x`
	wantOutcomes(t, frame, map[string]string{
		"process A { var x: 0..1 = any }":                                   "make it a const",
		"process A { const x = 1 }":                                         "holds",
		"process A { var x: 0..1 = any; action keep when false { x = x } }": "violated",
	})
}

// Where every configuration is a start state, one pass over them may decide all properties.
func TestStartStatesAreJudgedWhateverElseIsChecked(t *testing.T) {
	const frame = "var x: 0..3 = any; action down { x = max(x - 1, 0) }\n"
	for _, beside := range []string{"", "stabilizes s: x == 0", "cost c: max(steps until x == 0)"} {
		for _, broken := range []string{
			"invariant i: x < 3 && x <= old(x)",
			"invariant i: 6 / (3 - x) > 0 && x <= old(x)",
			"var input: 0..1 = any; var derived: 0..6 = 6 / input",
		} {
			systems, err := compile(frame+beside+"\n"+broken, lang.Setting{})
			if err != nil {
				t.Fatal(err)
			}
			report, err := properties.Check(t.Context(), systems[0], properties.Options{})
			if err != nil && strings.Contains(err.Error(), "the start fails") {
				continue // stabilizes cannot list its inputs, which is no pass either
			}
			if err != nil {
				t.Fatal(err)
			}
			if report.Verdict != properties.Violated {
				t.Errorf("%s beside %q: %s", broken, beside, report.Verdict)
			}
		}
	}
}

// Two of three instances set x to 1, which costs a second step. A draw halves their share.
func TestAMeanCountsEachPlaceOfASequenceAsAMove(t *testing.T) {
	const frame = `var x: 0..2 = 0
		var done = false
		action more when x == 1 && !done { done = true }
		deadlock allowed`
	wants := map[string]string{}
	for declaration, list := range map[string]string{
		"":                              "[1, 1, 2]",
		"const Table: [3]int = [1,2,1]": "Table",
		"var list = [2, 1, 1]":          "list",
		"const Looped = 48":             "[1 + i % 3 / 2 for i in 1..Looped]",
		"const TooManyToCopy = 90":      "[1 + i % 3 / 2 for i in 1..TooManyToCopy]",
	} {
		action := declaration + "\naction pick(v in " + list + ") when x == 0 "
		wants[action+"{ x = v }\ncost p: mean(steps) == 5 / 3"] = "holds"
		wants[action+"{ random r in 1..2; x = max(r, v) }\ncost p: mean(steps) == 4 / 3"] = "holds"
	}
	wantOutcomes(t, frame, wants)
}
