package model_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mc/mc/model/system"
)

// A census is what a plain breadth-first search finds, with no explorer.
type census struct {
	system      system.System
	starts      int
	states      []system.State
	transitions int
	failures    map[int]int // by property
	widenings   int
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// walk visits every state, and checks on the way that the worker and the
// narrator agree.
func walk(t *testing.T, sys system.System, labels bool) census {
	t.Helper()
	var c census
	_, err := system.Fit(sys, func(sys system.System) error {
		c = census{system: sys, failures: map[int]int{}, widenings: c.widenings + 1}
		view := system.View{Labels: labels, Messages: labels, Picks: labels}
		for property := range sys.Info().Properties {
			view.Properties = append(view.Properties, property)
		}
		program, narrator := must(sys.Open(view)), must(sys.Narrator())
		worker, words, seen := must(program.Worker()), sys.Info().Words(), map[string]bool{}
		take := func(batch *system.Batch) bool {
			for target := range slices.Chunk(batch.Targets, words) {
				if key := fmt.Sprint(target); !seen[key] {
					seen[key], c.states = true, append(c.states, slices.Clone(target))
				}
			}
			for _, failure := range batch.Failures {
				c.failures[failure.Property]++
			}
			return true
		}
		if err := worker.Start(t.Context(), take); err != nil {
			return err
		}
		c.starts = len(c.states)
		for done := 0; done < len(c.states); {
			batch, err := worker.Expand(t.Context(), slices.Concat(c.states[done:min(done+50, len(c.states))]...))
			if err != nil {
				return err
			}
			for source := 0; labels && source < len(batch.Ends); source++ {
				steps, status, err := narrator.Steps(t.Context(), c.states[done+source])
				if err != nil {
					return err
				}
				steps = slices.DeleteFunc(steps, func(s system.Step) bool { return s.Target == nil })
				first, end := batch.Edges(source)
				if status != batch.Status[source] || len(steps) != end-first {
					t.Fatalf("narrator: %d edges, status %b; worker: %d, %b",
						len(steps), status, end-first, batch.Status[source])
				}
				for i, step := range steps {
					got := fmt.Sprint(batch.Targets[(first+i)*words:][:words], program.Labels()[batch.Labels[first+i]])
					if want := fmt.Sprint(step.Target, step.Label); got != want {
						t.Fatalf("worker: %s\nnarrator: %s", got, want)
					}
				}
			}
			take(batch)
			done, c.transitions = done+len(batch.Ends), c.transitions+batch.Transitions
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	c.widenings--
	return c
}

// count walks with and without labels, which take different paths in the worker.
func count(t *testing.T, sys system.System, states, transitions int) census {
	t.Helper()
	plain, labelled := walk(t, sys, false), walk(t, sys, true)
	for _, c := range []census{plain, labelled} {
		if len(c.states) != states || c.transitions != transitions {
			t.Errorf("%d states and %d transitions, want %d and %d", len(c.states), c.transitions, states, transitions)
		}
	}
	if fmt.Sprint(plain.failures) != fmt.Sprint(labelled.failures) {
		t.Errorf("failures: %v without labels, %v with", plain.failures, labelled.failures)
	}
	return labelled
}
