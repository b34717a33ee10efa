package symbolic

import (
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// A statusBit is one bit of a status, and the states that have it.
type statusBit struct {
	bit    system.Status
	states system.Condition
}

func (s *search) statusBits() []statusBit {
	return []statusBit{
		{system.Final, s.model.Final}, {system.Stuck, s.model.Stuck},
		{system.Unread, s.model.Unread}, {system.Cut, s.model.Cut},
	}
}

// statusOf returns the Status of a Result.
func (s *search) statusOf(states bdd.Node) (status system.Status) {
	wanted := system.Cut
	for _, watch := range s.Watches {
		wanted |= watch.Status
	}
	for _, b := range s.statusBits() {
		if wanted&b.bit != 0 && b.states.Meets(states) {
			status |= b.bit
		}
	}
	if s.model.StartCut {
		status |= system.Cut
	}
	return status
}

// matching returns those of some states that hit a watch.
func (s *search) matching(watch explorer.Watch, states bdd.Node) bdd.Node {
	if watch.Failure {
		return s.failing(states, func(f system.SymbolicFailure) bool { return f.Property == watch.Property })
	}
	for _, b := range s.statusBits() {
		if watch.Status&b.bit != 0 {
			states = b.states.Among(states)
		}
	}
	if watch.Atom == system.NoAtom {
		return states
	}
	where := s.model.Atoms[watch.Atom].Among(states)
	if !watch.Want {
		where = s.m.Diff(states, where)
	}
	// A condition that cannot be evaluated is neither true nor false.
	return s.m.Diff(where, s.failing(where, func(f system.SymbolicFailure) bool { return f.Atom == watch.Atom }))
}

// failing returns those of some states that have a failure which passes a test.
func (s *search) failing(states bdd.Node, test func(system.SymbolicFailure) bool) bdd.Node {
	failing := bdd.False
	for _, failure := range s.model.Failures {
		if test(failure) {
			failing = s.m.Or(failing, failure.Sources.Among(states))
		}
	}
	return failing
}

// noteHits gives a hit without a path to each watch that has none, if one of some states hits it.
func (s *search) noteHits(states bdd.Node) {
	for i, watch := range s.Watches {
		if s.result.Hits[i] != nil {
			continue
		}
		state := s.model.Least(s.matching(watch, states))
		if state != nil && s.m.Err() == nil {
			s.result.Hits[i] = &Hit{State: state, pastLayers: true}
		}
	}
}

// enter gives a watch its hit, unless the manager has an error, and the hit so means nothing.
func (s *search) enter(watch int, hit *Hit) error {
	if hit.Path != nil {
		hit.Forks = s.model.StartForks(hit.Path[0], 0)
	}
	if s.m.Err() == nil {
		s.result.Hits[watch] = hit
	}
	return s.m.Err()
}

// layerHits returns the hits that lie in the judged layers, or before the start.
func (s *search) layerHits() []*Hit {
	hits := make([]*Hit, len(s.Watches))
	for i, hit := range s.result.Hits {
		if hit != nil && !hit.pastLayers {
			hits[i] = hit
		}
	}
	return hits
}
