package model_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

type pair struct{ x, y int }

func check[S comparable](t *testing.T, m *model.Builder[S], only ...string) *properties.Report {
	t.Helper()
	options := properties.Options{Only: only, KeepGoing: true}
	return must(properties.Check(t.Context(), must(m.System(t.Context())), options))
}

func refusal[S comparable](declare func(*model.Builder[S])) string {
	m := model.New[S]("refused")
	if declare != nil {
		declare(m)
	}
	_, err := m.System(context.Background())
	return fmt.Sprint(err)
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func TestTypesThatBytesDoNotIdentifyAreRefusedByName(t *testing.T) {
	type inner struct{ Weight float64 }
	type bad struct {
		Name   string
		Next   *int
		Nodes  [2]inner
		Any    fmt.Stringer
		Signal chan int
		Queue  model.Queue[string, [2]string]
		Raw    uintptr
		Point  complex64
	}
	wantText(t, refusal[bad](nil), "Name has type string", "Next has type *int", "Nodes[0].Weight has type float64",
		"Any has", "Signal has", "Queue.items[0] has type string", "Raw has", "Point has")
	wantText(t, refusal[int](nil), "not a struct")
	wantText(t, refusal[struct{ Big [1 << 17]byte }](nil), "the limit is 65536")
}

func TestMistakesAreReportedWithTheirPlace(t *testing.T) {
	yes := func(*pair) bool { return true }
	x := func(s *pair) *int { return &s.x }
	foreign := model.New[pair]("other").Condition("yes", yes)
	for want, declare := range map[string]func(*model.Builder[pair]){
		"a is declared twice":        func(m *model.Builder[pair]) { m.Action("a", nil, nil); m.Action("a", nil, nil) },
		"already a process P":        func(m *model.Builder[pair]) { m.Process("P"); m.Process("P") },
		"already a property named c": func(m *model.Builder[pair]) { m.Final("c", yes); m.Invariant("c", yes) },
		`cannot be named "error"`:    func(m *model.Builder[pair]) { m.Invariant("error", yes) },
		"c needs a function":         func(m *model.Builder[pair]) { m.Invariant("c", nil) },
		"both Optional and Strong":   func(m *model.Builder[pair]) { m.Action("a", nil, nil).Optional().Strong() },
		"unknown daemon":             func(m *model.Builder[pair]) { m.Daemon("lazy") },
		"unknown fairness":           func(m *model.Builder[pair]) { m.Fairness("some") },
		"unknown comparison": func(m *model.Builder[pair]) {
			m.Cost("c", model.Max, model.Steps).Compare("=", nil)
		},
		"Steps, Moves or Rounds":  func(m *model.Builder[pair]) { m.Cost("c", model.Max, system.Time) },
		"which is no action":      func(m *model.Builder[pair]) { m.Cost("c", model.Max, model.Steps).Only("typo") },
		"this model's Conditions": func(m *model.Builder[pair]) { m.Temporal("c", foreign.Eventually()) },
		"must be made of": func(m *model.Builder[pair]) {
			m.Temporal("c", m.Condition("yes", yes).Until(nil))
		},
		"c must be made":         func(m *model.Builder[pair]) { m.Temporal("c", &model.Formula{Op: system.Always}) },
		"not a longer formula":   func(m *model.Builder[pair]) { m.Stabilizes("c", m.Condition("yes", yes).Not()) },
		"already a parameter N":  func(m *model.Builder[pair]) { m.Param("N", 1); m.Param("N", 2) },
		"cannot be -1 processes": func(m *model.Builder[pair]) { m.Processes("P", -1) },
		"needs a Domain":         func(m *model.Builder[pair]) { m.Stabilizes("c", m.Condition("yes", yes)) },
		"has one already":        func(m *model.Builder[pair]) { model.Domain(m, x, 0, 1); model.Domain(m, x, 0, 2) },
		"which 2 to 1 has not":   func(m *model.Builder[pair]) { model.Domain(m, x, 2, 1) },
		"address of a field": func(m *model.Builder[pair]) {
			model.Domain(m, func(*pair) *int { return new(int) }, 0, 1)
		},
	} {
		wantText(t, refusal(declare), "builder_test.go:", want)
	}
}

func TestPaddingAndBlankFieldsNeverSplitAState(t *testing.T) {
	type padded struct {
		flag bool
		_    uint8
		wide uint32
		tail uint8
	}
	m := model.New[padded]("padded")
	m.Action("scribble", nil, func(s *padded, turn *model.Turn) {
		junk, bytes := byte(turn.Choose("junk", 3)), (*[12]byte)(unsafe.Pointer(s))
		bytes[1], bytes[2], bytes[3], bytes[9], bytes[11] = junk, junk, junk, junk, junk
		s.flag, s.wide, s.tail = !s.flag, 1<<31-s.wide, 200-s.tail
	})
	count(t, must(m.System(t.Context())), 2, 6)
}

// Rare values make the sample miss bits, so that layouts are outgrown too.
func TestPackingKeepsExactlyTheStatesThatEqualityTellsApart(t *testing.T) {
	type mixed struct {
		steps int16
		cells [2]struct {
			signed int64
			flag   bool
			queue  model.Queue[int8, [3]int8]
		}
		set model.BitSet[uint8]
	}
	widenings := 0
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		values := []int64{0, -1, random.Int64(), random.Int64N(300), -1 << 63}
		effects := []func(*mixed){}
		for i := range 6 {
			value, late := values[random.IntN(len(values))], int16(random.IntN(7))
			effects = append(effects, func(s *mixed) {
				cell := &s.cells[i%2]
				s.steps++
				if s.steps == late && cell.queue.Len() == 2 && s.set.Len() == 2 {
					cell.signed ^= value << i
				}
				cell.flag = cell.flag != (i < 3)
				if cell.queue.Len() < 3 && i%3 > 0 {
					cell.queue.Push(int8(value) + int8(i))
				} else if cell.queue.Len() > 0 {
					s.set.Add(uint8(cell.queue.Pop()) % 64)
				}
			})
		}
		m := model.New[mixed]("mixed")
		for i, effect := range effects {
			m.Action("step", func(s *mixed) bool { return s.steps < 7 },
				func(s *mixed, _ *model.Turn) { effect(s) }).With("i", i)
		}
		states, seen, transitions := []mixed{{}}, map[mixed]bool{{}: true}, 0
		for i := 0; i < len(states) && states[i].steps < 7; i++ {
			for _, effect := range effects {
				next := states[i]
				effect(&next)
				transitions++
				if !seen[next] {
					seen[next], states = true, append(states, next)
				}
			}
		}
		narrow := must(must(m.System(t.Context())).Resize(make([]int, unsafe.Sizeof(mixed{}))))
		c := walk(t, narrow, false)
		widenings += c.widenings
		if len(c.states) != len(states) || c.transitions != transitions {
			t.Fatalf("seed %d: %d states and %d transitions, want %d and %d",
				seed, len(c.states), c.transitions, len(states), transitions)
		}
		narrator := must(c.system.Narrator())
		for _, state := range c.states[len(c.states)-200:] {
			if back := must(narrator.Restore(narrator.Show(state))); !slices.Equal(back, state) {
				t.Fatalf("seed %d: %v is restored as another state", seed, narrator.Show(state))
			}
		}
	}
	if widenings == 0 {
		t.Error("no layout was outgrown")
	}
}

func TestSizesFromAFileAreVetted(t *testing.T) {
	m := model.New[struct{ x uint8 }]("sized")
	model.Domain(m, func(s *struct{ x uint8 }) *uint8 { return &s.x }, 0, 5)
	for _, sizes := range [][]int{nil, {2}, {9}, {-1}, {3, 3}} {
		if _, err := must(m.System(t.Context())).Resize(sizes); err == nil {
			t.Errorf("accepted %v", sizes)
		}
	}
}

func TestPanicsAreViolationsWithATrace(t *testing.T) {
	boom := func(s *pair) bool { return 1/(3-s.x) >= 0 }
	for where, declare := range map[string]func(*model.Builder[pair]){
		"effect":    func(m *model.Builder[pair]) { m.Action("a", nil, func(s *pair, _ *model.Turn) { boom(s) }) },
		"guard":     func(m *model.Builder[pair]) { m.Action("a", boom, nil) },
		"invariant": func(m *model.Builder[pair]) { m.Invariant("c", boom) },
		"step":      func(m *model.Builder[pair]) { m.StepInvariant("c", func(s, _ *pair) bool { return boom(s) }) },
		"bound":     func(m *model.Builder[pair]) { m.Bound(boom) },
		"start":     func(m *model.Builder[pair]) { m.Start(func(s *pair, _ *model.Turn) { s.x = 3; boom(s) }) },
	} {
		m := model.New[pair](where)
		m.Action("count", nil, func(s *pair, _ *model.Turn) { s.x = (s.x + 1) % 5 })
		declare(m)
		report := check(t, m)
		result := report.Result(properties.ErrorProperty)
		if report.Verdict != properties.Violated || result == nil || result.Trace == nil {
			t.Errorf("%s: %+v", where, report)
			continue
		}
		wantText(t, string(must(result.Trace.MarshalJSON())), "divide by zero", "builder_test.go")
		if got := walk(t, must(m.System(t.Context())), true).failures[system.RunTimeError]; got == 0 {
			t.Errorf("%s: no failure under labels", where)
		}
	}
}

func TestAGuardThatWritesIsAnError(t *testing.T) {
	m := model.New[pair]("sloppy")
	m.Action("a", func(s *pair) bool { s.y++; return s.x < 2 }, func(s *pair, _ *model.Turn) { s.x++ })
	if c := count(t, must(m.System(t.Context())), 1, 0); c.failures[system.RunTimeError] != 1 {
		t.Errorf("failures: %v", c.failures)
	}
}

func TestAFullQueueOrSetIsInconclusive(t *testing.T) {
	type box struct {
		queue model.Queue[bool, [2]bool]
		set   model.BitSet[int]
	}
	for _, effect := range []func(*box, *model.Turn){
		func(s *box, _ *model.Turn) { s.queue.Push(true) },
		func(s *box, _ *model.Turn) { s.set.Add(s.set.Len()) },
		func(s *box, _ *model.Turn) { s.set.Add(-1) },
		func(_ *box, turn *model.Turn) { turn.Choose("huge", 1<<30) },
		func(_ *box, turn *model.Turn) {
			for turn.Choose("again", 1) == 0 {
			}
		},
	} {
		m := model.New[box]("full")
		m.Action("grow", nil, effect)
		m.Invariant("short", func(s *box) bool { return s.queue.Len() <= 2 })
		report := check(t, m)
		if report.Verdict != properties.Inconclusive || report.Result(properties.LimitProperty) == nil {
			t.Errorf("%+v", report)
		}
	}
}

func TestCodeThatIsNotDeterministicIsReported(t *testing.T) {
	var calls atomic.Int64
	var flaky atomic.Bool
	for name, effect := range map[string]func(*pair, *model.Turn){
		"value":  func(s *pair, _ *model.Turn) { s.y = int(calls.Add(1) % 2) },
		"drop":   func(_ *pair, turn *model.Turn) { turn.Choose("c", int(calls.Add(1)%2)) },
		"panics": func(s *pair, _ *model.Turn) { s.y = 1 / int(min(calls.Add(1)-1, 1)) },
	} {
		m := model.New[pair](name)
		m.Action("wobble", func(s *pair) bool { return s.x == 0 }, func(s *pair, turn *model.Turn) {
			s.x, s.y = 1, 1
			if flaky.Load() {
				effect(s, turn)
			}
		})
		m.Invariant("still", func(s *pair) bool { return s.x == 0 })

		flaky.Store(false)
		sys := must(m.System(t.Context()))
		flaky.Store(true)
		calls.Store(0)
		_, err := m.System(t.Context())
		wantText(t, fmt.Sprint(err), "wobble is not deterministic")

		c := walk(t, sys, false)
		calls.Store(0)
		_, _, err = must(c.system.Narrator()).Steps(t.Context(), c.states[0])
		wantText(t, fmt.Sprint(err), "wobble is not deterministic")

		// What the sample missed is caught by the search, or when its trace is told.
		calls.Store(0)
		_, err = properties.Check(t.Context(), sys, properties.Options{})
		text := fmt.Sprint(err)
		if !strings.Contains(text, "not deterministic") && !strings.Contains(text, "the same successors") {
			t.Errorf("%s: %s", name, text)
		}
	}
}

func TestChoices(t *testing.T) {
	m := model.New[pair]("choices")
	m.Action("pick", func(s *pair) bool { return s.x == 0 }, func(s *pair, turn *model.Turn) {
		s.x = 1 + turn.Choose("x", 4)
		s.y = []int{5, 6, 7}[:s.x-1][turn.Choose("y", s.x-1)] // panics once the empty choice has dropped the branch
		if s.y == 6 {
			turn.Drop()
		}
	})
	m.Action("never", nil, func(_ *pair, turn *model.Turn) { turn.Drop() })
	m.Final("picked", func(s *pair) bool { return s.x > 1 })
	if c := count(t, must(m.System(t.Context())), 5, 4); len(c.failures) > 0 {
		t.Errorf("failures: %v", c.failures)
	}
	report := check(t, m)
	if report.Verdict != properties.Holds || !slices.Equal(report.NeverFired, []string{"never"}) {
		t.Errorf("%+v", report)
	}
}

func TestAStateWithEndlessSuccessorsIsRefused(t *testing.T) {
	wantText(t, refusal(func(m *model.Builder[pair]) {
		m.Action("pick", nil, func(s *pair, turn *model.Turn) {
			s.x = turn.Choose("x", 1<<19)
			s.y = turn.Choose("y", 1<<19)
		})
	}), "more than 1048576 successors")
}

func TestTheSchedulerCannotForeseeADraw(t *testing.T) {
	m := model.New[pair]("peek")
	m.Action("a", nil, func(s *pair, turn *model.Turn) { s.x, s.y = turn.Random("x", 2), turn.Choose("y", 2) })
	if check(t, m).Result(properties.ErrorProperty) == nil {
		t.Error("Choose after Random was accepted")
	}
}

func TestFairness(t *testing.T) {
	plain := func(r *model.Rule[pair]) *model.Rule[pair] { return r }
	for _, c := range []struct {
		fairness model.Fairness
		blinking bool // whether the action is enabled only now and then
		refine   func(*model.Rule[pair]) *model.Rule[pair]
		want     properties.Verdict
	}{
		{model.NoFairness, false, plain, properties.Violated},
		{model.WeakFairness, false, plain, properties.Holds},
		{model.WeakFairness, true, plain, properties.Violated},
		{model.StrongFairness, true, plain, properties.Holds},
		{model.NoFairness, true, (*model.Rule[pair]).Strong, properties.Holds},
		{model.StrongFairness, false, (*model.Rule[pair]).Optional, properties.Violated},
	} {
		m := model.New[pair]("fair")
		m.Fairness(c.fairness)
		m.Process("Lamp").Action("blink", nil, func(s *pair, _ *model.Turn) { s.x = 1 - s.x })
		c.refine(m.Process("Moth").Action("land",
			func(s *pair) bool { return s.x == 1 || !c.blinking }, func(s *pair, _ *model.Turn) { s.y = 1 }))
		m.Temporal("lands", m.Condition("landed", func(s *pair) bool { return s.y == 1 }).Eventually())
		if got := check(t, m).Verdict; got != c.want {
			t.Errorf("%s, blinking %v: %v, want %v", c.fairness, c.blinking, got, c.want)
		}
	}
}

func TestEachKindOfClaimCanHoldAndFail(t *testing.T) {
	m := model.New[pair]("counter")
	m.Action("up", func(s *pair) bool { return s.x < 3 }, func(s *pair, _ *model.Turn) { s.x++ })
	for name, n := range map[string]int{"holds": 3, "violated": 4} {
		is := func(s *pair) bool { return s.x == n }
		goal, zero := m.Condition("goal", is), m.Condition("zero", func(s *pair) bool { return s.x == 0 })
		m.Invariant("invariant "+name, func(s *pair) bool { return s.x != 7-n })
		m.StepInvariant("step "+name, func(before, after *pair) bool { return after.x-before.x == n-2 })
		m.Reachable("reachable "+name, is)
		m.Final("final "+name, is)
		m.Temporal("leadsto "+name, zero.LeadsTo(goal.Always()).And(model.Termination()))
		m.Temporal("until "+name, m.Initially(zero.Not()).Or(goal.Not().Until(goal)))
		m.AlmostSurely("surely "+name, goal)
		m.Cost("cost "+name, model.Max, model.Steps).Only("up").From(zero).Until(goal).Compare("<=", big.NewRat(3, 1))
	}
	report := check(t, m)
	for _, result := range report.Results {
		if !strings.HasSuffix(result.Name, result.Verdict.String()) {
			t.Errorf("%s: %v", result.Name, result.Verdict)
		}
	}
	if len(report.Results) != 16 {
		t.Errorf("%d results", len(report.Results))
	}
}

func TestAModelThatMayNotEndIsCheckedForDeadlock(t *testing.T) {
	m := model.New[pair]("stuck")
	m.Action("up", func(s *pair) bool { return s.x < 3 }, func(s *pair, _ *model.Turn) { s.x++ })
	if result := check(t, m).Result("deadlock"); result.Verdict != properties.Violated || len(result.Trace.Steps) != 3 {
		t.Errorf("%+v", result)
	}
}

func TestABoundCannotMakeLivenessVacuous(t *testing.T) {
	m := model.New[pair]("bounded")
	m.Action("up", nil, func(s *pair, _ *model.Turn) { s.x++ })
	m.Bound(func(s *pair) bool { return s.x <= 3 })
	m.Temporal("negative", m.Condition("negative", func(s *pair) bool { return s.x < 0 }).Eventually())
	count(t, must(m.System(t.Context())), 4, 3)
	if report := check(t, m); report.Verdict != properties.Inconclusive || !report.WithinBounds {
		t.Errorf("%+v", report)
	}
}

func TestABatchEndsSoonAfterItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	expanding, steps := false, 0
	m := model.New[struct{ on bool }]("slow")
	m.Action("flip", nil, func(s *struct{ on bool }, _ *model.Turn) {
		s.on = !s.on
		if expanding {
			steps++
			cancel()
		}
	})
	sys := must(m.System(ctx))
	program := must(sys.Open(system.View{}))
	defer program.Close()
	expanding = true
	_, err := must(program.Worker()).Expand(ctx, make([]uint64, 1000*sys.Info().Words()))
	if !errors.Is(err, context.Canceled) || steps > 16 {
		t.Errorf("%v after %d steps", err, steps)
	}
}
