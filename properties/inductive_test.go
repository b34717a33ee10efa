package properties_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func TestInductionOfGoModelsAgreesWithANaiveOracle(t *testing.T) {
	seen := map[properties.Verdict]int{}
	for seed := range uint64(60) {
		build := func(anywhere bool) model.System {
			random := rand.New(rand.NewPCG(seed, 7))
			m, some := randomBoard(random), randomSquares(random, 60+random.IntN(40))
			m.Inductive("p", func(b *board) bool { return some(b) || b.square() == 0 })
			if anywhere {
				m.StartAnywhere()
			}
			return built(m)
		}
		sys, o := build(false), tell(t, build(true))
		atom, kept := sys.Info().Properties[0].Atom, true
		for i, node := range o.nodes {
			leaves := func(edge toldEdge) bool { return !o.holds(edge.to, atom) }
			if o.holds(i, atom) && slices.ContainsFunc(node.edges, leaves) {
				kept = false
			}
		}
		result := check(t, sys, properties.Options{}).Result("p")
		if result.Verdict != verdictOf(kept) || !kept && !replay(t, sys, result.Trace).Violates {
			t.Errorf("seed %d: got %+v, want %v with a trace that replays", seed, result, verdictOf(kept))
		}
		seen[result.Verdict]++
	}
	if len(seen) != 2 {
		t.Errorf("the random systems cover only %v", seen)
	}
}

func TestInductionOfAGoModelNeedsEveryDomain(t *testing.T) {
	m := model.New[struct{ total uint8 }]("counter")
	m.Inductive("p", func(*struct{ total uint8 }) bool { return true })
	_, err := properties.Check(context.Background(), built(m), properties.Options{})
	if err == nil || !strings.Contains(err.Error(), "a Domain for total") {
		t.Errorf("got %v", err)
	}
}
