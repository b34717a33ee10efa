package mctest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// A spy is a test that keeps its complaints to itself.
type spy struct {
	testing.TB
	deadline   time.Time
	complaints strings.Builder
	log        strings.Builder
}

func (s *spy) Logf(format string, args ...any) { fmt.Fprintf(&s.log, format+"\n", args...) }

func (s *spy) Deadline() (time.Time, bool)       { return s.deadline, !s.deadline.IsZero() }
func (s *spy) Errorf(format string, args ...any) { fmt.Fprintf(&s.complaints, format, args...) }
func (s *spy) Fatal(args ...any)                 { s.Errorf("fatal: %s", fmt.Sprint(args...)); runtime.Goexit() }

// expect runs a check, and wants each part in its complaints, or no complaint.
func (s *spy) expect(check func(testing.TB), parts ...string) {
	s.Helper()
	s.complaints.Reset()
	var done sync.WaitGroup
	done.Go(func() { check(s) })
	done.Wait()
	got := s.complaints.String()
	if len(parts) == 0 && got != "" {
		s.TB.Errorf("unexpected complaint: %s", got)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			s.TB.Errorf("no %q in: %s", part, got)
		}
	}
}

type counter struct{ n int }

// counting goes round 0, 1, 2, 3 and claims to stay below a limit.
func counting(limit int) *model.Builder[counter] {
	m := model.New[counter]("counting")
	m.Param("limit", limit)
	m.Process("Clock").Action("tick", nil, func(s *counter, _ *model.Turn) { s.n = (s.n + 1) % 4 })
	m.Invariant("low", func(s *counter) bool { return s.n < limit })
	return m
}

func checking(m Model, options ...Option) func(testing.TB) {
	return func(t testing.TB) { Check(t, m, options...) }
}

func TestAViolationFailsWithItsTrace(t *testing.T) {
	s := &spy{TB: t}
	s.expect(checking(counting(4)))
	s.expect(checking(counting(2)), "counting limit=2", "fairness weak", "low", "violated", "tick", "mctest_test.go:")
	s.expect(checking(counting(2), Using(properties.Options{Only: []string{"deadlock"}})))
}

func TestAViolationCanBeExpected(t *testing.T) {
	s := &spy{TB: t}
	s.expect(checking(counting(2), Fails("low")))
	s.expect(checking(counting(4), Fails("low")), "expected a violation of low")
	s.expect(checking(counting(2), Fails("deadlock")), "expected a violation of deadlock")
	s.expect(checking(counting(2), Fails("error")), "expected a violation of error")
	s.expect(checking(counting(2), Fails("unread")), "does not apply")
	s.expect(checking(counting(2), Fails("lwo")), "fatal:", `the closest is "low"`)
	s.expect(checking(counting(2), Fails("deadlock"), Fails("low")), "fatal:", "one property")
	another := Using(properties.Options{Only: []string{"deadlock"}})
	s.expect(checking(counting(2), Fails("low"), another), "fatal:", "ignored")
	s.expect(checking(counting(4), Fails("")), "fatal:", "one property")
}

func TestAnErrorIsNotTheExpectedViolation(t *testing.T) {
	m := counting(3)
	m.Action("trip", nil, func(*counter, *model.Turn) { panic("tripped") })
	s := &spy{TB: t}
	s.expect(checking(m, Fails("low")), "tripped")
	s.expect(checking(m, Fails("error")))
}

func TestTheDeadlineEndsACheckAndFailsIt(t *testing.T) {
	m := counting(1 << 30)
	m.Action("grow", nil, func(s *counter, _ *model.Turn) { s.n += 4 })
	system, err := m.System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s := &spy{TB: t, deadline: time.Now()}
	s.expect(checking(built{system}), "inconclusive", "time ran out")
	s.expect(checking(built{system}, Fails("low")), "inconclusive")
}

// A built model leaves all the time to the search.
type built struct{ system model.System }

func (b built) System(context.Context) (model.System, error) { return b.system, nil }

func TestNoActionRunsPastTheDeadline(t *testing.T) {
	m := counting(4)
	m.Action("slow", nil, func(*counter, *model.Turn) { t.Error("the model ran") })
	s := &spy{TB: t, deadline: time.Now()}
	s.expect(checking(m), "inconclusive", "time ran out")
}

func TestMistakesEndTheTest(t *testing.T) {
	s := &spy{TB: t}
	s.expect(checking(model.New[struct{ Name string }]("named")), "fatal:", "Name has type string")
	s.expect(checking(counting(4), Params("N=3")), "fatal:", ".mc file")
	s.expect(checking(counting(4), Using(properties.Options{}), Using(properties.Options{})), "fatal:", "one Using")
}

func TestFatalInAnActionEndsTheTest(t *testing.T) {
	s := &spy{TB: t}
	m := counting(4)
	m.Action("quit", nil, func(*counter, *model.Turn) { s.Fatal("gave up") })
	s.expect(checking(m), "gave up", "ended its goroutine")
}

func TestTheManualShowsTheModelThatIsTested(t *testing.T) {
	manual, noManual := os.ReadFile("../../docs/go-api.md")
	source, noSource := os.ReadFile("lock_test.go")
	if err := errors.Join(noManual, noSource); err != nil {
		t.Fatal(err)
	}
	if _, code, found := strings.Cut(string(source), "type state"); !found || !strings.Contains(string(manual), code) {
		t.Error("docs/go-api.md and lock_test.go differ")
	}
}
