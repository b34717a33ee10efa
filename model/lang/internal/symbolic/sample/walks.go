package sample

import (
	"math/rand/v2"

	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

const (
	// habitRounds is how long the walks keep their habits.
	habitRounds = 32
	// calmLanes seldom set a choice. Choices that are 0 lose no message, so those walks get further.
	calmLanes = 0xffffffff
)

// walks are 64 seeded random walks. Each has a habit: it puts off some of the steps for as long as it can take
// others. Fair walks would seldom leave a message on its link while much else happens.
type walks struct {
	System
	random            *rand.Rand
	starting, walking *evaluator

	states []lanes // by bit
	// prompt has, by step, the walks that do not put it off.
	prompt []lanes
	// started has the walks that have a state, and idle those that found no step in the last round.
	started, idle lanes
	rounds        int
	shuffled      []int // the numbers of the steps
}

func newWalks(c *circuit.Circuit, sys System) *walks {
	w := &walks{
		System: sys, random: rand.New(rand.NewPCG(1, 1)),
		starting: newEvaluator(c, sys.Start), walking: newEvaluator(c, sys.Steps...),
		states: make([]lanes, sys.Bits), prompt: make([]lanes, len(sys.Steps)),
	}
	w.shuffled = w.random.Perm(len(sys.Steps))
	return w
}

// roundCost is about the number of operations on words in a round.
func (w *walks) roundCost() int {
	return len(w.starting.gates) + len(w.walking.gates) + 16*len(w.Steps) + w.Bits
}

func (w *walks) choose() lanes {
	return w.random.Uint64() & (w.random.Uint64()&w.random.Uint64() | ^lanes(calmLanes))
}

// round takes a step in each walk that has a state, and starts the others. It returns the walks that have one now.
func (w *walks) round() lanes {
	if w.rounds%habitRounds == 0 {
		for i := range w.prompt {
			w.prompt[i] = w.random.Uint64()
		}
	}
	w.rounds++
	idle := w.step()
	// A walk that finds no step twice has likely ended.
	w.started &^= idle & w.idle
	w.idle = idle & w.started
	if w.started != allLanes {
		w.start(^w.started)
	}
	return w.started
}

func (w *walks) start(where lanes) {
	w.starting.evaluate(nil, w.choose)
	where &= w.starting.values[w.Start.Taken]
	for bit := range w.states {
		w.states[bit] &^= where
	}
	w.starting.apply(&w.Start, w.states, where)
	w.started |= where
}

// step takes at most one step in each walk, and returns the walks that found none.
func (w *walks) step() (waiting lanes) {
	w.walking.evaluate(w.states, w.choose)
	w.random.Shuffle(len(w.shuffled), func(i, j int) { w.shuffled[i], w.shuffled[j] = w.shuffled[j], w.shuffled[i] })
	waiting = w.started
	// The walks share the order of the steps, so each passes some of them by at first.
	for _, pass := range []struct{ promptOnly, halfOnly bool }{{true, true}, {true, false}, {false, true}, {}} {
		for _, i := range w.shuffled {
			takers := waiting & w.walking.values[w.Steps[i].Taken]
			if pass.promptOnly {
				takers &= w.prompt[i]
			}
			if pass.halfOnly && takers != 0 {
				takers &= w.random.Uint64()
			}
			if takers != 0 {
				w.walking.apply(&w.Steps[i], w.states, takers)
				waiting &^= takers
			}
		}
	}
	return waiting
}
