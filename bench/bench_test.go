package main

import (
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestEveryRowRunsAndTheToolsAgree(t *testing.T) {
	if testing.Short() {
		t.Skip("needs half a minute")
	}
	skip := t.Skip
	if os.Getenv("CI") != "" {
		skip = t.Fatal
	}
	for _, tool := range []string{"spin", "rumur", "gcc"} {
		if _, err := exec.LookPath(tool); err != nil {
			skip("needs spin, rumur and gcc:", err)
		}
	}
	var names []string
	for _, s := range suites {
		if s.name != "playground" { // which is tested with the browsers
			names = append(names, s.name)
		}
	}
	var out strings.Builder
	if err := run(t.Context(), options{suites: names, repeats: 1, quick: true}, &out, t.Output()); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	if !strings.Contains(out.String(), "over 6 models: geometric mean") {
		t.Errorf("the peers were not compared:\n%s", &out)
	}
}

func TestUnequalCountsRefuseTheRow(t *testing.T) {
	var out strings.Builder
	b := &bench{ctx: t.Context(), out: &out, log: io.Discard}
	b.table("title", "model", "time", "ratio").add("m", "m N=1", func(r *row) []string {
		r.agree(measure{seconds: 1, states: 10}, measure{}, measure{seconds: 1, states: 11})
		return []string{"1 s", "9x"}
	})
	if len(b.refused) != 1 || !strings.HasSuffix(out.String(), "| m N=1 | refused | – |\n") {
		t.Errorf("refused %q, and printed:\n%s", b.refused, &out)
	}
}

func TestSpinCountsOnlyAfterAWholeSearch(t *testing.T) {
	const stored = "\n 1.4247e+08 states, stored (3 visited)\n"
	if n, err := spinStates([]byte("errors: 0" + stored)); n != 142470000 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	for _, trouble := range []string{
		"errors: 1", "error: max search depth too small", "Warning: Search not completed",
	} {
		if _, err := spinStates([]byte(trouble + stored)); err == nil {
			t.Errorf("accepted %q", trouble)
		}
	}
}

func TestGeometricMean(t *testing.T) {
	if got := geometricMean([]float64{2, 4, 64}); math.Abs(got-8) > 1e-9 {
		t.Errorf("got %v, want 8", got)
	}
}

func TestLTSminCountsOnlyAfterAWholeSearch(t *testing.T) {
	const explored = "\nprom2lts-mc( 0/ 2): Explored 357 states 2296 transitions, fanout: 6.431\n"
	if n, err := ltsminStates([]byte("~17 levels ~100 states" + explored)); n != 357 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
	for _, trouble := range []string{"Error action 'assert' found at depth 6!", "Error: tree leafs table full!"} {
		if _, err := ltsminStates([]byte(trouble + explored)); err == nil {
			t.Errorf("accepted %q", trouble)
		}
	}
}

func TestSizesBecomeLiteral(t *testing.T) {
	got := literalSizes("byte a[(2 * 4)]; chan c = [(2 * 4 - 1)] of { byte }; a[i + 1] = a[3]")
	if want := "byte a[8]; chan c = [7] of { byte }; a[i + 1] = a[3]"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestARatioIsShownBesideItsTarget(t *testing.T) {
	for want, got := range map[string]string{
		"2.00x (target at most 2x: met)":      atMost(2).judge(2),
		"2.01x (target at most 2x: missed)":   atMost(2).judge(2.01),
		"15.0x (target at least 15x: met)":    atLeast(15).judge(15),
		"14.9x (target at least 15x: missed)": atLeast(15).judge(14.9),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, unmeasured := range []float64{0, math.Inf(1), math.NaN()} {
		if got := atMost(2).judge(unmeasured); got != unknown {
			t.Errorf("%v is %q", unmeasured, got)
		}
	}
}
