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
	var out strings.Builder
	if err := run(t.Context(), options{repeats: 1, quick: true}, &out, t.Output()); err != nil {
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
