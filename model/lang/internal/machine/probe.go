package machine

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
)

// A probe is a few milliseconds of seeded search, so it gives the same sizes
// every time. Sizes that are too small cost time, never a wrong result.
const (
	probeStates   = 1000 // searched breadth first, which covers a small spec whole
	probeWalks    = 96
	probeSteps    = 128 // of each walk in a round
	probeRounds   = 6
	probeEdges    = 150_000 // in a round
	probeAttempts = 8
)

// A measurement is what some runs have shown.
type measurement struct {
	// marks are the high-water marks, and earlier what they were before the last round of walks.
	earlier, marks []int64
	// seen has the members of the sets, and settled has them only for the sets that have stopped getting new ones.
	seen, settled sizing.Sightings
	// steady says that the marks of the runs from some given states have stopped rising.
	steady bool
}

// probe returns the sizes that some runs of the system need.
func (s *specSystem) probe(ctx context.Context, policy sizing.Policy) ([]int, error) {
	for attempt := 1; ; attempt++ {
		m, err := s.measure(ctx, policy, nil)
		table := s.layout.Sizes
		tooSmall, again := errors.AsType[outgrown](err)
		switch {
		case err != nil && !again && (m.marks == nil || !interrupted(err)):
			return nil, err
		case !again || attempt == probeAttempts || table.Large():
			// A check that is out of time or memory says so itself.
			return table.Learnt(table.Fitted(m.earlier, m.marks), m.settled, policy), nil
		}
		sizes, _ := table.Wider(tooSmall.size, true)
		s, err = s.roomier(ctx, policy, tooSmall.size, sizes)
		if err != nil {
			return nil, err
		}
	}
}

// wholeBits is the most that whole dictionaries may add to the state of a probe.
const wholeBits = 1 << 14

// roomier returns the system to probe next, after a size was outgrown. That has some wider
// sizes, unless a whole dictionary can take the place of the row that was too short.
func (s *specSystem) roomier(ctx context.Context, policy sizing.Policy, size int, wider []int) (*specSystem, error) {
	if sizes, ok := s.layout.Sizes.WithWhole(size); ok && policy != sizing.RowsOnly {
		listed, err := s.resized(ctx, sizes)
		if interrupted(err) || err == nil && listed.layout.Bits <= s.layout.Bits+wholeBits {
			return listed, err
		}
	}
	return s.resized(ctx, wider)
}

// measure runs the system from some states, or from its start if they are nil. With
// an error it returns what the runs had shown by then.
func (s *specSystem) measure(ctx context.Context, policy sizing.Policy, states []uint64) (m measurement, err error) {
	p, err := s.compile(ctx, lower.Detail{Probe: true, Moves: true})
	if err != nil {
		return m, err
	}
	defer p.Close()
	w, err := p.worker()
	if err != nil {
		return m, err
	}
	w.census = &encode.Census{}
	for _, v := range s.layout.Variables {
		if policy != sizing.RowsOnly {
			w.census.Include(v.Encoding, v.Offset)
		}
	}
	start := w.Start
	if states != nil {
		start = func(_ context.Context, yield func(*system.Batch) bool) error {
			yield(&system.Batch{Ends: []uint32{uint32(len(states) / s.layout.Words)}, Targets: states})
			return nil
		}
		m.steady, err = w.climb(ctx, states)
	}
	var starts []uint64
	var whole bool
	if err == nil {
		starts, whole, err = w.nearStart(ctx, start)
	}
	m.earlier = slices.Clone(w.engine.Marks())
	settled := w.census.Count
	if !whole && err == nil && len(starts) > 0 {
		settled, err = w.walkRandomly(ctx, starts, m.earlier)
	}
	if err != nil {
		settled = 0
	}
	m.marks = slices.Clone(w.engine.Marks())
	m.steady = m.steady && err == nil && slices.Equal(m.earlier, m.marks)
	e := s.layout.Emitter()
	m.seen, m.settled = w.census.Sightings(e, w.census.Count), w.census.Sightings(e, settled)
	return m, err
}

// observe shows the targets of a batch to the census.
func (w *worker) observe(b *system.Batch) {
	if w.census.Empty() {
		return
	}
	for target := range slices.Chunk(b.Targets[:int(b.Ends[len(b.Ends)-1])*w.layout.Words], w.layout.Words) {
		w.census.Observe(target)
	}
}

// nearStart visits the first states breadth first, and reports whether they are all.
func (w *worker) nearStart(
	ctx context.Context, start func(context.Context, func(*system.Batch) bool) error,
) (starts []uint64, whole bool, err error) {
	queue := bfs.NewQueue(w.layout.Words, probeStates)
	batches := 0
	visit := func(b *system.Batch) bool {
		w.observe(b)
		queue.AddTargets(b)
		batches++
		return !queue.Full() && batches < probeStates
	}
	err = start(ctx, visit)
	starts = queue.States(0, queue.Len())
	expanded := 0
	for more := !queue.Full(); more && err == nil && expanded < queue.Len(); {
		var b *system.Batch
		b, err = w.Expand(ctx, queue.States(expanded, probeWalks))
		if err == nil {
			expanded += len(b.Ends)
			more = visit(b)
		}
	}
	return starts, expanded == queue.Len(), err
}

// walkRandomly takes random walks, a round at a time, until one raises no mark and finds no
// new member. It leaves in before the marks, and returns the count of the census, as they were when
// the last round began.
func (w *worker) walkRandomly(ctx context.Context, starts []uint64, before []int64) (members int, err error) {
	words, random := w.layout.Words, rand.New(rand.NewPCG(1, 1))
	states, biases := make([]uint64, probeWalks*words), make([]bias, probeWalks)
	restart := func(walk int) {
		copy(states[walk*words:], starts[random.IntN(len(starts)/words)*words:][:words])
		biases[walk] = bias{
			seed:    random.Uint64(),
			starved: random.IntN(len(w.info.Processes) + 1),
			style:   random.IntN(4),
		}
	}
	for walk := range biases {
		restart(walk)
	}
	// A step costs far more in a layout that has room for any set, so there the walks are looked at more often.
	parts := 1
	if !w.census.Empty() {
		parts = 4
	}
	for range probeRounds * parts {
		copy(before, w.engine.Marks())
		members = w.census.Count
		for steps, edges, walk := 0, 0, 0; steps < probeSteps*probeWalks/parts && edges < probeEdges/parts; {
			b, err := w.Expand(ctx, states[walk*words:])
			if err != nil {
				return members, err
			}
			w.observe(b)
			labels := w.Labels()
			for i := range b.Ends {
				// Half of the walks go on as long as they can, to show what keeps growing.
				edge := biases[walk].pickEdge(b, i, labels, random)
				over := edge < 0
				if !over && walk%2 == 0 {
					over = random.IntN(probeSteps) == 0
				}
				if over {
					restart(walk)
				} else {
					copy(states[walk*words:], b.Targets[edge*words:][:words])
				}
				walk = (walk + 1) % probeWalks
			}
			steps += len(b.Ends)
			edges += len(b.Labels)
		}
		if slices.Equal(before, w.engine.Marks()) && members == w.census.Count {
			break
		}
	}
	return members, nil
}

// A bias is the way in which one walk prefers some edges. Fair walks seldom fill a
// queue; those that keep to one order of processes, or starve one, do.
type bias struct {
	seed    uint64
	starved int
	style   int
}

// The bits of a style.
const (
	starving  = 1 << iota // put off the receives of the starved process
	favouring             // mostly keep to one order of the processes, which the seed picks
)

// pickEdge returns the edge that a walk takes from a source, or -1 if it has none.
func (t bias) pickEdge(b *system.Batch, source int, labels []system.Label, random *rand.Rand) int {
	best, bestScore := -1, uint64(0)
	for edge, end := b.Edges(source); edge < end; edge++ {
		label := &labels[b.Labels[edge]]
		if label.Cut {
			continue
		}
		mover, score := label.Movers[0], random.Uint64()>>8
		receives := mover.Kind == system.Receives
		if t.style&favouring != 0 && score%8 != 0 {
			// The high bits of the score are a hash of the process and the kind of move.
			class := uint64(2*mover.Process + 3)
			if receives {
				class++
			}
			score = score>>16 | (class*0x9e3779b97f4a7c15^t.seed)*0xbf58476d1ce4e5b9>>48<<40
		}
		if t.style&starving != 0 && (!receives || mover.Process != t.starved) {
			score |= 1 << 56
		}
		// Faults and losses end activity, so most walks shun them.
		fault := mover.Kind == system.Crashes || mover.Kind == system.Splits || mover.Kind == system.Breaks
		if t.seed%4 != 0 && !fault && len(label.Owes) == 0 {
			score |= 1 << 57
		}
		if score >= bestScore {
			best, bestScore = edge, score
		}
	}
	return best
}
