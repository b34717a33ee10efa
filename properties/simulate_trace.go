package properties

import (
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// conclude reports all that the end of a path shows, by runs as short as the limits allow.
// The path is empty if the start fails.
func (s *simulator) conclude(from start, path []system.State) error {
	s.leaveOpen()
	seen, err := s.sightAll(from, path)
	if err != nil {
		return err
	}
	if len(seen) == 0 {
		return disagreement("it shows nothing")
	}
	if s.starts.whole {
		var shortest *survey
		if shortest, err = s.shorten(s.claims, &survey{Result: &explorer.Result{}, seen: seen}); err == nil {
			seen = shortest.seen
		}
	} else {
		// A search for shortest runs would not get past the start states.
		err = s.shrinkAll(seen)
	}
	if err != nil {
		return err
	}
	if err := s.recordSightings(seen); err != nil {
		return err
	}
	s.stopAtSighting()
	return nil
}

func (s *simulator) sightAll(from start, path []system.State) (map[int]*sighting, error) {
	init, err := s.tellStart(from)
	if err != nil {
		return nil, err
	}
	sightings := map[int]*sighting{}
	for _, claim := range s.sought {
		seen, err := s.sightFrom(claim, init, path)
		if err != nil {
			return nil, err
		}
		if seen == nil {
			continue
		}
		if seen.run.Omitted.Steps == 0 {
			seen.run.Init, seen.run.Forks = init, from.forks
		}
		sightings[claim] = seen
	}
	return sightings, nil
}

// sightFrom is sight for a path whose start is told already, if that fails.
func (s *simulator) sightFrom(claim int, init *system.Step, path []system.State) (*sighting, error) {
	if len(path) == 0 {
		if finding := s.onStep(claim, *init); finding != nil {
			return &sighting{counterexamples.Run{First: init.Target}, *finding}, nil
		}
		return nil, nil
	}
	// Telling a long run is slow, so its last state is asked first.
	if seen, err := s.sight(claim, path[len(path)-1:], asItIs); seen == nil {
		return nil, err
	}
	return s.sight(claim, path, asItIs)
}

// tellStart returns the step of a start that was drawn, or that fails. That of any other
// is among the first, and easily found by its state.
func (s *simulator) tellStart(from start) (init *system.Step, err error) {
	switch teller, ok := s.narrator.(system.StartTeller); {
	case from.drawn && ok:
		init, err = teller.TellStart(s.lasting, from.forks)
	case from.state == nil:
		err = s.narrator.Starts(s.lasting, nil, func(step system.Step) bool {
			if slices.ContainsFunc(s.sought, func(claim int) bool { return s.onStep(claim, step) != nil }) {
				init = &step
			}
			return init == nil
		})
	default:
		return nil, nil
	}
	if err == nil && (init == nil || from.state != nil && !slices.Equal(init.Target, from.state)) {
		err = disagreement("its start is missing")
	}
	return init, err
}
