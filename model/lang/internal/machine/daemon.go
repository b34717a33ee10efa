package machine

import (
	"slices"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// The most words that the steps of one source, or of several, may take.
const stepWordsLimit, sharedWordsLimit = 1 << 24, 1 << 18

// A combiner replaces the moves of single processes, which compiled code yields as
// edges, by the steps of a daemon that moves several.
type combiner struct {
	program   *program
	scheduler *step.Scheduler
	turns     *turns // nil except in lock step

	source []uint64
	// notes has those of the current source's moves, by id. It is empty for a move
	// whose notes nobody reads, and noted says whether any move has some.
	notes [][]uint64
	noted bool

	// goal, if set, is the only target that is wanted. Then the steps may be incomplete.
	goal []uint64

	out   wasm.Edges
	limit int // in words, on out
}

func newCombiner(p *program) *combiner {
	c := &combiner{program: p}
	daemon := step.Daemon(p.layout.Assumptions.Daemon)
	c.scheduler = step.NewScheduler(daemon, len(p.info.Processes), p.layout.Assignments, c)
	if daemon == step.LocallyCentral {
		c.scheduler.Neighbours = p.layout.Neighbours
	}
	if p.layout.LockStep() {
		c.turns = &turns{program: p, outcomes: make([][]outcome, len(p.info.Processes))}
	}
	c.limitCrashes()
	return c
}

// limitCrashes spares the steps in which more movers crash than any state allows. Amending rules out the rest.
func (c *combiner) limitCrashes() {
	y := c.program.layout
	if len(y.JustCrashed) == 0 {
		return
	}
	c.scheduler.Crashes = bitset.New(64 * y.TargetWords)
	for _, f := range y.JustCrashed {
		f.AddTo(c.scheduler.Crashes)
	}
	for _, b := range slices.Concat(y.Budgets.Of(instance.Crashed), y.Budgets.Of(instance.Recovering)) {
		c.scheduler.MostCrashes += b.Count
	}
}

// combine replaces the edges of some sources. It returns wasm.ErrTooMuch if the steps
// take more than stepWords.
func (c *combiner) combine(sources []uint64, edges *wasm.Edges, stepWords int) error {
	words, stride := c.program.layout.Words, c.program.layout.TargetWords
	c.begin(edges.Facts, stepWords)
	if len(edges.Ends) > 1 || c.goal != nil {
		c.limit = min(stepWords, sharedWordsLimit)
	}
	log := reader{edges.Log, c.program.summaries}
	edge := 0
	for i, end := range edges.Ends {
		c.beginSource(sources[i*words:][:words])
		for ; edge < int(end); edge++ {
			notes, found := log.take(edge)
			if target := edges.Targets[edge*stride:][:stride]; c.turns != nil {
				c.turns.add(target, notes, found)
			} else {
				c.offer(target, notes, found)
			}
		}
		if c.turns != nil {
			c.turns.flush(c.offer)
		}
		if c.goal != nil {
			c.scheduler.JoinToward(c.source, c.goal, c.finalBits())
		} else if !c.scheduler.Join(c.source) || !c.hasRoom() {
			return wasm.ErrTooMuch
		}
		c.out.Ends = append(c.out.Ends, uint32(len(c.out.Targets)/stride))
	}
	*edges = c.out
	return nil
}

// finalBits masks the bits of a target that stay as they are when it is amended.
func (c *combiner) finalBits() []uint64 {
	y := c.program.layout
	mask := bitset.New(64 * y.Words)
	if !y.HasEpochs {
		for _, v := range y.Variables {
			v.AddTo(mask)
		}
	}
	return mask
}

// begin empties the edges that are made, which may take so many words.
func (c *combiner) begin(facts []uint64, limit int) {
	c.out = wasm.Edges{
		Ends:    c.out.Ends[:0],
		Facts:   facts,
		Targets: c.out.Targets[:0],
		Log:     wasm.Log{Words: c.out.Log.Words[:0], Step: uint32(c.program.layout.TargetWords)},
	}
	c.limit = limit
}

// beginSource forgets the moves of the last source.
func (c *combiner) beginSource(source []uint64) {
	c.source = source
	c.notes = c.notes[:0]
	c.noted = false
	if c.scheduler != nil {
		c.scheduler.Reset()
	}
}

// addAlone adds a move as an edge of its own.
func (c *combiner) addAlone(target, notes []uint64) {
	c.log(notes)
	c.out.Targets = append(c.out.Targets, target...)
}

// offer gives a move to the scheduler, and turns its target into its change. A move
// that is never joined with others, or that has no target, stays an edge of its own.
func (c *combiner) offer(target, notes []uint64, found kinds) {
	first := c.program.events[notes[0]]
	if first.Solo || found&aborted != 0 {
		// An error in a condition is an edge too, but nobody's move.
		if !first.Solo && first.Kind == lower.Moved {
			c.scheduler.OfferFailed(&first.Mover)
		}
		c.addAlone(target, notes)
		return
	}
	for j, word := range c.source {
		target[j] ^= word
	}
	if c.program.detail.Moves || found&(failed|called) != 0 {
		c.noted = true
	} else {
		notes = nil
	}
	mover := &first.Mover
	if mover.Kind == system.Misses {
		// It is a fault, and so optional, but in lock step no round leaves a message on its link.
		mover = &system.Mover{Process: mover.Process}
	}
	c.scheduler.Offer(mover, len(c.notes), target)
	c.notes = append(c.notes, notes)
}

// Step adds an edge, as a step.Sink.
func (c *combiner) Step(moves []int, target []uint64) bool {
	if c.noted {
		c.logMoves(moves)
	}
	c.out.Targets = append(c.out.Targets, target...)
	return c.hasRoom()
}

// Clash adds an edge that is aborted. Amend looks at every target, so it gets a real state.
func (c *combiner) Clash(moves []int, both []uint64) bool {
	c.logMoves(moves)
	c.log(append([]uint64{uint64(c.program.clash)}, both...))
	c.out.Targets = append(c.out.Targets, c.source...)
	c.out.Targets = append(c.out.Targets, make([]uint64, len(both)-len(c.source))...)
	return c.hasRoom()
}

func (c *combiner) hasRoom() bool { return len(c.out.Targets)+len(c.out.Log.Words) <= c.limit }

func (c *combiner) logMoves(moves []int) {
	for _, id := range moves {
		c.log(c.notes[id])
	}
}

// log attaches notes to the edge that is added next.
func (c *combiner) log(notes []uint64) {
	for len(notes) > 0 {
		end := 1 + c.program.summaries[notes[0]].words
		header := uint64(len(c.out.Targets))<<32 | notes[0]
		c.out.Log.Words = append(c.out.Log.Words, header)
		c.out.Log.Words = append(c.out.Log.Words, notes[1:end]...)
		notes = notes[end:]
	}
}
