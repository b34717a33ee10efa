package markov_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/properties/internal/markov"
)

func newProcess(t *testing.T, question markov.Question, limit int64) *markov.Process {
	budget := memory.NewBudget(limit)
	p := markov.New(question, budget)
	p.Rounded(1)
	t.Cleanup(func() {
		p.Close()
		if budget.Used() != 0 {
			t.Errorf("%d bytes were not given back", budget.Used())
		}
	})
	return p
}

func wantValues(t *testing.T, p *markov.Process, insist bool, nodes int, want func(node int) float64) {
	t.Helper()
	if err := p.Solve(t.Context(), insist); err != nil {
		t.Fatal(err)
	}
	for node := range nodes {
		got, want := p.Value(node), want(node)
		if want < got.Low || want > got.High || got.High-got.Low > 1e-10*want {
			t.Fatalf("node %d lies in %v, want %v", node, got, want)
		}
	}
}

// planted builds a process around values that are drawn first: one option of each node is priced
// so that it meets its equation exactly, and the others so that they are no better.
func planted(
	t *testing.T, least bool, nodes int, limit int64, next func(*rand.Rand, int) int,
) (*markov.Process, []float64) {
	random := rand.New(rand.NewPCG(uint64(nodes), 1))
	p := newProcess(t, markov.Question{Least: least}, limit)
	values := make([]float64, nodes)
	for node := range values {
		values[node] = 1e6 + float64(random.IntN(4))
	}
	const targets = 4
	for node, value := range values {
		best := random.IntN(3)
		for option := range 3 {
			var to [targets]int
			to[0] = max(node-1, 0)
			for i := 1; i < targets; i++ {
				to[i] = next(random, node)
			}
			worse := float64(random.IntN(2)) // some options tie
			if option == best {
				worse = 0
			} else if !least {
				worse = -worse
			}
			// The exit is rare, and its worth makes up the difference.
			const leaves = 1.0 / (1 << 14)
			rest := value + worse
			for _, target := range to {
				p.Move((1-leaves)/targets, 1, uint32(target))
				rest -= (1 - leaves) / targets * (1 + values[target])
			}
			p.Leave(leaves, markov.Bounds{Low: rest / leaves, High: rest / leaves})
			p.EndOption()
		}
		p.EndNode()
	}
	return p, values
}

func TestPlantedValuesAreFound(t *testing.T) {
	const side = 40
	shapes := map[string]func(*rand.Rand, int) int{
		"anywhere": func(random *rand.Rand, _ int) int { return random.IntN(side * side) },
		"nearby": func(random *rand.Rand, node int) int {
			return (node + []int{1, side, side*side - side}[random.IntN(3)]) % (side * side)
		},
	}
	for name, next := range shapes {
		for _, least := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				p, values := planted(t, least, side*side, 0, next)
				wantValues(t, p, false, len(values), func(node int) float64 { return values[node] })
			})
		}
	}
}

// A run of n heads takes 2^(n+1) - 2^(k+1) more tosses after k of them. Only fractions solve the longest.
func TestRunsOfHeads(t *testing.T) {
	for _, n := range []int{1, 10, 52} {
		for _, insist := range []bool{n > 50, true} {
			p := newProcess(t, markov.Question{}, 0)
			for heads := range n {
				p.Move(0.5, 1, 0)
				if heads+1 < n {
					p.Move(0.5, 1, uint32(heads+1))
				} else {
					p.Leave(0.5, markov.Bounds{Low: 1, High: 1})
				}
				p.EndOption()
				p.EndNode()
			}
			wantValues(t, p, insist, n, func(heads int) float64 { return math.Ldexp(1, n+1) - math.Ldexp(1, heads+1) })
		}
	}
}

// In the chain of Haddad and Monmege, value iteration seems to converge long before it is near
// the truth. From the middle, either end is reached after n heads in a row.
func TestAChainThatMisleadsValueIteration(t *testing.T) {
	for _, n := range []int{20, 55} {
		p := newProcess(t, markov.Question{Probability: true}, 0)
		p.Move(0.75, 0, 1)
		p.Move(0.25, 0, uint32(n+1))
		p.EndOption()
		p.EndNode()
		for node := 1; node <= 2*n; node++ {
			p.Move(0.5, 0, 0)
			if worth := float64(2 - node/n); node%n == 0 {
				p.Leave(0.5, markov.Bounds{Low: worth, High: worth})
			} else {
				p.Move(0.5, 0, uint32(node+1))
			}
			p.EndOption()
			p.EndNode()
		}
		wantValues(t, p, n > 50, 1, func(int) float64 { return 0.75 })
	}
}

func TestLimitsEndASolve(t *testing.T) {
	anywhere := func(random *rand.Rand, _ int) int { return random.IntN(1000) }
	for limit := int64(1 << 10); limit < 1<<20; limit += limit / 2 {
		p, values := planted(t, false, 1000, limit, anywhere)
		err := p.Solve(t.Context(), false)
		if err == nil && (values[0] < p.Value(0).Low || values[0] > p.Value(0).High) {
			t.Errorf("in %d bytes the bounds are %v, want %v", limit, p.Value(0), values[0])
		} else if err != nil && memory.Shortage(err) == nil {
			t.Errorf("in %d bytes the error is %v", limit, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p, _ := planted(t, false, 1000, 0, anywhere)
	if err := p.Solve(ctx, false); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context has ended the error is %v", err)
	}
}
