package lang_test

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// bySolver stands for the symbolic engine on a system whose diagrams are too costly.
const bySolver properties.Engine = "solver"

var inductionEngines = []properties.Engine{properties.Explicit, properties.Symbolic, bySolver}

// costly is a spec whose diagrams take so much work that the SAT solver takes over.
type costly struct {
	system.System
	system.Prover
}

func (c costly) DeclaredStates(ctx context.Context) (system.System, *system.Space, error) {
	whole, space, err := c.System.(system.Declarer).DeclaredStates(ctx)
	prover, _ := whole.(system.Prover)
	return costly{whole, prover}, space, err
}

func (c costly) Encode(ctx context.Context, view system.View, m *bdd.Manager) (*system.Symbolic, error) {
	m.Spend(1 << 40)
	return system.Encode(ctx, c.System, view, m)
}

// checkBy is properties.Check, which also takes the engine bySolver.
func checkBy(ctx context.Context, sys system.System, options properties.Options) (*properties.Report, error) {
	if options.Engine == bySolver {
		sys, options.Engine = costly{System: sys}, properties.Symbolic
	}
	return properties.Check(ctx, sys, options)
}

func TestTheSolverFindsBugsPlantedInPaxos(t *testing.T) {
	paxos, err := os.ReadFile("../../bench/models/paxos-proof.mc")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, planted, want string }{
		{"", "", "holds"},
		{"safe_at(b, v) && ", "", "fails in a step"},
		{"2 * len(q) > A", "3 * len(q) >= A", "fails in a step"},
		{"set[Message] = {}", "set[Message] = {Accept(0, 0, 0)}", "fails at the start"},
	} {
		text := strings.NewReplacer("B = 3", "B = 2", c.old, c.planted).Replace(string(paxos))
		sys, report := checkWith(t, text, properties.Options{Only: []string{"proof"}, Engine: bySolver})
		result := report.Result("proof")
		if got := inductionOutcome(result); got != c.want {
			t.Errorf("with %q for %q it %s, want that it %s", c.planted, c.old, got, c.want)
		} else if result.Trace != nil && stillViolates(sys, result.Trace) != nil {
			t.Errorf("with %q for %q the trace does not replay", c.planted, c.old)
		}
	}
}

func TestAProofByTheSolverHasNoCounts(t *testing.T) {
	const text = "var n: 0..7 = 0\naction a { n = (n + 2) % 8 }\ninductive p: n % 2 == 0"
	_, report := checkWith(t, text, properties.Options{Only: []string{"p"}, Engine: bySolver})
	written, err := json.Marshal(report)
	if report.Verdict != properties.Holds || !strings.Contains(string(written), `"states":null,"transitions":null`) {
		t.Errorf("got %s, %v", written, err)
	}
}

func TestTheSolverFindsTheForksOfAStart(t *testing.T) {
	for _, last := range []string{
		"inductive p: a != 5 || b != 2",
		"init { a = a + 0 / (a - 5 + b) }\ninductive p: true",
	} {
		text := "var a: 0..6 = any\nvar b: 0..2 = any\n" + last
		sys, report := checkWith(t, text, properties.Options{Only: []string{"p"}, Engine: bySolver})
		if p := report.Result("p"); inductionOutcome(p) != "fails at the start" || stillViolates(sys, p.Trace) != nil {
			t.Errorf("%s: got %+v", last, p)
		}
	}
}

func TestWhatTheSolverCannotEncodeStaysWithTheDiagrams(t *testing.T) {
	const text = `var n: 0..4095 = 0
		action a { choose k in 0..4095; require k < n; n = k }
		inductive p: !enabled(a)`
	_, report := checkWith(t, text, properties.Options{Only: []string{"p"}, Engine: bySolver})
	if report.Verdict != properties.Holds || report.States != 1 {
		t.Errorf("got %v in %d states", report.Verdict, report.States)
	}
}

// That 21 pigeons fit no 20 holes has no short proof by resolution.
func TestTheSolverStops(t *testing.T) {
	const text = `var hole: [0..20](0..19) = [0 for i in 0..20]
		var apart: bool = false
		action look when forall i, j in 0..20: i < j -> hole[i] != hole[j] { apart = true }
		inductive p: !apart`
	systems, err := compile(text, lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	report, err := checkBy(ctx, systems[0], properties.Options{Only: []string{"p"}, Engine: bySolver})
	if err != nil || report.Verdict != properties.Inconclusive {
		t.Errorf("got %+v, %v", report, err)
	}
}
