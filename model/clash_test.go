package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// Each pair of statements is checked as a spec and in Go.
func TestMoversClashAsInASpec(t *testing.T) {
	type state struct {
		x, y  bool
		n     int
		queue model.Queue[bool, [2]bool]
		done  [2]bool
	}
	const globals = "var x = false\nvar y = false\nvar n = 0\nvar queue: seq[bool] = []\nfinal ends: true\n"
	const process = "process P%d { var done = false\n action go when !P0.done && !P1.done { done = true; %s } }\n"
	type statement struct {
		text string
		run  func(*state, *model.Turn)
	}
	statements := []statement{
		{"x = true", func(s *state, _ *model.Turn) { s.x = true }},
		{"n = 256", func(s *state, _ *model.Turn) { s.n = 256 }},
		{"queue = [false]", func(s *state, _ *model.Turn) { s.queue.Push(false) }},
		{"x = false", func(s *state, _ *model.Turn) { s.x = false }},
		{"y = x", func(s *state, _ *model.Turn) { s.y = s.x }},
		{"n = n * 2", func(s *state, _ *model.Turn) { s.n *= 2 }},
		{"queue = []", func(s *state, _ *model.Turn) { s.queue = model.Queue[bool, [2]bool]{} }},
		{"y = 1 / (256 - n) > 0", func(s *state, _ *model.Turn) { s.y = 1/(256-s.n) > 0 }},
		{"choose i in 0..n + 1; if i == 1 { n = 0 }", func(s *state, turn *model.Turn) {
			if turn.Choose("i", s.n+2) == 1 {
				s.n = 0
			}
		}},
	}
	for i, a := range statements[:3] { // those that change something
		for j, b := range statements {
			daemon := []model.Daemon{model.Synchronous, model.Distributed}[(i+j)%2]
			text := fmt.Sprintf("daemon %s\n%s", daemon, globals)
			m := model.New[state]("clash")
			m.Daemon(daemon)
			m.Final("ends", func(*state) bool { return true })
			// Only start states are expanded: a process is done once either has moved.
			for p, own := range []statement{a, b} {
				text += fmt.Sprintf(process, p, own.text)
				m.Process(fmt.Sprint("P", p)).Action("go",
					func(s *state) bool { return s.done == [2]bool{} },
					func(s *state, turn *model.Turn) { s.done[p] = true; own.run(s, turn) })
			}
			instance := must(must(lang.Parse("clash.mc", text)).Instances(lang.Setting{}))[0]
			want := must(properties.Check(t.Context(), must(instance.System(t.Context())), properties.Options{}))
			if got := check(t, m); got.Verdict != want.Verdict {
				t.Errorf("%s against %s, %s: %v in Go, %v as a spec", a.text, b.text, daemon, got.Verdict, want.Verdict)
			}
		}
	}
}

func TestAnOverwriteNamesBothActions(t *testing.T) {
	m := model.New[struct{ x bool }]("clash")
	m.Daemon(model.Synchronous)
	m.Process("A").Action("clear", nil, func(s *struct{ x bool }, _ *model.Turn) { s.x = false })
	m.Process("B").Action("set", nil, func(s *struct{ x bool }, _ *model.Turn) { s.x = true })
	result := check(t, m).Result(properties.ErrorProperty)
	if result == nil {
		t.Fatal("no error")
	}
	wantText(t, string(must(result.Trace.MarshalJSON())), "A.clear would overwrite the change of B.set")
}

func TestADaemonWithTooManyStepsIsRefusedAtOnce(t *testing.T) {
	for _, failing := range []bool{false, true} {
		m := model.New[pair]("crowd")
		m.Daemon(model.Synchronous)
		for _, p := range m.Processes("P", 60) {
			p.Action("idle", nil, func(_ *pair, turn *model.Turn) { turn.Choose("c", 2) })
		}
		if failing { // every step has this mover, so there is none
			m.Action("fail", nil, func(*pair, *model.Turn) { panic("failed") })
		}
		report, err := properties.Check(t.Context(), must(m.System(t.Context())), properties.Options{})
		if refused := strings.Contains(fmt.Sprint(err), "successors"); refused == failing {
			t.Fatalf("failing %v: %v", failing, err)
		}
		if failing && report.Result(properties.ErrorProperty) == nil {
			t.Errorf("no error: %+v", report)
		}
	}
}
