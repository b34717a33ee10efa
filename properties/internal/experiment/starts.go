package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Start is where a run begins.
type Start struct {
	State system.State
	// Label is that of the step into State, or nil if that is an arbitrary configuration.
	Label *system.Label
	// forks are the ways that were taken to it, if it was not listed.
	forks []int64
}

// Starts are where the runs of an experiment may begin, with their chances.
type Starts interface {
	draw(context.Context, *runner) (Start, error)
}

// An Unsampled error says why no fair sample can be drawn. It is no fault of the model.
type Unsampled string

func (u Unsampled) Error() string { return string(u) }

const (
	errStartFails Unsampled = "the start meets an error or a limit"
	errNoStart    Unsampled = "no start state was found"
)

// Configurations gives all those of a space the same chance.
type Configurations struct{ Space *system.Space }

func (c Configurations) draw(_ context.Context, r *runner) (Start, error) {
	state := slices.Clone(c.Space.Bases[r.random.IntN(len(c.Space.Bases))])
	system.Randomize(state, c.Space.Digits, r.random)
	return Start{State: state}, nil
}

// Listing ends at any of these limits. A batch is some hundred runs of the start.
const listedStarts, listedWords, listedBatches = 1 << 16, 1 << 21, 1 << 10

// StartStates returns the start states, with the chances that they have in the mean of a cost. If they are
// too many to list, each fork of the start is drawn on its own, and exact is false.
func (l *Lab) StartStates(ctx context.Context, c *system.Cost) (starts Starts, exact bool, err error) {
	r, words := l.runners[0], l.info.Words()
	var list []Start
	var ids []system.LabelID
	batches, fails, whole := 0, false, true
	err = r.worker.Start(ctx, func(batch *system.Batch) bool {
		for state := range slices.Chunk(batch.Targets, words) {
			list = append(list, Start{State: slices.Clone(state)})
		}
		ids = append(ids, batch.Labels...)
		batches++
		fails = len(batch.Failures) > 0
		whole = len(list) <= min(listedStarts, listedWords/words) && batches < listedBatches
		return whole && !fails
	})
	_, canDraw := r.worker.(system.StartChooser)
	switch {
	case err != nil:
		return nil, false, err
	case fails:
		return nil, false, errStartFails
	case !whole && canDraw:
		return forkedStarts{}, false, nil
	case !whole:
		return nil, false, Unsampled("there are too many start states to draw from")
	case len(list) == 0:
		return nil, false, errNoStart
	}
	labels := r.program.Labels()
	for i, id := range ids {
		list[i].Label = &labels[id]
	}
	return groupStarts(list, c), true, nil
}

// A startList has all the starts, in groups that are equally likely. A group is one start, or those that follow
// the same choices of init, and differ from its first draw on.
type startList struct {
	starts []Start
	groups []startGroup
}

type startGroup struct {
	leaves []leaf
	depth  int // of the first draw
}

func groupStarts(starts []Start, c *system.Cost) *startList {
	list, numbers := &startList{starts: starts}, map[string]int{}
	for i, start := range starts {
		picks := start.Label.Picks
		depth := slices.IndexFunc(picks, func(p system.Pick) bool { return p.Random })
		var key string
		if depth >= 0 {
			key = fmt.Sprint("draws ", picks[:depth])
		} else {
			key = fmt.Sprint(start.State, startPrice(start.Label, c))
		}
		number, known := numbers[key]
		if !known {
			number, numbers[key] = len(list.groups), len(list.groups)
			list.groups = append(list.groups, startGroup{depth: depth})
		}
		if group := &list.groups[number]; !known || depth >= 0 {
			group.leaves = append(group.leaves, leaf{i, start.Label})
		}
	}
	for _, group := range list.groups {
		sortLeaves(group.leaves)
	}
	return list
}

func (l *startList) draw(_ context.Context, r *runner) (Start, error) {
	group := l.groups[r.random.IntN(len(l.groups))]
	drawn, _ := descend(r.random, group.leaves, group.depth)
	return l.starts[drawn.index], nil
}

// forkedStarts runs the start with a random way at each fork, and again if that run is dropped.
type forkedStarts struct{}

// startTries is how often the start is run for one state.
const startTries = 1 << 14

func (forkedStarts) draw(ctx context.Context, r *runner) (Start, error) {
	for range startTries {
		forks := []int64{}
		batch, err := r.worker.(system.StartChooser).ChooseStart(ctx, func(ways int64) int64 {
			forks = append(forks, r.random.Int64N(ways))
			return forks[len(forks)-1]
		})
		switch {
		case err != nil:
			return Start{}, err
		case len(batch.Failures) > 0:
			return Start{}, errStartFails
		case len(batch.Targets) == 0:
			continue
		}
		label := &r.program.Labels()[batch.Labels[0]]
		if slices.ContainsFunc(label.Picks, func(p system.Pick) bool { return p.Weight != 0 }) {
			return Start{}, Unsampled("init draws with weights, and has too many outcomes to list")
		}
		return Start{slices.Clone(batch.Targets), label, forks}, nil
	}
	return Start{}, Unsampled("init rules out too many of its choices for a start state to be drawn")
}
