package properties

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
)

// widenView adds to a view what a claim needs beyond labels.
func widenView(view *system.View, claim system.Property) {
	switch claim.Kind {
	case system.AlmostSurely:
		view.Picks = true
	case system.CostProperty:
		cost.Widen(view, claim.Cost)
	}
}

// judgeQuantity judges a cost or almost_surely claim on a complete graph without
// errors or cuts.
func (c *checker) judgeQuantity(claim int, g *explorer.Graph, labels []system.Label) (Result, error) {
	subject := cost.Subject{System: c.system, Graph: g, Labels: labels, Options: c.means()}
	if c.info.Properties[claim].Kind == system.AlmostSurely {
		return c.judgeAlmostSurely(claim, subject)
	}
	outcome, err := cost.Measure(c.ctx, subject, c.info.Properties[claim].Cost)
	switch {
	case errors.Is(err, cost.ErrNoSource):
		return Result{Verdict: Violated, Reason: err.Error()}, nil
	case errors.Is(err, cost.ErrImprecise):
		return Result{Reason: err.Error()}, nil
	case err != nil:
		return Result{}, err
	}
	defer outcome.Close()
	result := judgeCost(c.info.Properties[claim].Cost, outcome.Low, outcome.High)
	if outcome.Run == nil || !c.showsRun(result) {
		return result, nil
	}
	path, err := outcome.Run(c.ctx)
	if err != nil {
		return c.withoutTrace(result, err)
	}
	run, finding, err := c.followCost(claim, g, path)
	if err != nil {
		return c.withoutTrace(result, err)
	}
	return c.withCostTrace(claim, result, run, finding)
}

// withoutTrace keeps a figure that is known, if it is a limit that keeps its run from
// being told.
func (c *checker) withoutTrace(result Result, err error) (Result, error) {
	if c.stopFor(err) == Finished {
		return Result{}, err
	}
	return result, nil
}

// judgeCost compares a figure that lies between low and high with the claim.
func judgeCost(claim *system.Cost, low, high float64) Result {
	figure := figureBetween(low, high)
	result := Result{Verdict: Holds, Cost: &Cost{Value: figure, ErrorBound: figure.Error, Compare: claim.Compare}}
	if figure.Fraction != nil && !figure.Fraction.IsInt() {
		result.Fraction = figure.String()
	}
	if claim.Compare == "" {
		return result
	}
	result.Claimed = &Figure{Value: math.Inf(1), Fraction: claim.Claimed}
	if claim.Claimed != nil {
		result.Claimed.Value, _ = claim.Claimed.Float64()
	}
	order := compareBetween(low, high, claim.Claimed)
	if !slices.Contains([][]string{{"<", "<=", "!="}, {"==", "<=", ">="}, {">", ">=", "!="}}[order+1], claim.Compare) {
		result.Verdict = Violated
		result.Reason = fmt.Sprintf("it is %s, but is claimed to be %s %s", figure, claim.Compare, result.Claimed)
	}
	return result
}

func (c *checker) showsRun(result Result) bool {
	return c.options.Witnesses || result.Verdict == Violated || result.Value.Unbounded()
}

// withCostTrace adds to a cost's result the run that attains its figure.
func (c *checker) withCostTrace(claim int, result Result, run counterexamples.Run, finding counterexamples.Finding) (_ Result, err error) {
	finding.Witness = result.Verdict == Holds
	if finding.Headline == "" {
		finding.Headline = "the run costs " + result.Value.String()
		if until := c.info.Properties[claim].Cost.Until; result.Value.Unbounded() && until != system.NoAtom {
			finding.Headline = "the run never reaches " + c.info.Atoms[until].Text
		} else if result.Value.Unbounded() {
			finding.Headline = "no fair run stops paying"
		}
	}
	if result.Reason == "" && result.Value.Unbounded() {
		result.Reason = finding.Headline
	}
	if result.Trace, err = c.trace(run, finding); err != nil {
		return c.withoutTrace(result, err)
	}
	return result, nil
}

const costlyLoop = "each turn of the loop adds to the cost"

func (c *checker) judgeAlmostSurely(claim int, subject cost.Subject) (Result, error) {
	path, err := cost.Avoid(c.ctx, subject, c.info.Properties[claim].Atom)
	if err != nil {
		return Result{}, err
	}
	if path == nil {
		return Result{Verdict: Holds}, nil
	}
	c.foundViolation(claim)
	run, finding, err := c.followCost(claim, subject.Graph, path)
	if err != nil {
		return Result{}, err
	}
	finding, avoids, err := c.judgeAvoidance(claim, run, finding)
	if err != nil {
		return Result{}, err
	}
	if !avoids {
		return Result{}, disagreement("%s", finding.Headline)
	}
	trace, err := c.trace(run, finding)
	return Result{Verdict: Violated, Reason: finding.Headline, Trace: trace}, err
}

// followCost has the narrator tell a run of the graph.
func (c *checker) followCost(claim int, g *explorer.Graph, path *cost.Run) (counterexamples.Run, counterexamples.Finding, error) {
	finding := counterexamples.Finding{Property: c.property(claim), CountsFrom: path.CountsFrom}
	switch path.Ending {
	case cost.AtRest:
		finding.Ending = counterexamples.Final
	case cost.CostlyLoop:
		finding.Headline = costlyLoop
		fallthrough
	case cost.FairLoop:
		finding.Ending, finding.Loop = counterexamples.Loops, path.Loop
	}
	run, err := c.followOffsets(g.State(path.First), path.Edges)
	if err != nil {
		return run, finding, err
	}
	// Start edges into one state may differ in what they cost.
	earlier := path.Init
	err = c.narrator.Starts(c.lasting, run.First, func(step system.Step) bool {
		if step.Target != nil {
			run.Init = &step
			earlier--
		}
		return earlier >= 0
	})
	return run, finding, err
}

// judgeAvoidance says, by the narrator alone, whether a run that ends as stored
// is fair and never meets the claim's atom. The headline gives the reason either way.
func (c *checker) judgeAvoidance(claim int, run counterexamples.Run, stored counterexamples.Finding) (finding counterexamples.Finding, avoids bool, err error) {
	finding = counterexamples.Finding{Property: c.property(claim), Ending: counterexamples.Final}
	loop := len(run.Steps)
	if stored.Ending == counterexamples.Loops {
		finding.Ending, finding.Loop, loop = stored.Ending, stored.Loop, stored.Loop
	}
	if finding.Headline, err = c.unfairTo(run, loop); err != nil || finding.Headline != "" {
		return finding, false, err
	}
	atom := c.info.Properties[claim].Atom
	goal := c.info.Atoms[atom].Text
	for i := range len(run.Steps) + 1 {
		holds, why, problem := c.narrator.Judge(run.State(i), atom)
		if finding.Reasons = why; holds || problem != nil {
			finding.Headline = fmt.Sprintf("%s is not false in state %d", goal, i)
			return finding, false, nil
		}
	}
	switch loops := finding.Ending == counterexamples.Loops; {
	case c.info.Properties[claim].Kind == system.Stabilizes && loops:
		finding.Headline = "convergence fails: a fair cycle never becomes legitimate"
	case c.info.Properties[claim].Kind == system.Stabilizes:
		finding.Headline = "convergence fails: stuck in a configuration that is not legitimate"
	case loops:
		finding.Headline = "from the loop on, a fair scheduler can avoid " + goal + " whatever is drawn"
	default:
		finding.Headline = "the run ends without " + goal
	}
	return finding, true, nil
}
