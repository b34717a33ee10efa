package validate

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/inclusion"
)

// A breach is a run that explains one more event than the longest explanation, but violates a property.
type breach struct {
	from  *inclusion.Node // among the furthest
	event *eventlog.Event
	// path ends where the finding is.
	path    []*inclusion.Node
	finding counterexamples.Finding
}

// A breachFinder goes on from the furthest states, through any violation, until an event is explained.
type breachFinder struct {
	*explainer
	from     []*inclusion.Node
	expanded int
}

// breachEffort is how many states a breachFinder may expand beyond those that it starts from.
const breachEffort = 1 << 14

var errNoBreach = errors.New("no violation explains the event")

func (f *breachFinder) Starts(_ context.Context, _, _ int, to *inclusion.Successors) (bool, error) {
	for i, node := range f.from {
		to.Add([]byte(node.State()), i, 0, 0)
	}
	return false, nil
}

func (f *breachFinder) Expand(ctx context.Context, bytes string, to *inclusion.Successors) (inclusion.Standing, error) {
	f.load(bytes, len(f.sources))
	events := 0
	for _, position := range f.positions {
		events += position
	}
	f.expanded++
	switch {
	case events > f.from[0].Events:
		return inclusion.Complete, nil
	case f.expanded > len(f.from)+breachEffort:
		return inclusion.Unjudged, errNoBreach
	}
	return f.explainer.Expand(ctx, bytes, to)
}

func (f *breachFinder) Retain(iter.Seq[string]) {}

// findBreach returns nil if it finds none.
func (v *validation) findBreach(ctx context.Context) (*breach, error) {
	if !v.pruned {
		return nil, nil
	}
	v.lenient = true
	from := v.search.Furthest()
	found, err := inclusion.NewSearch(&breachFinder{explainer: &v.explainer, from: from}, breachEffort).Run(ctx)
	if _, badLine := errors.AsType[*eventlog.Error](err); badLine || errors.Is(err, errNoBreach) {
		return nil, nil
	}
	if found == nil || err != nil {
		return nil, err
	}
	rest := pathTo(found)
	b := &breach{from: from[rest[0].Step]}
	before, after := v.pointOf(b.from).positions, v.pointOf(found).positions
	for log, source := range slices.Backward(v.sources) {
		if after[log] > before[log] {
			b.event = source.held(after[log] - 1)
		}
	}
	rest[0] = b.from
	run, err := v.runAlong(ctx, rest, false)
	if err != nil {
		return nil, err
	}
	for i := range rest {
		for _, watch := range v.plan.Watches {
			finding := v.plan.Retracer.InState(watch, run.State(i), 0)
			if i > 0 && watch.OnStep(run.Steps[i-1]) != nil {
				finding = watch.OnStep(run.Steps[i-1])
			}
			if finding != nil && finding.Violates() {
				b.path, b.finding = append(pathTo(b.from), rest[1:i+1]...), *finding
				return b, nil
			}
		}
	}
	return nil, nil
}
