package properties

import (
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// A recoverySearch decides what ranges over configurations under the faults corrupt and garbage. Steps may
// leave those configurations, so no pass will do: they are listed, and become the start states of a graph.
type recoverySearch struct{ *session }

// legitimacyFor returns the stabilizes property over whose configurations a property ranges, or -1 if it is
// not decided by such a search.
func (s recoverySearch) legitimacyFor(p *property) int {
	assumed := s.info.Assumptions
	switch {
	case p.Kind == system.Stabilizes && (assumed.Has("corrupt") || assumed.Has("garbage")):
		return slices.IndexFunc(s.info.Properties, stabilizesTo(p.Atom))
	case p.Cost != nil && assumed.Has("corrupt"):
		return slices.IndexFunc(s.info.Properties, stabilizesTo(p.Cost.Until))
	}
	return -1
}

// hasOtherGoal reports whether a figure under corrupt has a goal that no stabilizes property has. From the start
// states it would leave the corruption out, though the goal may be the same condition in other words.
func (s recoverySearch) hasOtherGoal(p *property) bool {
	return s.info.Assumptions.Has("corrupt") && p.Cost != nil && p.Cost.Until != system.NoAtom && s.legitimacyFor(p) < 0
}

func stabilizesTo(goal system.AtomID) func(system.Property) bool {
	return func(p system.Property) bool { return p.Kind == system.Stabilizes && p.Atom == goal }
}

// checkAfter leaves to checkRest the properties that begin in the start states, and then decides the others.
func (s recoverySearch) checkAfter(
	safety, others []*property, checkRest func(s *session, safety, others []*property) error,
) error {
	unmatched, others := partition(others, s.hasOtherGoal)
	for _, p := range unmatched {
		s.ledger.set(p.id, Result{Reason: "under corrupt its goal must be the condition of a stabilizes property, " +
			"written the same way; give that condition a def, or check this without corrupt"})
	}
	todo, others := partition(others, func(p *property) bool { return s.legitimacyFor(p) >= 0 })
	if len(todo) > 0 && s.options.Engine == Symbolic {
		return notSymbolic("check " + namesAndKinds(todo) + " under the faults corrupt and garbage")
	}
	// There may be very many start states, and without messages none needs a look to show that none is unread.
	needsStarts := func(p *property) bool { return p.Kind != system.NoUnread || s.info.Assumptions.Network != "" }
	if len(todo) > 0 && len(others) == 0 && !slices.ContainsFunc(safety, needsStarts) {
		for _, p := range safety {
			s.ledger.set(p.id, Result{Verdict: Holds})
		}
	} else if err := checkRest(s.session, safety, others); err != nil {
		return err
	}
	for len(todo) > 0 && s.ledger.gap() == "" && (s.ledger.report.Stopped == Finished || s.options.KeepGoing) {
		legitimacy := s.legitimacyFor(todo[0])
		var sharing []*property
		sharing, todo = partition(todo, func(p *property) bool { return s.legitimacyFor(p) == legitimacy })
		if err := s.ledger.leaveOpenFor(s.check(sharing, legitimacy), sharing...); err != nil {
			return err
		}
	}
	return nil
}

// check decides properties that range over the configurations of one stabilizes property.
func (s recoverySearch) check(list []*property, legitimacy int) error {
	space, err := s.system.Configurations(s.ctx)
	if err != nil {
		return err
	}
	from := &configurationList{inputs: space.Inputs, states: space.States()}
	if len(space.Corruptions) > 0 {
		near, err := s.configurations(space, legitimacy)
		if err != nil {
			return err
		}
		if near.Len() == 0 {
			s.failForLackOfLegitimacy(list, legitimacy)
			return nil
		}
		from.states = statesOf(near)
	}
	retracer := *s.retracer
	retracer.Anywhere, retracer.Evaluated = true, idsOf(list)
	own := *s.session
	own.retracer = &retracer
	before := *s.ledger.report
	err = graphSearch{&own, from}.check(nil, list)
	if after := s.ledger.report; before.States > 0 {
		// The counts stay those of the first search.
		before.Stopped, before.WithinBounds = after.Stopped, before.WithinBounds || after.WithinBounds
		*after = before
		s.ledger.noteFired(nil) // the earlier list may name actions that have fired since
	}
	return err
}

// failForLackOfLegitimacy keeps a property from holding because there is nothing to corrupt.
func (s recoverySearch) failForLackOfLegitimacy(list []*property, legitimacy int) {
	goal := s.info.Atoms[s.info.Properties[legitimacy].Atom].Text
	for _, p := range list {
		s.ledger.set(p.id, Result{Verdict: Violated, Reason: "no configuration satisfies " + goal})
	}
}

// leavesBounds reports whether some start state of a graph lies outside a bound that a property asks about.
func leavesBounds(g *explorer.Graph, p *property) bool {
	for id := range explorer.ID(g.Starts) {
		if slices.ContainsFunc(p.Within, func(bound system.AtomID) bool { return !g.Holds(id, bound) }) {
			return true
		}
	}
	return false
}
