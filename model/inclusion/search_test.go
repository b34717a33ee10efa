package inclusion_test

import (
	"context"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/mc/mc/model/inclusion"
)

// A wordReader is a random automaton with a word to read. A state of the search is one of its own, and a position.
type wordReader struct {
	// steps has the targets of each state for each letter. The last letter is hidden.
	steps [][3][]byte
	word  []byte
}

const hiddenLetter = 2

func (r *wordReader) Starts(_ context.Context, _, _ int, to *inclusion.Successors) (bool, error) {
	to.Add([]byte{0, 0}, inclusion.NoStep, 0, 0)
	return false, nil
}

func (r *wordReader) Expand(_ context.Context, state string, to *inclusion.Successors) (inclusion.Standing, error) {
	from, position := state[0], state[1]
	if int(position) == len(r.word) {
		return inclusion.Complete, nil
	}
	for _, target := range r.steps[from][r.word[position]] {
		to.Add([]byte{target, position + 1}, 0, 1, 0)
	}
	for _, target := range r.steps[from][hiddenLetter] {
		to.Add([]byte{target, position}, 0, 0, 1)
	}
	return inclusion.Allowed, nil
}

func (r *wordReader) Retain(iter.Seq[string]) {}

func (r *wordReader) stepsOn(letter byte) inclusion.Steps {
	return func(_ context.Context, state string, to *inclusion.Targets) error {
		for _, target := range r.steps[state[0]][letter] {
			to.Add([]byte{target})
		}
		return nil
	}
}

// lastSet returns how many letters lead to a set that is not empty, and its size.
func (r *wordReader) lastSet(ctx context.Context) (letters, size int, err error) {
	sets := inclusion.New(r.stepsOn(hiddenLetter))
	set, err := sets.Close(ctx, func(to *inclusion.Targets) error {
		to.Add([]byte{0})
		return nil
	})
	for ; err == nil && letters < len(r.word); letters++ {
		size = set.Len()
		set, err = sets.Step(ctx, set, nil, r.stepsOn(r.word[letters]))
		if err == nil && set.Len() == 0 {
			break
		}
	}
	return letters, size, err
}

func TestFillingSetsOnDemandGivesTheSameAnswer(t *testing.T) {
	answers := map[bool]int{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := &wordReader{steps: make([][3][]byte, 1+random.IntN(200)), word: make([]byte, random.IntN(250))}
		for range len(r.steps) * (2 + random.IntN(3)) {
			targets := &r.steps[random.IntN(len(r.steps))][random.IntN(3)]
			*targets = append(*targets, byte(random.IntN(len(r.steps))))
		}
		for i := range r.word {
			r.word[i] = byte(random.IntN(2))
		}
		letters, size, err := r.lastSet(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		search := inclusion.NewSearch(r, 0)
		found, err := search.Run(t.Context())
		answers[found != nil]++
		if err != nil || search.Events() != letters || found == nil && len(search.Furthest()) != size {
			t.Errorf("seed %d: %d letters and %d states, want %d and %d; %v",
				seed, search.Events(), len(search.Furthest()), letters, size, err)
		}
		if (found != nil) != (letters == len(r.word)) {
			t.Errorf("seed %d: found %v", seed, found)
		}
	}
	if answers[true] < 30 || answers[false] < 30 {
		t.Errorf("the answers are lopsided: %v", answers)
	}
}
