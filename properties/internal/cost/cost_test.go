package cost_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/graphtest"
)

// Atom 0 is the goal, and atom 1 where counting may begin.
const goal, source system.AtomID = 0, 1

var arrived = graphtest.Node{Atoms: 1 << goal, Final: true}

// fork returns a node whose edges each send one message. Chance picks among them if
// random is set, and otherwise the scheduler does.
func fork(random bool, targets ...int) graphtest.Node {
	var node graphtest.Node
	for i, to := range targets {
		label := system.Label{Sent: []string{"M"}, Picks: []system.Pick{{Branch: fmt.Sprint(i), Random: random}}}
		node.Edges = append(node.Edges, graphtest.Edge{To: to, Label: label})
	}
	return node
}

func coin(heads, tails int) graphtest.Node { return fork(true, heads, tails) }
func choice(targets ...int) graphtest.Node { return fork(false, targets...) }

func input(t *testing.T, nodes []graphtest.Node) cost.Input {
	g := graphtest.Build(t, nodes)
	return cost.Input{Graph: g, Labels: g.Labels(), Options: explorer.Options{Workers: 1}}
}

func messages(aggregate system.Aggregate) *system.Cost {
	return &system.Cost{Aggregate: aggregate, Counter: system.Sent, From: system.NoAtom, Until: goal}
}

// wantCost also checks that the run of a finite extreme sends that many messages.
func wantCost(t *testing.T, nodes []graphtest.Node, c *system.Cost, want float64) {
	t.Helper()
	outcome, err := cost.Measure(t.Context(), input(t, nodes), c)
	if err != nil {
		t.Fatal(err)
	}
	defer outcome.Close()
	if want < outcome.Low || want > outcome.High || outcome.High > outcome.Low*(1+cost.Precision) {
		t.Fatalf("aggregate %d lies in [%v, %v], want %v", c.Aggregate, outcome.Low, outcome.High, want)
	}
	if c.Aggregate.IsMean() || math.IsInf(want, 1) {
		return
	}
	run, err := outcome.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	at, sent := 0, 0
	for i, offset := range run.Edges {
		edge := nodes[at].Edges[offset]
		if i >= run.CountsFrom {
			sent += len(edge.Label.Sent)
		}
		at = edge.To
	}
	if float64(sent) != want || nodes[at].Atoms != arrived.Atoms {
		t.Errorf("the run %+v sends %d messages and ends in node %d, want %v and a goal", run, sent, at, want)
	}
}

// Knuth and Yao's die takes 11/3 tosses of a coin on average, and at least three.
func TestKnuthYaoDie(t *testing.T) {
	die := []graphtest.Node{coin(1, 2), coin(3, 4), coin(5, 6), coin(1, 7), coin(7, 7), coin(7, 7), coin(2, 7), arrived}
	wantCost(t, die, messages(system.Mean), 11.0/3)
	wantCost(t, die, messages(system.Min), 3)
	wantCost(t, die, messages(system.Max), math.Inf(1))
}

// A fair gambler with k of n coins plays k(n-k) games on average. The long game is solved
// in fractions, and the short one by iteration.
func TestGamblersRuin(t *testing.T) {
	for _, n := range []int{5, 300} {
		k := n / 3
		index := func(coins int) int { return (coins - k + n) % n } // 0 and n coins share a node
		nodes := make([]graphtest.Node, n)
		nodes[index(0)] = arrived
		for coins := 1; coins < n; coins++ {
			nodes[index(coins)] = coin(index(coins-1), index(coins+1))
		}
		wantCost(t, nodes, messages(system.Mean), float64(k*(n-k)))
	}
}

// byRecursion is the definition of each aggregate, on a graph without cycles.
func byRecursion(nodes []graphtest.Node, at int, aggregate system.Aggregate) float64 {
	var values []float64
	sum := 0.0
	for _, edge := range nodes[at].Edges {
		value := float64(len(edge.Label.Sent)) + byRecursion(nodes, edge.To, aggregate)
		values = append(values, value)
		sum += value
	}
	switch {
	case len(values) == 0:
		return 0
	case aggregate == system.Min:
		return slices.Min(values)
	case aggregate == system.Max || aggregate == system.MaxMean && !nodes[at].Edges[0].Label.Picks[0].Random:
		return slices.Max(values)
	}
	return sum / float64(len(values))
}

func TestAggregatesAgreeWithRecursion(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			const last = 7
			nodes := make([]graphtest.Node, last+1)
			nodes[last] = arrived
			for i := range last {
				// With two branches each, the recursion rounds nothing.
				nodes[i] = fork(random.IntN(2) == 0, i+1+random.IntN(last-i), i+1)
				for j := range nodes[i].Edges {
					nodes[i].Edges[j].Label.Sent = make([]string, random.IntN(4))
				}
			}
			for _, aggregate := range []system.Aggregate{system.Max, system.Min, system.Mean, system.MaxMean} {
				wantCost(t, nodes, messages(aggregate), byRecursion(nodes, 0, aggregate))
			}
		})
	}
}

func TestCountingFromACondition(t *testing.T) {
	nodes := []graphtest.Node{choice(1), choice(2), choice(3), arrived}
	c := messages(system.Max)
	c.From = source
	_, err := cost.Measure(t.Context(), input(t, nodes), c)
	if !errors.Is(err, cost.ErrNoSource) {
		t.Errorf("with nowhere to begin the error is %v", err)
	}
	nodes[1].Atoms = 1 << source
	for _, aggregate := range []system.Aggregate{system.Max, system.Min, system.Mean} {
		c.Aggregate = aggregate
		wantCost(t, nodes, c, 2)
	}
}

func TestAvoid(t *testing.T) {
	forced := choice(0, 1)
	leave := []system.Class{{ClassID: system.ClassID{Kind: system.ActionClass, Action: "leave"}}}
	forced.Edges[1].Label.Enables = leave
	forced.Edges[1].Label.Takes = leave
	tests := []struct {
		name      string
		first     graphtest.Node
		avoidable bool
	}{
		{"a coin is tossed until it shows tails", coin(0, 1), false},
		{"the scheduler may stay", choice(0, 1), true},
		{"fairness makes the scheduler leave", forced, false},
		{"a toss may end the run elsewhere", coin(1, 2), true},
	}
	for _, test := range tests {
		run, err := cost.Avoid(t.Context(), input(t, []graphtest.Node{test.first, arrived, {Final: true}}), goal)
		if err != nil || (run != nil) != test.avoidable {
			t.Errorf("%s: run %+v, error %v", test.name, run, err)
		}
	}
}
