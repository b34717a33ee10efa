package properties

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/system"
)

var errManyCorrupted = &system.MemoryError{What: "listing the configurations that the fault corrupt allows"}

// configurations lists those that the fault corrupt makes of the legitimate ones of a stabilizes property.
// Their order does not depend on the engine.
func (s recoverySearch) configurations(space *system.Space, legitimacy int) (*bfs.Queue, error) {
	// Half of the memory is left to the graph.
	limit := int(min(s.statesOnHeap()/2, math.MaxInt32))
	legitimate, err := s.legitimate(space, legitimacy, limit)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(legitimate, slices.Compare)
	near := bfs.NewQueue(s.info.Words(), limit)
	for _, state := range legitimate {
		near.Add(state)
	}
	for _, c := range space.Corruptions {
		// Each turn corrupts one more process of the states that the last turn added.
		for first, turn := 0, 0; turn < c.Count && first < near.Len(); turn++ {
			end := near.Len()
			if err := s.corruptOne(near, first, end, c.Processes); err != nil {
				return nil, err
			}
			first = end
		}
	}
	return near, nil
}

// corruptOne adds to a queue all that differs in one process from its states first up to end.
func (s recoverySearch) corruptOne(near *bfs.Queue, first, end int, processes [][]system.Digit) error {
	const pollEvery = 1 << 10
	tried := 0
	for id := first; id < end; id++ {
		for _, digits := range processes {
			for state := range system.Variations(near.States(id, 1), digits) {
				tried++
				if near.Add(state) < 0 {
					return errManyCorrupted
				}
				if tried%pollEvery == 0 && s.ctx.Err() != nil {
					return s.ctx.Err()
				}
			}
		}
	}
	return nil
}

// legitimate lists up to limit configurations that satisfy a stabilizes property's condition. On diagrams
// that takes no look at the others.
func (s recoverySearch) legitimate(space *system.Space, legitimacy, limit int) (found []system.State, err error) {
	property := s.info.Properties[legitimacy]
	view := system.View{Properties: []int{legitimacy}}
	add := func(state system.State) error {
		if len(found) == limit {
			return errManyCorrupted
		}
		found = append(found, slices.Clone(state))
		return s.ctx.Err()
	}
	task := &spaceTask{session: s.session, phase: "listing the legitimate configurations of " + property.Name}
	if size := space.Size(); size.IsInt64() && size.Int64() <= s.options.Memory {
		task.states = size
	}
	task.explicit = func() error {
		found = nil
		return s.eachSatisfying(space, view, property.Atom, add)
	}
	task.symbolic = func(w *symbolic.Workspace) error {
		encoded, err := system.Encode(s.ctx, s.system, view, w.Manager)
		if err != nil {
			return err
		}
		set, err := satisfying(encoded, property.Atom)
		if err != nil {
			return err
		}
		found = nil
		for state := range encoded.Members(set) {
			if err := add(state); err != nil {
				return err
			}
		}
		return w.Manager.Err()
	}
	err = task.run(func(Engine) error { return nil })
	return found, err
}

// satisfying returns the configurations in which an atom is true.
func satisfying(encoded *system.Symbolic, atom system.AtomID) (bdd.Node, error) {
	_, all, err := encoded.Configurations()
	if err != nil {
		return bdd.False, err
	}
	for _, gap := range encoded.Gaps {
		if gap.Sources.Among(all) != bdd.False {
			return bdd.False, gap.Err
		}
	}
	set := encoded.Atoms[atom].Among(all)
	return set, encoded.Manager.Err()
}

// eachSatisfying goes through all configurations, and visits those in which an atom is true.
func (s recoverySearch) eachSatisfying(
	space *system.Space, view system.View, atom system.AtomID, visit func(system.State) error,
) error {
	program, err := s.system.Open(view)
	if err != nil {
		return err
	}
	defer program.Close()
	worker, err := program.Worker()
	if err != nil {
		return err
	}
	words, atomWords := s.info.Words(), s.info.AtomWords()
	for states := range inBatches(space.States()) {
		for len(states) > 0 {
			batch, err := worker.Expand(s.ctx, states)
			if err != nil {
				return err
			}
			for i := range batch.Ends {
				if atom.In(batch.Atoms[i*atomWords:]) {
					err = cmp.Or(err, visit(states[i*words:][:words]))
				}
			}
			// A state that was given up has no atoms, so it may be legitimate.
			if slices.ContainsFunc(batch.Failures, isLimit) {
				err = cmp.Or(err, error(errUnjudged))
			}
			if err != nil {
				return err
			}
			states = states[len(batch.Ends)*words:]
		}
	}
	return nil
}

var errUnjudged = &system.MemoryError{What: "finding out whether a configuration is legitimate"}

func isLimit(f system.Failure) bool { return f.Property == system.LimitReached }

func statesOf(q *bfs.Queue) iter.Seq[system.State] {
	return func(yield func(system.State) bool) {
		for _, state := range q.All() {
			if !yield(state) {
				return
			}
		}
	}
}
