package properties_test

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

var seeds = flag.Uint64("seeds", 15, "how many random systems are compared with the exact solver")

// randomChances returns a board with weighted draws, and with each kind of mean and probability.
func randomChances(random *rand.Rand) model.System {
	var weights [9][3]int
	for square := range weights {
		weights[square] = [3]int{1 + random.IntN(3), random.IntN(3), []int{0, 1, 7, 1000}[random.IntN(4)]}
	}
	m := boardThatDraws(random, func(turn *model.Turn, square, n int) int {
		return turn.Weighted("d", weights[square][:n]...)
	})
	starts, draws := 1+random.IntN(2), 1+random.IntN(2)
	m.Start(func(b *board, turn *model.Turn) {
		b.at = [2]uint8{uint8(turn.Choose("first", starts)), uint8(turn.Weighted("second", []int{2, 3}[:draws]...))}
	})
	goal, allowed := randomSquares(random, 25), randomSquares(random, 80)
	q := m.Condition("Q", allowed)
	p := m.Condition("P", func(b *board) bool { return goal(b) && b.square() > 1 })
	late := m.Condition("late", func(b *board) bool { return b.square() > 0 && allowed(b) })
	for _, aggregate := range []model.Aggregate{model.Max, model.Min, model.Mean} {
		m.Probability(fmt.Sprint("reach", aggregate), aggregate, p.Eventually())
		m.Probability(fmt.Sprint("until", aggregate), aggregate, q.Until(p))
		m.Probability(fmt.Sprint("soon", aggregate), aggregate, q.Until(p)).Within(random.IntN(4))
	}
	for aggregate := model.Mean; aggregate <= model.MinMean; aggregate++ {
		for _, counter := range []model.Counter{model.Sent, model.Steps, model.Rounds} {
			figure := m.Cost(fmt.Sprint("cost", aggregate, counter), aggregate, counter)
			if random.IntN(4) == 0 {
				figure.From(late)
			}
			if random.IntN(2) == 0 {
				figure.Until(p)
			}
		}
	}
	return built(m)
}

// randomFaultySpec returns a spec with weights, in which the scheduler may choose after a draw, and
// some edges are no steps. Without weights it draws from sequences that repeat their elements.
func randomFaultySpec(seed uint64, weighted bool) string {
	random := rand.New(rand.NewPCG(seed, 7))
	one := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	draw := func() string {
		weights := []int{1 + random.IntN(2), random.IntN(3), random.IntN(2)}
		if weighted {
			return fmt.Sprintf("random d in 0..2 weight [%d, %d, %d][d]", weights[0], weights[1], weights[2])
		}
		items := ""
		for item, weight := range weights {
			items += strings.Repeat(fmt.Sprint(", ", item), weight)
		}
		return "random d in [" + items[2:] + "]"
	}
	return one("", "network lossy", "faults crash=1 of A", "faults byzantine=1 of B", "daemon distributed") + `
message Ping
process A {
    var x: 0..2 = 0
    var sent = false
    action a when x < 2 { ` + draw() + "; x = " + one("d", "(x + d) % 3", "if B.y then d else min(d, 1)") + `
        if d == 1 && !sent { sent = true; send Ping to B } }
}
process B {
    var y = false
    on Ping { ` + draw() + `; y = d > 0 }
    ` + one("", "optional ") + "action b when y && A.x < 2 { " + draw() + `; y = d == 0 }
}
def won = ` + one("A.x == 2", "A.x == 2 && B.y", "A.x == 2 && !A.sent", "B.y") + `
deadlock allowed
probability most: max(eventually won)
probability least: min(A.x != 1 || B.y until won)
probability most_soon: max(eventually won within 2 steps)
probability least_soon: min(eventually won within 3 steps)
probability usual_soon: mean(eventually won within 2 steps)
cost slowest: max_mean(steps(a))
cost quickest: min_mean(steps until won)
`
}

func systemOf(t *testing.T, text string) model.System {
	t.Helper()
	spec, err := lang.Parse("chance.mc", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	sys, err := instances[0].System(t.Context())
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return sys
}

// compareChances holds the figures of a system against the exact oracle for its twin, and
// notes what kinds of answer there were.
func compareChances(t *testing.T, sys, twin model.System, seen map[string]bool) {
	t.Helper()
	report := check(t, sys, properties.Options{KeepGoing: true, Witnesses: true})
	o := tell(t, twin)
	for _, property := range twin.Info().Properties {
		cost, result := property.Cost, report.Result(property.Name)
		var want *big.Rat
		switch {
		case cost == nil || cost.From != system.NoAtom && result.Verdict == properties.Violated:
			continue
		case result.Cost == nil:
			t.Fatalf("%s has no figure: %s", property.Name, result.Reason)
		case cost.Event != nil:
			want = o.exactProbability(cost)
			if !want.IsInt() && result.Value.Error == 0 {
				t.Errorf("%s is %v, but is given as exact", property.Name, want)
			}
		case cost.Aggregate == system.MinMean || !result.Value.Unbounded():
			want = o.exactMean(cost)
		default:
			continue // the comparison of costs judges which of these are unbounded
		}
		seen[fmt.Sprint(property.Kind, cost.Aggregate, want == nil, want != nil && want.IsInt())] = true
		if (want == nil) != result.Value.Unbounded() {
			t.Errorf("%s (%s) is %v, want %v", property.Name, property.Text, result.Value, want)
		} else if want != nil {
			wantMean(t, result, want)
			wantExactComparisons(t, sys, property.Name, want)
		}
		if cost.Event != nil && want.IsInt() && result.Value.Error != 0 {
			t.Errorf("%s is exactly %v, but has the error %v", property.Name, want, result.Value.Error)
		}
		if cost.Event != nil || cost.Aggregate != system.Mean {
			if result.Trace == nil || replay(t, sys, result.Trace).Violates {
				t.Errorf("%s has no run, or one that violates it", property.Name)
			}
		}
	}
}

// wantExactComparisons claims that a figure is its true value, and that it is a hair more.
func wantExactComparisons(t *testing.T, sys model.System, name string, truth *big.Rat) {
	t.Helper()
	list := sys.Info().Properties
	cost := list[slices.IndexFunc(list, func(p system.Property) bool { return p.Name == name })].Cost
	defer func(before system.Cost) { *cost = before }(*cost)
	hair, _ := new(big.Rat).SetString("1e-60")
	for _, claim := range []struct {
		compare string
		figure  *big.Rat
		want    properties.Verdict
	}{{"==", truth, properties.Holds}, {">=", new(big.Rat).Add(truth, hair), properties.Violated}} {
		cost.Compare, cost.Claimed = claim.compare, claim.figure
		got := check(t, sys, properties.Options{Only: []string{name}, KeepGoing: true}).Result(name)
		if got.Verdict != claim.want {
			t.Errorf("%s %s %v is %v: %s", name, claim.compare, claim.figure, got.Verdict, got.Reason)
		}
	}
}

func TestAClaimWithinTheErrorBoundIsJudgedExactly(t *testing.T) {
	// The chance is 1/2 - 2^-81, and the mean is 2 - 2^-79.
	report := check(t, systemOf(t, `
var x: 0..3 = 0
var tosses: 0..80 = 0
action toss when x < 2 && tosses < 80 { random side in 0..3; x = side; tosses += 1 }
probability half: max(eventually x == 3) >= 1 / 2
probability soon: max(eventually x == 3 within 70 steps) == 1 / 2
cost length: mean(steps) < 2
`), properties.Options{KeepGoing: true})
	for name, want := range map[string]string{
		"half": "violated just below 0.5", "soon": "violated just below 0.5", "length": "holds just below 2",
	} {
		if result := report.Result(name); fmt.Sprint(result.Verdict, result.Value) != want {
			t.Errorf("%s is %v %v, want %s", name, result.Verdict, result.Value, want)
		}
	}
}

func TestMeansAndProbabilitiesAgreeWithAnExactSolver(t *testing.T) {
	seen := map[string]bool{}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			sys := randomChances(rand.New(rand.NewPCG(seed, 6)))
			compareChances(t, sys, sys, seen)
		})
	}
	// Three aggregates of both kinds, whole or not, and a least mean that is unbounded.
	if *seeds >= 15 && len(seen) != 3*2*2+1 {
		t.Errorf("the random systems cover only %v", seen)
	}
}

func TestAWeightIsAsGoodAsRepeatingAnElement(t *testing.T) {
	for seed := range *seeds / 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			weighted, repeated := randomFaultySpec(seed, true), randomFaultySpec(seed, false)
			compareChances(t, systemOf(t, weighted), systemOf(t, repeated), map[string]bool{})
			if t.Failed() {
				t.Log(weighted)
			}
		})
	}
}

func TestAProbabilityIsZeroOrOneOnlyIfItIsExactlyThat(t *testing.T) {
	// The walk fails only after 80 tails in a row, and the loop makes a component of it.
	report := check(t, systemOf(t, `
var tails: 0..80 = 0
var done = false
action toss when !done && tails < 80 {
    random side in 0..2
    if side == 0 { done = true } else if side == 1 { tails += 1 } else { tails = 0 }
}
probability sure: min(eventually done) == 1
probability unsure: min(eventually done) < 1
probability soon: max(eventually done within 200 steps) >= 1
probability never: max(eventually tails == 80) == 0
probability ends: min(eventually (done || tails == 80)) == 1
`), properties.Options{KeepGoing: true})
	holding := map[string]bool{"sure": false, "unsure": true, "soon": false, "never": false, "ends": true}
	for name, holds := range holding {
		if result := report.Result(name); result.Cost == nil || (result.Verdict == properties.Holds) != holds {
			t.Errorf("%s is %v: %s", name, result.Verdict, result.Reason)
		}
	}
	if got := report.Result("sure").Value.String(); got != "just below 1" {
		t.Errorf("the probability is shown as %s", got)
	}
	// From no tails, a run of them succeeds with chance 3^-80, and is otherwise as likely to end as to begin again.
	if got, want := report.Result("never").Value.Value, 2*math.Pow(3, -80); math.Abs(got-want) > 1e-9*want {
		t.Errorf("the probability is %v, want %v", got, want)
	}
}

func TestTheLikelyRunFollowsTheSchedulerThatAttainsTheFigure(t *testing.T) {
	sys := systemOf(t, `
var skill: 1..3 = any
var at: enum { Start, Won, Lost } = Start
action careful when at == Start { random ok in bool weight (if ok then skill else 1); at = if ok then Won else Lost }
action rash when at == Start { random ok in bool weight (if ok then skill else 4); at = if ok then Won else Lost }
probability best: max(eventually at == Won) > 3 / 4
probability worst: min(eventually at == Won) > 1 / 5
`)
	report := check(t, sys, properties.Options{KeepGoing: true})
	for name, want := range map[string]string{"best": "3 careful true", "worst": "1 rash false"} {
		trace := report.Result(name).Trace
		if trace == nil || len(trace.Steps) != 1 || !replay(t, sys, trace).Violates {
			t.Fatalf("%s has no run of one step that violates it: %s", name, asJSON(t, report))
		}
		var skill system.Value
		for _, state := range trace.States() {
			skill = state.Variables[0].Value
		}
		move := trace.Steps[0].Moves[0]
		if got := fmt.Sprint(skill, " ", move.Action, " ", move.Choices[0].Value); got != want {
			t.Errorf("%s: the run is %s, want %s", name, got, want)
		}
	}
}

func TestWeightsThatAreNoDistributionAreErrors(t *testing.T) {
	systems := []model.System{
		systemOf(t, "var x: 0..2 = 0\naction a { random d in 0..1 weight 1 - x - d; x = 1 }"),
		systemOf(t, "var x: 0..2 = 0\naction a { random d in 0..1 weight 1 - x; x = 1 }"),
		systemOf(t, "var x: 0..2 = 0\naction a { random d in 0..1 weight 9223372036854775807 - x; x = 1 }"),
	}
	for i, sys := range systems {
		if report := check(t, sys, properties.Options{}); report.Verdict == properties.Holds {
			t.Errorf("spec %d holds", i)
		}
	}
	for _, weights := range [][]int{{2, -1}, {0, 0}, nil} {
		m := model.New[walker]("weights")
		m.Action("a", nil, func(_ *walker, turn *model.Turn) { turn.Weighted("d", weights...) })
		sys, err := m.System(t.Context())
		if err == nil && check(t, sys, properties.Options{}).Verdict == properties.Holds {
			t.Errorf("the weights %v are accepted", weights)
		}
	}
}

func TestTheLikelyRunDoesNotIdleAwayItsSteps(t *testing.T) {
	for _, steps := range []int{2, 3, 50, 1_000_000_000} {
		sys := systemOf(t, fmt.Sprintf(`
var heads: 0..2 = 0
action toss when heads < 2 { random side in 0..1; heads += side }
action idle { }
probability rare: max(eventually heads == 2 within %d steps) < 1 / 4
`, steps))
		report := check(t, sys, properties.Options{Memory: 64 << 20})
		trace := report.Result("rare").Trace
		if trace == nil || len(trace.Steps) != 2 || !replay(t, sys, trace).Violates {
			t.Errorf("within %d steps, there is no run of two steps that violates it: %s", steps, asJSON(t, report))
		}
	}
}

func TestAFigureIsShownApartFromAClaimThatItMisses(t *testing.T) {
	// The chance is 1/2 - 2^-37, and the mean is 2 - 2^-35.
	report := check(t, systemOf(t, `
var x: 0..3 = 0
var tosses: 0..36 = 0
action toss when x < 2 && tosses < 36 { random side in 0..3; x = side; tosses += 1 }
probability near: max(eventually x == 3) == 1 / 2
probability far: max(eventually x == 3) == 1 / 3
cost length: mean(steps) < 2
`), properties.Options{KeepGoing: true})
	for name, want := range map[string]string{"near": "0.49999999999", "far": "0.5", "length": "1.99999999997"} {
		if got := report.Result(name).Value.String(); got != want {
			t.Errorf("%s is shown as %s, want %s", name, got, want)
		}
	}
}
