package properties

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

// A refines or linearizable property fails only on the product of the system with the other one. There it is
// a stepCheck like any other. The product may be far larger than the system, or infinite, and the other system may
// meet errors. None of that may touch the other properties, so each such property has a search of its own.

// A productMaker is inclusion.Product or inclusion.Refuter.
type productMaker func(ctx context.Context, sys system.System, properties ...int) (system.System, error)

// noProduct is a productMaker that leaves the properties unjudged.
func noProduct(_ context.Context, sys system.System, _ ...int) (system.System, error) {
	return sys, nil
}

// onProduct is inSessions on the product for the selected refines and linearizable properties, if there are any.
func onProduct(
	ctx context.Context, makeProduct productMaker, sys system.System, options Options, work func(*session) error,
) (*Report, error) {
	included, _, err := selectInclusions(sys.Info(), options.Only)
	if err != nil {
		return nil, err
	}
	if len(included) == 0 {
		return inSessions(ctx, sys, options, work)
	}
	limited := system.WithMemory(ctx, options.withDefaults().Memory)
	product, err := makeProduct(limited, system.Within(limited, sys), included...)
	if err != nil {
		// The session turns a limit into a report.
		return inSessions(ctx, sys, options, func(*session) error { return err })
	}
	return inSessions(ctx, product, options, work)
}

// selectInclusions returns the selected properties that have an inclusion, and the others.
func selectInclusions(info *system.Info, only []string) (included, others []int, err error) {
	selected, err := selectProperties(info, only)
	for _, id := range selected {
		if info.Properties[id].Kind.IsInclusion() {
			included = append(included, id)
		} else {
			others = append(others, id)
		}
	}
	return included, others, err
}

// selectsInclusion reports whether some selected property has an inclusion.
func selectsInclusion(info *system.Info, only []string) bool {
	included, _, _ := selectInclusions(info, only)
	return len(included) > 0
}

// An inclusionCheck is a check in several parts, each with its own report.
type inclusionCheck struct {
	ctx     context.Context
	system  system.System
	options Options
}

// checkWithInclusions is Check, once the engine is chosen.
func checkWithInclusions(ctx context.Context, sys system.System, options Options) (*Report, error) {
	sys = inclusion.Base(sys) // a replay that checks its property afresh has the product
	included, others, err := selectInclusions(sys.Info(), options.Only)
	if err != nil {
		return nil, err
	}
	if len(included) == 0 {
		return inSessions(ctx, sys, options, checkSelected)
	}
	c := inclusionCheck{ctx, sys, options}
	whole, err := c.wholeMappings(included)
	if stop, _ := StopOf(ctx, err); err != nil && stop == Finished {
		return nil, err
	}
	var report *Report
	notSafety := func(id int) bool { return !sys.Info().Properties[id].Kind.IsSafety() }
	if len(whole) > 0 && len(others) > 0 && !slices.ContainsFunc(others, notSafety) {
		// With nothing hidden the product has the system's own states, so one search serves, if all goes well.
		report, err = c.part(slices.Concat(others, whole))
		if err != nil {
			return nil, err
		}
		if report.Result(LimitProperty) != nil || report.Stopped == OutOfMemory {
			report = nil
		}
	}
	if report == nil && len(others) > 0 {
		report, err = c.part(others)
		if err != nil {
			return nil, err
		}
	}
	return c.addParts(report, included)
}

// wholeMappings returns those of some properties that hide nothing. It refuses what the options rule out.
func (c inclusionCheck) wholeMappings(included []int) (whole []int, err error) {
	ctx := system.WithMemory(c.ctx, c.options.withDefaults().Memory)
	for _, id := range included {
		p := c.system.Info().Properties[id]
		if c.options.Engine == Symbolic {
			what := fmt.Sprintf("check %s (%s)", p.Name, p.Kind)
			return nil, fmt.Errorf("%w, or select the other properties with --only", notSymbolic(what))
		}
		other, err := system.InclusionOf(ctx, c.system, id)
		switch {
		case err != nil:
			return nil, err
		case other.Mapping != nil && other.Mapping.Whole:
			whole = append(whole, id)
		case c.options.Cluster != nil:
			return nil, fmt.Errorf("%s (%s) keeps sets of states of %s in one process's memory, so several ranks "+
				"cannot share it; select the other properties with --only, and check this one in one process",
				p.Name, p.Kind, other.Other)
		}
	}
	return whole, nil
}

// part checks just some properties.
func (c inclusionCheck) part(ids []int) (*Report, error) {
	options := c.options
	options.Only = nil
	for _, id := range ids {
		p := c.system.Info().Properties[id]
		options.Only = append(options.Only, p.Name)
		if p.Kind.IsInclusion() {
			options.Engine = Explicit
		}
	}
	return onProduct(c.ctx, inclusion.Product, c.system, options, checkSelected)
}

// addParts checks each of some properties that a report lacks, and enters it. The counts stay those of the first part.
func (c inclusionCheck) addParts(report *Report, included []int) (*Report, error) {
	info := c.system.Info()
	for _, id := range included {
		p := info.Properties[id]
		if report != nil && report.Result(p.Name) != nil {
			continue
		}
		if report != nil && report.Verdict == Violated && !c.options.KeepGoing {
			report.Stopped = cmp.Or(report.Stopped, AtViolation)
			open := Result{Name: p.Name, Kind: p.Kind.String(), Reason: AtViolation.Reason()}
			report.Results = append(report.Results, open)
			continue
		}
		part, err := c.part([]int{id})
		if err != nil {
			return nil, err
		}
		if own, limit := part.Result(p.Name), part.Result(LimitProperty); limit != nil && own.Verdict == Inconclusive {
			own.Reason = cmp.Or(limit.Reason, own.Reason)
		}
		report = report.with(part)
	}
	// The results that belong to no property come last.
	place := func(r Result) uint {
		return uint(slices.IndexFunc(info.Properties, func(p system.Property) bool { return p.Name == r.Name }))
	}
	slices.SortStableFunc(report.Results, func(a, b Result) int { return cmp.Compare(place(a), place(b)) })
	return report, nil
}

// with adds the results of a part to a report, which may be nil.
func (r *Report) with(part *Report) *Report {
	if r == nil {
		return part
	}
	for _, result := range part.Results {
		if r.Result(result.Name) != nil {
			continue // both met an error, or a limit
		}
		if result.Verdict == Holds {
			result.Reason = cmp.Or(result.Reason, ownStates(part.States))
		}
		if r.Engine != part.Engine {
			result.Engine = part.Engine
		}
		r.Results = append(r.Results, result)
	}
	r.Verdict, r.Stopped = r.Verdict.And(part.Verdict), cmp.Or(r.Stopped, part.Stopped)
	if part.Stopped != Finished {
		r.Depth = min(r.Depth, part.Depth)
	}
	r.WithinBounds = r.WithinBounds || part.WithinBounds
	r.SymmetryOff = cmp.Or(r.SymmetryOff, part.SymmetryOff)
	return r
}

func ownStates(count int64) string {
	if count == 1 {
		return "its own search has 1 state"
	}
	return "its own search has " + humanize.Comma(count) + " states"
}
