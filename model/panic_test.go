package model_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

func TestAModelThatEndsItsGoroutineIsAnError(t *testing.T) {
	var armed atomic.Bool
	exit := func(s *pair) bool {
		if s.x == 3 && armed.Load() {
			runtime.Goexit()
		}
		return true
	}
	type builder = *model.Builder[pair]
	startAt3 := func(s *pair, _ *model.Turn) { s.x = 3 }
	for where, declare := range map[string]func(builder){
		"effect":      func(m builder) { m.Action("a", nil, func(s *pair, _ *model.Turn) { exit(s) }) },
		"guard":       func(m builder) { m.Action("a", exit, nil) },
		"invariant":   func(m builder) { m.Invariant("c", exit) },
		"step":        func(m builder) { m.StepInvariant("c", func(s, _ *pair) bool { return exit(s) }) },
		"temporal":    func(m builder) { m.Temporal("c", m.Condition("c", exit).Eventually().Always()) },
		"bound":       func(m builder) { m.Bound(exit) },
		"start bound": func(m builder) { m.Start(startAt3); m.Bound(exit) },
		"start":       func(m builder) { m.Start(func(s *pair, _ *model.Turn) { s.x = 3; exit(s) }) },
		"stabilizes": func(m builder) {
			model.Domain(m, func(s *pair) *int { return &s.x }, 0, 4)
			m.Stabilizes("c", m.Condition("c", exit))
		},
	} {
		for _, sampled := range []bool{false, true} {
			t.Run(fmt.Sprint(where, " ", sampled), func(t *testing.T) {
				m := model.New[pair](where)
				m.Action("count", nil, func(s *pair, _ *model.Turn) { s.x = (s.x + 1) % 5 })
				declare(m)
				armed.Store(sampled)
				sys, err := m.System(t.Context())
				armed.Store(true)
				if err == nil {
					_, err = properties.Check(t.Context(), sys, properties.Options{Workers: 2})
				}
				wantText(t, fmt.Sprint(err), "panic_test.go:", "ended its goroutine", "panic instead")
			})
		}
	}
}

func TestAPanicIsNotForgottenWhenItsMoveIsDropped(t *testing.T) {
	assert := func(s *pair) {
		if s.x == 0 {
			panic("nothing is free")
		}
	}
	for name, effect := range map[string]func(*pair, *model.Turn){
		"empty choice":    func(s *pair, turn *model.Turn) { assert(s); turn.Choose("free", s.x) },
		"drop":            func(s *pair, turn *model.Turn) { assert(s); turn.Drop() },
		"deferred drop":   func(s *pair, turn *model.Turn) { defer turn.Drop(); assert(s) },
		"deferred choice": func(s *pair, turn *model.Turn) { defer turn.Choose("free", s.x); assert(s) },
		"cut":             func(s *pair, _ *model.Turn) { s.y = 9; assert(s) },
	} {
		for _, daemon := range []model.Daemon{model.Central, model.Synchronous} {
			m := model.New[pair](name)
			m.Daemon(daemon)
			m.Bound(func(s *pair) bool { return s.y == 0 })
			m.Action("idle", nil, nil)
			m.Process("P").Action("take", nil, effect)
			if result := check(t, m).Result(properties.ErrorProperty); result == nil || result.Trace == nil {
				t.Errorf("%s, %s: no error", name, daemon)
			}
		}
	}
}

func TestAHugeStepOrStartEndsSoonAfterItsContext(t *testing.T) {
	type builder = *model.Builder[pair]
	var call func() // counts the calls of the function that is to be stopped
	wide := func(s *pair, turn *model.Turn) { turn.Choose("c", 1<<14) }
	endless := func(s *pair, turn *model.Turn) {
		call()
		turn.Choose("a", 1<<19)
		turn.Choose("b", 1<<19)
		turn.Drop()
	}
	for name, declare := range map[string]func(builder){
		"start":  func(m builder) { m.Start(endless) },
		"effect": func(m builder) { m.Action("a", nil, endless) },
		"bound":  func(m builder) { m.Action("a", nil, wide); m.Bound(func(*pair) bool { call(); return true }) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		call = func() {
			calls++
			if calls == 1000 {
				cancel()
			}
		}
		m := model.New[pair](name)
		declare(m)
		if _, err := m.System(ctx); !errors.Is(err, context.Canceled) || calls > 1100 {
			t.Errorf("%s: %v after %d calls", name, err, calls)
		}
		cancel()
	}
}

func TestTheSuccessorsOfOneStateKeepToTheMemory(t *testing.T) {
	m := model.New[pair]("wide")
	m.Action("a", nil, func(s *pair, turn *model.Turn) { s.x = turn.Choose("x", 1<<20) })
	_, err := m.System(system.WithMemory(t.Context(), 1<<20))
	if _, ok := errors.AsType[*system.MemoryError](err); !ok {
		t.Error(err)
	}
}

func TestANegativeNumberOfChoicesIsAnError(t *testing.T) {
	for name, fork := range map[string]func(*model.Turn, string, int) int{
		"Choose": (*model.Turn).Choose,
		"Random": (*model.Turn).Random,
	} {
		m := model.New[pair](name)
		m.Action("idle", nil, nil)
		m.Action("pick", nil, func(s *pair, turn *model.Turn) { s.x = fork(turn, "c", -1) })
		result := check(t, m).Result(properties.ErrorProperty)
		if result == nil {
			t.Fatalf("%s: no error", name)
		}
		wantText(t, string(must(result.Trace.MarshalJSON())), name+"(", "-1", "panic_test.go")
	}
}
