package properties

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/ltl"
)

// checkOnGraph judges all claims on one labelled graph of the unreduced system.
func (c *checker) checkOnGraph(safety, graphed []int) error {
	view := system.View{Properties: slices.Sorted(slices.Values(slices.Concat(safety, graphed))), Labels: true}
	var watched []int
	for _, claim := range view.Properties {
		if isWatchable(c.info.Properties[claim]) {
			watched = append(watched, claim)
		}
	}
	for _, claim := range graphed {
		widenView(&view, c.info.Properties[claim])
	}
	program, err := c.open(view)
	if err != nil {
		return err
	}
	defer program.Close()
	options := c.searchOptions("exploring")
	options.View = view
	info, watching := c.withPremises(program)
	g, err := explorer.BuildGraph(c.ctx, info, watching, c.watches(watched), options)
	if err != nil {
		return err
	}
	closeGraph := sync.OnceFunc(g.Close)
	defer closeGraph()
	s, err := c.survey(watched, program, g.Result)
	if err == nil {
		err = c.record(watched, s)
	}
	if err != nil {
		return err
	}
	graphed = slices.DeleteFunc(graphed, func(claim int) bool { return s.seen[claim] != nil })
	if g.End == explorer.Complete && c.mishap() == "" {
		return c.analyse(graphed, g)
	}
	if c.report.Stopped == AtViolation || s.seen[system.RunTimeError] != nil && !c.options.KeepGoing {
		return nil
	}
	closeGraph()
	if g.End == explorer.OutOfMemory {
		for _, claim := range graphed {
			c.results[claim] = Result{Reason: c.graphReason(claim, g)}
		}
	}
	if err := c.refuteNearby(graphed, program, g.States); err != nil {
		return err
	}
	// States alone may fit.
	if g.End == explorer.OutOfMemory && len(safety) > 0 && c.mishap() == "" {
		return c.checkSafety(safety)
	}
	return nil
}

// means are the options for a search of something derived from the system.
func (c *checker) means() explorer.Options {
	return explorer.Options{Workers: c.options.Workers, Memory: c.options.Memory}
}

// An analysis judges claims on a complete graph.
type analysis struct {
	*checker
	graph  *explorer.Graph
	labels []system.Label
	// These are made when the first claim needs them.
	logic func() *ltl.Checker
	cuts  func() (cuts, error)
}

func (c *checker) analyse(claims []int, g *explorer.Graph) error {
	labels, err := c.labelsOf(g)
	if err != nil {
		return err
	}
	a := analysis{
		checker: c, graph: g, labels: labels,
		logic: sync.OnceValue(func() *ltl.Checker { return ltl.NewChecker(g, labels, c.means()) }),
		cuts:  sync.OnceValues(func() (cuts, error) { return findCuts(c.ctx, g, labels) }),
	}
	for _, claim := range claims {
		judge := a.quantity
		if c.info.Properties[claim].Kind == system.Temporal {
			judge = a.formula
		}
		err := c.decide(claim, func() (Result, error) {
			result, err := judge(claim)
			if errors.Is(err, system.ErrEpochRange) {
				return c.pastEpochRange(claim), nil
			}
			return result, err
		})
		if err != nil {
			return err
		}
	}
	// This comes last, so that it takes no time from a verdict.
	for _, claim := range claims {
		c.noteVacuity(claim, g.Fired, a.possible)
	}
	return nil
}

// possible is true also where a limit leaves it open.
func (a analysis) possible(f *system.Formula, anywhere bool) bool {
	if anywhere {
		f = f.Eventually()
	}
	impossible, err := a.logic().Excludes(a.ctx, f)
	return !impossible || err != nil
}

func (a analysis) quantity(claim int) (Result, error) {
	if a.report.WithinBounds {
		return Result{Reason: "a bound cut some runs short"}, nil
	}
	result, err := a.judgeQuantity(claim, a.graph, a.labels)
	if a.info.Properties[claim].Kind == system.AlmostSurely && driftMayBeUndone(result.Trace, a.labels) {
		return Result{Reason: "a loop avoids the goal, but is fair only if no draw brings its epochs back"}, err
	}
	return result, err
}

func (a analysis) formula(claim int) (Result, error) {
	result, err := a.judgeTemporal(a.ctx, claim, a.graph, a.logic())
	if err != nil || result.Verdict != Holds || !a.report.WithinBounds {
		return result, err
	}
	cuts, err := a.cuts()
	if err != nil {
		return Result{}, err
	}
	if doubt := cuts.doubt(a.info.Properties[claim].Formula); doubt != "" {
		return Result{Reason: doubt}, nil
	}
	return result, nil
}

func (c *checker) judgeTemporal(ctx context.Context, claim int, g *explorer.Graph, logic *ltl.Checker) (Result, error) {
	lasso, err := logic.Counterexample(ctx, c.lasting, c.info.Properties[claim].Formula)
	if lasso != nil || errors.Is(err, ltl.ErrUntraced) {
		c.foundViolation(claim)
	}
	if err != nil {
		return Result{}, err
	}
	if lasso == nil {
		return Result{Verdict: Holds}, nil
	}
	run, err := c.followOffsets(g.State(lasso.Stem.First), logic.Offsets(lasso))
	if err != nil {
		return Result{}, err
	}
	finding, violates, err := c.judgeForever(claim, run, len(lasso.Stem.Edges))
	if err != nil {
		return Result{}, err
	}
	if !violates {
		return Result{}, disagreement("%s", finding.Headline)
	}
	trace, err := c.trace(run, finding)
	return Result{Verdict: Violated, Reason: finding.Headline, Trace: trace}, err
}

// judgeForever judges a temporal claim, by the narrator alone, on a run that
// repeats the steps after state loop, or that ends there if it has no more. The
// finding's headline gives the reason either way.
func (c *checker) judgeForever(claim int, run counterexamples.Run, loop int) (finding counterexamples.Finding, violates bool, err error) {
	finding = counterexamples.Finding{Property: c.property(claim), Ending: counterexamples.Loops, Loop: loop}
	var problem *system.Problem
	word := ltl.Word{Len: len(run.Steps), Loop: loop, Atoms: c.info.Atoms, Holds: func(state int, atom system.AtomID) bool {
		if c.lasting.Err() != nil {
			return false
		}
		holds, _, failure := c.narrator.Judge(run.State(state), atom)
		problem = cmp.Or(problem, failure)
		return holds
	}}
	if loop == len(run.Steps) {
		word.Len, word.Ends = loop+1, true
		finding.Ending, finding.Loop = counterexamples.Final, 0
	}
	finding.Headline, err = c.unfairTo(run, loop)
	if err != nil || finding.Headline != "" {
		return finding, false, err
	}
	formula := c.info.Properties[claim].Formula
	switch satisfied := word.Satisfies(formula); {
	case c.lasting.Err() != nil:
		return finding, false, c.lasting.Err()
	case problem != nil:
		finding.Headline = "the property cannot be evaluated: " + problem.Message
	case satisfied:
		finding.Headline = "the run satisfies " + finding.Property.Name
	default:
		var awaited []system.AtomID
		finding.Headline, awaited = word.Explain(formula)
		for _, atom := range awaited {
			_, why, _ := c.narrator.Judge(run.State(len(run.Steps)), atom)
			finding.Reasons = append(finding.Reasons, why...)
		}
		violates = true
	}
	return finding, violates, nil
}
