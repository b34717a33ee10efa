package properties

import (
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/stabilize"
)

// followPassRun retraces a run that a pass found.
func followPassRun(r *retrace.Retracer, p *property, path *stabilize.Run) (*retrace.Example, error) {
	finding := counterexamples.Finding{Property: p.inTrace()}
	if path.Loops {
		finding.Ending, finding.Loop = counterexamples.Loops, path.Loop
	} else if path.Ends {
		finding.Ending = counterexamples.Final
	}
	run, err := r.Follow(path.First, path.Edges)
	run.Anywhere = true
	return &retrace.Example{Run: run, Finding: finding}, err
}

const someOutsideBound = "some configurations lie outside a bound"

// A passSearch decides properties by passes over all configurations, reachable or not.
type passSearch struct{ *session }

// check decides one property by a pass of its own.
func (s passSearch) check(p *property) error {
	space, err := s.space()
	if err == nil {
		_, err = s.decideByPass(space, []*property{p}, nil)
	}
	return s.ledger.leaveOpenFor(err, p)
}

// checkQuick decides the properties whose passes are large but take the diagrams little work, and returns the others.
// Those would otherwise wait for a state graph, which may take all the time.
func (s passSearch) checkQuick(list []*property) (rest []*property, err error) {
	if len(list) == 0 || !s.mayUseBothEngines(list) {
		return list, nil
	}
	for _, p := range list {
		// Whatever is no verdict, such as a run-time error, is met again when the pass has its turn.
		trial := *s.session
		trial.ledger, trial.onlyQuick = newLedger(s.ctx, s.info, s.options, map[int]Result{}), true
		if err := (passSearch{&trial}).check(p); isOutgrown(err) {
			return nil, err
		}
		result, has := trial.ledger.results[p.id]
		if has && result.Verdict != Inconclusive && trial.ledger.report.Stopped == Finished {
			s.ledger.set(p.id, result)
			s.ledger.noteFired(trial.ledger.fired)
		} else {
			rest = append(rest, p)
		}
	}
	return rest, nil
}

// checkAll decides all properties without a graph, and reports whether it could. That is so
// if the configurations are the start states, and a pass serves all but the safety properties.
func (s passSearch) checkAll(safety, graphed, passOnly []*property) (done bool, err error) {
	todo := slices.Concat(passOnly, graphed)
	if len(todo) == 0 || slices.ContainsFunc(todo, func(p *property) bool { return !p.needs.pass }) {
		return false, nil
	}
	space, err := s.space()
	if isOutgrown(err) || err != nil && len(passOnly) > 0 {
		return false, err
	}
	if err != nil || !space.AllStart {
		return false, nil
	}
	observed, _ := partition(safety, passObserves)
	var last *configurationPass
	for len(todo) > 0 && s.ledger.gap() == "" {
		goal := todo[0].needs.goal
		var sharing []*property
		sharing, todo = partition(todo, func(p *property) bool { return p.needs.goal == goal })
		last, err = s.decideByPass(space, sharing, observed)
		if err != nil {
			_ = s.ledger.leaveOpenFor(err, sharing...) // a limit ends the check too
			return true, err
		}
	}
	if s.ledger.gap() != "" {
		s.ledger.report.Engine = last.engine
		return true, nil
	}
	return true, s.decideSafety(last, safety)
}

// passObserves reports whether a pass can show that no state hits a safety property's watch.
// A pass keeps only the union of the statuses, the failures, and the atoms that are always true.
func passObserves(p *property) bool {
	watch := p.needs.watch
	return watch.Atom == system.NoAtom || !watch.Want && watch.Status == 0
}

// neverHit reports whether a pass showed that no state hits a safety property's watch.
func neverHit(pass *configurationPass, p *property) bool {
	watch := p.needs.watch
	if !passObserves(p) || pass.Failed[p.id] || pass.Status&watch.Status != 0 {
		return false
	}
	return watch.Atom == system.NoAtom || watch.Atom.In(pass.Always)
}

// decideSafety takes the counts, and the safety properties that are never hit, from a pass
// over all reachable states. Only the others need a search.
func (s passSearch) decideSafety(pass *configurationPass, safety []*property) error {
	search := safetySearch(s)
	if pass.Status&system.Cut != 0 {
		return search.check(safety)
	}
	settled, open := partition(safety, func(p *property) bool { return neverHit(pass, p) })
	if err := search.decideUnhit(settled, pass.Status, pass.Fired); err != nil {
		return err
	}
	if len(open) > 0 {
		return search.check(open)
	}
	report := s.ledger.report
	report.Engine = pass.engine
	report.setCounts(pass.counts.States, pass.counts.Transitions)
	report.Depth = 0
	s.ledger.listUnfired(pass.Fired)
	return nil
}

// decideByPass makes one pass, and decides properties that have the same goal. The observed
// ones are only evaluated. The pass that it returns can find no more runs.
func (s passSearch) decideByPass(
	space *system.Space, sharing, observed []*property,
) (made *configurationPass, err error) {
	view := system.View{Properties: idsOf(sharing, observed), Loops: true}
	err = s.makePass(space, view, sharing[0], func(pass *configurationPass) error {
		made = pass
		s.ledger.noteFired(pass.Fired)
		if pass.FailsIn != nil {
			return s.recordError(pass, view.Properties)
		}
		return s.decideSharing(pass, sharing)
	})
	return made, err
}

func (s passSearch) decideSharing(pass *configurationPass, sharing []*property) error {
	e := evidence{session: s.session, status: pass.Status, pass: pass}
	sometimesFalse := func(bound system.AtomID) bool { return !bound.In(pass.Always) }
	for _, p := range sharing {
		s.announce(p)
		if pass.Status&system.Cut != 0 || slices.ContainsFunc(p.Within, sometimesFalse) {
			s.ledger.report.WithinBounds = true
			s.ledger.set(p.id, Result{Engine: pass.engine, Reason: someOutsideBound})
			continue
		}
		result, err := p.decider.decide(e, p)
		result.Engine = pass.engine
		if err := s.ledger.enter(p, result, err); err != nil {
			return err
		}
	}
	return nil
}

// recordError shows the run-time error or the limit that ended a pass.
func (s passSearch) recordError(pass *configurationPass, evaluated []int) error {
	if s.ledger.has(pass.Failure) {
		return nil
	}
	// Other properties are not evaluated in arbitrary configurations.
	retracer := *s.retracer
	retracer.Evaluated = evaluated
	watch := errorWatches[slices.IndexFunc(errorWatches, func(w retrace.Watch) bool { return w.ID == pass.Failure })]
	if watch.ID == system.RunTimeError {
		s.ledger.foundViolation(watch.ID)
	}
	example, err := retracer.Confirm(watch, []system.State{pass.FailsIn}, nil)
	if err != nil {
		return err
	}
	if example == nil {
		return retrace.Mismatch("it does not show %s", watch.Property.Name)
	}
	example.Run.Anywhere = true
	defer s.ledger.stopAtHit()
	return safetySearch(s).recordExamples(errorWatches, retrace.Examples{watch.ID: example})
}
