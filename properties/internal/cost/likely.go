package cost

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// visitBytes is what the heap holds for each visit of a likelySearch.
const visitBytes = 160

// A likelySearch is Dijkstra's method on the improbability of runs. It lets the scheduler take
// only branches whose bounds do not show them to be worse than the best.
type likelySearch struct {
	*solver
	// layers has the values for each number of steps to go, as far as they differ.
	layers []layer
	// misses says that the run is to end where the goal's probability is 0, and not at the goal.
	misses bool
	// ample says that steps need not be counted, since a run to the goal that repeats no state
	// stays in the last layer. Otherwise a loop without a draw would be followed until none are left.
	ample bool

	queue visits
	best  map[place]*visit
	made  int
	lease *fair.Lease
	err   error
}

// A place is a state, with the steps to go if they are limited.
type place struct {
	state explorer.ID
	steps int64
}

// A visit is the end of a run.
type visit struct {
	place
	surprise float64 // minus the logarithm of the run's probability
	number   int     // which breaks ties
	before   *visit
	edge     int // or the entry, if nothing is before
}

// likelyRun returns the likeliest run under a scheduler that attains the figure. For the least
// probability it is one that misses the goal, and for another one that reaches it, if there is such a run.
func (s *solver) likelyRun(ctx context.Context, figure bounds) (*Run, error) {
	l := &likelySearch{solver: s, best: map[place]*visit{}, lease: s.Lease()}
	defer l.lease.Close()
	l.misses = s.cost.Event != nil && (figure.high == 0 || s.aim == least && figure.low < 1)
	if s.limited {
		if err := s.solveStates(ctx, l.keepLayer); err != nil {
			return nil, err
		}
		l.ample = !l.misses && s.cost.Event.Steps > int64(len(l.layers)+s.Len())
		values, fewer := s.values, s.fewer
		defer func() { s.values, s.fewer = values, fewer }()
	}
	l.enter()
	for turn := 0; l.queue.Len() > 0 && l.err == nil; turn++ {
		if err := stopped(ctx, turn); err != nil {
			return nil, err
		}
		v := heap.Pop(&l.queue).(*visit)
		if l.best[v.place] != v {
			continue
		}
		if s.limited {
			s.values, s.fewer = l.layerFor(v.steps), l.layerFor(v.steps-1)
		}
		if l.endsAt(v.state) {
			return l.runTo(ctx, v)
		}
		l.expand(v)
	}
	return nil, cmp.Or(l.err, errNoRun)
}

func (l *likelySearch) keepLayer() error {
	if err := l.lease.Add(2 * 8 * len(l.values)); err != nil {
		return err
	}
	if l.layers == nil {
		l.layers = []layer{make(layer, len(l.values))} // for a step too many
	}
	l.layers = append(l.layers, slices.Clone(l.values))
	return nil
}

func (l *likelySearch) layerFor(steps int64) layer {
	return l.layers[min(steps, int64(len(l.layers)-2))+1]
}

func (l *likelySearch) endsAt(state explorer.ID) bool {
	nothingLeft := l.values.at(state).high == 0
	switch {
	case l.misses:
		return nothingLeft
	case l.cost.Event != nil || l.obliged.Has(state):
		return l.goals.Has(state)
	}
	return nothingLeft
}

func (l *likelySearch) enter() {
	var steps int64
	if l.limited {
		steps = l.cost.Event.Steps
	}
	start := func(entry int, chance float64) {
		l.offer(visit{place: place{l.entries[entry].Target, steps}, surprise: -math.Log(chance), edge: entry})
	}
	if l.startHasPicks() {
		tree, worths, err := l.valuedStartTree()
		l.err = err
		if err == nil {
			l.follow(branch{fork: tree}, worths, 1, start)
		}
		return
	}
	best := l.bestEntry()
	for i, entry := range l.entries {
		if l.cost.Aggregate == system.Mean || l.entryWorth(entry).overlaps(best) {
			start(i, 1)
		}
	}
}

func (l *likelySearch) expand(v *visit) {
	if !l.open.Has(v.state) {
		return
	}
	first, _ := l.Edges(v.state)
	l.follow(branch{fork: l.trees.tree(v.state)}, l.gather(v.state), 1, func(offset int, chance float64) {
		edge := first + offset
		next := visit{place{l.Target(edge), v.steps}, v.surprise - math.Log(chance), 0, v, edge}
		if l.usesUpStep(edge) && !l.ample {
			next.steps--
		}
		if next.steps >= 0 {
			l.offer(next)
		}
	})
}

// follow yields the edges under a branch that a best scheduler may come to, with their chances.
func (l *likelySearch) follow(b branch, worths []bounds, chance float64, yield func(edge int, chance float64)) {
	switch {
	case b.fork == nil:
		yield(b.edge, chance)
	case b.fork.random:
		for _, next := range b.fork.branches {
			l.follow(next, worths, chance*next.chance.rounded, yield)
		}
	default:
		best := b.value(l.aim, worths)
		for _, next := range b.fork.branches {
			if next.value(l.aim, worths).overlaps(best) {
				l.follow(next, worths, chance, yield)
			}
		}
	}
}

func (l *likelySearch) offer(v visit) {
	// Rounding must not decide between runs that are equally likely.
	if known := l.best[v.place]; l.err != nil || known != nil && known.surprise <= v.surprise+1e-9 {
		return
	}
	l.err = l.lease.Add(visitBytes)
	l.made++
	kept := v
	kept.number = l.made
	l.best[v.place] = &kept
	heap.Push(&l.queue, &kept)
}

func (l *likelySearch) runTo(ctx context.Context, v *visit) (*Run, error) {
	var path fair.Path
	for ; v.before != nil; v = v.before {
		path.Edges = append(path.Edges, v.edge)
	}
	path.First = v.state
	slices.Reverse(path.Edges)
	if l.misses {
		return l.project(ctx, v.edge, path, nil, Missed)
	}
	return l.project(ctx, v.edge, path, nil, AtGoal)
}

// visits is a heap.Interface, with the likeliest first.
type visits []*visit

func (q visits) Len() int      { return len(q) }
func (q visits) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *visits) Push(v any)   { *q = append(*q, v.(*visit)) }

func (q visits) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].surprise, q[j].surprise), q[i].number-q[j].number) < 0
}

func (q *visits) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
