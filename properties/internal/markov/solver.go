package markov

import (
	"context"
	"errors"
	"math"
	"slices"
)

// A side is one of the two bounds.
type side int

const (
	below side = iota
	above
)

func (d side) sign() float64 { return float64(2*d - 1) }

// A solver finds values that no equation raises, which lie above the one solution, and
// values that no equation lowers, which lie below it.
//
// For that it solves the equations with each step made a little dearer, or cheaper, by a margin
// that is twice what rounding could hide. An equation is evaluated on the differences between
// values, and a value has two words. So the bounds part by the rounding of those differences
// along a run, and not by that of the values themselves, which are large if runs are long.
type solver struct {
	*Process
	found  [2][]float64 // for each side and node
	fixed  []uint8      // 1 for a node that settle gave its value
	marks  []uint8
	policy []int // an option for each node

	// A node's value is upper plus lower, which is less than the last digit of upper.
	upper, lower []float64
	// residual is what each node's equation lacks, and tolerance how much of that does not matter.
	residual, tolerance []float64

	linear linearSolver
}

const (
	// leastMargin is relative to a value, and well above what its two words can tell apart.
	leastMargin = 0x1p-88
	// firstSweeps of value iteration give the first policy.
	firstSweeps = 16
	// maxCorrections is for one policy. Each gains about ten digits, and values may be 280 digits apart.
	maxCorrections = 60
	// After each slowCorrections the linear solver is told that it is not good enough.
	slowCorrections = 12
)

func (s *solver) solve(ctx context.Context, insist bool) error {
	n := s.nodes()
	for _, column := range []*[]float64{&s.found[0], &s.found[1], &s.upper, &s.lower, &s.residual, &s.tolerance} {
		resize(&s.arena, column, n)
	}
	resize(&s.arena, &s.fixed, n)
	resize(&s.arena, &s.marks, n)
	resize(&s.arena, &s.policy, n)
	if s.err != nil {
		return s.err
	}
	copy(s.policy, s.firstOption)
	if err := s.settle(ctx); err != nil || !slices.Contains(s.fixed, 0) {
		return err
	}
	if err := s.solveUnsettled(ctx, insist); err != nil {
		return err
	}
	for node, high := range s.found[above] {
		if s.fixed[node] == 0 && !(high < greatest) {
			return ErrUnproved
		}
		s.found[below][node] = max(0, s.found[below][node])
		if s.Probability {
			s.found[above][node] = min(1, high)
		}
	}
	return nil
}

func (s *solver) solveUnsettled(ctx context.Context, insist bool) error {
	if s.nodes() == 1 {
		s.solveLoop()
		return nil
	}
	methods := [2]func(*solver, context.Context) error{(*solver).solveInFloats, (*solver).solveInFractions}
	if insist {
		slices.Reverse(methods[:])
	}
	if err := methods[0](s, ctx); !errors.Is(err, ErrUnproved) {
		return err
	}
	return methods[1](s, ctx)
}

// solveLoop solves a process of one node, where each option is repeated until it leaves.
func (s *solver) solveLoop() {
	for d, adds := range [][]float64{s.low, s.high} {
		best := s.worst()
		for option, leaves := range s.leaves {
			if value := adds[option] / leaves; leaves > 0 && !s.isDoomed(option) && s.prefers(value, best) {
				best = value
			}
		}
		s.found[d][0] = best * (1 + side(d).sign()*3*s.slack())
	}
}

// prefers reports whether the scheduler likes one value better than another.
func (q Question) prefers(a, b float64) bool { return q.direction()*a > q.direction()*b }

func (q Question) direction() float64 {
	if q.Least {
		return -1
	}
	return 1
}

func (q Question) worst() float64 { return -q.direction() * math.Inf(1) }

func (s *solver) solveInFloats(ctx context.Context) error {
	for node, value := range s.found[below] {
		if s.fixed[node] == 1 && value == 1 {
			s.upper[node] = 1
		}
	}
	if err := s.guessPolicy(ctx); err != nil {
		return err
	}
	s.linear.begin(s)
	for _, d := range []side{below, above} {
		if err := s.bound(ctx, d); err != nil {
			return err
		}
		for node, value := range s.upper {
			if s.fixed[node] == 0 {
				s.found[d][node] = math.Nextafter(value, d.sign()*math.Inf(1))
			}
		}
	}
	return nil
}

// guessPolicy runs a few sweeps of value iteration, if there is anything to choose.
func (s *solver) guessPolicy(ctx context.Context) error {
	if len(s.leaves) == s.nodes() {
		return nil
	}
	for range firstSweeps {
		for node := range s.upper {
			if err := stopped(ctx, node); err != nil {
				return err
			}
			if s.fixed[node] == 0 {
				s.sweep(node)
			}
		}
	}
	return s.keepProper(ctx)
}

func (s *solver) sweep(node int) {
	best := s.worst()
	first, end := s.options(node)
	for option := first; option < end; option++ {
		value := s.low[option]
		targets, chances := s.terms(option)
		for i, target := range targets {
			value += float64(chances[i] * s.upper[target])
		}
		if s.prefers(value, best) {
			best = value
			s.policy[node] = option
		}
	}
	s.upper[node] = best
}

func (s *solver) keepProper(ctx context.Context) error {
	if !s.mayLoop() {
		return nil
	}
	return s.makeProper(ctx)
}

// bound improves the policy and corrects the values in turn, until they are proved to lie on one side.
func (s *solver) bound(ctx context.Context, d side) error {
	policies := 0
	for corrections := 1; corrections <= maxCorrections && policies <= 1000+s.nodes(); corrections++ {
		proved, switched, err := s.check(ctx, d, true)
		if err != nil || proved {
			return err
		}
		if switched {
			policies++
			corrections = 1
			s.linear.forget()
			if err := s.keepProper(ctx); err != nil {
				return err
			}
			if _, _, err := s.check(ctx, d, false); err != nil {
				return err
			}
		}
		correction, err := s.linear.solve(ctx, s.residual, s.tolerance, corrections%slowCorrections == 0)
		if err != nil {
			return err
		}
		for node, by := range correction {
			if s.fixed[node] == 0 {
				rounded, rest := twoSum(s.upper[node], by)
				s.upper[node], s.lower[node] = twoSum(rounded, rest+s.lower[node])
			}
		}
	}
	return ErrUnproved
}

// check is the proof. The values lie on one side if the policy's option at each node misses its
// equation by at most half the margin, and no other option is better by more than half of its own.
// Check also notes the residuals, and may switch to better options.
func (s *solver) check(ctx context.Context, d side, maySwitch bool) (proved, switched bool, err error) {
	proved = true
	for node, chosen := range s.policy {
		if err := stopped(ctx, node); err != nil {
			return false, false, err
		}
		if s.fixed[node] == 1 {
			continue
		}
		residual, margin := s.evaluate(node, chosen, d)
		if math.IsNaN(residual) || math.IsInf(residual, 0) {
			return false, false, ErrUnproved
		}
		toBeat := 0.0
		if math.Abs(residual) > margin/2 {
			proved = false
			toBeat = residual
		}
		s.residual[node], s.tolerance[node] = residual, margin/8
		if math.Abs(residual) <= margin/4 {
			s.residual[node] = 0 // or the rounding of large values would drown what small ones lack
		}
		first, end := s.options(node)
		for option := first; option < end && maySwitch; option++ {
			if option == chosen || s.isDoomed(option) {
				continue
			}
			// A NaN must not pass for an option that is no better.
			if residual, margin := s.evaluate(node, option, d); !(s.direction()*(residual-toBeat) <= margin/2) {
				toBeat = residual
				s.policy[node] = option
				switched = true
			}
		}
	}
	return proved && !switched, switched, nil
}

// evaluate returns by how much an option, with its margin, is worth more than its node. The
// error of that is less than half the margin.
func (s *solver) evaluate(node, option int, d side) (residual, margin float64) {
	adds := s.low[option]
	if d == above {
		adds = s.high[option]
	}
	upper, lower := s.upper[node], s.lower[node]
	lost := float64(s.leaves[option] * upper)
	gain, size := sum{rounded: adds}, adds+math.Abs(lost)
	gain.add(-lost)
	targets, chances := s.terms(option)
	for i, target := range targets {
		coarse, fine := s.upper[target]-upper, s.lower[target]-lower
		gain.add(float64(chances[i] * (coarse + fine)))
		size += float64(chances[i] * (math.Abs(coarse) + math.Abs(fine)))
	}
	margin = float64(2*s.slack()*size) + float64(leastMargin*math.Abs(upper)) + Tiny
	return gain.total() + float64(d.sign()*margin), margin
}
