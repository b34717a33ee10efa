package report

import (
	"strings"
	"testing"

	"github.com/mc/mc/properties"
)

func textOf(check *Check) string {
	var out strings.Builder
	check.WriteText(&out, Style{})
	return out.String()
}

func TestAProofWithoutCountsShowsNone(t *testing.T) {
	results := []properties.Result{{Name: "p", Kind: "inductive", Verdict: properties.Holds}}
	counted := &properties.Report{Verdict: properties.Holds, Results: results, States: 7, Transitions: 9}
	proved := *counted
	proved.States, proved.Transitions = properties.NotCounted, properties.NotCounted
	for _, check := range []*Check{checkOf(&proved), checkOf(&proved, counted), checkOf(counted, &proved)} {
		if text := textOf(check); !strings.Contains(text, "uncounted states (SAT solver)") {
			t.Errorf("got\n%s", text)
		}
	}
	if row := firstRow(t, checkOf(&proved)); row["states"] != "" || row["transitions"] != "" {
		t.Errorf("got %v", row)
	}
}

func TestAStoppedInductionDoesNotSpeakOfStartStates(t *testing.T) {
	for kind, want := range map[string]bool{"inductive": false, "invariant": true} {
		text := textOf(checkOf(&properties.Report{
			Verdict: properties.Inconclusive, Stopped: properties.OutOfTime, Depth: -1,
			Results: []properties.Result{{Name: "p", Kind: kind, Verdict: properties.Inconclusive}},
		}))
		if !strings.Contains(text, "time ran out") || strings.Contains(text, "start states") != want {
			t.Errorf("%s: got\n%s", kind, text)
		}
	}
}
