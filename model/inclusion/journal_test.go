package inclusion_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/properties"
)

type tickets struct {
	next   int
	Thread [3]struct{ step, ticket int }
}

// dispensing returns a model whose threads take some tickets, and which calls onMove as it is searched. With
// a bug, the last ticket repeats. The model is compared with an object, or else with one that has a hidden variable.
func dispensing(withObject, bug bool, onMove func()) *model.Builder[tickets] {
	const last = 12
	object := model.NewObject("Dispenser", counter{})
	take := model.NewOperation(object, "take", func(c *counter, _ int, t *model.Turn) int {
		c.shown, c.rest = c.shown+1, t.Choose("noise", 2)
		return c.shown - 1
	})
	m := model.New[tickets]("tickets")
	m.AllowDeadlock()
	for i, thread := range m.Processes("Thread", 3) {
		at := func(step int) func(*tickets) bool { return func(s *tickets) bool { return s.Thread[i].step == step } }
		thread.Action("ask", at(0), func(s *tickets, t *model.Turn) {
			onMove()
			take.Invoke(t, i)
			s.Thread[i].step = 1
		})
		mayTake := func(s *tickets) bool { return at(1)(s) && s.next < last }
		thread.Action("take", mayTake, func(s *tickets, _ *model.Turn) {
			s.Thread[i].step, s.Thread[i].ticket, s.next = 2, s.next, s.next+1
			if bug && s.next == last {
				s.next, s.Thread[i].ticket = last+1, 0
			}
		})
		thread.Action("tell", at(2), func(s *tickets, t *model.Turn) {
			take.Respond(t, s.Thread[i].ticket)
			s.Thread[i].step, s.Thread[i].ticket = 0, 0
		})
	}
	if withObject {
		model.Linearizable(m, "fits", object)
		return m
	}
	abstract := model.New[counter]("abstract")
	abstract.Action("count", nil, func(c *counter, t *model.Turn) {
		c.shown, c.rest = c.shown+1, c.shown<<c.shown+t.Choose("noise", 2)
	})
	model.Refines(m, "fits", abstract, func(s *tickets) counter { return counter{shown: s.next} }, "rest")
	return m
}

// checkUntil checks a new system, which knows no sets yet, and interrupts it after so many moves.
func checkUntil(t *testing.T, folder string, withObject, bug bool, moves int) (*properties.Report, error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	left := 0
	sys := must(dispensing(withObject, bug, func() {
		left--
		if left == 0 {
			cancel()
		}
	}).System(t.Context()))(t)
	left = moves
	options := properties.Options{Workers: 1}
	if folder != "" {
		options.Checkpoint = must(explorer.OpenCheckpoint(folder, nil, nil))(t)
		defer options.Checkpoint.Close()
	}
	return properties.Check(ctx, sys, options)
}

func TestAnInterruptedComparisonResumesWithTheSameResult(t *testing.T) {
	inclusion.UseShortNumbers(t)
	inclusion.UseSmallChunks(t)
	for _, withObject := range []bool{false, true} {
		for _, bug := range []bool{false, true} {
			whole := must(checkUntil(t, "", withObject, bug, 0))(t)
			if (whole.Verdict == properties.Violated) != bug || whole.Verdict == properties.Inconclusive {
				t.Fatalf("object %v, bug %v: %+v", withObject, bug, whole)
			}
			folder, resumptions := t.TempDir(), 0
			report := must(checkUntil(t, folder, withObject, bug, 40))(t)
			for moves := 80; report.Stopped == properties.Interrupted; moves *= 2 {
				if report.ResumedStates > 0 {
					resumptions++
				}
				report = must(checkUntil(t, folder, withObject, bug, moves))(t)
			}
			if report.States != whole.States || !bytes.Equal(asJSON(t, report.Results), asJSON(t, whole.Results)) {
				t.Errorf("object %v, bug %v: resumed it gives\n%+v\nand else\n%+v", withObject, bug, report, whole)
			}
			if resumptions == 0 {
				t.Errorf("object %v, bug %v: no resumed search was interrupted", withObject, bug)
			}
		}
	}
}

func TestDamagedSetsAreRefused(t *testing.T) {
	folder := t.TempDir()
	must(checkUntil(t, folder, true, true, 0))(t)
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.states")))(t) {
		data := bytes.Replace(must(os.ReadFile(path))(t), []byte(`"take"`), []byte(`"fake"`), 1)
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := checkUntil(t, folder, true, true, 0); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("the error is %v", err)
	}
}
