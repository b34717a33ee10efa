package systemtest

import (
	"context"
	"fmt"

	"github.com/mc/mc/model/system"
)

// checkNarrator checks that the narrator agrees with the worker about each state.
func checkNarrator(ctx context.Context, s *sample) error {
	narrator, err := s.system.Narrator()
	if err != nil {
		return err
	}
	defer narrator.Close()
	for _, r := range s.rows {
		if err := checkSteps(ctx, narrator, r); err != nil {
			return err
		}
		if err := checkAtoms(narrator, r, s.info); err != nil {
			return err
		}
		if err := checkRestore(narrator, r.State); err != nil {
			return err
		}
	}
	return nil
}

func checkSteps(ctx context.Context, narrator system.Narrator, want row) error {
	steps, status, err := narrator.Steps(ctx, want.State)
	if err != nil {
		return err
	}
	got := row{State: want.State, Status: status, Atoms: want.Atoms}
	for i, step := range steps {
		for _, problem := range step.Problems {
			got.Failures = append(got.Failures, problem.Property)
		}
		switch {
		case step.Target == nil && len(step.Problems) == 0:
			return fmt.Errorf("a step of state %x has neither a target nor a problem", want.State)
		case step.Target != nil && i > len(got.Edges):
			return fmt.Errorf("an edge of state %x is told after a step that fails", want.State)
		case step.Target != nil:
			got.Edges = append(got.Edges, edge{step.Target, step.Label})
		}
	}
	if want.incomplete() {
		// The worker's failure may be that of an atom, which is no step.
		got.Failures = append(got.Failures, want.Failures[0])
	}
	got.Failures = sortedSet(got.Failures)
	got.Edges = withoutPicks(got.Edges)
	want.Edges = withoutPicks(want.Edges)
	return same("steps", got, want)
}

// withoutPicks drops what a worker may abridge: a narrator names every branch.
func withoutPicks(edges []edge) []edge { return visibleEdges(edges, nil, system.View{Messages: true}) }

// checkAtoms judges those of the properties that have one atom, where they apply.
func checkAtoms(narrator system.Narrator, r row, info *system.Info) error {
	for _, property := range info.Properties {
		switch property.Kind {
		case system.Invariant, system.Reachable, system.AlmostSurely, system.Stabilizes, system.AlwaysReachable,
			system.Inductive:
		case system.FinalStates:
			if r.Status&system.Final == 0 {
				continue
			}
		default:
			continue
		}
		if property.Formula != nil {
			continue
		}
		holds, _, problem := narrator.Judge(r.State, property.Atom)
		if problem != nil && !r.incomplete() {
			return fmt.Errorf("only the narrator meets this in state %x: %s", r.State, problem.Message)
		}
		if !r.incomplete() && holds != property.Atom.In(r.Atoms) {
			return fmt.Errorf("only the narrator finds %s %v in state %x", property.Name, holds, r.State)
		}
	}
	return nil
}

// checkRestore checks that Restore undoes Show, for a state that is a configuration.
func checkRestore(narrator system.Narrator, state system.State) error {
	shown := narrator.Show(state)
	if len(shown.Messages)+len(shown.Faulty)+len(shown.Partitions)+len(shown.FailedLinks) > 0 {
		return nil
	}
	restored, err := narrator.Restore(shown)
	if err != nil {
		return err
	}
	return same("a restored state", narrator.Show(restored), shown)
}
