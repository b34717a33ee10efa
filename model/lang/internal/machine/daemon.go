package machine

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/wasm"
)

// The most words that the steps of one source, or of several, may take.
const stepWordsLimit, sharedWordsLimit = 1 << 24, 1 << 18

// A combiner turns the moves of single processes into the steps of a distributed
// or synchronous daemon. The layout lets no two movers change one bit, unless
// both assign a location, so a step is the exclusive or of its moves' changes.
type combiner struct {
	*program
	out    wasm.Edges
	limit  int
	movers []mover // by process, the top level last
	active []*mover
	// partial holds a target for each number of movers decided, and chosen their moves.
	partial []uint64
	chosen  []*move
	clashes bool // whether two movers could assign one location
}

// A mover is a process with the moves that it has in one state.
type mover struct {
	moves   []move
	obliged bool // it may not sit out
}

type move struct {
	change []uint64 // what it does to the source
	notes  []uint64 // nil where nobody reads them
}

func (c *combiner) combine(p *program, sources []uint64, edges *wasm.Edges, stepWords int) error {
	words, stride := p.layout.Words, p.layout.TargetWords
	if c.program == nil {
		c.program, c.movers = p, make([]mover, len(p.info.Processes)+1)
		c.partial, c.clashes = make([]uint64, stride*(len(c.movers)+1)), slices.Max(p.layout.Claimed) != 0
	}
	c.out = wasm.Edges{Ends: c.out.Ends[:0], Facts: edges.Facts, Targets: c.out.Targets[:0], Log: wasm.Log{Words: c.out.Log.Words[:0], Step: uint32(stride)}}
	c.limit = stepWords
	if len(edges.Ends) > 1 {
		c.limit = min(stepWords, sharedWordsLimit)
	}
	log, edge, synchronous := reader{edges.Log, p.brief}, 0, p.layout.Assumptions.Daemon == "synchronous"
	for i, end := range edges.Ends {
		source := sources[i*words:][:words]
		for ; edge < int(end); edge++ {
			target := edges.Targets[edge*stride:][:stride]
			notes, found := log.take(edge)
			first := p.events[notes[0]]
			m := &c.movers[(first.Mover.Process+len(c.movers))%len(c.movers)]
			// A move that fails obliges too: no step leaves its process out.
			m.obliged = m.obliged || synchronous && !first.Mover.Optional && !first.Solo
			if found&aborted != 0 || first.Solo {
				c.log(notes)
				c.out.Targets = append(c.out.Targets, target...)
				continue
			}
			for j, word := range source {
				target[j] ^= word
			}
			if !p.detail.Moves && found&failed == 0 {
				notes = nil
			}
			m.moves = append(m.moves, move{target, notes})
		}
		if !c.steps(source) {
			return wasm.ErrTooMuch
		}
		c.out.Ends = append(c.out.Ends, uint32(len(c.out.Targets)/stride))
	}
	*edges = c.out
	return nil
}

// steps adds every step of the movers, and forgets them. It reports whether there was room.
func (c *combiner) steps(source []uint64) bool {
	c.active = c.active[:0]
	for i := range c.movers {
		if len(c.movers[i].moves) > 0 || c.movers[i].obliged {
			c.active = append(c.active, &c.movers[i])
		}
	}
	start := c.partial[:c.layout.TargetWords]
	clear(start[copy(start, source):])
	room := c.extend(0, start)
	for _, m := range c.active {
		m.moves, m.obliged = m.moves[:0], false
	}
	return room
}

// extend adds the steps in which the first decided movers have made the target so far.
func (c *combiner) extend(decided int, soFar []uint64) bool {
	if decided == len(c.active) {
		if len(c.chosen) > 0 {
			c.add(soFar, nil)
		}
		return len(c.out.Targets)+len(c.out.Log.Words) <= c.limit
	}
	m, room := c.active[decided], true
	next := c.partial[(decided+1)*len(soFar):][:len(soFar)]
	if !m.obliged {
		room = c.extend(decided+1, soFar)
	}
	for i := 0; room && i < len(m.moves); i++ {
		c.chosen = append(c.chosen, &m.moves[i])
		if change := m.moves[i].change; c.clashes && c.both(next, soFar, change) {
			c.add(soFar, append([]uint64{uint64(c.clash)}, next...))
		} else {
			for j := range next {
				next[j] = soFar[j] ^ change[j]
			}
			room = c.extend(decided+1, next)
		}
		c.chosen = c.chosen[:len(c.chosen)-1]
	}
	return room
}

// both finds the locations that a and b have both assigned, and reports whether there are any.
func (c *combiner) both(found, a, b []uint64) (some bool) {
	for i, claimed := range c.layout.Claimed {
		found[i] = a[i] & b[i] & claimed
		some = some || found[i] != 0
	}
	return some
}

func (c *combiner) add(target, lastNotes []uint64) {
	for _, m := range c.chosen {
		if m.notes != nil {
			c.log(m.notes)
		}
	}
	c.log(lastNotes)
	c.out.Targets = append(c.out.Targets, target...)
}

// log attaches notes to the edge that is added next.
func (c *combiner) log(notes []uint64) {
	for len(notes) > 0 {
		end := 1 + c.brief[notes[0]].words
		c.out.Log.Words = append(append(c.out.Log.Words, uint64(len(c.out.Targets))<<32|notes[0]), notes[1:end]...)
		notes = notes[end:]
	}
}
