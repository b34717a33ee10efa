package properties

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/vacuity"
)

// A safetySearch has the explorer look out for the watches of some properties, and turns
// what hits them into results.
type safetySearch struct{ *session }

// An exploration is what one search found. Its Result is closed, or belongs to a graph.
type exploration struct {
	*explorer.Result
	// session has the layout in which the search ended.
	session    *session
	reductions system.Reductions
	asymmetry  *system.Asymmetry
	leftOut    []string
	// examples has an entry for each watch that was hit. That of a witness is nil unless
	// witnesses are wanted, and so is that of a run with too many steps to list.
	examples retrace.Examples
}

// gaveUp reports whether the search met a state with more steps than it could list.
func (e *exploration) gaveUp() bool {
	example := e.examples[system.LimitReached]
	return example != nil && slices.ContainsFunc(example.Run.Steps, func(step system.Step) bool { return step.GivenUp })
}

// check decides safety properties, with the chosen engine and the permitted reductions.
func (s safetySearch) check(list []*property) error {
	if s.options.Engine == Symbolic {
		return symbolicSearch{s}.check(list)
	}
	if s.mayUseBothEngines(list) {
		return (&autoSearch{safetySearch: s, list: list}).check()
	}
	found, err := s.explore(list, s.matches(list), s.options.reductions(), s.searchOptions("exploring"))
	if err != nil {
		return err
	}
	return s.conclude(list, found)
}

// conclude records an explicit search, with shortest runs.
func (s safetySearch) conclude(list []*property, found *exploration) (err error) {
	s.session = found.session
	if found.reductions.Order {
		found, err = shortener{s}.shorten(list, found)
		if err != nil {
			return err
		}
	}
	return s.record(list, found)
}

// matches returns what the explorer is to look out for, in the order of watchesOf.
// A search ends early only after a violation, so that a pass has exact counts.
func (s safetySearch) matches(list []*property) []explorer.Watch {
	watches := watchesOf(list)
	refutable := slices.ContainsFunc(watches, retrace.Watch.Refutes)
	var matches []explorer.Watch
	for _, watch := range watches {
		match := watch.Match
		match.Stop = !s.options.KeepGoing && !watch.Witness
		match.Passive = !refutable || watch.IsError()
		matches = append(matches, match)
	}
	return matches
}

// explore makes one search. The matches are in the order of watchesOf.
func (s safetySearch) explore(
	list []*property, matches []explorer.Watch, reduce system.Reductions, options explorer.Options,
) (*exploration, error) {
	opened, err := s.open(list, matches, reduce, options)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return s.search(list, opened, options)
}

// An openProgram is a program, and what it was opened for.
type openProgram struct {
	system.Program
	view      system.View
	matches   []explorer.Watch
	asymmetry *system.Asymmetry
}

func (s safetySearch) open(
	list []*property, matches []explorer.Watch, reduce system.Reductions, options explorer.Options,
) (openProgram, error) {
	options.View = system.View{Properties: idsOf(list), Reduce: reduce, Sleep: true}
	program, asymmetry, err := s.openToResume(matches, options)
	return openProgram{program, options.View, matches, asymmetry}, err
}

// search is explore for a program that is open.
func (s safetySearch) search(list []*property, opened openProgram, options explorer.Options) (*exploration, error) {
	program := opened.Program
	options.View = opened.view
	info, watching := vacuity.WatchPremises(s.info, program)
	result, err := explorer.Search(s.ctx, info, watching, opened.matches, options)
	if err != nil {
		return nil, err
	}
	if widening := result.Widening(); widening != nil {
		program = widening.Program
		defer program.Close()
	}
	defer result.Close()
	// The caller keeps its layout, which is that of the runs that it has.
	s.session = new(*s.session)
	if err := s.follow(result); err != nil {
		return nil, err
	}
	found, err := s.confirmHits(list, program, result)
	if err != nil {
		return nil, err
	}
	found.asymmetry, found.leftOut = opened.asymmetry, system.LeftOutOf(program)
	return found, nil
}

func isHit(hit *explorer.Hit) bool { return hit != nil }

// confirmHits turns the hits of a search into runs of the unreduced system.
func (s safetySearch) confirmHits(
	list []*property, program system.Program, result *explorer.Result,
) (*exploration, error) {
	watches := watchesOf(list)
	// A failure that does not name its atom may have let a condition without a value hit a watch.
	// Such a hit shows nothing.
	failed := slices.ContainsFunc(result.Hits[len(list):], isHit)
	s.ledger.countEarly(result)
	for i, watch := range watches {
		if isHit(result.Hits[i]) && (watch.ID == system.RunTimeError || watch.Refutes() && !failed) {
			s.ledger.foundViolation(watch.ID)
		}
	}
	found := &exploration{
		Result: result, session: s.session, reductions: program.Reductions(), examples: retrace.Examples{},
	}
	var represent func(system.State) error
	if (found.reductions.Symmetry || found.reductions.Slicing) && slices.ContainsFunc(result.Hits, isHit) {
		worker, err := program.Worker()
		if err != nil {
			return nil, err
		}
		represent = worker.Represent
	}
	for i, watch := range watches {
		if !isHit(result.Hits[i]) {
			continue
		}
		example, confirmed, err := s.confirmHit(watch, result, result.Hits[i], represent)
		switch {
		case err != nil:
			return nil, err
		case confirmed:
			found.examples[watch.ID] = example
		case watch.IsError() || !failed:
			return nil, retrace.Mismatch("it does not show %s", watch.Property.Name)
		}
	}
	return found, nil
}

// wantsRun reports whether the hit of a watch needs a run, and not just its state.
func (s safetySearch) wantsRun(watch retrace.Watch) bool {
	return !watch.Witness || watch.Match.Failure || s.options.Witnesses
}

// confirmHit returns no example for a witness that is not wanted, and asks only its state.
func (s safetySearch) confirmHit(
	watch retrace.Watch, result *explorer.Result, hit *explorer.Hit, represent func(system.State) error,
) (example *retrace.Example, confirmed bool, err error) {
	if !s.wantsRun(watch) {
		return nil, s.retracer.InState(watch, hit.State, watch.Match.Status) != nil, nil
	}
	path, err := result.Path(s.retracer.Context, hit)
	if err == nil && represent != nil && len(path) > 0 {
		path[0], err = s.retracer.RealStart(s.system, path[0], represent)
	}
	if err != nil {
		return nil, false, err
	}
	example, err = s.retracer.Confirm(watch, path, represent)
	if example != nil {
		example.Retracer = s.retracer
	}
	return example, example != nil, err
}

// record enters a search in the ledger, with the verdicts that it allows.
func (s safetySearch) record(list []*property, found *exploration) error {
	if err := s.recordExamples(watchesOf(list), found.examples); err != nil {
		return err
	}
	s.ledger.gaveUp = found.gaveUp()
	complete := found.End == explorer.Complete && s.ledger.gap() == ""
	if complete && found.Starts == 0 {
		return ErrNoStart
	}
	s.ledger.count(found.Result, found.reductions)
	s.ledger.report.describeState(found.session.info)
	s.ledger.report.SymmetryOff = cmp.Or(found.asymmetry, s.ledger.report.SymmetryOff)
	s.ledger.report.LeftOut = found.leftOut
	if !complete {
		s.ledger.noteFired(found.Fired)
		return nil
	}
	s.ledger.listUnfired(found.Fired)
	unhit, _ := partition(list, func(p *property) bool {
		_, hit := found.examples[p.id]
		return !hit && p.isSafety()
	})
	return s.decideUnhit(unhit, found.Status, found.Fired)
}

// decideUnhit decides safety properties whose watches no reachable state hits.
func (s safetySearch) decideUnhit(list []*property, status system.Status, fired []bool) error {
	for _, p := range list {
		result, err := p.decider.decide(evidence{session: s.session, status: status}, p)
		if err != nil {
			return err
		}
		s.ledger.set(p.id, result)
		s.noteVacuity(p, fired, nil)
	}
	return nil
}

// unlistedRun is the reason of a result whose run gave retrace.ErrTooManySteps.
const unlistedRun = "its run cannot be shown, since a state has too many steps to list"

// recordExamples enters the result, and the trace, for each watch that was hit.
func (s safetySearch) recordExamples(watches []retrace.Watch, examples retrace.Examples) error {
	for _, watch := range watches {
		example, hit := examples[watch.ID]
		if !hit {
			continue
		}
		result := Result{Verdict: Violated}
		if watch.ID == system.LimitReached {
			result.Verdict = Inconclusive
		} else if watch.Witness {
			result.Verdict = Holds
		}
		if example == nil && s.wantsRun(watch) {
			result.Reason = unlistedRun
		}
		if example != nil {
			var err error
			result.Trace, err = cmp.Or(example.Retracer, s.retracer).Trace(example.Run, example.Finding)
			result.Reason = example.Finding.Headline
			if errors.Is(err, system.ErrEpochRange) {
				s.ledger.pastEpochRange(watch.ID)
				continue
			}
			if err != nil {
				return err
			}
		}
		s.ledger.set(watch.ID, result)
	}
	return nil
}
