package symbolic

import (
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

func (s *search) frontier() bdd.Node { return s.layers[len(s.layers)-1] }

// advanceUntil adds layers until the manager's work reaches until, or so many are judged.
// It reports whether they have ended the search.
func (s *search) advanceUntil(until int64, judged int) (ended bool, err error) {
	for {
		if s.frontier() == bdd.False || explorer.WatchesEnd(s.Watches, s.layerHits(), false) {
			return true, nil
		}
		if s.m.Work() >= until || len(s.layers) > judged {
			return false, nil
		}
		if err := s.advance(until); err != nil {
			return false, err
		}
		s.tidy()
	}
}

// advance judges the frontier and adds the next layer, unless the manager's work reaches until first.
func (s *search) advance(until int64) error {
	if s.model.InGaps.Meets(s.frontier()) {
		return s.gapIn(s.frontier())
	}
	var image bdd.Node
	if !s.meter.try(until, func() { image = s.m.ImageAll(s.frontier(), s.relations) }) {
		return s.m.Err()
	}
	if err := s.judgeFrontier(); err != nil {
		return err
	}
	next := s.m.Diff(image, s.layered)
	s.layered = s.m.Or(s.layered, next)
	s.layers = append(s.layers, s.m.Keep(next))
	if s.meter.countIsDue() {
		s.meter.found(s.model.Count(s.layered))
	}
	return s.m.Err()
}

// judgeFrontier gives each watch that the frontier is the first layer to hit its hit.
func (s *search) judgeFrontier() error {
	for i, known := range s.layerHits() {
		if known != nil {
			continue
		}
		state := s.model.Least(s.matching(s.Watches[i], s.frontier()))
		if state == nil {
			continue
		}
		hit := &Hit{State: state}
		if s.Paths[i] {
			hit.Path = s.pathTo(state)
		}
		if err := s.enter(i, hit); err != nil {
			return err
		}
	}
	if s.m.Err() == nil {
		s.result.Depth = len(s.layers) - 1
	}
	return s.m.Err()
}

// pathTo returns a path through the layers to a state of the frontier.
func (s *search) pathTo(state system.State) []system.State {
	path := s.descend(state, s.layers, s.m.PreimageAll)
	slices.Reverse(path)
	return path
}

// descend returns a state of the last of some layers, and then a neighbour in each layer before it.
func (s *search) descend(
	state system.State, layers []bdd.Node, neighbours func(bdd.Node, []bdd.Relation) bdd.Node,
) []system.State {
	path := []system.State{state}
	scope := s.m.Scope()
	defer scope.Close()
	for _, layer := range slices.Backward(layers[:len(layers)-1]) {
		state = s.model.Least(s.m.And(neighbours(s.model.Set(state), s.relations), layer))
		if state == nil {
			return nil // the manager has an error
		}
		path = append(path, state)
		scope.Release()
	}
	return path
}

// findPath gives a shortest path to the hit of a watch that no judged layer hits, once all states are known. It
// searches from both ends, since the layers around a few states are often far smaller than those at their depth.
func (s *search) findPath(watch int) error {
	seen := s.m.Keep(s.matching(s.Watches[watch], s.reached))
	behind := []bdd.Node{seen} // behind[d] has the states that are d steps from a hit
	var forwardWork, backwardWork int64
	for s.m.Err() == nil {
		last, began := behind[len(behind)-1], s.m.Work()
		if middle := s.model.Least(s.m.And(s.frontier(), last)); middle != nil {
			first, second := s.pathTo(middle), s.descend(middle, behind, s.m.ImageAll)
			if s.m.Err() != nil {
				break
			}
			path := append(first, second[1:]...)
			return s.enter(watch, &Hit{State: path[len(path)-1], Path: path})
		}
		if forwardWork <= backwardWork {
			if err := s.advance(math.MaxInt64); err != nil {
				return err
			}
			forwardWork += s.m.Work() - began
		} else {
			next := s.m.Diff(s.m.And(s.m.PreimageAll(last, s.relations), s.reached), seen)
			behind, seen = append(behind, s.m.Keep(next)), s.m.Or(seen, next)
			backwardWork += s.m.Work() - began
		}
		s.tidy(seen)
	}
	return s.m.Err()
}
