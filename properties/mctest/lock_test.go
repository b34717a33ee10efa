package mctest_test

import (
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties/mctest"
)

type state struct {
	held   bool
	Thread [2]struct{ tested, inside bool }
}

// lock is tested and set in one step, or in two.
func lock(atomic bool) *model.Builder[state] {
	m := model.New[state]("lock")
	for i, thread := range m.Processes("Thread", 2) {
		thread.Action("test",
			func(s *state) bool { return !s.held && !s.Thread[i].tested },
			func(s *state, _ *model.Turn) { s.Thread[i].tested, s.held = true, atomic })
		thread.Action("enter",
			func(s *state) bool { return s.Thread[i].tested && !s.Thread[i].inside },
			func(s *state, _ *model.Turn) { s.Thread[i].inside, s.held = true, true })
		thread.Action("leave",
			func(s *state) bool { return s.Thread[i].inside },
			func(s *state, _ *model.Turn) { s.Thread[i].tested, s.Thread[i].inside, s.held = false, false, false })
	}
	m.Invariant("exclusion", func(s *state) bool { return !s.Thread[0].inside || !s.Thread[1].inside })
	return m
}

func TestLock(t *testing.T) {
	mctest.Check(t, lock(true))
	mctest.Check(t, lock(false), mctest.Fails("exclusion"))
}
