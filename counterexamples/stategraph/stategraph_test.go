package stategraph_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/mc/mc/counterexamples/stategraph"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

type grid struct{ x, y uint8 }

// walk goes right and up on a grid of 3 by 2, which has 6 states and 7 steps.
func walk(name string) *model.Builder[grid] {
	m := model.New[grid](name)
	m.Action(name, func(s *grid) bool { return s.x < 2 }, func(s *grid, _ *model.Turn) { s.x++ })
	m.Action("up", func(s *grid) bool { return s.y < 1 }, func(s *grid, _ *model.Turn) { s.y++ })
	m.Final("arrives", func(s *grid) bool { return s.x == 2 })
	return m
}

func draw(t *testing.T, m *model.Builder[grid], maxStates int) (string, error) {
	t.Helper()
	sys, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	_, err = system.Fit(sys, func(sys model.System) error {
		narrator, err := sys.Narrator()
		if err != nil {
			return err
		}
		defer narrator.Close()
		return stategraph.Write(t.Context(), &out, sys.Info(), narrator, properties.JudgeState, maxStates)
	})
	return out.String(), err
}

func wantCounts(t *testing.T, m *model.Builder[grid], counts map[string]int) {
	t.Helper()
	dot, err := draw(t, m, 6)
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range counts {
		if got := len(regexp.MustCompile("(?m)"+pattern).FindAllString(dot, -1)); got != want {
			t.Errorf("%d matches of %s, want %d, in:\n%s", got, pattern, want, dot)
		}
	}
}

func TestStartFinalAndBadStatesAreMarked(t *testing.T) {
	m := walk("right")
	m.Invariant("dry", func(s *grid) bool { return *s != grid{1, 1} })
	m.StepInvariant("late", func(before, after *grid) bool { return before.x > 0 || before.y == after.y })
	wantCounts(t, m, map[string]int{
		`^  s\d \[`: 6, `^  s\d -> s\d`: 7, `start -> s0`: 1,
		`x = 0, y = 0.*penwidth`: 1, `x = 2, y = 1.*peripheries`: 1, `x = 1, y = 1.*violates dry.*fillcolor`: 1,
		`penwidth|peripheries|fillcolor`: 3, `violates late`: 1,
	})
}

func TestCutAndFailedStepsLeadToNoState(t *testing.T) {
	m := walk("right")
	m.Bound(func(s *grid) bool { return s.y == 0 })
	m.Action("slip", func(s *grid) bool { return s.x == 1 }, func(*grid, *model.Turn) { panic("ice") })
	wantCounts(t, m, map[string]int{`^  s\d \[`: 3, `-> s\d_cut`: 3, `s1 -> s1_error.*ice`: 1})
}

func TestNamesStayInsideTheirQuotes(t *testing.T) {
	dot, err := draw(t, walk("evil\"]; \\N &lt;\n\\"), 6)
	if err != nil {
		t.Fatal(err)
	}
	outside := regexp.MustCompile(`"([^"\\\n]|\\["\\l])*"`).ReplaceAllString(dot, "")
	if strings.ContainsAny(outside, `"\&;`) || !strings.Contains(dot, `evil\"]; \\N &amp;lt;`) {
		t.Errorf("got:\n%s", dot)
	}
}

func TestOneStateTooManyIsRefusedWithoutOutput(t *testing.T) {
	dot, err := draw(t, walk("right"), 5)
	if _, refused := errors.AsType[*stategraph.TooLarge](err); !refused || dot != "" {
		t.Errorf("got %v and %q", err, dot)
	}
}
