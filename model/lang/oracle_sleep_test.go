package lang_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/specs"
)

func TestRandomSpecsKeepTheirStatesWhenMovesSleep(t *testing.T) {
	slept := 0
	options := func(seed uint64) specgen.Options { return specgen.Options{Rich: seed%3 == 0, Private: seed%2 == 0} }
	for seed := *firstSeed; seed < *firstSeed+*seeds/3; seed++ {
		text := specgen.Generate(seed, options(seed))
		_, err := agree(text, lang.Setting{}, randomTransitions, func(sys system.System, oracle *naive.Graph) error {
			edges, err := sleepingEdges(sys, oracle)
			slept += edges
			return err
		})
		if err != nil && !errors.Is(err, naive.ErrTooLarge) {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
	t.Logf("%d edges slept", slept)
	if *seeds >= 50 && slept == 0 {
		t.Error("no move slept")
	}
}

func TestCatalogueKeepsItsStatesWhenMovesSleep(t *testing.T) {
	if !*wholeCatalogue {
		t.Skip("only with -whole-catalogue")
	}
	for _, entry := range specs.All() {
		spec, err := lang.LoadFS(specs.FS, entry.Path)
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range spec.Tests() {
			instances, err := test.Instances(lang.Setting{})
			if err != nil {
				t.Fatal(err)
			}
			// The last instance of a test is its largest.
			sys, err := instances[len(instances)-1].System(t.Context())
			if err == nil {
				_, err = sleepingEdges(sys, nil)
			}
			if err != nil {
				t.Errorf("%s, %s: %v", entry.Name, test.Name, err)
			}
		}
	}
}

// sleepingEdges searches with sleep sets, and counts the edges that were left out. Each level must be what it would
// be without them, and what the oracle has, if there is one.
func sleepingEdges(sys system.System, oracle *naive.Graph) (slept int, err error) {
	_, err = system.Fit(sys, func(sys system.System) error {
		program, err := sys.Open(system.View{Sleep: true, Properties: safetyProperties(sys)})
		if err != nil {
			return err
		}
		defer program.Close()
		worker, err := program.Worker()
		sleeper, sleeps := worker.(system.Sleeper)
		if !sleeps {
			return err
		}
		s := sleepSearch{sleeper: sleeper, words: sys.Info().Words(), depths: map[string]int{}}
		if err := s.run(); err != nil {
			return err
		}
		slept = s.slept
		if oracle == nil {
			return nil
		}
		return s.sameLevels(oracle)
	})
	return slept, err
}

// A sleepSearch expands each state both with and without its sleep set.
type sleepSearch struct {
	sleeper system.Sleeper
	words   int

	depths             map[string]int
	transitions, slept int
}

func keyOf(state system.State) string {
	key := make([]byte, 0, 8*len(state))
	for _, word := range state {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return string(key)
}

// An arrival is a state with the arrivals that one edge gave it.
type arrival struct {
	state    system.State
	arrivals system.Arrivals
}

// sleepStates is the size past which a sleepSearch stops.
const sleepStates = 2000

func (s *sleepSearch) run() error {
	var offered []arrival
	err := s.sleeper.Start(context.Background(), func(batch *system.Batch) bool {
		for state := range slices.Chunk(slices.Clone(batch.Targets), s.words) {
			offered = append(offered, arrival{state: state})
		}
		return len(offered) < sleepStates
	})
	random := rand.New(rand.NewPCG(1, 1))
	for depth := 0; len(offered) > 0 && len(s.depths) < sleepStates && err == nil; depth++ {
		// Any edge into a state may be the one that gives it its arrivals.
		random.Shuffle(len(offered), func(i, j int) { offered[i], offered[j] = offered[j], offered[i] })
		var level []arrival
		for _, a := range offered {
			if _, known := s.depths[keyOf(a.state)]; !known {
				s.depths[keyOf(a.state)] = depth
				level = append(level, a)
			}
		}
		offered, err = s.expand(level)
	}
	return err
}

// expand returns the edges that are awake. They must reach each new state that any edge does.
func (s *sleepSearch) expand(level []arrival) (offered []arrival, err error) {
	ctx, wanted := context.Background(), map[string]bool{}
	facts := func(b *system.Batch) string {
		return fmt.Sprintf("%d %d %d %v", b.Status, b.Atoms, b.Transitions, b.Failures)
	}
	for _, a := range level {
		all, err := s.sleeper.Expand(ctx, a.state)
		if err != nil {
			return nil, err
		}
		want := facts(all)
		for state := range slices.Chunk(all.Targets, s.words) {
			wanted[keyOf(state)] = true
			s.slept++
		}
		awake, err := s.sleeper.ExpandAwake(ctx, a.state, []system.Arrivals{a.arrivals})
		if err != nil {
			return nil, err
		}
		if got := facts(awake); got != want {
			return nil, fmt.Errorf("facts differ: %s with a sleep set, and %s without", got, want)
		}
		s.transitions += awake.Transitions
		s.slept -= len(awake.Arrivals[:awake.Ends[0]])
		for edge, arrivals := range awake.Arrivals[:awake.Ends[0]] {
			offered = append(offered, arrival{slices.Clone(awake.Targets[edge*s.words:][:s.words]), arrivals})
		}
	}
	for _, a := range offered {
		delete(wanted, keyOf(a.state))
	}
	for state := range wanted {
		if _, known := s.depths[state]; !known {
			return nil, fmt.Errorf("a state is missed: %x", state)
		}
	}
	return offered, nil
}

func (s *sleepSearch) sameLevels(oracle *naive.Graph) error {
	got, want := map[int]int{}, map[int]int{}
	for _, depth := range s.depths {
		got[depth]++
	}
	for _, node := range oracle.Nodes {
		want[node.Depth]++
	}
	if fmt.Sprint(got, s.transitions) != fmt.Sprint(want, oracle.Transitions) {
		return fmt.Errorf("levels differ: got %v with %d transitions, want %v with %d",
			got, s.transitions, want, oracle.Transitions)
	}
	return nil
}
