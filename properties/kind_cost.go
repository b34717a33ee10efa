package properties

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/retrace"
)

// costFigure works out what runs cost, or how likely they are to reach a goal, and
// compares that with the figure that is claimed.
type costFigure struct{}

func (costFigure) needs(p system.Property, assumptions system.Assumptions) needs {
	c := p.Cost
	// A pass over the configurations counts edges. A crash is an edge but no step.
	faultless := assumptions.Faults == "" || assumptions.Faults == "none"
	mostSteps := c.Aggregate == system.Max && c.Counter == system.Steps && c.Only == ""
	fromStartToGoal := c.From == system.NoAtom && c.Until != system.NoAtom
	return needs{
		graph: true, messages: cost.NeedsMessages(c), picks: cost.NeedsPicks(c),
		compact: func() bool { return cost.IsDirect(c) },
		pass:    faultless && mostSteps && fromStartToGoal, goal: c.Until,
	}
}

func (costFigure) decide(e evidence, p *property) (Result, error) {
	if e.pass != nil {
		worst := e.pass.figures.worstCase()
		return withCostTrace(e, p, compareCost(p.Cost, worst, worst, nil), func() (*retrace.Example, error) {
			return worstCaseRun(e, p)
		})
	}
	input := costInput(e)
	if q := e.graph.quotient; q != nil && p.Cost.Aggregate == system.Mean {
		if err := q.weighStarts(&input); err != nil {
			return Result{}, err
		}
	}
	outcome, err := cost.Measure(e.ctx, input, p.Cost)
	switch {
	case errors.Is(err, cost.ErrNoSource):
		return Result{Verdict: Violated, Reason: err.Error()}, nil
	case errors.Is(err, cost.ErrImprecise), errors.Is(err, cost.ErrDrift):
		return Result{Reason: err.Error()}, nil
	case err != nil:
		return Result{}, err
	}
	defer outcome.Close()
	var exact *big.Rat
	if isTooCloseToCall(p.Cost, outcome.Low, outcome.High) {
		exact, err = outcome.Exact(e.ctx)
		if errors.Is(err, cost.ErrTooClose) {
			return Result{Reason: fmt.Sprintf("it is about %s: %v", figureBetween(outcome.Low, outcome.High), err)}, nil
		}
		if err != nil {
			return Result{}, err
		}
	}
	result := compareCost(p.Cost, outcome.Low, outcome.High, exact)
	if outcome.Run == nil {
		return result, nil
	}
	return withCostTrace(e, p, result, func() (*retrace.Example, error) {
		path, err := outcome.Run(e.ctx)
		if err != nil {
			return nil, err
		}
		return followCostRun(e, p, path)
	})
}

func costInput(e evidence) cost.Input {
	return cost.Input{
		System: e.system, Graph: e.graph.Graph, Labels: e.graph.labels, Options: e.resources(),
		Renamed: e.graph.quotient != nil,
	}
}

// satisfiedBy has, for each result of compareBetween, the comparisons that are then true.
var satisfiedBy = map[int][]string{
	-1: {"<", "<=", "!="},
	0:  {"==", "<=", ">="},
	1:  {">", ">=", "!="},
}

// isTooCloseToCall reports whether neither the bounds of a figure nor the state graph show how it compares.
func isTooCloseToCall(c *system.Cost, low, high float64) bool {
	return c.Compare != "" && low < high && compareBetween(low, high, c.Claimed) == 0 && !missesCertainty(c, low, high)
}

// missesCertainty reports whether a probability that is compared with 1 is below that.
func missesCertainty(c *system.Cost, low, high float64) bool {
	return isUncertain(c, low, high) && c.Claimed != nil && c.Claimed.Cmp(big.NewRat(1, 1)) == 0
}

// compareCost compares a figure that lies between low and high with the claimed one. It needs the exact
// figure if that is too close to call.
func compareCost(c *system.Cost, low, high float64, exact *big.Rat) Result {
	figure, order := figureBetween(low, high), compareBetween(low, high, c.Claimed)
	if exact != nil {
		order = exact.Cmp(c.Claimed)
		figure.Value, _ = exact.Float64()
		if figure.Fraction != nil && figure.Fraction.Cmp(exact) != 0 {
			figure.Fraction = nil
		}
	}
	if isUncertain(c, low, high) && high >= 1 {
		figure.Value, figure.Fraction = min(low+(high-low)/2, math.Nextafter(1, 0)), nil
	}
	if missesCertainty(c, low, high) {
		order = -1
	}
	result := Result{Verdict: Holds, Cost: &Cost{Value: figure, ErrorBound: figure.Error, Compare: c.Compare}}
	if figure.Fraction != nil && !figure.Fraction.IsInt() {
		result.Fraction = figure.String()
	}
	if c.Compare == "" {
		return result
	}
	result.Claimed = claimedBy(c)
	if order != 0 {
		result.Value = figure.apartFrom(*result.Claimed, order < 0)
	}
	if !slices.Contains(satisfiedBy[order], c.Compare) {
		result.Verdict = Violated
		result.Reason = fmt.Sprintf("it is %s, but is claimed to be %s %s", result.Value, c.Compare, result.Claimed)
	}
	return result
}

// claimedBy returns the figure that a cost is compared with, or nil if it is only reported.
func claimedBy(c *system.Cost) *Figure {
	if c.Compare == "" {
		return nil
	}
	claimed := &Figure{Value: math.Inf(1), Fraction: c.Claimed}
	if c.Claimed != nil {
		claimed.Value, _ = c.Claimed.Float64()
	}
	return claimed
}

// withCostTrace adds to a result the run that attains its figure, if that is wanted.
// If a limit keeps the run from being shown, the figure still stands.
func withCostTrace(e evidence, p *property, result Result, find func() (*retrace.Example, error)) (Result, error) {
	unbounded := result.Value.Unbounded()
	if !e.options.Witnesses && result.Verdict != Violated && !unbounded {
		return result, nil
	}
	example, err := find()
	if err == nil {
		finding := example.Finding
		finding.Witness = result.Verdict == Holds
		finding.Headline = cmp.Or(finding.Headline, costHeadline(e.info, p.Cost, result.Value))
		if result.Reason == "" && unbounded {
			result.Reason = finding.Headline
		}
		result.Trace, err = e.retracer.Trace(example.Run, finding)
	}
	// A witness is no part of the verdict, so the check is complete without it.
	if stop, reason := StopOf(e.ctx, err); stop != Finished && result.Verdict == Holds {
		result.Reason = "its run cannot be shown: " + reason
		return result, nil
	}
	if err := e.ledger.absorb(err); err != nil {
		return Result{}, err
	}
	return result, nil
}

const costlyLoopHeadline = "each turn of the loop adds to the cost"

func costHeadline(info *system.Info, c *system.Cost, figure Figure) string {
	switch {
	case c.Event != nil:
		return "a likely run that reaches " + info.Atoms[c.Until].Text
	case !figure.Unbounded() && c.Aggregate.IsMean():
		return "a likely run under a scheduler that makes the mean " + figure.String()
	case !figure.Unbounded():
		return "the run costs " + figure.String()
	case c.Until != system.NoAtom:
		return "the run never reaches " + info.Atoms[c.Until].Text
	case c.Aggregate == system.MinMean:
		return "no fair scheduler can be sure to stop paying"
	}
	return "no fair run stops paying"
}

// followCostRun retraces a run of the graph.
func followCostRun(e evidence, p *property, path *cost.Run) (_ *retrace.Example, err error) {
	first := e.graph.State(path.First)
	if q := e.graph.quotient; q != nil {
		first, err = q.lift(path)
		if err != nil {
			return nil, err
		}
	}
	finding := counterexamples.Finding{Property: p.inTrace(), CountsFrom: path.CountsFrom}
	switch path.Ending {
	case cost.Missed:
		finding.Headline = "a likely run after which " + e.info.Atoms[p.Cost.Until].Text + " has no chance"
	case cost.AtFinal:
		finding.Ending = counterexamples.Final
	case cost.CostlyLoop:
		finding.Headline = costlyLoopHeadline
		fallthrough
	case cost.FairLoop:
		finding.Ending = counterexamples.Loops
		finding.Loop = path.Loop
	}
	run, err := e.retracer.Follow(first, path.Edges)
	if err != nil {
		return nil, err
	}
	if e.retracer.Anywhere {
		return &retrace.Example{Run: run, Finding: finding}, nil
	}
	// Start edges into one state may differ in what they cost.
	earlier := path.Init
	err = e.retracer.Narrator.Starts(e.retracer.Context, run.First, func(step system.Step) bool {
		if step.Target != nil {
			run.Init = &step
			earlier--
		}
		return earlier >= 0
	})
	return &retrace.Example{Run: run, Finding: finding}, err
}

// worstCaseRun retraces the run of a pass that takes the most steps.
func worstCaseRun(e evidence, p *property) (*retrace.Example, error) {
	path, err := e.pass.Worst(e.ctx)
	if err != nil {
		return nil, err
	}
	example, err := followPassRun(e.retracer, p, path)
	if err != nil {
		return nil, err
	}
	if path.Loops {
		example.Finding.Headline = costlyLoopHeadline
	} else if e.pass.Stuck != nil {
		example.Finding.Ending = counterexamples.Final
	}
	return example, nil
}
