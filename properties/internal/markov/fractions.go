package markov

import (
	"cmp"
	"context"
	"math"
	"math/big"
)

// The limits on a solution in fractions, whose effort counts the words of the numerators computed.
const (
	maxEffort = 1 << 22
	// What the heap holds for a node, for a share in an equation, and for a unit of effort.
	nodeBytes, shareBytes, effortBytes = 512, 160, 16
	// leastBytes are allowed under any limit.
	leastBytes = 4 << 20
)

// A fractionSolver runs policy iteration in exact arithmetic. It is the last resort, for small
// processes in which runs are too long even for two words, from about 10^15 steps on.
type fractionSolver struct {
	*solver
	ctx    context.Context
	adds   []float64 // for each option, on the side at hand
	values []*big.Rat
	effort int
	bytes  int64 // what the equations at hand take
}

// An equation says that a node's value, times the sum of leaves and all the shares, is a
// constant plus those shares of other values.
type equation struct {
	constant, leaves *big.Rat
	shares           map[uint32]*big.Rat
}

func (s *solver) solveInFractions(ctx context.Context) error {
	if err := s.keepProper(ctx); err != nil {
		return err
	}
	f := fractionSolver{solver: s, ctx: ctx}
	for d, adds := range [][]float64{s.low, s.high} {
		f.adds = adds
		for improved := true; improved; {
			solved := f.solvePolicy()
			improved = solved && f.improve()
			if !solved || f.spent() {
				return cmp.Or(ctx.Err(), ErrUnproved)
			}
		}
		// The chances were rounded. By the Markov chain tree theorem, a value under any policy is a
		// quotient of two sums of products, each with one factor for every node.
		widened := 1 + side(d).sign()*3*float64(s.nodes())*s.slack()
		for node, value := range f.values {
			if rounded, _ := value.Float64(); s.fixed[node] == 0 {
				s.found[d][node] = float64(rounded*widened) + float64(side(d).sign()*Tiny)
			}
		}
	}
	return nil
}

// spent reports whether the effort, the memory or the time is used up.
func (f *fractionSolver) spent() bool {
	return f.effort > maxEffort || f.bytes > max(f.budget.Left(), leastBytes) || f.ctx.Err() != nil
}

func fraction(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

// plusProduct returns sum, which may be nil for zero, plus a times b.
func (f *fractionSolver) plusProduct(sum, a, b *big.Rat) *big.Rat {
	product := new(big.Rat).Mul(a, b)
	if sum != nil {
		product.Add(product, sum)
	}
	words := 1 + len(product.Num().Bits())
	f.effort += words
	f.bytes += int64(words) * effortBytes
	return product
}

// improve switches to options that are strictly better, and reports whether there were any.
func (f *fractionSolver) improve() (improved bool) {
	for node, own := range f.values {
		best := new(big.Rat)
		first, end := f.options(node)
		for option := first; option < end && end > first+1 && f.fixed[node] == 0 && !f.spent(); option++ {
			if f.isDoomed(option) {
				continue
			}
			gain := f.plusProduct(fraction(f.adds[option]), fraction(-f.leaves[option]), own)
			targets, chances := f.terms(option)
			for i, target := range targets {
				gain = f.plusProduct(gain, fraction(chances[i]), new(big.Rat).Sub(f.values[target], own))
			}
			if gain.Cmp(best) == int(f.direction()) {
				best = gain
				f.policy[node] = option
				improved = true
			}
		}
	}
	return improved
}

func (f *fractionSolver) equationOf(node int) equation {
	leaves, targets, chances := f.row(node)
	adds := f.adds[f.policy[node]]
	if f.fixed[node] == 1 {
		adds = f.found[below][node]
	}
	if math.IsInf(adds, 1) {
		adds = 0 // no option that is ever taken leads here
	}
	q := equation{fraction(adds), fraction(leaves), map[uint32]*big.Rat{}}
	for i, target := range targets {
		q.shares[target] = f.plusProduct(q.shares[target], fraction(chances[i]), big.NewRat(1, 1))
	}
	return q
}

// solvePolicy finds the policy's values by Gaussian elimination, and reports whether the limits allowed that.
func (f *fractionSolver) solvePolicy() bool {
	n := f.nodes()
	f.bytes = int64(n)*nodeBytes + int64(len(f.targets))*shareBytes
	if 16*n > maxEffort || f.spent() {
		return false
	}
	equations, users := make([]equation, n), make([][]int, n)
	for node := 0; node < n && !f.spent(); node++ {
		equations[node] = f.equationOf(node)
		for target := range equations[node].shares {
			users[target] = append(users[target], node)
		}
	}
	for node := 0; node < n && !f.spent(); node++ {
		q := &equations[node]
		f.isolate(q, uint32(node))
		for _, later := range users[node] {
			if later <= node || f.spent() {
				continue
			}
			user := &equations[later]
			share := user.shares[uint32(node)]
			delete(user.shares, uint32(node))
			user.constant = f.plusProduct(user.constant, share, q.constant)
			user.leaves = f.plusProduct(user.leaves, share, q.leaves)
			for target, part := range q.shares {
				if user.shares[target] == nil {
					users[target] = append(users[target], later)
					f.bytes += shareBytes
				}
				user.shares[target] = f.plusProduct(user.shares[target], share, part)
			}
		}
	}
	f.values = make([]*big.Rat, n)
	for node := n - 1; node >= 0 && !f.spent(); node-- {
		f.values[node] = equations[node].constant
		for target, share := range equations[node].shares {
			f.values[node] = f.plusProduct(f.values[node], share, f.values[target])
		}
	}
	return !f.spent()
}

// isolate removes a node from its own equation, and makes the other chances add up to 1. The
// policy is sure to leave, so there are some.
func (f *fractionSolver) isolate(q *equation, node uint32) {
	delete(q.shares, node)
	scale := new(big.Rat).Set(q.leaves)
	for _, share := range q.shares {
		scale.Add(scale, share)
	}
	if scale.Sign() == 0 {
		f.effort = maxEffort + 1 // the process breaks its contract, so prove nothing
		return
	}
	scale.Inv(scale)
	q.constant = f.plusProduct(nil, q.constant, scale)
	q.leaves = f.plusProduct(nil, q.leaves, scale)
	for target, share := range q.shares {
		q.shares[target] = f.plusProduct(nil, share, scale)
	}
}
