package mctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type light uint8

func (l light) String() string { return [...]string{"Red", "Green"}[l] }

type crossing struct {
	cars  int
	Light [2]struct{ color light }
}

func lights() *model.Builder[crossing] {
	m := model.New[crossing]("lights")
	for i, p := range m.Processes("Light", 2) {
		p.Action(
			"switch",
			func(*crossing) bool { return true },
			func(s *crossing, _ *model.Turn) { s.Light[i].color ^= 1 },
		)
		p.Action(
			"pass",
			func(s *crossing) bool { return s.Light[i].color == 1 },
			func(s *crossing, _ *model.Turn) { s.cars += 1000 },
		)
	}
	m.Invariant("safe", func(s *crossing) bool { return s.Light[0].color&s.Light[1].color == 0 })
	m.Bound(func(s *crossing) bool { return s.cars < 2000 })
	return m
}

func TestLogsOfAGoModel(t *testing.T) {
	const good = `{"process":"Light[1]","action":"switch","state":{"color":"Green","Light[0].color":0}}` + "\n"
	passes := strings.Repeat(`{"action":"pass"}`+"\n", 99) + `{"state":{"cars":100000}}`
	validate := func(text string, options ...Option) func(testing.TB) {
		return func(t testing.TB) {
			Validate(t, lights(), []properties.Log{{Name: "log", Reader: strings.NewReader(text)}}, options...)
		}
	}
	s := &spy{TB: t}
	s.expect(validate(good + passes))
	s.expect(validate(passes, Hidden("switch")))
	s.expect(validate(passes), "rejected: log:1: pass is not possible there")
	s.expect(validate(passes, RejectedAt("log", 1)))
	s.expect(validate(passes, RejectedAt("log", 2)), "expected a rejection at log:2")
	s.expect(validate(good, RejectedAt("log", 1)), "but a run explains")
	s.expect(validate(good+`{"process":"Light[0]"}`), "log:2", "invariant safe is violated after 2 steps")
	s.expect(validate(`{"action":"fly"}`), "fatal: log:1:")
	s.expect(validate(good, Hidden("fly")), "fatal:", "cannot be hidden")
	s.expect(validate(good, Fails("safe")), "fatal:")
	s.expect(func(t testing.TB) { Check(t, lights(), Hidden("pass")) }, "fatal:")
}

func TestTheLogOfARandomRunOfAGoModelIsAccepted(t *testing.T) {
	sys, err := lights().System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if steps, err := properties.WriteLog(t.Context(), sys, &text, 1, 50); steps != 50 || err != nil {
		t.Fatalf("%d steps, %v", steps, err)
	}
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	if v := Validate(t, lights(), LogFiles(t, path)); v.Events != 50 {
		t.Errorf("%d events", v.Events)
	}
}
