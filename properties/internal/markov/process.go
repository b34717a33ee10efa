// Package markov solves Markov decision processes in floating point, and proves bounds on
// what it finds. It knows nothing of states, labels or fairness.
//
// Finding a solution and proving it are apart. Policy iteration and a sparse linear solver
// propose values, and need not be right. The values count only once a check of every
// equation, which allows for all rounding, shows them to lie above or below the truth.
package markov

import (
	"context"
	"errors"
	"math"

	"github.com/mc/mc/explorer/memory"
)

// ErrUnproved says that no bounds could be proved.
var ErrUnproved = errors.New("no bounds on the solution could be proved")

// Bounds enclose a number that is not negative.
type Bounds struct{ Low, High float64 }

const (
	// Tiny covers what underflow can lose.
	Tiny = 1e-280
	// LeastChance is the least chance that a Process takes.
	LeastChance = 1e-200
	// greatest is the greatest value that cannot overflow in a sum.
	greatest = 1e280
	// unit is the greatest relative error of one rounded operation.
	unit = 0x1p-53
)

// A Question says what is asked of a Process.
type Question struct {
	// Least asks for the least value that a scheduler can bring about, and not the greatest.
	Least bool
	// Probability says that nothing is paid, and that no exit is worth more than 1.
	Probability bool
}

// mayLoop reports whether a scheduler may be able to stay for ever, at an infinite price.
func (q Question) mayLoop() bool { return q.Least && !q.Probability }

// A Process has nodes, at each of which a scheduler picks an option. Chance then leads to a
// node or out of the process. A node's value is what is paid from there on, on average,
// with the worth of the exit.
//
// No scheduler may be able to stay in the process for ever, unless the least price is asked
// for and staying costs something again and again. The equations then have one solution.
//
// Nodes are added in the order of their numbers. Solving is quickest if neighbours have
// close numbers, and the nodes near the exits come first.
type Process struct {
	Question
	arena

	firstOption []int // for each node, and one more
	firstTerm   []int // for each option, and one more
	// For each option: the chance to leave, bounds on what the step and the exit add on average,
	// and 1 if each exit is worth exactly 1.
	leaves, low, high []float64
	sure              []uint8
	// For each term.
	targets []uint32
	chances []float64

	// roundings is the most that any chance has been through.
	roundings int
	open      openOption
	solver    solver
}

// An openOption is one that is being added.
type openOption struct {
	leaves, low, high      sum
	adds, doomed, doubtful bool
}

// New returns an empty process, whose arrays come from a budget until it is closed.
func New(question Question, budget *memory.Budget) *Process {
	p := &Process{Question: question, arena: arena{budget: budget}}
	p.solver.Process = p
	p.Reset()
	return p
}

// Reset empties the process, and keeps its memory.
func (p *Process) Reset() {
	for _, column := range []*[]float64{&p.leaves, &p.low, &p.high, &p.chances} {
		*column = (*column)[:0]
	}
	p.sure = p.sure[:0]
	p.targets = p.targets[:0]
	p.roundings = 0
	resize(&p.arena, &p.firstOption, 1)
	resize(&p.arena, &p.firstTerm, 1)
}

// Rounded says that some chance has been rounded so many times.
func (p *Process) Rounded(times int) { p.roundings = max(p.roundings, times) }

// Move adds to the open option a chance of going to a node, at a price.
func (p *Process) Move(chance, price float64, node uint32) {
	push(&p.arena, &p.targets, node)
	push(&p.arena, &p.chances, chance)
	p.pay(chance, Bounds{price, price})
}

// Leave adds to the open option a chance of an exit, whose worth may be infinite if the
// least price is asked for.
func (p *Process) Leave(chance float64, worth Bounds) {
	p.open.leaves.add(chance)
	p.open.doubtful = p.open.doubtful || worth.Low != 1
	p.pay(chance, worth)
}

func (p *Process) pay(chance float64, worth Bounds) {
	if chance < LeastChance && p.err == nil {
		p.err = ErrUnproved
	}
	switch {
	case math.IsInf(worth.Low, 1):
		p.open.doomed = true
	case worth.High > 0:
		p.open.adds = true
		p.open.low.add(float64(chance * worth.Low))
		p.open.high.add(float64(chance * worth.High))
	}
}

// EndOption closes an option, whose chances must add up to 1 but for their rounding.
func (p *Process) EndOption() {
	var adds Bounds
	switch {
	case p.open.doomed:
		adds = Bounds{math.Inf(1), math.Inf(1)}
	case p.open.adds:
		adds = Bounds{max(0, p.open.low.total()-Tiny), p.open.high.total() + Tiny}
	}
	var sure uint8
	if !p.open.doubtful {
		sure = 1
	}
	push(&p.arena, &p.leaves, p.open.leaves.total())
	push(&p.arena, &p.low, adds.Low)
	push(&p.arena, &p.high, adds.High)
	push(&p.arena, &p.sure, sure)
	push(&p.arena, &p.firstTerm, len(p.targets))
	p.open = openOption{}
}

// EndNode closes a node, which must have an option.
func (p *Process) EndNode() { push(&p.arena, &p.firstOption, len(p.leaves)) }

// Err returns what kept the process from being built, if anything did.
func (p *Process) Err() error { return p.err }

// Solve works out bounds for every node. They are exact for a value that is 0 or infinite,
// and for a probability of 1. Insisting spends more time on narrow bounds. The error is
// ErrUnproved, the context's or a *memory.Error.
func (p *Process) Solve(ctx context.Context, insist bool) error {
	if p.err != nil {
		return p.err
	}
	return p.solver.solve(ctx, insist)
}

// Value returns the bounds of a node, once the process is solved.
func (p *Process) Value(node int) Bounds {
	return Bounds{p.solver.found[below][node], p.solver.found[above][node]}
}

func (p *Process) nodes() int { return len(p.firstOption) - 1 }

func (p *Process) options(node int) (first, end int) {
	return p.firstOption[node], p.firstOption[node+1]
}

func (p *Process) terms(option int) (targets []uint32, chances []float64) {
	first, end := p.firstTerm[option], p.firstTerm[option+1]
	return p.targets[first:end], p.chances[first:end]
}

// isDoomed reports whether an option risks an infinite price, so that no scheduler takes it.
func (p *Process) isDoomed(option int) bool { return math.IsInf(p.low[option], 1) }

// slack bounds the relative error of one term of an equation: that of its chance, and of
// the few operations by which it enters a compensated sum.
func (p *Process) slack() float64 { return float64(p.roundings+8) * unit }

// A sum keeps what its additions round away, so that its error does not grow with its length.
type sum struct{ rounded, rest float64 }

func (s *sum) add(term float64) {
	rounded, rest := twoSum(s.rounded, term)
	s.rounded = rounded
	s.rest += rest
}

func (s *sum) total() float64 { return s.rounded + s.rest }

// twoSum returns a rounded sum, and exactly what it lacks. A product must be converted to
// float64 before it is passed, lest the compiler fuse it with the addition.
func twoSum(a, b float64) (rounded, rest float64) {
	rounded = a + b
	fromB := rounded - a
	return rounded, (a - (rounded - fromB)) + (b - fromB)
}
