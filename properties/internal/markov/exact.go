package markov

import (
	"maps"
	"math/big"
	"slices"
)

// An Exact process is a Process in fractions, and has the same duty to leave.
type Exact struct {
	Question
	Arithmetic *Arithmetic
	// Nodes has the options of each node, of which there is at least one.
	Nodes [][]Option
}

// An Option is what follows a choice of the scheduler.
type Option struct {
	// Adds is what the step and the exit add on average, and Leaves the chance of an exit.
	Adds, Leaves *big.Rat
	Targets      []uint32
	Chances      []*big.Rat
}

// An equation says that a node's value, times the sum of leaves and all the shares, is a
// constant plus those shares of other values.
type equation struct {
	constant, leaves *big.Rat
	shares           map[uint32]*big.Rat
}

// IsSolvedBy reports whether values satisfy every equation, and so are the one solution.
func (e *Exact) IsSolvedBy(values []*big.Rat) bool {
	for node := range e.Nodes {
		if _, gain := e.best(node, 0, values); gain.Sign() != 0 || e.Arithmetic.Err() != nil {
			return false
		}
	}
	return true
}

// Solve returns the value of each node. It improves a policy, which has an index for each node
// and must be sure to leave. The error is ErrTooCostly, the context's, or ErrUnproved if it is not.
func (e *Exact) Solve(policy []int) ([]*big.Rat, error) {
	for {
		values, err := e.valuesUnder(policy)
		if err != nil {
			return nil, err
		}
		improved := false
		for node, chosen := range policy {
			if len(e.Nodes[node]) > 1 && e.Arithmetic.Err() == nil {
				policy[node], _ = e.best(node, chosen, values)
				improved = improved || policy[node] != chosen
			}
		}
		if err := e.Arithmetic.Err(); err != nil || !improved {
			return values, err
		}
	}
}

// best returns the option that the scheduler likes most, which is the chosen one unless another is
// strictly better, and by how much it is worth more than its node.
func (e *Exact) best(node, chosen int, values []*big.Rat) (best int, bestGain *big.Rat) {
	own := values[node]
	for index, option := range e.Nodes[node] {
		gain := e.Arithmetic.PlusProduct(option.Adds, new(big.Rat).Neg(option.Leaves), own)
		for i, target := range option.Targets {
			gain = e.Arithmetic.PlusProduct(gain, option.Chances[i], new(big.Rat).Sub(values[target], own))
		}
		if bestGain == nil || gain.Cmp(bestGain) == int(e.direction()) || index == chosen && gain.Cmp(bestGain) == 0 {
			best, bestGain = index, gain
		}
	}
	return best, bestGain
}

// valuesUnder solves the equations of a policy by Gaussian elimination.
func (e *Exact) valuesUnder(policy []int) ([]*big.Rat, error) {
	m, n := e.Arithmetic, len(e.Nodes)
	defer func(before int64) { m.bytes = before }(m.bytes)
	equations, users := make([]equation, n), make([][]int, n)
	for node := 0; node < n && m.Err() == nil; node++ {
		equations[node] = e.equationOf(e.Nodes[node][policy[node]])
		for target := range equations[node].shares {
			users[target] = append(users[target], node)
		}
	}
	for node := 0; node < n && m.Err() == nil; node++ {
		q := &equations[node]
		if !e.isolate(q, uint32(node)) {
			return nil, ErrUnproved
		}
		for _, later := range users[node] {
			if later <= node || m.Err() != nil {
				continue
			}
			for _, target := range e.substitute(&equations[later], uint32(node), q) {
				users[target] = append(users[target], later)
			}
		}
	}
	values := make([]*big.Rat, n)
	for node := n - 1; node >= 0 && m.Err() == nil; node-- {
		values[node] = equations[node].constant
		for _, target := range equations[node].targets() {
			values[node] = m.PlusProduct(values[node], equations[node].shares[target], values[target])
		}
		m.Keep(values[node], nil)
	}
	return values, m.Err()
}

// targets are in order, so that the work does not depend on that of a map.
func (q *equation) targets() []uint32 { return slices.Sorted(maps.Keys(q.shares)) }

func (e *Exact) equationOf(option Option) equation {
	q := equation{e.Arithmetic.Keep(option.Adds, nil), e.Arithmetic.Keep(option.Leaves, nil), map[uint32]*big.Rat{}}
	for i, target := range option.Targets {
		q.shares[target] = e.add(q.shares[target], option.Chances[i], big.NewRat(1, 1))
	}
	return q
}

// add returns a stored sum plus a times b, to be stored in its place.
func (e *Exact) add(sum, a, b *big.Rat) *big.Rat {
	return e.Arithmetic.Keep(e.Arithmetic.PlusProduct(sum, a, b), sum)
}

// isolate removes a node from its own equation, and makes the other chances add up to 1. It
// reports whether there are any.
func (e *Exact) isolate(q *equation, node uint32) bool {
	m := e.Arithmetic
	m.Keep(nil, q.shares[node])
	delete(q.shares, node)
	scale := new(big.Rat).Set(q.leaves)
	for _, share := range q.shares {
		scale.Add(scale, share)
	}
	if scale.Sign() == 0 {
		return false
	}
	scale.Inv(scale)
	scaled := func(r *big.Rat) *big.Rat { return m.Keep(m.PlusProduct(nil, r, scale), r) }
	q.constant, q.leaves = scaled(q.constant), scaled(q.leaves)
	for target, share := range q.shares {
		q.shares[target] = scaled(share)
	}
	return true
}

// substitute replaces a node in an equation by its own isolated one. It returns the nodes that this brings in.
func (e *Exact) substitute(user *equation, node uint32, q *equation) (added []uint32) {
	share := user.shares[node]
	e.Arithmetic.Keep(nil, share)
	delete(user.shares, node)
	user.constant = e.add(user.constant, share, q.constant)
	user.leaves = e.add(user.leaves, share, q.leaves)
	for target, part := range q.shares {
		if user.shares[target] == nil {
			added = append(added, target)
		}
		user.shares[target] = e.add(user.shares[target], share, part)
	}
	return added
}
