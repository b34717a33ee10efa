package quickcheck

import (
	"context"
	"regexp"
	"testing"
	"time"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

var patient = Limits{sweep.Budget{Workers: 1, Memory: 512 << 20}, time.Minute}

type want struct {
	line    int
	level   lsp.Level
	message string // a regular expression
}

func expect(t *testing.T, marks []lsp.Mark, wants ...want) {
	t.Helper()
	if len(marks) != len(wants) {
		t.Fatalf("got %+v, want %+v", marks, wants)
	}
	for i, w := range wants {
		m := marks[i]
		if m.At.Line != w.line || m.Level != w.level || !regexp.MustCompile(w.message).MatchString(m.Message) {
			t.Errorf("got %+v, want %+v", m, w)
		}
	}
}

func parse(t *testing.T, text string) *lang.Spec {
	t.Helper()
	spec, err := lang.Parse("a.mc", text)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

const counter = "param N = 3\nvar x: 0..N = 0\naction up { x = (x + 1) % (N + 1) }\n"

func TestEachPropertyIsMarked(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		wants []want
	}{
		"past a violation": {counter + "invariant low: x < 2\ninvariant fits: x <= N\nreachable over: x > N", []want{
			{4, lsp.Bad, `(?s)^invariant low is violated after 2 steps, for N=3\n.*x is 2`},
			{5, lsp.Good, `^fits holds for N=3$`},
			{6, lsp.Bad, `^over is violated`},
		}},
		"a figure": {counter + "cost top: max(steps until x == N)", []want{{4, lsp.Good, `^top holds for N=3: 3$`}}},
		"vacuous":  {counter + "invariant v: x > N -> x == 0", []want{{4, lsp.Doubtful, `^v holds vacuously`}}},
		"bounds": {"var x = 0\naction up { x += 1 }\nbound b: x < 4\ninvariant low: x < 9", []want{
			{4, lsp.Good, `^low holds within bounds$`},
		}},
		"only built-in properties": {counter, []want{{0, lsp.Good, `^deadlock holds`}}},
		"the assertion that fails": {counter + "action a { assert x >= 0 }\naction b { assert x < 1 }", []want{
			{5, lsp.Bad, `is violated after 2 steps`},
		}},
		"a run-time error": {"var x: 0..1 = 0\naction up { x += 1 }\ninvariant low: x < 5", []want{
			{3, lsp.Doubtful, `^low is inconclusive: a run-time error left states unexplored$`},
			{0, lsp.Doubtful, `^deadlock is inconclusive`},
			{2, lsp.Bad, `^error after 2 steps`},
		}},
		// A connected graph on three nodes has two or three edges.
		"the figures of a family": {"process P[3] on graphs {}\nvar x = 0\naction up when x < edges { x += 1 }\n" +
			"deadlock allowed\ncost all: max(steps)", []want{{5, lsp.Good, `^all holds on 4 graphs: 2\.\.3$`}}},
		"a requirement": {counter + "require N > 5\ninvariant fits: x <= N", []want{{4, lsp.Bad, `^not checked: `}}},
		// There are two trees on four nodes, the line and the star. Only the star has a node of degree 3.
		"a family": {"process P[4] on trees {}\ndeadlock allowed\n" +
			"invariant thin: forall p in P: len(neighbors(p)) < 3\n" +
			"invariant joined: forall p in P: len(neighbors(p)) > 0",
			[]want{{3, lsp.Bad, `violated at the start, for graph\(`}, {4, lsp.Good, `^joined holds on \d+ graphs$`}}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, patient.Check(t.Context(), parse(t, c.text)), c.wants...) })
	}
}

func TestWhatIsNotExploredIsInconclusive(t *testing.T) {
	const endless = "var x = 0\nvar y = 0\naction a { x += 1 }\naction b { y += 1 }\ninvariant signs: x + y >= 0"
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	hasty, cramped := patient, patient
	hasty.Time, cramped.Memory = 100*time.Millisecond, 4<<20
	for name, marks := range map[string][]lsp.Mark{
		"time":    hasty.Check(t.Context(), parse(t, endless)),
		"memory":  cramped.Check(t.Context(), parse(t, endless)),
		"an edit": patient.Check(cancelled, parse(t, counter+"invariant fits: x <= N")),
	} {
		if len(marks) == 0 {
			t.Errorf("%s: no marks", name)
		}
		for _, mark := range marks {
			const message = ` is inconclusive: \w.*; mc check can search for longer$`
			expect(t, []lsp.Mark{mark}, want{mark.At.Line, lsp.Doubtful, message})
		}
	}
}

func TestAFamilyThatWasCutShortDoesNotHold(t *testing.T) {
	spec := parse(t, "process P[4] on trees {}\ndeadlock allowed\n"+
		"invariant joined: forall p in P: len(neighbors(p)) > 0")
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	check, err := checking.All(ctx, instances, sweep.Job{}, patient.Budget, stopAfterOne{cancel})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, marks(check)[:1], want{3, lsp.Doubtful, `^joined is inconclusive`})
}

type stopAfterOne struct{ stop func() }

func (stopAfterOne) Update(string, properties.Progress) {}
func (s stopAfterOne) Finished()                        { s.stop() }
