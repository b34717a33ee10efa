package properties

import (
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// A survey is what one search saw. Its Result is closed, or belongs to a graph.
type survey struct {
	*explorer.Result
	reductions system.Reductions
	// seen has the claims and mishaps that were hit. A reachable claim's run is
	// nil unless witnesses are wanted.
	seen map[int]*sighting
}

// checkSafety judges claims that need no edges, with the permitted reductions.
func (c *checker) checkSafety(claims []int) error {
	reduce := system.Reductions{Symmetry: !c.options.NoSymmetry, Order: !c.options.NoOrder}
	s, err := c.search(claims, c.watches(claims), reduce, c.searchOptions("exploring"))
	if err != nil {
		return err
	}
	if s.reductions.Order {
		if s, err = c.shorten(claims, s); err != nil {
			return err
		}
	}
	return c.record(claims, s)
}

func (c *checker) searchOptions(phase string) explorer.Options {
	options := explorer.Options{
		Workers: c.options.Workers, Memory: c.options.Memory,
		Scratch: c.options.Scratch, Checkpoint: c.options.Checkpoint, Cluster: c.options.Cluster,
	}
	if c.options.Progress != nil {
		options.Progress = func(p explorer.Progress) {
			phase := phase
			if p.Spilled {
				phase += " on disk"
			}
			c.tell(Progress{Phase: phase, States: p.States, Transitions: p.Transitions, Frontier: p.Frontier, Depth: p.Depth, Memory: p.Memory})
		}
	}
	return options
}

// refutable reports whether hitting a claim's watch violates it.
func (c *checker) refutable(claim int) bool {
	return claim >= 0 && c.info.Properties[claim].Kind != system.Reachable
}

// watches returns a watch for each claim, and then one for each of the mishaps.
// A search ends early only after a violation, so that a pass has exact counts.
func (c *checker) watches(claims []int) []explorer.Watch {
	passive := !slices.ContainsFunc(claims, c.refutable)
	var watches []explorer.Watch
	for _, claim := range slices.Concat(claims, mishaps) {
		watch := c.watch(claim)
		watch.Stop = !c.options.KeepGoing && (claim < 0 || c.refutable(claim))
		watch.Passive = passive || claim < 0
		watches = append(watches, watch)
	}
	return watches
}

// watch says what shows a mishap or a watchable claim. It is the one definition
// that searches, simulation and replay share.
func (c *checker) watch(claim int) explorer.Watch {
	if claim >= 0 {
		switch atom := c.info.Properties[claim].Atom; c.info.Properties[claim].Kind {
		case system.Invariant:
			return explorer.Watch{Atom: atom}
		case system.Temporal:
			return explorer.Watch{Atom: c.info.Properties[claim].Formula.Args[0].Atom}
		case system.Reachable:
			return explorer.Watch{Atom: atom, Want: true}
		case system.FinalStates:
			return explorer.Watch{Atom: atom, Status: system.Final}
		case system.NoDeadlock:
			return explorer.Watch{Atom: system.NoAtom, Status: system.Stuck}
		case system.NoUnread:
			return explorer.Watch{Atom: system.NoAtom, Status: system.Unread}
		}
	}
	return explorer.Watch{Atom: system.NoAtom, Failure: true, Property: claim}
}

// search explores with watches in the order that c.watches gives them.
func (c *checker) search(claims []int, watches []explorer.Watch, reduce system.Reductions, options explorer.Options) (*survey, error) {
	options.View = system.View{Properties: claims, Reduce: reduce}
	program, err := c.open(options.View)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	info, watching := c.withPremises(program)
	result, err := explorer.Search(c.ctx, info, watching, watches, options)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	return c.survey(claims, program, result)
}

// survey turns the hits of a search into runs of the unreduced system.
func (c *checker) survey(claims []int, program system.Program, result *explorer.Result) (*survey, error) {
	c.foundHits(claims, result)
	s := &survey{result, program.Reductions(), map[int]*sighting{}}
	represent := asItIs
	if s.reductions.Symmetry && slices.ContainsFunc(result.Hits, func(hit *explorer.Hit) bool { return hit != nil }) {
		worker, err := program.Worker()
		if err != nil {
			return nil, err
		}
		represent = worker.Represent
	}
	for i, claim := range slices.Concat(claims, mishaps) {
		hit := result.Hits[i]
		if hit == nil {
			continue
		}
		var seen *sighting
		if claim >= 0 && !c.refutable(claim) && !c.options.Witnesses {
			if holds, _, problem := c.narrator.Judge(hit.State, c.info.Properties[claim].Atom); holds && problem == nil {
				s.seen[claim] = nil
				continue
			}
		} else {
			path, err := result.Path(c.lasting, hit)
			if err == nil && s.reductions.Symmetry && len(path) > 0 {
				path[0], err = c.realStart(path[0], represent)
			}
			if err != nil {
				return nil, err
			}
			if seen, err = c.sight(claim, path, represent); err != nil {
				return nil, err
			}
		}
		// An atom that could not be evaluated may hit a watch, and shows nothing.
		failed := claim >= 0 && (result.Hits[len(claims)] != nil || result.Hits[len(claims)+1] != nil)
		if seen != nil {
			s.seen[claim] = seen
		} else if !failed {
			return nil, disagreement("it does not show %s", c.property(claim).Name)
		}
	}
	return s, nil
}

// record enters a search in the report, with the verdicts that it allows.
func (c *checker) record(claims []int, s *survey) error {
	if err := c.recordSightings(s.seen); err != nil {
		return err
	}
	whole := s.End == explorer.Complete && c.mishap() == ""
	if whole && s.Starts == 0 {
		return ErrNoStart
	}
	c.count(s, whole)
	for _, claim := range claims {
		if _, seen := s.seen[claim]; !seen && whole && c.info.Properties[claim].Kind.IsSafety() {
			c.results[claim] = unseen(c.info.Properties[claim].Kind, s.Status)
			c.noteVacuity(claim, s.Fired, nil)
		}
	}
	return nil
}

func (c *checker) recordSightings(sightings map[int]*sighting) error {
	for claim, seen := range sightings {
		result := Result{Verdict: Violated}
		if claim == system.LimitReached {
			result.Verdict = Inconclusive
		} else if claim >= 0 && !c.refutable(claim) {
			result.Verdict = Holds
		}
		if seen != nil {
			var err error
			result.Trace, err = c.trace(seen.run, seen.finding)
			result.Reason = seen.finding.Headline
			if errors.Is(err, system.ErrEpochRange) {
				result = c.pastEpochRange(claim)
			} else if err != nil {
				return err
			}
		}
		c.results[claim] = result
	}
	return nil
}

// unseen is the result for a claim whose watch no state hits.
func unseen(kind system.PropertyKind, status system.Status) Result {
	var lack string
	switch {
	case kind == system.Reachable:
		lack = "no reachable state satisfies it"
	case kind == system.FinalStates && status&system.Final == 0:
		lack = "no run ends: no final state is reachable"
	default:
		return Result{Verdict: Holds}
	}
	if status&system.Cut != 0 {
		return Result{Reason: lack + " within the bounds"}
	}
	return Result{Verdict: Violated, Reason: lack}
}

func (c *checker) count(s *survey, whole bool) {
	r := c.report
	r.States, r.Transitions, r.ResumedStates, r.Depth = s.States, s.Transitions, s.Resumed, s.Depth
	r.WithinBounds = s.Status&system.Cut != 0
	if s.reductions.Symmetry {
		r.Reductions = append(r.Reductions, "symmetry")
	}
	if s.reductions.Order {
		r.Reductions = append(r.Reductions, "order")
	}
	if whole {
		r.listUnfired(c.info.Actions, s.Fired)
	}
	switch s.End {
	case explorer.Complete:
	case explorer.Stopped:
		c.stopAtSighting()
	case explorer.TimedOut:
		c.stop(OutOfTime)
	case explorer.OutOfMemory:
		c.stopFor(s.Shortage)
	case explorer.OutOfDisk:
		c.stop(OutOfDisk)
	default:
		c.stop(Interrupted)
	}
}

func (c *checker) stopAtSighting() {
	c.stop(AtLimit)
	for _, result := range c.results {
		if result.Verdict == Violated {
			c.stop(AtViolation)
		}
	}
}
