package simulate

import (
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
)

// Examples returns the run that made a hit, once for each watch that its end hits.
func (s *Simulator) Examples(r *retrace.Retracer, hit *Hit) (retrace.Examples, error) {
	path, err := s.pathTo(r.Context, hit)
	if err != nil {
		return nil, err
	}
	return s.confirmAll(r, hit.start, path)
}

// StartExamples is Examples for the failure that StartFails reports.
func (s *Simulator) StartExamples(r *retrace.Retracer) (retrace.Examples, error) {
	return s.confirmAll(r, start{}, nil)
}

// confirmAll tries every watch on the end of a path. The path is empty if the start fails.
func (s *Simulator) confirmAll(r *retrace.Retracer, from start, path []system.State) (retrace.Examples, error) {
	init, err := s.stepInto(r, from)
	if err != nil {
		return nil, err
	}
	examples := retrace.Examples{}
	for _, watch := range s.watches {
		example, err := confirm(r, watch, init, path)
		if err != nil {
			return nil, err
		}
		if example == nil {
			continue
		}
		example.Path = path
		example.SetStart(init, from.forks)
		examples[watch.ID] = example
	}
	if len(examples) == 0 {
		return nil, retrace.Mismatch("it shows nothing")
	}
	return examples, nil
}

// confirm is Retracer.Confirm, except that an empty path stands for the given init.
func confirm(r *retrace.Retracer, w retrace.Watch, init *system.Step, path []system.State) (*retrace.Example, error) {
	if len(path) == 0 {
		finding := w.OnStep(*init)
		if finding == nil {
			return nil, nil
		}
		return &retrace.Example{Run: counterexamples.Run{First: init.Target}, Finding: *finding}, nil
	}
	// Retracing a long run is slow, so its last state is asked first.
	atEnd, err := r.Confirm(w, path[len(path)-1:], nil)
	if atEnd == nil {
		return nil, err
	}
	return r.Confirm(w, path, nil)
}

// stepInto returns the step of a start that was drawn, or that fails. For a listed start
// it returns nil: that one is among the first, and easily found by its state.
func (s *Simulator) stepInto(r *retrace.Retracer, from start) (init *system.Step, err error) {
	teller, canTell := r.Narrator.(system.StartTeller)
	switch {
	case from.drawn && canTell:
		init, err = teller.TellStart(r.Context, system.Following(from.forks))
	case from.state == nil:
		err = r.Narrator.Starts(r.Context, nil, func(step system.Step) bool {
			if slices.ContainsFunc(s.watches, func(w retrace.Watch) bool { return w.OnStep(step) != nil }) {
				init = &step
			}
			return init == nil
		})
	default:
		return nil, nil
	}
	if err == nil && (init == nil || from.state != nil && !slices.Equal(init.Target, from.state)) {
		err = retrace.Mismatch("its start is missing")
	}
	return init, err
}
