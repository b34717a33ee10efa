package experiment

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/model/system"
)

// A drawer selects a step with the chances that the figure mean gives it. All sets of moves that the daemon
// allows are equally likely, and each mover then goes down its own forks.
type drawer struct {
	random *rand.Rand

	leaves []leaf
	// A move is its sorted leaves. Those that can share a step are listed by process.
	alone, shared [][]leaf
	processes     []process

	drawn    [][]leaf // the moves of the step
	selected []int
	// fates has, for each mover, the options that differ from the selected one only in their faults.
	fates [][]leaf
	// mostCrashes is that of the last offer.
	mostCrashes int
	// approximate is set once a step is drawn with only roughly the right chance.
	approximate bool
}

// A process is one that has moves which can share a step.
type process struct {
	index   int
	obliged bool
	moves   [][]leaf
	move    int // which it takes, or sitsOut
}

const sitsOut = -1

// draw selects a step. The offer must have an option.
func (d *drawer) draw(offer *system.Offer) []int {
	d.drawn, d.mostCrashes = d.drawn[:0], offer.MostCrashes
	if !d.drawQuickly(offer) {
		d.listMoves(offer)
		d.drawMoves(offer)
	}
	return d.goDownForks()
}

// drawSmall selects a step in which one process moves, or those that must.
func (d *drawer) drawSmall(offer *system.Offer) []int {
	i := d.random.IntN(len(offer.Options))
	if slices.ContainsFunc(offer.Options, func(o system.Option) bool { return o.Obliges }) {
		return d.draw(offer)
	}
	d.leaves = append(d.leaves[:0], leaf{index: i})
	d.drawn = append(d.drawn[:0], d.leaves)
	return d.goDownForks()
}

// drawQuickly tries, if no moves share a step, to draw one without looking at the labels of other processes.
// It keeps the move of a random option with a chance of one over that move's options. So each move is as likely
// as any other to come up here.
func (d *drawer) drawQuickly(offer *system.Offer) bool {
	tried := d.random.IntN(len(offer.Options))
	mover := offer.Options[tried].Process
	d.leaves = d.leaves[:0]
	for i := range offer.Options {
		if option := &offer.Options[i]; !option.Alone {
			return false
		} else if option.Process == mover {
			d.leaves = append(d.leaves, leaf{index: i})
		}
	}
	for _, move := range appendMoves(d.alone[:0], offer, d.leaves) {
		hasIt := slices.ContainsFunc(move, func(l leaf) bool { return l.index == tried })
		if hasIt && d.random.IntN(len(move)) == 0 {
			d.drawn = append(d.drawn, move)
		}
	}
	return len(d.drawn) > 0
}

// appendMoves sorts the options of one process, and parts them into its moves.
func appendMoves(moves [][]leaf, offer *system.Offer, leaves []leaf) [][]leaf {
	if len(leaves) > 1 {
		for i := range leaves {
			leaves[i].label = offer.Label(leaves[i].index)
		}
		sortLeaves(leaves)
	}
	for len(leaves) > 0 {
		move := firstBranch(leaves, 0)
		moves, leaves = append(moves, move), leaves[len(move):]
	}
	return moves
}

func (d *drawer) listMoves(offer *system.Offer) {
	// The options of one process that can share a step have an even key, and its others the next one.
	key := func(l leaf) int {
		option := &offer.Options[l.index]
		if option.Alone {
			return 2*option.Process + 1
		}
		return 2 * option.Process
	}
	d.leaves, d.alone, d.processes = d.leaves[:0], d.alone[:0], d.processes[:0]
	d.shared = slices.Grow(d.shared[:0], len(offer.Options)) // processes keep parts of it
	for i := range offer.Options {
		d.leaves = append(d.leaves, leaf{index: i})
	}
	slices.SortStableFunc(d.leaves, func(a, b leaf) int { return cmp.Compare(key(a), key(b)) })
	for rest := d.leaves; len(rest) > 0; {
		end, first, obliged := 0, offer.Options[rest[0].index], false
		for ; end < len(rest) && key(rest[end]) == key(rest[0]); end++ {
			obliged = obliged || offer.Options[rest[end].index].Obliges
		}
		if first.Alone {
			d.alone = appendMoves(d.alone, offer, rest[:end])
		} else {
			before := len(d.shared)
			d.shared = appendMoves(d.shared, offer, rest[:end])
			d.processes = append(d.processes, process{index: first.Process, obliged: obliged, moves: d.shared[before:]})
		}
		rest = rest[end:]
	}
}

// ways is the number of things that the process may do in a shared step.
func (p *process) ways() int {
	if p.obliged {
		return len(p.moves)
	}
	return len(p.moves) + 1
}

// A set of movers is drawn afresh if two of them are neighbours. After triesBeforeCounting the sets are counted
// instead. If that is too much work, Gibbs sampling takes over after triesBeforeSweeps.
const triesBeforeCounting, triesBeforeSweeps = 32, 1000

// drawMoves lets each process draw on its own, and starts again if the daemon allows no such step.
func (d *drawer) drawMoves(offer *system.Offer) {
	sets := 1.0 // which may become +Inf
	for i := range d.processes {
		sets *= float64(d.processes[i].ways())
	}
	var conflicts conflictGraph
	for tries := 0; len(d.drawn) == 0; tries++ {
		if offer.Neighbours != nil && tries == triesBeforeCounting {
			conflicts = newConflictGraph(d.processes, offer.Neighbours)
			if d.drawByCounting(conflicts) {
				return
			}
		}
		if offer.Neighbours != nil && tries >= triesBeforeSweeps {
			d.approximate = true
			if !d.drawAlone(sets) {
				d.drawMovesOf(conflicts.drawBySweeps(d.random))
			}
			continue
		}
		if d.drawAlone(sets) || !d.drawEach(offer.Neighbours) {
			continue
		}
		for _, p := range d.processes {
			if p.move != sitsOut {
				d.drawn = append(d.drawn, p.moves[p.move])
			}
		}
	}
}

// drawAlone picks a step of a single move, with the chance that those have beside so many shared steps.
func (d *drawer) drawAlone(shared float64) bool {
	alone := float64(len(d.alone))
	picked := d.random.Float64() < alone/(alone+shared)
	if picked {
		d.drawn = append(d.drawn, d.alone[d.random.IntN(len(d.alone))])
	}
	return picked
}

// drawByCounting reports false if the independent sets of the graph are too hard to count.
func (d *drawer) drawByCounting(g conflictGraph) bool {
	for len(d.drawn) == 0 {
		set, steps, counted := g.drawExactly(d.random)
		if !counted {
			return false
		}
		if !d.drawAlone(steps) {
			d.drawMovesOf(set)
		}
	}
	return true
}

// drawMovesOf draws a move for each of some indices into processes.
func (d *drawer) drawMovesOf(set []int) {
	for _, i := range set {
		moves := d.processes[i].moves
		d.drawn = append(d.drawn, moves[d.random.IntN(len(moves))])
	}
}

func (d *drawer) drawMove(p *process) {
	p.move = d.random.IntN(p.ways())
	if p.move == len(p.moves) {
		p.move = sitsOut
	}
}

// drawEach reports false as soon as two movers are neighbours.
func (d *drawer) drawEach(neighbours func(p, q int) bool) bool {
	for i := range d.processes {
		p := &d.processes[i]
		d.drawMove(p)
		blocks := func(q process) bool { return q.move != sitsOut && neighbours(p.index, q.index) }
		if neighbours != nil && p.move != sitsOut && slices.ContainsFunc(d.processes[:i], blocks) {
			return false
		}
	}
	return true
}

func (d *drawer) goDownForks() []int {
	d.selected, d.fates = d.selected[:0], d.fates[:0]
	for _, move := range d.drawn {
		option, siblings := descend(d.random, move, 1)
		d.selected, d.fates = append(d.selected, option.index), append(d.fates, siblings)
	}
	slices.Sort(d.selected)
	return d.selected
}
