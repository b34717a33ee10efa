package validate

import (
	"context"
	"errors"

	"github.com/mc/mc/model/system"
)

// A machine runs a system in its present layout, and judges its states.
type machine struct {
	system  system.System
	info    *system.Info
	program system.Program
	// starter lists start states or steps, whose targets worker may expand meanwhile.
	starter, worker system.LogWorker
	narrator        system.Narrator
	// invariants has the atoms that must be true in every state.
	invariants []system.AtomID
	// simultaneous says that a step may have several movers.
	simultaneous bool
}

// newMachine takes the indices of the invariants and assertions that a run must keep to.
func newMachine(sys system.System, properties []int) (*machine, error) {
	program, err := sys.Open(system.View{Properties: properties, Messages: true})
	if err != nil {
		return nil, err
	}
	m := &machine{simultaneous: sys.Info().Assumptions.Daemon != "central"}
	for _, id := range properties {
		if property := sys.Info().Properties[id]; property.Kind == system.Invariant {
			m.invariants = append(m.invariants, property.Atom)
		}
	}
	if err := m.use(sys, program); err != nil {
		return nil, err
	}
	return m, nil
}

// use takes over a program, and closes it if that fails.
func (m *machine) use(sys system.System, program system.Program) error {
	starter, err1 := system.LogWorkerOf(program)
	worker, err2 := system.LogWorkerOf(program)
	narrator, err3 := sys.Narrator()
	if err := errors.Join(err1, err2, err3); err != nil {
		program.Close()
		return err
	}
	m.close()
	m.system, m.info, m.program, m.starter, m.worker, m.narrator = sys, sys.Info(), program, starter, worker, narrator
	return nil
}

func (m *machine) close() {
	if m.program != nil {
		m.narrator.Close()
		m.program.Close()
	}
}

// allows reports whether a state with some atoms is within the invariants. An atom that fails is false.
func (m *machine) allows(atoms []uint64) bool {
	for _, atom := range m.invariants {
		if !atom.In(atoms) {
			return false
		}
	}
	return true
}

// A translation takes states, one after another, to a wider layout in which each has some number of words.
type translation func(states []uint64) (wider []uint64, words int, err error)

// fit calls work until it no longer outgrows the layout. Each time, rewrite must translate all states that are kept.
func (m *machine) fit(ctx context.Context, work func() error, rewrite func(translation) error) error {
	for {
		err := work()
		outgrown, is := errors.AsType[*system.Outgrown](err)
		if !is {
			return err
		}
		if err := m.widen(ctx, outgrown, rewrite); err != nil {
			return &tooLarge{what: outgrown.What, cause: err}
		}
	}
}

// tooLarge is the error for a layout that cannot be widened.
type tooLarge struct {
	what  string
	cause error
}

func (e *tooLarge) Error() string { return e.what + " grew too large: " + e.cause.Error() }

func (e *tooLarge) Unwrap() error { return e.cause }

// widen makes no probe, since random runs say little of the one that a log takes.
func (m *machine) widen(ctx context.Context, outgrown *system.Outgrown, rewrite func(translation) error) error {
	wider, err := outgrown.Wider()
	if err != nil {
		return err
	}
	widening, err := m.program.(system.Widener).Widen(ctx, wider.Info().Sizes)
	if err != nil {
		return err
	}
	from, to := m.info.Words(), widening.System.Info().Words()
	translator, err := widening.Translator()
	if err == nil {
		err = rewrite(func(states []uint64) ([]uint64, int, error) {
			translated, err := system.TranslateAll(ctx, translator, states, from, to)
			return translated, to, err
		})
	}
	if err != nil {
		widening.Program.Close()
		return err
	}
	return m.use(widening.System, widening.Program)
}
