package symbolic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// Saturation is stopped now and then, to judge what it has found and to give the layers their share.
const (
	// firstStretch is the least work before it is first stopped.
	firstStretch = 1 << 20
	// firstLayers are judged before that, if they are cheap.
	firstLayers = 4
	// Each later stretch is this many times all the work before it.
	stretchGrowth = 3
	// The layers get this part of a stretch.
	layerShare = 16
)

// A search is that of one layout.
type search struct {
	Question
	meter  *meter
	result *Result
	// sampled is that of system.View.
	sampled bool

	model     *system.Symbolic
	m         *bdd.Manager
	relations []bdd.Relation
	scope     *bdd.Scope

	// layers[d] has the states at depth d. The last is the frontier, and the only one that was not judged.
	layers []bdd.Node
	// layered is the union of the layers, and reached is what saturation has found.
	layered, reached bdd.Node

	// culprits are states that outgrow the layout.
	culprits []system.State
}

func (s *search) run(ctx context.Context) error {
	defer s.meter.close()
	if err := s.meter.open(); err != nil {
		return err
	}
	s.m = s.meter.manager
	var err error
	view := s.view()
	view.Sampled = s.sampled
	s.model, err = system.Encode(ctx, s.result.System, view, s.m)
	if err != nil {
		return err
	}
	s.meter.vars, s.relations, s.scope = s.model.Vars, s.model.Relations(), s.m.Scope()
	s.layers, s.layered, s.reached = []bdd.Node{s.model.Start}, s.model.Start, s.model.Start
	s.result.HasStart = s.model.Start != bdd.False
	s.meter.found(s.model.Count(s.model.Start))
	for i, watch := range s.Watches {
		if watch.Failure && slices.Contains(s.model.StartFailures, watch.Property) {
			if err := s.enter(i, &Hit{Forks: s.model.StartForks(nil, watch.Property)}); err != nil {
				return err
			}
		}
	}
	return s.explore()
}

func (s *search) view() system.View { return system.View{Properties: s.Properties} }

// tidy lets go of all nodes but the search's own, and some more.
func (s *search) tidy(keep ...bdd.Node) { s.scope.Release(append(keep, s.layered, s.reached)...) }

func (s *search) explore() error {
	until := s.m.Work() + firstStretch/layerShare
	switch ended, err := s.advanceUntil(until, firstLayers); {
	case err != nil:
		return err
	case ended:
		return s.finishLayered()
	}
	return s.saturate()
}

func (s *search) saturate() error {
	for {
		stretch := max(firstStretch, stretchGrowth*s.m.Work())
		saturated := s.meter.try(s.m.Work()+stretch, func() {
			s.reached = s.m.Saturate(s.reached, s.relations, bdd.True)
		})
		s.tidy()
		judgeable := s.m.Diff(s.reached, s.model.InGaps.Among(s.reached))
		hasGap := judgeable != s.reached
		s.noteHits(judgeable)
		if err := s.m.Err(); err != nil {
			return err
		}
		share := stretch / layerShare
		switch {
		case explorer.WatchesEnd(s.Watches, s.result.Hits, false):
			share = math.MaxInt64 - s.m.Work()
		case saturated && !hasGap:
			return s.finishSaturated()
		case saturated && !slices.ContainsFunc(s.result.Hits, func(hit *Hit) bool { return hit != nil }):
			return s.gapIn(s.reached)
		case hasGap:
			// An unbounded system outgrows one layout after another, and the layers must get on all the same.
			share = s.m.Work() / 4
		}
		ended, err := s.advanceUntil(s.m.Work()+share, math.MaxInt)
		switch {
		case err != nil:
			return err
		case ended:
			return s.finishLayered()
		case hasGap:
			return s.gapIn(s.reached)
		}
	}
}

// finishSaturated ends a search that has found all states, and no reason to stop.
func (s *search) finishSaturated() error {
	s.meter.found(s.model.Count(s.reached))
	for i, hit := range s.result.Hits {
		if hit != nil && hit.State != nil && hit.Path == nil && s.Paths[i] {
			if err := s.findPath(i); err != nil {
				return err
			}
		}
	}
	return s.finish(Result{End: explorer.Complete, Saturated: true}, s.reached, s.reached)
}

// finishLayered ends a search where the layers have ended. It forgets what saturation has found past them.
func (s *search) finishLayered() error {
	end := explorer.Stopped
	if s.frontier() == bdd.False {
		end = explorer.Complete
	}
	if err := s.finish(Result{End: end}, s.layered, s.m.Diff(s.layered, s.frontier())); err != nil {
		return err
	}
	s.result.Hits = s.layerHits()
	return nil
}

// finish enters the end and the figures in the result, or none of them.
func (s *search) finish(r Result, found, judged bdd.Node) error {
	r.System, r.Hits, r.HasStart, r.Depth = s.result.System, s.result.Hits, s.result.HasStart, s.result.Depth
	r.States, r.Transitions = s.model.Count(found), s.model.Transitions(judged)
	r.Status = s.statusOf(judged)
	if r.End == explorer.Complete {
		for _, condition := range slices.Concat(s.model.Fired, s.model.Met) {
			r.Fired = append(r.Fired, condition.Meets(judged))
			s.tidy(judged)
		}
	}
	if err := cmp.Or(s.m.Err(), s.meter.report()); err != nil {
		return err
	}
	*s.result = r
	return nil
}
