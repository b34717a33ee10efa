package systemtest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// checkViews checks that a view only leaves out what it does not ask for. A new program
// expands many states a call here, so this checks determinism and batches too.
func checkViews(ctx context.Context, s *sample) error {
	all := s.view.Properties
	for _, view := range []system.View{
		{},
		{Properties: all},
		{Properties: all, Loops: true},
		{Properties: all, Labels: true},
		{Properties: all, Messages: true},
		{Properties: all, Picks: true},
	} {
		if err := s.compare(ctx, s.system, view); err != nil {
			return fmt.Errorf("under %+v: %w", view, err)
		}
	}
	return nil
}

// checkResize checks that a system's own sizes give the same states again.
func checkResize(ctx context.Context, s *sample) error {
	resized, err := s.system.Resize(slices.Clone(s.info.Sizes))
	if err != nil {
		return err
	}
	info := resized.Info()
	if info.Digest != s.info.Digest || info.StateBytes != s.info.StateBytes || !slices.Equal(info.Sizes, s.info.Sizes) {
		return errors.New("the digest or the layout changed")
	}
	if _, err := s.system.Resize(append(slices.Clone(s.info.Sizes), 1)); err == nil {
		return errors.New("one size too many is accepted")
	}
	return s.compare(ctx, resized, s.view)
}

// compare checks a system with the sample's layout against the sample. The view has
// all the properties or none.
func (s *sample) compare(ctx context.Context, sys system.System, view system.View) error {
	r, err := open(sys, view)
	if err != nil {
		return err
	}
	defer r.program.Close()
	starts, err := r.starts(ctx)
	if err != nil {
		return err
	}
	if err := same("starts", numberPicks(starts), numberPicks(visibleEdges(s.starts, nil, view))); err != nil {
		return err
	}
	rows, transitions, err := r.expand(ctx, s.states())
	if err != nil {
		return err
	}
	steps := 0
	for i, want := range s.rows {
		steps += len(visibleEdges(want.Edges, want.State, system.View{Loops: true}))
		want.Edges = numberPicks(visibleEdges(want.Edges, want.State, view))
		rows[i].Edges = numberPicks(rows[i].Edges)
		if len(view.Properties) == 0 {
			if want.incomplete() {
				return nil // that may be the fault of a property, which this view does not evaluate
			}
			want.Atoms = rows[i].Atoms
			want.Failures = nil
		}
		if err := same("a source", rows[i], want); err != nil {
			return err
		}
	}
	return same("transitions", transitions, steps)
}

// visibleEdges returns what a view shows of the edges that the fullest view has.
func visibleEdges(edges []edge, source system.State, view system.View) []edge {
	labels := view.Labels || view.Messages || view.Picks
	var visible []edge
	for _, e := range edges {
		if !labels && (e.Label.Cut || !view.Loops && slices.Equal(e.Target, source)) {
			continue
		}
		if !labels {
			e.Label = system.Label{}
		}
		if !view.Messages {
			e.Label.Sent, e.Label.Received = nil, nil
		}
		if !view.Picks {
			e.Label.Picks = nil
		}
		visible = append(visible, e)
	}
	return visible
}

// numberPicks replaces the names of branches, which may depend on the view, by numbers.
// The tree of the picks stays the same.
func numberPicks(edges []edge) []edge {
	edges = slices.Clone(edges)
	numbers := map[string]int{} // by the path to a branch
	for i := range edges {
		named := edges[i].Label.Picks
		numbered := slices.Clone(named)
		for depth := range named {
			path := spell(named[:depth+1])
			if _, known := numbers[path]; !known {
				numbers[path] = len(numbers)
			}
			numbered[depth].Branch = fmt.Sprint(numbers[path])
		}
		edges[i].Label.Picks = numbered
	}
	return edges
}

// checkReductions checks that a system applies only the reductions that it is permitted
// and that preserve the view, and that a representative stands for itself.
func checkReductions(ctx context.Context, s *sample) error {
	var safety []int
	for i, property := range s.info.Properties {
		if property.Kind.IsSafety() {
			safety = append(safety, i)
		}
	}
	all, symmetry := system.Reductions{Symmetry: true, Order: true, Slicing: true}, system.Reductions{Symmetry: true}
	if err := s.checkReduced(system.View{Properties: safety, Reduce: symmetry}, symmetry); err != nil {
		return err
	}
	view := system.View{Properties: s.view.Properties, Reduce: all}
	view.Labels = len(safety) == len(s.info.Properties) // if not, a property rules out all but symmetry
	return errors.Join(ctx.Err(), s.checkReduced(view, system.Reductions{Symmetry: !view.Labels}))
}

func (s *sample) checkReduced(view system.View, permitted system.Reductions) error {
	r, err := open(s.system, view)
	if err != nil {
		return err
	}
	defer r.program.Close()
	applied := r.program.Reductions()
	if applied.Symmetry && !permitted.Symmetry || applied.Order && !permitted.Order ||
		applied.Slicing && !permitted.Slicing {
		return fmt.Errorf("%+v is applied under %+v", applied, view)
	}
	for _, row := range s.rows {
		once := slices.Clone(row.State)
		if err := r.worker.Represent(once); err != nil {
			return err
		}
		twice := slices.Clone(once)
		if err := r.worker.Represent(twice); err != nil {
			return err
		}
		if !slices.Equal(once, twice) || !applied.Symmetry && !slices.Equal(once, row.State) {
			return fmt.Errorf("state %x is represented by %x, and that by %x", row.State, once, twice)
		}
	}
	return nil
}

// checkCancellation checks that a call whose context has ended returns its error, and
// that the worker can go on afterwards.
func checkCancellation(ctx context.Context, s *sample) error {
	r, err := open(s.system, s.view)
	if err != nil {
		return err
	}
	defer r.program.Close()
	narrator, err := s.system.Narrator()
	if err != nil {
		return err
	}
	defer narrator.Close()
	ended, cancel := context.WithCancel(ctx)
	cancel()
	results := map[string]error{
		"Worker.Start":    r.worker.Start(ended, func(*system.Batch) bool { return true }),
		"Narrator.Starts": narrator.Starts(ended, nil, func(system.Step) bool { return true }),
	}
	if len(s.rows) > 0 {
		_, results["Worker.Expand"] = r.worker.Expand(ended, s.states())
		_, _, results["Narrator.Steps"] = narrator.Steps(ended, s.rows[0].State)
	}
	for call, err := range results {
		if !errors.Is(err, context.Canceled) {
			return fmt.Errorf("%s returns %v", call, err)
		}
	}
	rows, _, err := r.expand(ctx, s.states())
	if err != nil {
		return err
	}
	return same("the rows afterwards", rows, s.rows)
}
