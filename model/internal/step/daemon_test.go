package step_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/system"
)

// A recorder keeps each step as its moves and the first word of its target.
type recorder struct {
	steps, clashes []string
	targets        []uint64
}

func (r *recorder) Step(moves []int, target []uint64) bool {
	r.steps = append(r.steps, fmt.Sprint(moves, target[0]))
	r.targets = append(r.targets, target[0])
	return true
}

func (r *recorder) Clash(moves []int, both []uint64) bool {
	r.clashes = append(r.clashes, fmt.Sprint(moves, both))
	return true
}

// Move i flips bit i, so each subset of the moves is its own target.
func TestStepsAreTheSubsetsThatTheDaemonAllows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 400 {
		daemon := []step.Daemon{step.Distributed, step.Synchronous}[round%2]
		var got recorder
		scheduler := step.NewScheduler(daemon, 3, []uint64{0}, &got)
		var movers []system.Mover
		var failed uint64
		for _, process := range []int{0, 1, 2, system.TopLevel} {
			for range random.IntN(3) {
				mover, id := system.Mover{Process: process, Optional: random.IntN(3) == 0}, len(movers)
				movers = append(movers, mover)
				if random.IntN(8) == 0 {
					failed |= 1 << id
					scheduler.OfferFailed(&mover)
				} else {
					scheduler.Offer(&mover, id, []uint64{1 << id})
				}
			}
		}
		var want []string
		for subset := uint64(1); subset < 1<<len(movers); subset++ {
			var moves []int
			moved := map[int]bool{}
			for id, mover := range movers {
				if subset>>id&1 != 0 {
					moves = append(moves, id)
					moved[mover.Process] = true
				}
			}
			leftOut := slices.ContainsFunc(movers, func(m system.Mover) bool {
				return !m.Optional && !moved[m.Process]
			})
			if subset&failed == 0 && len(moved) == len(moves) && (daemon == step.Distributed || !leftOut) {
				want = append(want, fmt.Sprint(moves, subset))
			}
		}
		scheduler.Join([]uint64{0})
		slices.Sort(got.steps)
		slices.Sort(want)
		if !slices.Equal(got.steps, want) {
			t.Fatalf("%s, %v, failed %b: got %v, want %v", daemon, movers, failed, got.steps, want)
		}
		if count := scheduler.Count(5); count != int64(min(len(want), 6)) {
			t.Fatalf("%s, %v: counted %d of %d", daemon, movers, count, len(want))
		}
	}
}

func TestAClashStandsForTheStepsThatBeginWithIt(t *testing.T) {
	var got recorder
	scheduler := step.NewScheduler(step.Distributed, 3, []uint64{0, 0b11}, &got)
	scheduler.Conflict = func(earlier, later int) bool { return earlier == 1 && later == 2 }
	for id, change := range [][]uint64{{1, 0b01}, {2, 0b11}, {4, 0}} {
		scheduler.Offer(&system.Mover{Process: id}, id, change)
	}
	scheduler.Join([]uint64{8})
	want := recorder{
		steps:   []string{"[2] 12", "[1] 10", "[0] 9", "[0 2] 13"},
		targets: []uint64{12, 10, 9, 13},
		clashes: []string{"[1 2] []", "[0 1] [0 1]"},
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestJoiningTowardAGoalKeepsJustTheStepsThatAgreeWithIt(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 400 {
		var got recorder
		scheduler := step.NewScheduler([]step.Daemon{step.Distributed, step.Synchronous}[round%2], 4, []uint64{0}, &got)
		for id := range 6 {
			mover := system.Mover{Process: random.IntN(4), Optional: random.IntN(2) == 0}
			scheduler.Offer(&mover, id, []uint64{random.Uint64N(16) & random.Uint64N(16)})
		}
		source, goal, mask := []uint64{random.Uint64N(16)}, random.Uint64N(16), random.Uint64N(16)
		scheduler.JoinToward(source, []uint64{goal}, []uint64{mask})
		toward := got.steps
		got = recorder{}
		scheduler.Join(source)
		var want []string
		for i, target := range got.targets {
			if (target^goal)&mask == 0 {
				want = append(want, got.steps[i])
			}
		}
		if !slices.Equal(toward, want) {
			t.Fatalf("round %d: got %v, want %v", round, toward, want)
		}
	}
}
