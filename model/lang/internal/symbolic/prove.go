package symbolic

import (
	"context"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// A prover asks a SAT solver about the circuits from which diagrams would be made.
type prover struct {
	*encoder
	system.Induction
	property system.Property
	// expansion is that of any source. Its outcomes keep their choices, for the solver to make.
	expansion *expansion
	// plain copies bits without their Exists gates.
	plain *circuit.Substitution
}

// Prove is that of system.Prover.
func Prove(
	ctx context.Context, spec Spec, property system.Property, space *system.Space, m *bdd.Manager,
) (system.Induction, error) {
	p := &prover{encoder: newEncoder(ctx, spec, m), property: property}
	err := p.meter.run(func() {
		p.plain = p.substitute(func(input circuit.Bit) circuit.Bit { return input })
		p.expansion = p.expand(p.Program, p.Events, p.Layout.Bits)
		p.expansion.sources = keepChoices
		p.steps = p.expansion.stepsOf(p.expansion.Execute(p.Program.Expand))
		p.judgeStart()
		if !p.Refuted() {
			p.judgeSteps(p.statesOf(space))
		}
	})
	return p.Induction, err
}

func (p *prover) judgeStart() {
	x, s := p.startStep(p.Program, p.Events)
	p.requireJudged(&x.outcomes, circuit.True)
	run := p.solve(p.failing(&x.outcomes, system.RunTimeError))
	p.StartFails = run != nil
	if run == nil {
		run, p.Start = p.leaving(s, circuit.True)
	}
	if run == nil {
		p.Cut = p.possible(x.cut)
		return
	}
	for _, fork := range s.parts[0].Forks {
		if run.Of(fork.When) == circuit.True {
			way := int64(0)
			for i, bit := range fork.Way {
				way |= int64(run.Of(bit)) << i
			}
			p.Forks = append(p.Forks, way)
		}
	}
}

func (p *prover) judgeSteps(all circuit.Bit) {
	x := p.expansion
	p.requireJudged(&x.outcomes, all)
	satisfying, within := p.And(all, x.Fact(int(p.property.Atom))), circuit.True
	for _, bound := range p.property.Within {
		within = p.And(within, x.Fact(int(bound)))
	}
	sources := p.And(satisfying, within)
	run := p.solve(p.And(sources, p.failing(&x.outcomes, system.RunTimeError)))
	for i := 0; run == nil && i < len(p.steps); i++ {
		run, p.Target = p.leaving(p.steps[i], sources)
	}
	if run != nil {
		p.Source = p.stateIn(run, p.State)
		return
	}
	p.Cut = p.Cut || p.possible(p.And(satisfying, p.Or(within.Not(), x.cut)))
}

// leaving looks for a run of a step from some sources to a target that does not satisfy the condition.
func (p *prover) leaving(s *step, sources circuit.Bit) (run *circuit.Substitution, target system.State) {
	inTarget := p.substitute(func(input circuit.Bit) circuit.Bit {
		// Facts depend on no free choice.
		return p.plain.Of(s.target.Bit(int(p.Gate(input).A)))
	})
	kept := inTarget.Of(p.expansion.Fact(int(p.property.Atom)))
	run = p.solve(p.And(p.And(sources, kept.Not()), s.taken))
	if run == nil {
		return nil, nil
	}
	target = p.stateIn(run, s.target.Bit)
	// A target need not lie in the space: it may have spent more of a budget of faults.
	p.requireJudged(&p.expansion.outcomes, p.statesOf(&system.Space{Bases: []system.State{target}}))
	return run, target
}

// requireJudged stops the proof if the circuits do not tell everything about one of some sources.
func (p *prover) requireJudged(o *outcomes, sources circuit.Bit) {
	tooLarge := gap{p.failing(o, system.LimitReached), &system.Unsupported{What: "a value too large to store"}}
	for _, gap := range append(p.gaps(o), tooLarge) {
		if p.possible(p.And(sources, gap.sources)) {
			stop(gap.err)
		}
	}
}

// failing returns the runs that have a failure.
func (p *prover) failing(o *outcomes, property int) circuit.Bit {
	runs := circuit.False
	for _, f := range o.failed() {
		if f.property == property {
			runs = p.Or(runs, o.failures[f])
		}
	}
	return runs
}

// satisfiable returns the formula of a bit, or nil if the bit cannot be true.
func (p *prover) satisfiable(goal circuit.Bit) *circuit.Formula {
	goal = p.plain.Of(goal)
	if goal == circuit.False {
		return nil
	}
	f, fits := p.Formula(goal, max(system.Memory(p.meter.ctx), leastGates*gateBytes))
	if !fits {
		stop(&system.MemoryError{What: "the formula for the SAT solver"})
	}
	found, err := f.Satisfiable(p.meter.ctx)
	stop(err)
	if !found {
		return nil
	}
	return f
}

func (p *prover) possible(goal circuit.Bit) bool { return p.satisfiable(goal) != nil }

// solve returns a substitution of constants that makes a bit true, or nil if there is none.
func (p *prover) solve(goal circuit.Bit) *circuit.Substitution {
	f := p.satisfiable(goal)
	if f == nil {
		return nil
	}
	values, err := f.Least(p.meter.ctx)
	stop(err)
	return p.substitute(values)
}

func (p *prover) substitute(input func(circuit.Bit) circuit.Bit) *circuit.Substitution {
	return p.Substitute(input, func() { stop(&system.Unsupported{What: "asking whether so wide a choice is enabled"}) })
}

// stateIn returns the state that some bits hold in a run.
func (p *prover) stateIn(run *circuit.Substitution, bit func(int) circuit.Bit) system.State {
	state := make(system.State, p.Layout.Words)
	for i := range p.Layout.Bits {
		state[i/64] |= uint64(run.Of(bit(i))) << (i % 64)
	}
	return state
}

// statesOf returns whether the source lies in a space.
func (p *prover) statesOf(space *system.Space) circuit.Bit {
	// is returns whether a bit of the source is the lowest of a number.
	is := func(bit int, number uint64) circuit.Bit { return p.State(bit) ^ circuit.Bit(^number&1) }
	valid, inDigit := circuit.True, make([]bool, p.Layout.Bits)
	for _, digit := range space.Digits {
		below := circuit.True // whether its bits so far are at most those of Count-1
		codes := slices.Repeat([]circuit.Bit{circuit.True}, len(digit.Codes))
		for i := range digit.Width {
			bit := digit.Offset + i
			inDigit[bit] = true
			below = p.Ite(is(bit, (digit.Count-1)>>i), below, p.State(bit).Not())
			for k, code := range digit.Codes {
				codes[k] = p.And(codes[k], is(bit, code>>i))
			}
		}
		if digit.Codes != nil || digit.Count == 0 {
			below = p.Any(codes)
		}
		valid = p.And(valid, below)
	}
	bases := slices.Repeat([]circuit.Bit{circuit.True}, len(space.Bases))
	for k, base := range space.Bases {
		for bit, free := range inDigit {
			if !free {
				bases[k] = p.And(bases[k], is(bit, base[bit/64]>>(bit%64)))
			}
		}
	}
	return p.And(valid, p.Any(bases))
}
