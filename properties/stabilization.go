package properties

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/stabilize"
)

// sweepInstead decides all claims by passes over the configurations, if those are
// the start states and no claim needs a graph. It reports whether it has.
func (c *checker) sweepInstead(stabilizing, safety, graphed []int) (bool, error) {
	claims := slices.Concat(stabilizing, graphed)
	if len(claims) == 0 || slices.ContainsFunc(claims, func(claim int) bool { return c.goalOf(claim) == system.NoAtom }) {
		return false, nil
	}
	space, err := c.system.Configurations(c.ctx)
	if _, outgrown := errors.AsType[*system.Outgrown](err); err != nil && (outgrown || len(stabilizing) > 0) {
		return false, err
	}
	if err != nil || !space.AllStart {
		return false, nil
	}
	riders := slices.DeleteFunc(slices.Clone(safety), func(claim int) bool {
		kind := c.info.Properties[claim].Kind
		return kind == system.Reachable || kind == system.FinalStates
	})
	var last *stabilize.Result
	for len(claims) > 0 && c.mishap() == "" {
		goal := c.goalOf(claims[0])
		var sharing, rest []int
		for _, claim := range claims {
			if c.goalOf(claim) == goal {
				sharing = append(sharing, claim)
			} else {
				rest = append(rest, claim)
			}
		}
		if last, err = c.sweep(space, sharing, riders); err != nil {
			if stop := c.stopFor(err); stop != Finished {
				for _, claim := range sharing {
					c.results[claim] = Result{Reason: c.stopReason}
				}
			}
			return true, err
		}
		claims = rest
	}
	if c.mishap() != "" {
		return true, nil
	}
	return true, c.concludeSweep(last, safety, riders)
}

// goalOf returns the atom whose worst case decides a claim, or system.NoAtom.
func (c *checker) goalOf(claim int) system.AtomID {
	switch claim, faults := c.info.Properties[claim], c.info.Assumptions.Faults; {
	case claim.Kind == system.Stabilizes:
		return claim.Atom
	case claim.Kind != system.CostProperty || faults != "" && faults != "none": // a crash is an edge, but no step
	case claim.Cost.Aggregate == system.Max && claim.Cost.Counter == system.Steps && claim.Cost.Only == "" && claim.Cost.From == system.NoAtom:
		return claim.Cost.Until
	}
	return system.NoAtom
}

// concludeSweep takes the counts, and the safety claims that hold, from a pass
// over all states. Only the others need a search.
func (c *checker) concludeSweep(pass *stabilize.Result, safety, riders []int) error {
	if pass.Status&system.Cut != 0 {
		return c.checkSafety(safety)
	}
	var open []int
	for _, claim := range safety {
		watch := c.watch(claim)
		if !slices.Contains(riders, claim) || pass.Failed[claim] || pass.Status&watch.Status != 0 || watch.Atom != system.NoAtom && !watch.Atom.In(pass.Always) {
			open = append(open, claim)
		} else {
			c.results[claim] = Result{Verdict: Holds}
			c.noteVacuity(claim, pass.Fired, nil)
		}
	}
	if len(open) > 0 {
		return c.checkSafety(open)
	}
	c.report.States, c.report.Transitions, c.report.Depth = pass.Configurations, pass.Transitions, 0
	c.report.listUnfired(c.info.Actions, pass.Fired)
	return nil
}

// stabilize judges a stabilizes claim by a pass of its own.
func (c *checker) stabilize(claim int) error {
	space, err := c.system.Configurations(c.ctx)
	if err == nil {
		_, err = c.sweep(space, []int{claim}, nil)
	}
	if stop := c.stopFor(err); stop != Finished {
		c.results[claim], err = Result{Reason: c.stopReason}, nil
	}
	return err
}

// sweep makes one pass, and decides claims that have the same goal. The riders are
// only evaluated. The pass that it returns is closed.
func (c *checker) sweep(space *system.Space, claims, riders []int) (*stabilize.Result, error) {
	view := system.View{Properties: slices.Sorted(slices.Values(slices.Concat(claims, riders))), Loops: true}
	program, err := c.open(view)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	options := c.searchOptions("checking " + c.info.Properties[claims[0]].Name)
	info, watching := c.withPremises(program)
	pass, err := stabilize.Search(c.ctx, info, space, watching, c.goalOf(claims[0]), options)
	if err != nil {
		return nil, err
	}
	defer pass.Close()
	if pass.FailsIn != nil {
		return pass, c.recordMishap(pass, view.Properties)
	}
	for _, claim := range claims {
		err := c.decide(claim, func() (Result, error) {
			switch {
			case pass.Status&system.Cut != 0 || slices.ContainsFunc(c.info.Properties[claim].Within, func(bound system.AtomID) bool { return !bound.In(pass.Always) }):
				c.report.WithinBounds = true
				return Result{Reason: "some configurations lie outside a bound"}, nil
			case c.info.Properties[claim].Kind == system.Stabilizes:
				return c.judgeStabilization(claim, pass, space.Inputs)
			}
			return c.judgeWorstCase(claim, pass)
		})
		if err != nil {
			return nil, err
		}
	}
	return pass, nil
}

func (c *checker) recordMishap(pass *stabilize.Result, claims []int) error {
	if _, known := c.results[pass.Failure]; known {
		return nil
	}
	// Other claims are not evaluated in arbitrary configurations.
	narrowed := *c
	narrowed.selected = claims
	seen, err := narrowed.sight(pass.Failure, []system.State{pass.FailsIn}, asItIs)
	if err != nil {
		return err
	}
	if seen == nil {
		return disagreement("it does not show %s", c.property(pass.Failure).Name)
	}
	seen.run.Anywhere = true
	defer c.stopAtSighting()
	return c.recordSightings(map[int]*sighting{pass.Failure: seen})
}

func worstCase(pass *stabilize.Result) float64 {
	if pass.Unbounded > 0 {
		return math.Inf(1)
	}
	return float64(len(pass.Histogram) - 1)
}

func (c *checker) judgeWorstCase(claim int, pass *stabilize.Result) (Result, error) {
	result := judgeCost(c.info.Properties[claim].Cost, worstCase(pass), worstCase(pass))
	if !c.showsRun(result) {
		return result, nil
	}
	path, err := pass.Worst(c.ctx)
	if err != nil {
		return c.withoutTrace(result, err)
	}
	run, finding, err := c.followConfigurations(claim, path)
	if err != nil {
		return c.withoutTrace(result, err)
	}
	if finding.Ending == counterexamples.Loops {
		finding.Headline = costlyLoop
	} else if pass.Stuck != nil {
		finding.Ending = counterexamples.Final
	}
	return c.withCostTrace(claim, result, run, finding)
}

func (c *checker) followConfigurations(claim int, path *stabilize.Run) (counterexamples.Run, counterexamples.Finding, error) {
	finding := counterexamples.Finding{Property: c.property(claim)}
	if path.Loops {
		finding.Ending = counterexamples.Loops
	}
	run, err := c.followOffsets(path.First, path.Edges)
	run.Anywhere = true
	return run, finding, err
}

func (c *checker) judgeStabilization(claim int, pass *stabilize.Result, inputs []string) (Result, error) {
	worst := figureBetween(worstCase(pass), worstCase(pass))
	s := &Stabilization{Configurations: pass.Configurations, Worst: &worst, Histogram: pass.Histogram, Unbounded: pass.Unbounded, Inputs: inputs}
	if len(pass.Histogram) > 0 {
		s.Legitimate = pass.Histogram[0]
	}
	result := Result{Stabilization: s}
	for _, half := range []struct {
		verdict *Verdict
		refute  func() (*stabilize.Run, error)
	}{
		{&s.Closure, func() (*stabilize.Run, error) { return pass.Escape(c.ctx) }},
		{&s.Convergence, func() (*stabilize.Run, error) { return c.divergence(claim, pass) }},
	} {
		path, err := half.refute()
		switch stop := c.stopFor(err); {
		case stop != Finished:
			if result.Trace == nil {
				result.Reason = c.stopReason
			}
		case err != nil:
			return Result{}, err
		case path == nil:
			*half.verdict = Holds
		default:
			c.foundViolation(claim)
			if *half.verdict = Violated; result.Trace == nil {
				if result.Trace, err = c.traceInstability(claim, path); err != nil {
					return Result{}, err
				}
				result.Reason = result.Trace.Headline
			}
		}
	}
	result.Verdict = s.Closure.And(s.Convergence)
	return result, nil
}

// divergence returns a fair run that never becomes legitimate, or nil.
func (c *checker) divergence(claim int, pass *stabilize.Result) (*stabilize.Run, error) {
	if pass.Stuck != nil {
		return &stabilize.Run{First: pass.Stuck}, nil
	}
	if pass.Unbounded == 0 {
		return nil, nil
	}
	program, err := c.open(system.View{Properties: []int{claim}, Labels: true})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	return pass.FairCycle(c.ctx, program)
}

func (c *checker) traceInstability(claim int, path *stabilize.Run) (*counterexamples.Trace, error) {
	run, finding, err := c.followConfigurations(claim, path)
	if err != nil {
		return nil, err
	}
	finding, violates, err := c.judgeInstability(claim, run, finding)
	if err != nil {
		return nil, err
	}
	if !violates {
		return nil, disagreement("%s", finding.Headline)
	}
	return c.trace(run, finding)
}

// judgeInstability says, by the narrator alone, whether a run that ends as stored
// breaks closure or convergence. The headline gives the reason either way.
func (c *checker) judgeInstability(claim int, run counterexamples.Run, stored counterexamples.Finding) (counterexamples.Finding, bool, error) {
	last := len(run.Steps)
	if last == 0 || stored.Ending != counterexamples.Reaches {
		return c.judgeAvoidance(claim, run, stored)
	}
	finding := counterexamples.Finding{Property: c.property(claim), Headline: "the step does not leave the legitimate configurations"}
	before, _, _ := c.narrator.Judge(run.State(last-1), c.info.Properties[claim].Atom)
	after, why, problem := c.narrator.Judge(run.State(last), c.info.Properties[claim].Atom)
	if !before || after || problem != nil {
		return finding, false, nil
	}
	finding.Headline, finding.Reasons = "closure fails: a step leaves the legitimate configurations", why
	return finding, true, nil
}

func (c *checker) replayStabilization(claim int, run counterexamples.Run, stored counterexamples.Finding) (counterexamples.Finding, bool, error) {
	space, err := c.system.Configurations(c.ctx)
	if err != nil {
		return stored, false, err
	}
	if !stabilize.Contains(space, run.First) {
		return counterexamples.Finding{Headline: fmt.Sprintf("state 0 is no configuration: no start state has these values of %v", space.Inputs)}, false, nil
	}
	return c.judgeInstability(claim, run, stored)
}
