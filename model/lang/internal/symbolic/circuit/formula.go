package circuit

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// variableBytes is the memory that the solver takes for a gate, with its clauses.
const variableBytes = 400

// A Formula asks a SAT solver for values of the inputs that make a bit true. It is Tseitin's encoding of the
// gates below that bit: a variable for each, and clauses that tie it to its operands.
type Formula struct {
	c        *Circuit
	solver   *gini.Gini
	literals map[int]z.Lit // by gate
	// values has each input, with its value in the last solution.
	values map[Bit]bool
}

// Formula returns that of a bit, which must not depend on an Exists gate, if it fits in so many bytes.
// The clauses that the solver learns are not counted.
func (c *Circuit) Formula(goal Bit, memory int64) (f *Formula, fits bool) {
	var gates int64
	c.walk([]Bit{goal}, func(Bit) bool { gates++; return true })
	if gates > memory/variableBytes {
		return nil, false
	}
	f = &Formula{c: c, solver: gini.NewV(int(gates) + 1), literals: map[int]z.Lit{}, values: map[Bit]bool{}}
	f.clause(f.literal(goal))
	return f, true
}

// Satisfiable reports whether the formula has a solution.
func (f *Formula) Satisfiable(ctx context.Context) (bool, error) {
	// It polls, since a solver that is waited for cannot be stopped.
	const longestPause = 10 * time.Millisecond
	running := f.solver.GoSolve()
	for pause := time.Microsecond; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		time.Sleep(pause)
		switch result, done := running.Test(); {
		case result < 0:
			return false, nil
		case result > 0:
			for input := range f.values {
				f.values[input] = f.solver.Value(f.literal(input))
			}
			return true, nil
		case done:
			return false, errors.New("the SAT solver stopped without an answer")
		}
	}
	running.Stop()
	return false, ctx.Err()
}

// Least returns the value of each input, as a constant, in the least solution of a formula that was found
// Satisfiable. Later inputs weigh more. The solver's own solution would not be the same on every
// processor, since its heuristics use math.Exp.
func (f *Formula) Least(ctx context.Context) (values func(input Bit) Bit, err error) {
	for _, input := range slices.Backward(slices.Sorted(maps.Keys(f.values))) {
		settled := f.literal(input).Not()
		if f.values[input] {
			f.solver.Assume(settled)
			if _, err := f.Satisfiable(ctx); err != nil {
				return nil, err
			}
		}
		if f.values[input] {
			settled = settled.Not()
		}
		f.clause(settled)
	}
	return func(input Bit) Bit {
		if f.values[input] {
			return True
		}
		return False
	}, nil
}

func (f *Formula) literal(b Bit) z.Lit {
	out, found := f.literals[b.Index()]
	if !found {
		f.c.work()
		out = f.solver.Lit()
		f.literals[b.Index()] = out
		f.define(out, b&^1)
	}
	if b.Negated() {
		return out.Not()
	}
	return out
}

func (f *Formula) define(out z.Lit, b Bit) {
	switch g := f.c.Gate(b); g.Op {
	case State, Choice:
		f.values[b] = false
	case Zero:
		f.clause(out.Not())
	case And:
		a, b := f.literal(g.A), f.literal(g.B)
		f.clause(out.Not(), a)
		f.clause(out.Not(), b)
		f.clause(out, a.Not(), b.Not())
	case Xor:
		f.ite(out, f.literal(g.A), f.literal(g.B).Not(), f.literal(g.B))
	case Ite:
		f.ite(out, f.literal(g.A), f.literal(g.B), f.literal(g.C))
	}
}

func (f *Formula) ite(out, cond, then, otherwise z.Lit) {
	f.clause(cond.Not(), then.Not(), out)
	f.clause(cond.Not(), then, out.Not())
	f.clause(cond, otherwise.Not(), out)
	f.clause(cond, otherwise, out.Not())
}

func (f *Formula) clause(literals ...z.Lit) {
	for _, literal := range literals {
		f.solver.Add(literal)
	}
	f.solver.Add(z.LitNull)
}
