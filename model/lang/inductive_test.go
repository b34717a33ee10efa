package lang_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

var bothEngines = []properties.Engine{properties.Explicit, properties.Symbolic}

func naiveGraph(t *testing.T, text string) *naive.Graph {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte(text), nil }
	graphs, err := interpret("spec.mc", read, lang.Setting{}, 1<<20)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return graphs[0]
}

func checkWith(t *testing.T, text string, options properties.Options) (system.System, *properties.Report) {
	t.Helper()
	systems, err := compile(text, lang.Setting{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	report, err := checkBy(context.Background(), systems[0], options)
	if err != nil {
		t.Fatalf("%s engine: %v\n%s", options.Engine, err, text)
	}
	return systems[0], report
}

// bruteInduction decides induction with the naive interpreter. Once every variable starts from any value,
// all the states of the declared types are reachable. It also counts the states that satisfy the condition.
func bruteInduction(t *testing.T, spec specgen.Finite) (outcome string, states int64) {
	claim := "invariant p: " + spec.Condition
	outside := func(node *naive.Node) bool { return !slices.Contains(node.True, "p") }
	if slices.ContainsFunc(naiveGraph(t, spec.Text+claim).Start.Targets, outside) {
		return "fails at the start", 0
	}
	for _, node := range naiveGraph(t, spec.Anywhere+claim).Nodes {
		if outside(node) {
			continue
		}
		if slices.Contains(node.Failures, naive.Error) || slices.ContainsFunc(node.Targets, outside) {
			return "fails in a step", 0
		}
		states++
	}
	return "holds", states
}

func inductionOutcome(result *properties.Result) string {
	switch {
	case result.Verdict != properties.Violated:
		return result.Verdict.String()
	case result.Trace.Anywhere && len(result.Trace.Steps) == 1:
		return "fails in a step"
	case !result.Trace.Anywhere && len(result.Trace.Steps) == 0:
		return "fails at the start"
	}
	return "has a trace of another shape"
}

func TestInductionAgreesWithBruteForce(t *testing.T) {
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			spec := specgen.GenerateFinite(seed, true)
			want, states := bruteInduction(t, spec)
			seen[want]++
			text := spec.Text + "inductive p: " + spec.Condition
			for _, engine := range inductionEngines {
				sys, report := checkWith(t, text, properties.Options{Only: []string{"p"}, Engine: engine})
				result := report.Result("p")
				if got := inductionOutcome(result); got != want {
					t.Fatalf("%s engine: it %s, want that it %s\n%s", engine, got, want, text)
				}
				// With restarts, states that differ only in how many faults are left count as one.
				counted := !slices.ContainsFunc([]string{"recover=1", "recover=2"}, func(faults string) bool {
					return report.Assumptions.Faults == faults
				})
				if report.States == properties.NotCounted {
					seen["is proved by the "+string(engine)]++
				} else if want == "holds" && counted && report.States != states {
					t.Errorf("%s engine: %d states satisfy it, want %d\n%s", engine, report.States, states, text)
				}
				if result.Trace == nil {
					continue
				}
				if err := stillViolates(sys, result.Trace); err != nil {
					t.Errorf("%s engine: the replay differs: %v\n%s", engine, err, text)
				}
			}
		})
	}
	if *seeds >= 100 && len(seen) < 4 {
		t.Errorf("the random specs cover only %v", seen)
	}
	t.Log(seen)
}
