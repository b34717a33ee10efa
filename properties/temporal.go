package properties

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties/internal/ltl"
)

// checkOnGraph judges all claims on one labelled graph of the unreduced system.
func (c *checker) checkOnGraph(safety, graphed []int) error {
	view := model.View{Claims: slices.Sorted(slices.Values(slices.Concat(safety, graphed))), Labels: true}
	var watched []int
	for _, claim := range view.Claims {
		if isWatchable(c.info.Claims[claim]) {
			watched = append(watched, claim)
		}
	}
	for _, claim := range graphed {
		widenView(&view, c.info.Claims[claim])
	}
	program, err := c.open(view)
	if err != nil {
		return err
	}
	defer program.Close()
	options := c.searchOptions("exploring")
	options.View = view
	g, err := explorer.BuildGraph(c.ctx, c.info, program, c.watches(watched), options)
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
		return c.analyse(graphed, g, g.Labels())
	}
	if c.report.Stopped == AtViolation || s.seen[model.RunTimeError] != nil && !c.options.KeepGoing {
		return nil
	}
	closeGraph()
	if g.End == explorer.OutOfMemory {
		for _, claim := range graphed {
			c.results[claim] = Result{Reason: graphMemoryReason(g)}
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

func (c *checker) analyse(claims []int, g *explorer.Graph, labels []model.Label) error {
	logic := sync.OnceValue(func() *ltl.Checker { return ltl.NewChecker(g, labels, c.means()) })
	cutSteps := sync.OnceValues(func() (cuts, error) { return findCuts(c.ctx, g, labels) })
	for _, claim := range claims {
		err := c.decide(claim, func() (Result, error) {
			if c.info.Claims[claim].Kind != model.Temporal {
				if c.report.WithinBounds {
					return Result{Reason: "a bound cut some runs short"}, nil
				}
				return c.judgeQuantity(claim, g, labels)
			}
			result, err := c.judgeTemporal(c.ctx, claim, g, logic())
			if err != nil || result.Verdict != Holds || !c.report.WithinBounds {
				return result, err
			}
			cut, err := cutSteps()
			if err != nil {
				return Result{}, err
			}
			if doubt := cut.doubt(c.info.Claims[claim].Formula); doubt != "" {
				return Result{Reason: doubt}, nil
			}
			return result, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) judgeTemporal(ctx context.Context, claim int, g *explorer.Graph, logic *ltl.Checker) (Result, error) {
	lasso, err := logic.Counterexample(ctx, c.info.Claims[claim].Formula)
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
	var problem *model.Problem
	word := ltl.Word{Len: len(run.Steps), Loop: loop, Atoms: c.info.Atoms, Holds: func(state int, atom model.AtomID) bool {
		holds, _, failure := c.narrator.Judge(run.State(state), atom)
		problem = cmp.Or(problem, failure)
		return holds
	}}
	if loop == len(run.Steps) {
		word.Len, word.Ends = loop+1, true
		finding.Ending, finding.Loop = counterexamples.Final, 0
	}
	if finding.Headline, err = c.unfairTo(run, loop); err != nil || finding.Headline != "" {
		return finding, false, err
	}
	formula := c.info.Claims[claim].Formula
	switch satisfied := word.Satisfies(formula); {
	case problem != nil:
		finding.Headline = "the property cannot be evaluated: " + problem.Message
	case satisfied:
		finding.Headline = "the run satisfies " + finding.Property.Name
	default:
		var awaited []model.AtomID
		finding.Headline, awaited = word.Explain(formula)
		for _, atom := range awaited {
			_, why, _ := c.narrator.Judge(run.State(len(run.Steps)), atom)
			finding.Reasons = append(finding.Reasons, why...)
		}
		violates = true
	}
	return finding, violates, nil
}

// unfairTo says why a run may not repeat the steps after state loop for ever, or
// may not end there if it has no more. For a fair run it returns "".
func (c *checker) unfairTo(run counterexamples.Run, loop int) (string, error) {
	last := len(run.Steps)
	if loop == last {
		_, status, err := c.narrator.Steps(c.lasting, run.State(last))
		if err != nil || status&model.Final != 0 {
			return "", err
		}
		return "the run cannot end here: a step that is not optional is enabled", nil
	}
	if !slices.Equal(run.State(loop), run.State(last)) {
		return fmt.Sprintf("the run does not return to state %d", loop), nil
	}
	neglect, taken := map[string]string{}, map[string]bool{}
	streak := map[string]int{} // in how many states a class was enabled, from the first on
	shifts := slices.ContainsFunc(run.Steps[loop:], func(step model.Step) bool { return step.Shift != 0 })
	note := func(class model.Class, how string) {
		if !shifts || !class.Dated {
			neglect[class.Name] = how
		}
	}
	for i, step := range run.Steps[loop:] {
		steps, _, err := c.narrator.Steps(c.lasting, run.State(loop+i))
		if err != nil {
			return "", err
		}
		for _, other := range steps {
			for _, class := range other.Label.Enables {
				if streak[class.Name] == i {
					streak[class.Name]++
				}
				if streak[class.Name] == last-loop {
					note(class, "stays enabled and is never taken")
				} else if class.Strong {
					note(class, "is enabled again and again and never taken")
				}
			}
		}
		for _, class := range step.Label.Owes {
			note(class, "is due again and again and never happens")
		}
		for _, class := range step.Label.Takes {
			taken[class.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(neglect)) {
		if !taken[name] {
			return "the loop is not fair: " + name + " " + neglect[name], nil
		}
	}
	return "", nil
}
