package lang_test

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
)

func TestWeightsAgreeWithTheNaiveInterpreter(t *testing.T) {
	weighted := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		text := specgen.Generate(seed, specgen.Mixed(seed))
		if !strings.Contains(text, " weight ") {
			continue
		}
		graphs, err := agree(text, lang.Setting{}, randomTransitions, sameChances)
		if graphs == nil {
			continue
		}
		weighted++
		if err != nil {
			t.Errorf("seed %d: %v\n%s", seed, err, text)
		}
	}
	if *firstSeed == 0 && *seeds >= 100 && weighted == 0 {
		t.Error("no spec had a weight")
	}
}

// sameChances compares, state by state, the probabilities of what each edge drew.
func sameChances(sys system.System, oracle *naive.Graph) error {
	var want []string
	for _, node := range append([]*naive.Node{&oracle.Start}, oracle.Nodes...) {
		if len(node.Failures) > 0 || node.Status&system.Cut != 0 {
			return nil // some outcomes have no edge, and no figure is worked out
		}
		if node != &oracle.Start {
			want = append(want, spellChances(node.Chances))
		}
	}
	var got []string
	_, err := system.Fit(sys, func(sys system.System) (err error) {
		got, err = compiledChances(sys)
		return err
	})
	slices.Sort(got)
	slices.Sort(want)
	if err == nil && !slices.Equal(got, want) {
		return fmt.Errorf("chances differ: compiled %v, but interpreted %v", got, want)
	}
	return err
}

func spellChances(chances []*big.Rat) string {
	return fmt.Sprint(slices.SortedFunc(slices.Values(chances), (*big.Rat).Cmp))
}

func compiledChances(sys system.System) (states []string, err error) {
	program, err := sys.Open(system.View{Picks: true, Loops: true})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	graph, err := explorer.BuildGraph(context.Background(), sys.Info(), program, nil, explorer.Options{Workers: 1})
	if err != nil {
		return nil, err
	}
	defer graph.Close()
	labels := graph.Labels()
	for state := range explorer.ID(graph.Len()) {
		var paths [][]system.Pick
		for edge, end := graph.Edges(state); edge < end; edge++ {
			paths = append(paths, labels[graph.Label(edge)].Picks)
		}
		chances := make([]*big.Rat, len(paths))
		for i, path := range paths {
			chances[i] = chanceAmong(path, paths)
		}
		states = append(states, spellChances(chances))
	}
	return states, nil
}

func chanceAmong(path []system.Pick, paths [][]system.Pick) *big.Rat {
	chance := big.NewRat(1, 1)
	for depth, pick := range path {
		total, siblings := pick.Among, map[system.Pick]bool{}
		for _, other := range paths {
			sameFork := len(other) > depth && slices.Equal(other[:depth], path[:depth])
			if pick.Among == 0 && sameFork && !siblings[other[depth]] {
				siblings[other[depth]] = true
				total += other[depth].Share()
			}
		}
		if pick.Random {
			chance.Mul(chance, big.NewRat(pick.Share(), total))
		}
	}
	return chance
}
