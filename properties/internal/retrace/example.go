package retrace

import (
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// An Example is a counterexample or a witness: a run of the unreduced system, and what
// the narrator says it shows.
type Example struct {
	Run     counterexamples.Run
	Finding counterexamples.Finding
	// Path, if not nil, has every state of the run, even if Run keeps only its ends.
	// It takes a few words a step, where a step of Run takes hundreds of bytes.
	Path []system.State
	// Retracer, if not nil, is one for the layout that the states have.
	Retracer *Retracer
}

// beginning returns the part of the run that has its start, or nil if that is omitted.
func (e *Example) beginning() *counterexamples.Run {
	if e.Run.Omitted.Steps == 0 {
		return &e.Run
	}
	return e.Run.Beginning
}

// Start returns the step into the run's first state and its forks, as far as they are known.
func (e *Example) Start() (init *system.Step, forks []int64) {
	if run := e.beginning(); run != nil {
		return run.Init, run.Forks
	}
	return nil, nil
}

// SetStart spares the trace a search for the run's start, which may be one of very many.
func (e *Example) SetStart(init *system.Step, forks []int64) {
	if run := e.beginning(); run != nil {
		run.Init = init
		run.Forks = forks
	}
}

// Examples has an example for each watch that was hit, by Watch.ID.
type Examples map[int]*Example

// Confirm returns the run along a path if its last state, or a step from there, hits a
// watch, and otherwise nil. An empty path stands for a start that fails. If the path has
// representatives of orbits, represent maps a state to its own; otherwise it is nil.
func (r *Retracer) Confirm(w Watch, path []system.State, represent func(system.State) error) (*Example, error) {
	if len(path) == 0 {
		return r.confirmStart(w)
	}
	run, err := r.through(path, represent)
	if err != nil {
		return nil, err
	}
	last := run.State(len(run.Steps))
	// A condition on the state alone needs none of its steps, which may be very many.
	var steps []system.Step
	var status system.Status
	if w.IsError() || w.Match.Failure || w.Match.Status != 0 {
		steps, status, err = r.Steps(last)
		if err != nil {
			return nil, err
		}
	}
	finding, failing := r.InStateOrStep(w, last, steps, status)
	if finding == nil && isGivenUp(steps) {
		return nil, ErrTooManySteps
	}
	if finding == nil {
		return nil, nil
	}
	run.Steps = append(run.Steps, failing...)
	return &Example{Run: run, Finding: *finding}, nil
}

func (r *Retracer) confirmStart(w Watch) (*Example, error) {
	var example *Example
	err := r.Narrator.Starts(r.Context, nil, func(step system.Step) bool {
		if finding := w.OnStep(step); finding != nil {
			example = &Example{Run: counterexamples.Run{First: step.Target, Init: &step}, Finding: *finding}
		}
		return example == nil
	})
	return example, err
}

// InStateOrStep looks for a hit in a state, and then on the steps from it. With a hit on
// a step it returns that one step too. Steps that stay within the bounds are preferred.
func (r *Retracer) InStateOrStep(
	w Watch, state system.State, steps []system.Step, status system.Status,
) (*counterexamples.Finding, []system.Step) {
	if finding := r.InState(w, state, status); finding != nil {
		return finding, nil
	}
	for _, cut := range []bool{false, true} {
		for i, step := range steps {
			if finding := w.OnStep(step); finding != nil && step.Label.Cut == cut {
				return finding, steps[i : i+1]
			}
		}
	}
	return nil, nil
}

// InState returns what a state shows of a watch, or nil. A state shows an error if a
// condition of one of the Evaluated properties meets that error there.
func (r *Retracer) InState(w Watch, state system.State, status system.Status) *counterexamples.Finding {
	if !w.IsError() {
		finding, _ := w.InState(r.Narrator, state, status)
		return finding
	}
	for _, id := range r.Evaluated {
		for _, atom := range atomsOf(r.Info.Properties[id], status) {
			_, _, problem := r.Narrator.Judge(state, atom)
			if problem != nil && problem.Property == w.ID {
				return w.findingOf(*problem, counterexamples.Reaches)
			}
		}
	}
	return nil
}

// atomsOf returns the atoms that a property evaluates in a state with some status.
func atomsOf(property system.Property, status system.Status) []system.AtomID {
	var atoms []system.AtomID
	switch {
	case property.Formula != nil:
		atoms = appendAtoms(nil, property.Formula)
	case property.Cost != nil:
		atoms = slices.Concat(property.Cost.Atoms(), property.Within)
	case property.Kind != system.FinalStates || status&system.Final != 0:
		atoms = append([]system.AtomID{property.Atom}, property.Within...)
	}
	return slices.DeleteFunc(atoms, func(atom system.AtomID) bool { return atom == system.NoAtom })
}

func appendAtoms(atoms []system.AtomID, f *system.Formula) []system.AtomID {
	if f.Op == system.Holds {
		return append(atoms, f.Atom)
	}
	for _, arg := range f.Args {
		atoms = appendAtoms(atoms, arg)
	}
	return atoms
}
