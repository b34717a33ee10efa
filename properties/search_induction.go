package properties

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/induction"
)

// mostEnumerated is the most states that an induction goes through one by one. They take some minutes.
const mostEnumerated = 1 << 32

// An inductionSearch decides properties from all the states of the declared types, reachable or not.
type inductionSearch struct{ *session }

// checkBefore decides some properties by induction, and then calls rest for the others that are selected.
// An induction goes first since it is quick, also where a search would never end.
func (s inductionSearch) checkBefore(list []*property, rest func() error) error {
	if len(list) == 0 {
		return rest()
	}
	for _, p := range list {
		if err := s.ledger.leaveOpenFor(s.check(p), p); err != nil {
			return err
		}
	}
	report := s.ledger.report
	if len(list) == len(s.selected) {
		report.Engine = cmp.Or(s.ledger.results[list[len(list)-1].id].Engine, report.Engine)
		return nil
	}
	report.setCounts(new(big.Int), new(big.Int))
	cut := report.WithinBounds
	err := rest()
	report.WithinBounds = report.WithinBounds || cut
	for _, p := range list {
		s.noteUnfired(s.ledger.results[p.id].Trace)
	}
	return err
}

// noteUnfired tells, of each action in a counterexample that the search never saw enabled, that this is so.
// The report no longer lists it as never fired, which would seem to contradict the counterexample.
func (s inductionSearch) noteUnfired(trace *counterexamples.Trace) {
	if trace == nil || len(trace.Steps) == 0 {
		return
	}
	report := s.ledger.report
	for _, action := range s.info.Actions {
		taken := slices.ContainsFunc(trace.Steps[0].Moves, func(m system.Move) bool { return m.At == action.At })
		if i := slices.Index(report.NeverFired, action.Name); taken && i >= 0 && !action.SwitchedOff {
			report.NeverFired = slices.Delete(report.NeverFired, i, i+1)
			trace.Advice += "\nThe search found no reachable state that enables " + action.Name + "."
		}
	}
}

// check works in a layout of its own, so that the states of other searches stay small.
func (s inductionSearch) check(p *property) error {
	_, err := system.Fit(s.system, func(sys system.System) error {
		declarer, can := sys.(system.Declarer)
		if !can {
			return fmt.Errorf("%s is inductive, but the model does not declare the types of its states", p.Name)
		}
		whole, space, err := declarer.DeclaredStates(s.ctx)
		if err != nil {
			return err
		}
		inner := *s.session
		if err := inner.use(whole); err != nil {
			return err
		}
		return inductionSearch{&inner}.decide(p, space)
	})
	return err
}

func (s inductionSearch) decide(p *property, space *system.Space) error {
	s.announce(p)
	question := induction.Question{System: s.system, Space: space, Property: p.id}
	task := &spaceTask{session: s.session, phase: "checking " + p.Name}
	if size := space.Size(); size.Cmp(big.NewInt(mostEnumerated)) <= 0 {
		task.states = size
	}
	var answer *induction.Answer
	task.explicit = func() (err error) {
		if task.states == nil {
			return nil
		}
		answer, err = induction.Enumerate(s.ctx, question, func(done int64) {
			s.progress(Progress{Phase: task.phase, States: done, Frontier: task.states.Int64() - done})
		})
		return err
	}
	task.symbolic = func(w *symbolic.Workspace) (err error) {
		answer, err = induction.OnDiagrams(s.ctx, question, w.Manager)
		return err
	}
	task.solver = func(w *symbolic.Workspace) (err error) {
		answer, err = induction.BySolver(s.ctx, question, w.Manager)
		return err
	}
	return task.run(func(engine Engine) error {
		if engine == Explicit && task.states == nil {
			const reason = "the declared types have %s states, too many for the explicit engine to go through"
			s.ledger.set(p.id, Result{Engine: engine, Reason: fmt.Sprintf(reason, humanize.BigComma(space.Size()))})
			return nil
		}
		return s.record(p, answer, engine)
	})
}

// record enters the result. The counts of the report are those of the last induction, unless a search follows.
func (s inductionSearch) record(p *property, answer *induction.Answer, engine Engine) error {
	report := s.ledger.report
	if answer.Refuted() {
		s.ledger.foundViolation(p.id)
	} else {
		report.WithinBounds = report.WithinBounds || answer.Cut
		report.setCounts(answer.States, answer.Transitions)
	}
	result, err := p.decider.decide(evidence{session: s.session, induction: answer}, p)
	result.Engine = engine
	return s.ledger.enter(p, result, err)
}
