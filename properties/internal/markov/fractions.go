package markov

import (
	"cmp"
	"context"
	"math"
)

// solveInFractions takes the rounded chances as exact. It is the last resort, for small processes in
// which runs are too long even for two words, from about 10^15 steps on.
func (s *solver) solveInFractions(ctx context.Context) error {
	if err := s.keepProper(ctx); err != nil {
		return err
	}
	for d, adds := range [][]float64{s.low, s.high} {
		exact := &Exact{Question: s.Question, Arithmetic: NewArithmetic(ctx, s.budget)}
		policy := make([]int, s.nodes())
		for node := range policy {
			if exact.Arithmetic.Err() != nil {
				return cmp.Or(ctx.Err(), ErrUnproved)
			}
			policy[node] = s.addExactNode(exact, node, adds)
		}
		values, err := exact.Solve(policy)
		if err != nil {
			return cmp.Or(ctx.Err(), ErrUnproved)
		}
		// The chances were rounded. By the Markov chain tree theorem, a value under any policy is a
		// quotient of two sums of products, each with one factor for every node.
		widened := 1 + side(d).sign()*3*float64(s.nodes())*s.slack()
		for node, value := range values {
			if rounded, _ := value.Float64(); s.fixed[node] == 0 {
				s.found[d][node] = float64(rounded*widened) + float64(side(d).sign()*Tiny)
			}
		}
	}
	return nil
}

// addExactNode adds a node without its doomed options, and returns the index of the policy's option.
func (s *solver) addExactNode(exact *Exact, node int, adds []float64) (chosen int) {
	if s.fixed[node] == 1 {
		value := s.found[below][node]
		if math.IsInf(value, 1) {
			value = 0 // no option that is ever taken leads here
		}
		exact.Nodes = append(exact.Nodes, []Option{{Adds: Fraction(value), Leaves: Fraction(1)}})
		return 0
	}
	var options []Option
	first, end := s.options(node)
	for option := first; option < end; option++ {
		if s.isDoomed(option) {
			continue
		}
		if option == s.policy[node] {
			chosen = len(options)
		}
		targets, chances := s.terms(option)
		o := Option{Adds: Fraction(adds[option]), Leaves: Fraction(s.leaves[option]), Targets: targets}
		for _, chance := range chances {
			o.Chances = append(o.Chances, exact.Arithmetic.Keep(Fraction(chance), nil))
		}
		options = append(options, o)
	}
	exact.Nodes = append(exact.Nodes, options)
	return chosen
}
