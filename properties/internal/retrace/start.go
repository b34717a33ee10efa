package retrace

import (
	"cmp"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// RealStart returns a start state of the unreduced system that represent maps to a stored state. The stored
// state itself may be none, since init need not be symmetric, and variables that are left out are 0 in it.
func (r *Retracer) RealStart(
	sys system.System, stored system.State, represent func(system.State) error,
) (system.State, error) {
	if r.Anywhere {
		return stored, nil
	}
	isStart := false
	err := r.Narrator.Starts(r.Context, stored, func(system.Step) bool {
		isStart = true
		return false
	})
	if isStart || err != nil {
		return stored, err
	}
	// The narrator would describe every start, which takes far longer than making it.
	program, err := system.Within(r.Context, sys).Open(system.View{})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	worker, err := program.Worker()
	if err != nil {
		return nil, err
	}
	return r.firstStart(worker, stored, represent)
}

func (r *Retracer) firstStart(
	worker system.Worker, stored system.State, represent func(system.State) error,
) (first system.State, failed error) {
	err := worker.Start(r.Context, func(b *system.Batch) bool {
		for start := range slices.Chunk(b.Targets[:int(b.Ends[0])*len(stored)], len(stored)) {
			same, err := standsFor(stored, start, represent)
			if same || err != nil {
				first, failed = slices.Clone(start), err
				return false
			}
		}
		return true
	})
	if err == nil && first == nil {
		err = Mismatch("its start is missing")
	}
	return first, cmp.Or(err, failed)
}

// ConfirmFrom is Confirm for a path of real states whose start is known by its forks, as for system.Following.
// It lists no start states, of which there may be very many.
func (r *Retracer) ConfirmFrom(w Watch, forks []int64, path []system.State) (*Example, error) {
	teller, can := r.Narrator.(system.StartTeller)
	if !can {
		return r.Confirm(w, path, nil)
	}
	init, err := teller.TellStart(r.Context, system.Following(forks))
	if err != nil {
		return nil, err
	}
	if init == nil || len(path) > 0 && !slices.Equal(init.Target, path[0]) {
		return nil, Mismatch("its start is missing")
	}
	var example *Example
	if len(path) > 0 {
		example, err = r.Confirm(w, path, nil)
	} else if finding := w.OnStep(*init); finding != nil {
		example = &Example{Run: counterexamples.Run{First: init.Target}, Finding: *finding}
	}
	if example != nil {
		example.SetStart(init, forks)
	}
	return example, err
}
