package cost

import (
	"context"
	"math"
	"math/big"

	"github.com/mc/mc/explorer"
)

// Iteration crawls where a component is left only rarely, as in a long random
// pathFilter. Such components tend to be sparse, and then fractions solve them quickly.
// Effort counts the words of the fractions computed.
const (
	minEffort = 1 << 12
	maxEffort = 1 << 22
)

// What the heap holds for a state, for a share in an equation, and for a unit of effort:
// a word of a numerator and one of its denominator. A little is allowed under any limit.
const (
	stateBytes  = 512
	shareBytes  = 160
	effortBytes = 16
	leastBytes  = 4 << 20
)

// An exactSolver solves one component by policy iteration: it fixes what the
// scheduler does, solves the linear equations, and improves the scheduler.
type exactSolver struct {
	*solver
	ctx    context.Context
	states []explorer.ID
	index  map[explorer.ID]int
	policy map[decision]int
	effort int // left
	side   int // 0 to solve for the lower bounds of the states outside, 1 for the upper
	x      []*big.Rat

	// room is the bytes that the equations may take. Of those being solved, shares is
	// how many were made, and began the effort that was left before.
	room          int64
	shares, began int
}

// spent reports whether the effort, the memory or the time is used up.
func (e *exactSolver) spent() bool {
	bytes := int64(e.shares)*shareBytes + int64(e.began-e.effort)*effortBytes
	return e.effort < 0 || bytes > e.room || e.ctx.Err() != nil
}

type decision struct {
	state explorer.ID
	fork  *fork
}

// An equation says that a state is worth a constant plus shares of others.
type equation struct {
	constant *big.Rat
	shares   map[int]*big.Rat
}

// eliminate reports whether it solved a component within the effort, and within what
// is left of the memory.
func (s *solver) eliminate(ctx context.Context, states []explorer.ID, effort int) bool {
	room := max(s.Budget().Left(), leastBytes) - int64(len(states))*stateBytes
	if 16*len(states) > effort || room < 0 {
		return false
	}
	e := exactSolver{
		solver: s, ctx: ctx, states: states, index: map[explorer.ID]int{}, policy: map[decision]int{},
		effort: effort, room: room,
	}
	for i, state := range states {
		e.index[state] = i
		e.x = append(e.x, new(big.Rat).SetFloat64(s.at(state).low))
	}
	e.improve()
	solved := make([]bounds, len(states))
	for e.side = range 2 {
		for improved := true; improved; {
			finished := e.evaluate()
			if !finished {
				return false
			}
			improved = e.improve()
		}
		for i, x := range e.x {
			value, exact := x.Float64()
			if e.side == 0 {
				solved[i].low = value
				if !exact {
					solved[i].low = math.Nextafter(value, 0)
				}
			} else {
				solved[i].high = value
				if !exact {
					solved[i].high = math.Nextafter(value+tiny, math.MaxFloat64)
				}
			}
		}
	}
	for i, state := range states {
		s.set(state, solved[i])
	}
	return true
}

// addProduct adds a times b to sum, which may be nil for zero.
func (e *exactSolver) addProduct(sum, a, b *big.Rat) *big.Rat {
	product := new(big.Rat).Mul(a, b)
	if sum != nil {
		product.Add(product, sum)
	}
	e.effort -= 1 + len(product.Num().Bits())
	return product
}

// follow returns what an edge is worth apart from its target, if that is in the
// component, and the target's index or -1.
func (e *exactSolver) follow(state explorer.ID, offset int) (*big.Rat, int) {
	first, _ := e.Edges(state)
	worth, target := big.NewRat(e.price(first+offset), 1), e.Target(first+offset)
	if i, inside := e.index[target]; inside {
		return worth, i
	}
	return worth.Add(worth, new(big.Rat).SetFloat64(e.values[2*int(target)+e.side])), -1
}

// improve changes each decision that has a strictly better branch, if any has.
func (e *exactSolver) improve() (improved bool) {
	var worth func(explorer.ID, branch) *big.Rat
	worth = func(state explorer.ID, b branch) (sum *big.Rat) {
		switch {
		case b.fork == nil:
			sum, i := e.follow(state, b.edge)
			if i >= 0 {
				sum.Add(sum, e.x[i])
			}
			return sum
		case b.fork.random:
			for _, next := range b.fork.branches {
				sum = e.addProduct(sum, big.NewRat(1, int64(next.odds)), worth(state, next))
			}
			return sum
		}
		at := decision{state, b.fork}
		worths, best := make([]*big.Rat, len(b.fork.branches)), e.policy[at]
		for i, next := range b.fork.branches {
			worths[i] = worth(state, next)
		}
		for i := range worths {
			if worths[i].Cmp(worths[best]) > 0 {
				best = i
				e.policy[at] = i
				improved = true
			}
		}
		return worths[best]
	}
	for _, state := range e.states {
		if e.ctx.Err() != nil {
			return true // the policy may not be the best, and evaluate gives up
		}
		worth(state, branch{fork: e.trees.tree(state)})
	}
	return improved
}

// expand adds to a state's equation a branch that it takes with some chance.
func (e *exactSolver) expand(q *equation, state explorer.ID, b branch, chance *big.Rat) {
	switch {
	case b.fork == nil:
		worth, i := e.follow(state, b.edge)
		q.constant = e.addProduct(q.constant, chance, worth)
		if i >= 0 {
			q.shares[i] = e.addProduct(q.shares[i], chance, big.NewRat(1, 1))
		}
	case b.fork.random:
		for _, next := range b.fork.branches {
			e.expand(q, state, next, e.addProduct(nil, chance, big.NewRat(1, int64(next.odds))))
		}
	default:
		e.expand(q, state, b.fork.branches[e.policy[decision{state, b.fork}]], chance)
	}
}

// evaluate solves the equations of the policy by Gaussian elimination, and
// reports whether the effort, the memory and the time sufficed.
func (e *exactSolver) evaluate() bool {
	e.shares = 0
	e.began = e.effort
	equations, users := make([]equation, len(e.states)), make([][]int, len(e.states))
	for i, state := range e.states {
		equations[i].shares = map[int]*big.Rat{}
		e.expand(&equations[i], state, branch{fork: e.trees.tree(state)}, big.NewRat(1, 1))
		if e.spent() {
			return false
		}
		e.shares += len(equations[i].shares)
		for j := range equations[i].shares {
			users[j] = append(users[j], i)
		}
	}
	for k := range equations {
		q := &equations[k]
		e.isolate(q, k)
		for _, i := range users[k] {
			if i <= k {
				continue
			}
			user := &equations[i]
			share := user.shares[k]
			delete(user.shares, k)
			user.constant = e.addProduct(user.constant, share, q.constant)
			for j, part := range q.shares {
				if user.shares[j] == nil {
					users[j] = append(users[j], i)
					e.shares++
				}
				user.shares[j] = e.addProduct(user.shares[j], share, part)
			}
			if e.spent() {
				return false
			}
		}
		if e.spent() {
			return false
		}
	}
	for k := len(equations) - 1; k >= 0; k-- {
		if e.ctx.Err() != nil {
			return false
		}
		e.x[k] = equations[k].constant
		for j, share := range equations[k].shares {
			e.x[k] = e.addProduct(e.x[k], share, e.x[j])
		}
	}
	return true
}

// isolate removes a state from its own equation. A state that is sure to return
// lies in an end component, which costs nothing.
func (e *exactSolver) isolate(q *equation, k int) {
	returns := q.shares[k]
	if returns == nil {
		return
	}
	delete(q.shares, k)
	visits := new(big.Rat).Sub(big.NewRat(1, 1), returns)
	if visits.Sign() == 0 {
		return
	}
	visits.Inv(visits)
	q.constant = e.addProduct(nil, q.constant, visits)
	for j, share := range q.shares {
		q.shares[j] = e.addProduct(nil, share, visits)
	}
}
