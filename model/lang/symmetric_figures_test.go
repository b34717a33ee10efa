package lang_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// checkFigures checks the first instance of a spec with the explicit engine, and asks for every witness.
func checkFigures(text string, options properties.Options) (system.System, *properties.Report, error) {
	instances, err := instancesOf(text, lang.Setting{})
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	sys, err := instances[0].System(ctx)
	if err != nil {
		return nil, nil, err
	}
	options.KeepGoing, options.Witnesses, options.Engine = true, true, properties.Explicit
	options.Workers, options.Memory = 2, 128<<20
	report, err := properties.Check(ctx, sys, options)
	return sys, report, err
}

// sameFiguresAsUnreduced wants every verdict, figure, count and histogram to be that of a check without
// reductions, and every trace to save and replay. It returns the report with reductions.
func sameFiguresAsUnreduced(text string) (*properties.Report, error) {
	_, want, err := checkFigures(text, properties.Options{NoSymmetry: true, NoOrder: true, NoSlicing: true})
	if err != nil || want.Stopped != properties.Finished && want.Stopped != properties.AtViolation {
		return nil, errors.Join(errUndecided, err)
	}
	sys, got, err := checkFigures(text, properties.Options{})
	switch {
	case err != nil:
		return nil, err
	case got.Stopped == properties.OutOfTime:
		return nil, errUndecided
	case want.Result(properties.ErrorProperty) != nil && got.Result(properties.ErrorProperty) != nil:
		return got, nil // what else was found by then depends on the order of the search
	case len(got.Results) != len(want.Results):
		return nil, fmt.Errorf("%d results, but %d without reductions", len(got.Results), len(want.Results))
	}
	for i, result := range got.Results {
		unreduced := want.Results[i]
		if exactPart(result) != exactPart(unreduced) {
			return nil, fmt.Errorf("%s, but without reductions %s", exactPart(result), exactPart(unreduced))
		}
		if result.Cost != nil {
			a, b := result.Value.Value, unreduced.Value.Value
			if a != b && !(math.Abs(a-b) <= result.ErrorBound+unreduced.ErrorBound+1e-15*a && !math.IsInf(a+b, 0)) {
				return nil, fmt.Errorf("%s is %v, but without reductions %v", result.Name, a, b)
			}
		}
		if err := savesAndReplays(sys, result); err != nil {
			return nil, fmt.Errorf("the trace of %s: %w", result.Name, err)
		}
	}
	return got, nil
}

func exactPart(r properties.Result) string {
	text := fmt.Sprint(r.Name, " ", r.Verdict, " ", r.Vacuous, " ", r.Cost != nil, " ", r.Trace != nil)
	if s := r.Stabilization; s != nil {
		text += fmt.Sprint(" ", s.Closure, s.Convergence, s.Worst, s.Exact())
	}
	return text
}

func savesAndReplays(sys system.System, result properties.Result) error {
	if result.Trace == nil {
		return nil
	}
	saved, err := result.Trace.MarshalJSON()
	if err != nil {
		return err
	}
	trace, err := counterexamples.Read(bytes.NewReader(saved))
	if err != nil {
		return err
	}
	// The names of these costs say what a run that attains them must show. A fault may be no step.
	faults := sys.Info().Assumptions.Faults
	if strings.HasSuffix(result.Name, "_steps") && !result.Value.Unbounded() && (faults == "" || faults == "none") {
		if steps := len(trace.Steps) - trace.CountsFrom; float64(steps) != result.Value.Value {
			return fmt.Errorf("it has %d steps, and not %v", steps, result.Value)
		}
	}
	replayed, err := properties.Replay(context.Background(), sys, trace)
	violated := result.Verdict == properties.Violated
	if err == nil && (!replayed.Runs || replayed.Violates != violated) {
		err = fmt.Errorf("the property is %v, but the replay says %+v", result.Verdict, replayed)
	}
	return err
}

// compareRandomSpecs tests sameFiguresAsUnreduced on the specs for one in every few seeds.
func compareRandomSpecs(t *testing.T, oneIn uint64, generate func(seed uint64) string) {
	reduced, reasons := 0, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+max(*seeds/oneIn, 1); seed++ {
		text := generate(seed)
		report, err := sameFiguresAsUnreduced(text)
		switch {
		case errors.Is(err, errUndecided):
			reasons["undecided"]++
		case err != nil:
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		case report.SymmetryOff != nil:
			words := strings.Fields(report.SymmetryOff.Reason)
			reasons[strings.Join(words[1:5], " ")]++
		case slices.Contains(report.Reductions, "symmetry"):
			reduced++
		}
	}
	t.Logf("%d specs were checked under symmetry; the others: %v", reduced, reasons)
	if *seeds >= 100 && reduced == 0 {
		t.Error("that is too few")
	}
}

func TestSymmetryKeepsStabilizationInRandomSpecs(t *testing.T) {
	compareRandomSpecs(t, 20, func(seed uint64) string {
		spec := specgen.GenerateInterchangeable(seed)
		text := fmt.Sprintf("stabilizes settles: %s\n", spec.Condition)
		if seed%10 == 9 && !strings.Contains(spec.Text, "faults") {
			return spec.Text + text + "faults corrupt=1\ncost usual: mean(steps until " + spec.Condition + ")\n"
		}
		if seed%3 == 0 {
			return spec.Text + text
		}
		if strings.Contains(spec.Text, "faults") {
			return spec.Anywhere + text
		}
		return spec.Anywhere + text + fmt.Sprintf("cost most_steps: max(steps until %s)\n", spec.Condition)
	})
}

// Each of 42 counters falls to 0 by itself, so the histogram has the coefficients of (1 + x + x^2)^42.
func TestOrbitsCountPastSixtyFourBits(t *testing.T) {
	const text = `process P[42] symmetric {
    var x: 0..2 = any
    action fall when x > 0 { x -= 1 }
}
stabilizes settles: forall p in P: p.x == 0
`
	want := []*big.Int{big.NewInt(1)}
	for range 42 {
		product := make([]*big.Int, len(want)+2)
		for i := range product {
			product[i] = new(big.Int)
			for _, count := range want[max(i-2, 0):min(i+1, len(want))] {
				product[i].Add(product[i], count)
			}
		}
		want = product
	}
	_, report, err := checkFigures(text, properties.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result := report.Result("settles")
	if result.Verdict != properties.Holds || fmt.Sprint(result.Stabilization.Exact().Histogram) != fmt.Sprint(want) {
		t.Errorf("got %s, want %v", exactPart(*result), want)
	}
}

// figuresAbout has sets of properties, in which $ is a condition and # another.
var figuresAbout = []string{
	"cost most_steps: max(steps until $)\ncost least_steps: min(steps until $)\ncost wide: max(moves until $)",
	"cost usual: mean(steps until $)\ncost total: mean(moves)\ncost late: mean(steps from # until $)",
	"cost worst: max_mean(moves until $)\ncost best: min_mean(steps until $)",
	"almost_surely sure: eventually $",
	"cost firsts: max(steps(a0) until $)\ncost fewest: min(steps(a0) from # until $)",
	"probability least: min(eventually $)\nprobability most: max(eventually $)\nprobability usual: mean(eventually $)",
	"cost whole: max(moves)\ncost cheapest: min(steps)",
	"cost usual: mean(steps(a0) until $)\ninvariant safe: !(#)\nreachable met: $",
	"cost worst: max_mean(steps)\ncost best: min_mean(moves)",
	"cost longest: max(rounds until $)\ncost usual: mean(rounds until $)",
	"probability soon: max(eventually $ within 2 steps)\nprobability first: min(# until $)",
}

func TestSymmetryKeepsFiguresInRandomSpecs(t *testing.T) {
	compareRandomSpecs(t, 9, func(seed uint64) string {
		spec := specgen.GenerateInterchangeable(seed)
		about := strings.NewReplacer("$", "("+spec.Condition+")", "#", "(exists p in P: forall q in P: p.x == q.x)")
		text, figures := []string{spec.Text, spec.Anywhere}[seed%2], figuresAbout[seed%uint64(len(figuresAbout))]
		if strings.Contains(text, "daemon synchronous") && seed%3 == 0 {
			figures = "cost longest: max(rounds until $)\ncost usual: mean(rounds from # until $)"
		}
		return text + about.Replace(figures)
	})
}

// These specs have messages, faults and init blocks, and end because each process has only so much fuel.
func TestSymmetryKeepsFiguresInRandomProtocols(t *testing.T) {
	about := strings.NewReplacer(
		"$", "(exists p in P: p.fuel == 0)", "#", "(exists p, q in P: p.fuel != q.fuel)", "steps(a0)", "sent")
	compareRandomSpecs(t, 20, func(seed uint64) string {
		options := specgen.Mixed(seed)
		options.Symmetric, options.Calculator = true, false
		text, figures := specgen.Generate(seed, options), figuresAbout[seed%uint64(len(figuresAbout))]
		if seed%3 == 0 {
			figures = "cost usual: mean(steps(a0))\ncost worst: max_mean(steps until $)"
		}
		if !strings.Contains(text, "message ") {
			figures = strings.ReplaceAll(figures, "steps(a0)", "moves")
		}
		// A temporal property would switch symmetry off.
		isTemporal := func(line string) bool { return strings.HasPrefix(line, "temporal ") }
		return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isTemporal), "\n") + about.Replace(figures)
	})
}

func TestWhereFiguresUseSymmetry(t *testing.T) {
	const frame = `message Token
var turn: Node? = none
def first(): Node {
    for p in Node { return p }
    return the(p in Node: true)
}
process Node[3] symmetric {
    var x: 0..2 = %s
    action fall when x > 0 { random less in 0..x-1; x = less }
    on Token { x = max(x - 1, 0) }
    %s
}
def low = forall p in Node: p.x == 0
%s
`
	const (
		mean    = "cost c: mean(steps until low)\ncost most_steps: max(steps until low)\ncost d: max_mean(sent)"
		polling = "action poll when x == 0 && !low {}"
		passing = "action pass(q in Node) when x == 2 && q.x == 2 && q != self && turn != q { turn = q }"
	)
	for _, c := range []struct{ start, inProcess, atTop, reason string }{
		// Orbits of different sizes, starts that repeat, and starts that are not symmetric.
		{"any", "", mean, ""},
		{"0", "init { choose a in 0..3; x = min(a, 2) }", mean, ""},
		{"0", "init { random a in 0..3; x = min(a, 2) }", mean, ""},
		{"0", "", "init { choose p in Node; p.x = 1; first().x = 2 }\n" + mean, ""},
		{"1", "init { choose a in bool; if a { send Token to self } }", "network lossy\ncost c: mean(sent)", ""},
		{"any", "", "faults recover=1\n" + mean, ""},
		// A turn of this loop among representatives leads to another real state.
		{"any", passing, mean, ""},
		{"any", polling, "fairness none\nalmost_surely a: eventually low", ""},
		{"any", polling, "cost c: max(steps until low)", ""},
		// Each process is enabled in every state of these loops, so one that only polls is unfair.
		{"any", polling, "almost_surely a: eventually low\n" + mean, "whether a loop is fair"},
		{"any", polling, "cost c: max(steps(fall) until low)", "whether a loop is fair"},
		{"any", polling, "probability p: min(eventually low)", "whether a loop is fair"},
		{"any", "", "cost c: max(steps until first().x == 0)", "order of this loop"},
		{"any", "", "probability p: max(first().x > 0 until low)", "order of this loop"},
		{"any", "action tip { random p in Node weight (if p == first() then 2 else 1); turn = p }", mean, "this loop"},
		{"any", "", "cost c: max(time)", "counts time"},
		{"any", "", "cost c: max(rounds)", "counts rounds"},
		{"any", "", "daemon synchronous\nfaults crash=1\ncost c: max(rounds)\ncost d: mean(rounds until low)", ""},
		{"any", "", "network synchronous\ncost c: mean(rounds until low)", ""},
		{"any", "", "daemon synchronous\nfaults recover=2\ncost c: mean(rounds)", "may take several steps"},
		{"any", "", mean + "\ntemporal ends: terminates", "needs the whole state graph"},
	} {
		report, err := sameFiguresAsUnreduced(fmt.Sprintf(frame, c.start, c.inProcess, c.atTop))
		switch {
		case err != nil:
			t.Errorf("%+v: %v", c, err)
		case slices.Contains(report.Reductions, "symmetry") != (c.reason == ""),
			c.reason != "" && !strings.Contains(fmt.Sprint(report.SymmetryOff), c.reason):
			t.Errorf("%+v has the reductions %v, and symmetry is off for %v", c, report.Reductions, report.SymmetryOff)
		}
	}
}

// The graph of the mean uses symmetry, so the report must say which property does without.
func TestPassWithoutSymmetryNamesItsProperty(t *testing.T) {
	const frame = `process P[2] symmetric {
    var x: 0..%d = 0
    var root = false
    action fall when x > 0 && !root { x = 0 }
}
init { %s }
stabilizes settles: forall p in P: p.root || p.x == 0
cost usual: mean(steps)
`
	for reason, text := range map[string]string{
		"so few renamings": fmt.Sprintf(frame, 99, "choose p in P; p.root = true"),
		"of the inputs":    fmt.Sprintf(frame, 1, "for p in P { p.root = !(exists q in P: q.root) }"),
	} {
		_, report, err := checkFigures(text, properties.Options{})
		if err != nil {
			t.Fatal(err)
		}
		off := fmt.Sprint(report.SymmetryOff)
		if !slices.Contains(report.Reductions, "symmetry") ||
			!strings.Contains(off, "for settles, ") || !strings.Contains(off, reason) {
			t.Errorf("%s: the reductions are %v, and symmetry is off for %s", reason, report.Reductions, off)
		}
	}
}

// Every k can lead to each target, but only 2 does so with the chances that attain the figure.
func TestLiftedRunsKeepTheSchedulersChoice(t *testing.T) {
	const frame = `fairness none
deadlock allowed
message M
process P[2] symmetric {
    var x: 0..2 = 0
    action play%s
    on M { }
}
def won = exists p in P: p.x == 2
%s
`
	const (
		safe    = "(k in 1..3) when x < 2 { random r in 0..1; x = if r == 0 then 0 else if k == 2 then 1 else 2 }"
		once    = " when forall p in P: p.x == 0 "
		odds    = "random r in 0..2; x = if r < 2 - abs(k - 2) then 2 else 1"
		nested  = "random r in 0..1; random s in 0..r; x = if r + s == abs(k - 2) then 2 else 1"
		lottery = "probability p: max(eventually won)"
	)
	for _, c := range []struct{ action, properties string }{
		{safe, "almost_surely a: eventually won\ncost c: max_mean(steps until won)"},
		{"(k in 1..3)" + once + "{ " + odds + " }", lottery},
		{once + "{ choose k in 1..3; " + odds + " }", lottery},
		{"(k in 1..3)" + once + "{ " + nested + " }", lottery},
		{"(k in 1..3)" + once + "{ " + odds + "; send M to P }", "network lossy\n" + lottery},
		{"(k in 1..3)" + once + "{ " + odds + " }", "daemon synchronous\n" + lottery},
	} {
		report, err := sameFiguresAsUnreduced(fmt.Sprintf(frame, c.action, c.properties))
		if err != nil || !slices.Contains(report.Reductions, "symmetry") {
			t.Fatalf("%+v is not checked under symmetry: %v", c, err)
		}
		var picked []int64
		for _, result := range report.Results {
			if result.Trace != nil {
				picked = append(picked, valuesOfK(result.Trace)...)
			}
		}
		if len(picked) == 0 || slices.ContainsFunc(picked, func(k int64) bool { return k != 2 }) {
			t.Errorf("%+v: the runs pick k = %v, want only 2", c, picked)
		}
	}
}

// valuesOfK lists the arguments and choices of a run that are named k.
func valuesOfK(trace *counterexamples.Trace) (values []int64) {
	for _, step := range trace.Steps {
		for _, move := range step.Moves {
			bindings := slices.Clone(move.Args)
			for _, choice := range move.Choices {
				bindings = append(bindings, choice.Binding)
			}
			for _, binding := range bindings {
				if binding.Name == "k" {
					values = append(values, binding.Value.Int)
				}
			}
		}
	}
	return values
}

// Each of 42 counters is 0, 1 or 2 at the start, with equal chances, and falls to 0 by itself.
func TestFiguresOverMoreStartsThanCanBeMade(t *testing.T) {
	const text = `process P[42] symmetric {
    var x: 0..2 = any
    action fall when x > 0 { x -= 1 }
}
cost usual: mean(moves) == 42
cost most_steps: max(moves) == 84
probability short: mean(eventually (forall p in P: p.x == 0) within 1 steps)
invariant rare: count(p in P: p.x == 2) != 41
deadlock allowed
`
	sys, report, err := checkFigures(text, properties.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range report.Results {
		holds := result.Verdict == properties.Holds
		if err := savesAndReplays(sys, result); err != nil || holds == (result.Name == "rare") {
			t.Errorf("%s: %v", exactPart(result), err)
		}
	}
	if got, want := report.Result("short").Value.Value, 43/math.Pow(3, 42); math.Abs(got/want-1) > 1e-9 {
		t.Errorf("the probability is %v, want %v", got, want)
	}
}
