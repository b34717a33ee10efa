package simulate

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/model/system"
)

// A start is where a random run begins.
type start struct {
	state   system.State // nil if the start fails
	failure int          // the ID of the watch that it then hits
	// forks are the ways that were taken to it, if it was drawn and not listed.
	forks []int64
	drawn bool
}

// A startList has the first start states of a system.
type startList struct {
	starts []start
	// whole says that there are no others, and fails that a start went wrong.
	whole, fails bool
}

// Listing ends at any of these limits. A batch is some hundred runs of the start.
const (
	listedStarts  = 1 << 16
	listedWords   = 1 << 19
	listedBatches = 1 << 10
)

func listStarts(ctx context.Context, worker system.Worker, words int) (startList, error) {
	list, batches := startList{whole: true}, 0
	_, canDraw := worker.(system.StartChooser)
	err := worker.Start(ctx, func(batch *system.Batch) bool {
		for state := range slices.Chunk(batch.Targets, words) {
			list.starts = append(list.starts, start{state: slices.Clone(state)})
		}
		batches++
		full := len(list.starts) > min(listedStarts, listedWords/words)
		list.fails = len(batch.Failures) > 0
		list.whole = !list.fails && !full && (batches < listedBatches || !canDraw)
		return list.whole
	})
	return list, err
}

// pick returns the starts of n runs, or just one that fails. They come from the list if
// that is whole, and are otherwise drawn from all that there are.
func (l startList) pick(ctx context.Context, worker system.Worker, random *rand.Rand, n int) ([]start, error) {
	var picked []start
	if chooser, ok := worker.(system.StartChooser); ok && !l.whole {
		d := drawer{chooser: chooser, random: random}
		for len(picked) < n && (d.tries < drawTries || len(picked)+len(l.starts) == 0) {
			drawn, found, err := d.round(ctx)
			switch {
			case err != nil:
				return nil, err
			case found && drawn.state == nil:
				return []start{drawn}, nil
			case found:
				picked = append(picked, drawn)
			}
		}
	}
	// Where start states are hard to find, the runs share those that were.
	known := slices.Clip(picked)
	if len(known) == 0 {
		known = l.starts
	}
	for len(picked) < n {
		picked = append(picked, known[random.IntN(len(known))])
	}
	return picked, nil
}

// drawTries is how many runs of the start a task may spend, once any start is known.
const drawTries = 4096

// A drawer finds start states by taking random ways at the forks of the start. The
// system itself makes each of them, so every constraint on the start holds. Every start
// state can be drawn, though not all are equally likely.
type drawer struct {
	chooser system.StartChooser
	random  *rand.Rand
	tries   int
	// failedRounds counts the rounds since the last start was found.
	failedRounds uint
	// depth is the most forks that a run has had.
	depth int
}

// round looks for one start. When a constraint drops a run of init, it draws only the last
// few forks again, since a constraint mostly follows the choice that it is about. It gives
// up after some tries that get no deeper. Every second round allows twice as many tries,
// every fourth round four times as many, and so on.
func (d *drawer) round(ctx context.Context) (drawn start, found bool, err error) {
	const mostUndone = 4
	d.failedRounds++
	patience := 1 << bits.TrailingZeros(d.failedRounds)
	biased, rarity := d.bias()
	var forks []int64
	for deepest, stalls := 0, 0; stalls < mostUndone*patience; stalls++ {
		met := 0
		batch, err := d.chooser.ChooseStart(ctx, func(ways int64) int64 {
			if met == len(forks) {
				way := d.random.Int64N(ways)
				if deepest <= met && met < biased && d.random.IntN(rarity) > 0 {
					way = 0
				}
				forks = append(forks, way)
			}
			met++
			return forks[met-1]
		})
		if err != nil {
			return start{}, false, err
		}
		d.tries++
		d.depth = max(d.depth, met)
		if len(batch.Failures) > 0 {
			return start{failure: batch.Failures[0].Property, forks: forks, drawn: true}, true, nil
		}
		if len(batch.Targets) > 0 {
			d.failedRounds = 0
			return start{state: slices.Clone(batch.Targets), forks: forks, drawn: true}, true, nil
		}
		if met > deepest {
			deepest = met
			stalls = 0
		}
		forks = forks[:max(0, min(met-1, deepest-1-stalls/patience))]
	}
	return start{}, false, nil
}

// bias says how many of a round's first forks are biased. Such a fork takes its first way,
// except for one time in rarity. Half of the rounds have no bias. Without any, a budget such
// as "one process is dead" would nearly always be spent on the first few processes.
func (d *drawer) bias() (forks, rarity int) {
	if d.random.IntN(2) == 0 {
		return 0, 1
	}
	return d.random.IntN(d.depth + 1), 2 << d.random.IntN(bits.Len(uint(d.depth))+1)
}
