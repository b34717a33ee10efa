package model_test

import (
	"fmt"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func TestMoversReadTheOldState(t *testing.T) {
	for daemon, want := range map[model.Daemon][2]int{
		model.Central: {3, 6}, model.Distributed: {4, 12}, model.Synchronous: {2, 2},
	} {
		m := model.New[pair]("swap")
		m.Daemon(daemon)
		m.Start(func(s *pair, _ *model.Turn) { s.x = 1 })
		m.Process("X").Action("copy", nil, func(s *pair, _ *model.Turn) { s.x = s.y })
		m.Action("copy", nil, func(s *pair, _ *model.Turn) { s.y = s.x })
		count(t, must(m.System(t.Context())), want[0], want[1])
	}
}

func TestAnOptionalMoverMaySitOut(t *testing.T) {
	m := model.New[pair]("optional")
	m.Daemon(model.Synchronous)
	fresh := func(s *pair) bool { return *s == pair{} }
	m.Process("X").Action("must", fresh, func(s *pair, _ *model.Turn) { s.x = 1 })
	m.Process("Y").Action("may", fresh, func(s *pair, _ *model.Turn) { s.y = 1 }).Optional()
	count(t, must(m.System(t.Context())), 3, 2)
}

func TestTwoMoversCannotChangeOnePlace(t *testing.T) {
	type shared struct {
		number int
		queue  model.Queue[bool, [2]bool]
		set    model.BitSet[int]
	}
	for _, change := range []func(*shared, int){
		func(s *shared, i int) { s.number = 1 << (8 * i) },
		func(s *shared, _ int) { s.queue.Push(false) },
		func(s *shared, i int) { s.set.Add(40 * i) },
	} {
		m := model.New[shared]("race")
		m.Daemon(model.Distributed)
		for i, p := range m.Processes("P", 2) {
			p.Action("write", func(s *shared) bool { return *s == shared{} },
				func(s *shared, _ *model.Turn) { change(s, i) })
		}
		if result := check(t, m).Result(properties.ErrorProperty); result == nil || result.Trace == nil {
			t.Errorf("no error: %+v", result)
		}
	}
}

// The figures are those of the QComp benchmark set.
func TestHermansRing(t *testing.T) {
	type ring struct{ bit [7]bool }
	for n, want := range map[int]string{3: "4/3", 5: "16/5", 7: "48/7"} {
		m := model.New[ring]("herman")
		m.Daemon(model.Synchronous)
		m.StartAnywhere()
		hasToken := func(s *ring, i int) bool { return s.bit[i] == s.bit[(i+n-1)%n] }
		for i, node := range m.Processes("Node", n) {
			model.Domain(m, func(s *ring) *bool { return &s.bit[i] }, false, true)
			node.Action("step", nil, func(s *ring, turn *model.Turn) {
				if hasToken(s, i) {
					s.bit[i] = turn.Random("side", 2) == 1
				} else {
					s.bit[i] = !s.bit[i]
				}
			})
		}
		stable := m.Condition("stable", func(s *ring) bool {
			tokens := 0
			for i := range n {
				if hasToken(s, i) {
					tokens++
				}
			}
			return tokens == 1
		})
		m.AlmostSurely("settles", stable)
		m.Cost("recovery", model.MaxMean, model.Steps).Until(stable)
		report := check(t, m)
		if report.Verdict != properties.Holds || report.Result("recovery").Value.String() != want {
			t.Errorf("N=%d: %+v, want %s", n, report, want)
		}
	}
}

// Walk x towards the input y, over ranges whose codes are not 0, 1, 2...
func TestStabilizationRangesOverDomainsAndKeepsInputs(t *testing.T) {
	for _, r := range [][2]int{{0, 4}, {3, 9}, {-3, 2}, {250, 260}} {
		m := model.New[pair]("home")
		model.Domain(m, func(s *pair) *int { return &s.x }, r[0], r[1])
		m.Start(func(s *pair, turn *model.Turn) { s.x, s.y = r[0], r[0]+turn.Choose("home", 2) })
		m.Action("down", func(s *pair) bool { return s.x > s.y }, func(s *pair, _ *model.Turn) { s.x-- })
		m.Action("up", func(s *pair) bool { return s.x < s.y }, func(s *pair, _ *model.Turn) { s.x++ })
		m.Stabilizes("homes", m.Condition("home", func(s *pair) bool { return s.x == s.y }))
		result := check(t, m).Result("homes")
		s, span := result.Stabilization, r[1]-r[0]
		got := fmt.Sprint(result.Verdict, s.Configurations, s.Legitimate, s.Worst, s.Inputs)
		want := fmt.Sprint(properties.Holds, 2*span+2, 2, span, []string{"y"})
		if got != want {
			t.Errorf("%v: %s, want %s", r, got, want)
		}
	}
}

func TestAStepCannotLeaveTheConfigurations(t *testing.T) {
	for _, r := range [][2]int{{0, 2}, {1, 2}, {-1, 2}, {2, 300}} {
		for name, effect := range map[string]func(*pair, *model.Turn){
			"above": func(s *pair, _ *model.Turn) { s.x++ },
			"below": func(s *pair, _ *model.Turn) { s.x-- },
			"far":   func(s *pair, _ *model.Turn) { s.x += 1 << 16 },
			"input": func(s *pair, _ *model.Turn) { s.y = 1 },
		} {
			m := model.New[pair](name)
			model.Domain(m, func(s *pair) *int { return &s.x }, r[0], r[1])
			m.StartAnywhere()
			m.Action("stray", nil, effect)
			m.Stabilizes("anywhere", m.Condition("true", func(*pair) bool { return true }))
			report := check(t, m)
			if report.Result(properties.ErrorProperty) == nil || report.Result("anywhere").Verdict == properties.Holds {
				t.Errorf("%s %v: %+v", name, r, report)
			}
		}
	}
}
