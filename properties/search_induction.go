package properties

import (
	"fmt"
	"math/big"

	"github.com/dustin/go-humanize"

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
	for _, p := range list {
		if err := s.ledger.leaveOpenFor(s.check(p), p); err != nil {
			return err
		}
	}
	if len(list) > 0 && len(list) == len(s.selected) {
		return nil
	}
	report := s.ledger.report
	cut := report.WithinBounds
	defer func() { report.WithinBounds = report.WithinBounds || cut }()
	return rest()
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
	size := space.Size()
	if size.Cmp(big.NewInt(mostEnumerated)) > 0 {
		reason := fmt.Sprintf("the declared types have %s states, too many to go through one by one",
			humanize.BigComma(size))
		s.ledger.set(p.id, Result{Reason: reason})
		return nil
	}
	question := induction.Question{System: s.system, Space: space, Property: p.id}
	answer, err := induction.Enumerate(s.ctx, question, func(done int64) {
		s.progress(Progress{Phase: "checking " + p.Name, States: done, Frontier: size.Int64() - done})
	})
	if err != nil {
		return err
	}
	report := s.ledger.report
	if answer.Refuted() {
		s.ledger.foundViolation(p.id)
	} else {
		report.WithinBounds = report.WithinBounds || answer.Cut
	}
	result, err := p.decider.decide(evidence{session: s.session, induction: answer}, p)
	return s.ledger.enter(p, result, err)
}
