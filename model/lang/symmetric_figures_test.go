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
	// The names of these costs say what a run that attains them must show.
	if strings.HasSuffix(result.Name, "_steps") && !result.Value.Unbounded() && trace.Ending != counterexamples.Loops {
		if steps := len(trace.Steps) - trace.CountsFrom; float64(steps) != result.Value.Value {
			return fmt.Errorf("it has %d steps, and not %v", steps, result.Value)
		}
	}
	replayed, err := properties.Replay(context.Background(), sys, trace)
	if violated := result.Verdict == properties.Violated; err == nil && (!replayed.Runs || replayed.Violates != violated) {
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
			t.Logf("seed %d: %v", seed, err)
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
