package markov

import (
	"context"
	"math"
	"slices"

	"github.com/mc/mc/properties/internal/worklist"
)

// settle finds the nodes whose values follow from the graph alone: 0, infinity, and a
// probability of 1. Arithmetic could only come near those.
func (s *solver) settle(ctx context.Context) error {
	// A run is sure to leave, so nodes that keep it among themselves have the worth of their exits.
	if err := s.settleAt(ctx, 0, !s.Least, func(option int) bool { return s.high[option] == 0 }); err != nil {
		return err
	}
	switch {
	case s.Probability:
		return s.settleAt(ctx, 1, s.Least, func(option int) bool { return s.sure[option] == 1 })
	case s.mayLoop():
		return s.settleDoomed(ctx)
	}
	return nil
}

// settleAt gives a value to the greatest set of nodes in which some option of each, or
// every option, fits and leads to no other node.
func (s *solver) settleAt(ctx context.Context, value float64, every bool, fits func(option int) bool) error {
	outside := s.marks
	clear(outside)
	err := s.spread(ctx, func(node int) bool {
		first, end := s.options(node)
		for option := first; option < end; option++ {
			if stays := fits(option) && !s.leadsToMark(option); stays != every {
				return every
			}
		}
		return !every
	})
	for node := range outside {
		if outside[node] == 0 {
			s.fix(node, value)
		}
	}
	return err
}

// settleDoomed finds the nodes from which no scheduler is sure to leave at a finite price,
// and dooms the options that may lead to them.
func (s *solver) settleDoomed(ctx context.Context) error {
	isDoomed := func(node uint32) bool { return math.IsInf(s.found[below][node], 1) }
	for more := true; more; {
		if err := s.makeProper(ctx); err != nil {
			return err
		}
		more = false
		for node, leaves := range s.marks {
			if leaves == 0 && s.fixed[node] == 0 {
				s.fix(node, math.Inf(1))
				more = true
			}
		}
		for option := range s.low {
			if targets, _ := s.terms(option); slices.ContainsFunc(targets, isDoomed) {
				s.low[option] = math.Inf(1)
			}
		}
	}
	return nil
}

// makeProper changes the policy where it never leaves the process, and marks the nodes from
// which it then may.
func (s *solver) makeProper(ctx context.Context) error {
	clear(s.marks)
	escapes := func(option int) bool {
		return !s.isDoomed(option) && (s.leaves[option] > 0 || s.leadsToMark(option))
	}
	asItIs := func(node int) bool {
		if s.fixed[node] == 1 {
			return s.found[below][node] == 0
		}
		return escapes(s.policy[node])
	}
	if err := s.spread(ctx, asItIs); err != nil {
		return err
	}
	return s.spread(ctx, func(node int) bool {
		if leaves := asItIs(node); leaves || s.fixed[node] == 1 {
			return leaves
		}
		// Of the ways out take the likeliest, since a poor one can make runs very long.
		best := 0.0
		first, end := s.options(node)
		for option := first; option < end; option++ {
			if chance := s.chanceOfMark(option); !s.isDoomed(option) && chance > best {
				best = chance
				s.policy[node] = option
			}
		}
		return best > 0
	})
}

// spread marks the nodes that pass a test, until no more do. The test may read the marks of the
// node's targets. Spread sweeps in alternate directions, and turns to a worklist if that takes long.
func (s *solver) spread(ctx context.Context, test func(node int) bool) error {
	for sweep, more := 0, true; more; sweep++ {
		if sweep == worklist.Sweeps {
			if list := worklist.New(ctx, s.budget, s.nodes(), s.successors); list != nil {
				return s.spreadAlong(ctx, list, test)
			}
		}
		more = false
		for i := range s.marks {
			if err := stopped(ctx, i); err != nil {
				return err
			}
			node := i
			if sweep%2 == 1 {
				node = len(s.marks) - 1 - i
			}
			if s.marks[node] == 0 && test(node) {
				s.marks[node] = 1
				more = true
			}
		}
	}
	return nil
}

// spreadAlong finishes a spread with an empty worklist, and closes that.
func (s *solver) spreadAlong(ctx context.Context, list *worklist.List, test func(node int) bool) error {
	defer list.Close()
	for node := range s.marks {
		list.Add(uint32(node))
	}
	return list.Drain(ctx, func(node uint32) {
		if s.marks[node] == 0 && test(int(node)) {
			s.marks[node] = 1
			list.AddPredecessors(node)
		}
	})
}

// successors returns the targets of all the options of a node.
func (s *solver) successors(node uint32) []uint32 {
	first, end := s.options(int(node))
	return s.targets[s.firstTerm[first]:s.firstTerm[end]]
}

func (s *solver) leadsToMark(option int) bool {
	targets, _ := s.terms(option)
	return slices.ContainsFunc(targets, func(node uint32) bool { return s.marks[node] == 1 })
}

// chanceOfMark is the chance that an option leaves, or leads to a marked node.
func (s *solver) chanceOfMark(option int) float64 {
	chance := s.leaves[option]
	targets, chances := s.terms(option)
	for i, node := range targets {
		if s.marks[node] == 1 {
			chance += chances[i]
		}
	}
	return chance
}

func (s *solver) fix(node int, value float64) {
	s.fixed[node] = 1
	s.found[below][node] = value
	s.found[above][node] = value
}
