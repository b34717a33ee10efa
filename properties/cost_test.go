package properties_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A board is a model whose every action is a random table: where it is enabled,
// and where each choice and draw leads.
type board struct{ at [2]uint8 }

func (b *board) square() int { return int(b.at[0]*3 + b.at[1]) }

func randomSquares(random *rand.Rand, percent int) func(*board) bool {
	var in [9]bool
	for i := range in {
		in[i] = random.IntN(100) < percent
	}
	return func(b *board) bool { return in[b.square()] }
}

// randomBoard returns a model of two processes. Half of them mostly move forward.
func randomBoard(random *rand.Rand) *model.Builder[board] {
	return boardThatDraws(random, func(turn *model.Turn, _, n int) int { return turn.Random("d", n) })
}

func boardThatDraws(random *rand.Rand, drawBelow func(turn *model.Turn, square, n int) int) *model.Builder[board] {
	m := model.New[board]("board")
	m.Messages("Ping", "Pong")
	m.Fairness([]model.Fairness{model.WeakFairness, model.StrongFairness, model.NoFairness}[random.IntN(3)])
	m.Daemon([]model.Daemon{model.Central, model.Central, model.Distributed, model.Synchronous}[random.IntN(4)])
	backwards := []int{0, 10, 30, 100}[random.IntN(4)]
	for p, process := range m.Processes("P", 2) {
		model.Domain(m, func(b *board) *uint8 { return &b.at[p] }, 0, 2)
		for _, name := range []string{"a", "b"}[:1+random.IntN(2)] {
			choices, draws, enabled := 1+random.IntN(2), 1+random.IntN(3), randomSquares(random, 65)
			var to, sends [9][2][3]uint8
			var stops [9]bool
			for square := range to {
				own := []int{square / 3, square % 3}[p]
				stops[square] = own == 2 && random.IntN(100) >= backwards
				for i := range 6 {
					to[square][i/3][i%3] = uint8(min(2, own+1+random.IntN(2)))
					sends[square][i/3][i%3] = uint8(max(0, random.IntN(6)-3))
					if random.IntN(100) < backwards {
						to[square][i/3][i%3] = uint8(random.IntN(3))
					}
				}
			}
			rule := process.Action(name, func(b *board) bool { return enabled(b) && !stops[b.square()] },
				func(b *board, turn *model.Turn) {
					square, choice, draw := b.square(), turn.Choose("c", choices), drawBelow(turn, b.square(), draws)
					b.at[p] = to[square][choice][draw]
					for i := range sends[square][choice][draw] {
						turn.Send([]string{"Ping", "Pong"}[i], 1-p)
					}
				})
			switch random.IntN(8) {
			case 0:
				rule.Optional()
			case 1:
				rule.Strong()
			}
		}
	}
	return m
}

func randomCosts(random *rand.Rand) model.System {
	m := randomBoard(random)
	starts, draws := 1+random.IntN(2), 1+random.IntN(2)
	m.Start(func(b *board, turn *model.Turn) {
		b.at = [2]uint8{uint8(turn.Choose("first", starts)), uint8(turn.Random("second", draws))}
		if b.at[1] == 1 {
			turn.Send("Ping", 0)
		}
	})
	goal := randomSquares(random, 30)
	from := m.Condition("Q", randomSquares(random, 50))
	until := m.Condition("P", func(b *board) bool { return goal(b) || b.square() == 8 })
	m.AlmostSurely("surely", until)
	for aggregate := model.Max; aggregate <= model.MaxMean; aggregate++ {
		for counter := model.Sent; counter <= model.Rounds; counter++ {
			figure := m.Cost(fmt.Sprint("cost", aggregate, counter), aggregate, counter)
			if counter <= model.Steps && random.IntN(2) == 0 {
				figure.Only([]string{"Ping", "a"}[counter])
			}
			if random.IntN(3) == 0 {
				figure.From(from)
			}
			if random.IntN(2) == 0 {
				figure.Until(until)
			}
		}
	}
	return built(m)
}

func built[S comparable](m *model.Builder[S]) model.System {
	sys, err := m.System(context.Background())
	if err != nil {
		panic(err)
	}
	return sys
}

// compareCosts holds every cost and almost_surely property against the oracle, and
// notes what kinds of answer there were.
func compareCosts(t *testing.T, sys model.System, seen map[string]int) {
	t.Helper()
	report := check(t, sys, properties.Options{KeepGoing: true, Witnesses: true})
	o := tell(t, sys)
	for _, property := range sys.Info().Properties {
		result := report.Result(property.Name)
		if property.Kind == system.AlmostSurely {
			toGoal := &system.Cost{Counter: model.Steps, From: system.NoAtom, Until: property.Atom}
			fails := o.product(toGoal).misses(true)
			seen[fmt.Sprint("almost_surely ", fails)]++
			if result.Verdict == properties.Inconclusive || fails != (result.Verdict == properties.Violated) {
				t.Errorf("%s is %v (%s), but the oracle says that it fails: %v", property.Name, result.Verdict,
					result.Reason, fails)
			}
		}
		if property.Kind != system.CostProperty {
			continue
		}
		from := property.Cost.From
		if from != system.NoAtom &&
			!slices.ContainsFunc(o.nodes, func(n *toldNode) bool { return o.holds(slices.Index(o.nodes, n), from) }) {
			if result.Verdict != properties.Violated || result.Cost != nil {
				t.Errorf("%s counts from nowhere, yet is %v", property.Name, result.Verdict)
			}
			continue
		}
		want := o.figure(property.Cost)
		if result.Cost == nil {
			t.Fatalf("%s has no figure (%s), want %v", property.Name, result.Reason, want)
		}
		got := result.Value.Value
		if got != want && !math.IsNaN(want) && (math.IsInf(want, 1) || math.Abs(got-want) > 1e-9*want) {
			t.Errorf("%s (%+v) is %v, want %v", property.Name, *property.Cost, got, want)
		}
		if !math.IsNaN(want) {
			seen[fmt.Sprint(property.Cost.Aggregate, property.Cost.Counter, result.Value.Unbounded())]++
		}
		if property.Cost.Aggregate <= model.Min || result.Value.Unbounded() {
			compareRun(t, o, property, result)
		}
	}
}

// compareRun checks that a cost's run attains its figure.
func compareRun(t *testing.T, o *oracle, property system.Property, result *properties.Result) {
	t.Helper()
	cost, trace := property.Cost, result.Trace
	if trace == nil {
		t.Fatalf("%s comes without a run", property.Name)
	}
	run, refusal, err := counterexamples.Replay(t.Context(), o.info, o.narrator, trace)
	if err != nil || refusal != nil {
		t.Fatalf("the run of %s does not replay: %v %v", property.Name, refusal, err)
	}
	node := func(i int) int {
		return slices.IndexFunc(o.nodes, func(n *toldNode) bool { return slices.Equal(n.state, run.State(i)) })
	}
	if cost.From != system.NoAtom && !o.holds(node(trace.CountsFrom), cost.From) {
		t.Errorf("the run of %s counts from the wrong state", property.Name)
	}
	total, m := 0.0, memo{node: node(trace.CountsFrom)}
	if cost.From == system.NoAtom && cost.Counter == model.Sent {
		total = priceOf(trace.Start.Moves, cost)
	}
	for i := trace.CountsFrom; ; i++ {
		last, goal := i == len(run.Steps), o.holds(m.node, cost.Until)
		if goal != (last && cost.Until != system.NoAtom && !result.Value.Unbounded()) {
			t.Errorf("the run of %s is at its goal in state %d: %v", property.Name, i, goal)
		}
		if ticked, may := o.tick(m); may && !goal && cost.Counter == system.Time {
			m, total = ticked, total+1
		}
		if last {
			break
		}
		var price float64
		m, price = o.follow(m, toldEdge{Step: run.Steps[i], to: node(i + 1)}, cost)
		total += price
	}
	if !result.Value.Unbounded() && total != result.Value.Value {
		t.Errorf("the run of %s costs %v, not %v", property.Name, total, result.Value)
	}
	if trace.Ending == counterexamples.Reaches && (cost.Until == system.NoAtom || result.Value.Unbounded()) {
		t.Errorf("the run of %s neither ends nor loops", property.Name)
	}
}

func TestCostsAndChanceAgreeWithANaiveOracle(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			compareCosts(t, randomCosts(rand.New(rand.NewPCG(seed, 4))), seen)
		})
	}
	// Four aggregates of four counters, and almost_surely, each with both answers.
	if len(seen) != 2*(4*4+1) {
		t.Errorf("the random systems cover only %v", seen)
	}
}

func TestFiguresAndRunsDoNotDependOnWorkers(t *testing.T) {
	for seed := range uint64(10) {
		var reports []string
		for _, workers := range []int{1, 4} {
			sys := randomCosts(rand.New(rand.NewPCG(seed, 5)))
			options := properties.Options{Workers: workers, KeepGoing: true, Witnesses: true}
			reports = append(reports, asJSON(t, check(t, sys, options)))
		}
		if reports[0] != reports[1] {
			t.Errorf("seed %d: one worker reports\n%s\nand four\n%s", seed, reports[0], reports[1])
		}
	}
}
