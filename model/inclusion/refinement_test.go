package inclusion_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/system/systemtest"
	"github.com/mc/mc/properties"
)

var seeds = flag.Int("seeds", 60, "how many random systems and histories to try")

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// A graph is a system of at most 64 states, each of which shows a number.
type graph struct {
	starts, shows []int
	next          [][]int
}

func randomGraph(random *rand.Rand, states, shown, degree int) graph {
	g := graph{next: make([][]int, states)}
	for range 1 + random.IntN(3) {
		g.starts = append(g.starts, random.IntN(states))
	}
	for state := range states {
		g.shows = append(g.shows, state%shown)
		for range 1 + random.IntN(degree) {
			g.next[state] = append(g.next[state], random.IntN(states))
		}
	}
	return g
}

// unfolded returns a graph that mostly follows g, so that long runs match.
func (g graph) unfolded(random *rand.Rand) graph {
	n := len(g.next)
	u := graph{starts: g.starts, next: make([][]int, 2*n)}
	for state := range u.next {
		u.shows = append(u.shows, g.shows[state%n])
		for _, target := range g.next[state%n] {
			if random.IntN(2*n) == 0 {
				target = random.IntN(n)
			}
			u.next[state] = append(u.next[state], target+n*random.IntN(2))
		}
	}
	return u
}

type node struct{ state int }

type place struct{ shown, rest int }

// model has a state's number in two fields.
func (g graph) model(name string, shown int) *model.Builder[place] {
	m := model.New[place](name)
	pick := func(s *place, t *model.Turn, among []int) {
		state := among[t.Choose("way", len(among))]
		*s = place{g.shows[state], state / shown}
	}
	m.Start(func(s *place, t *model.Turn) { pick(s, t, g.starts) })
	m.Action("go", nil, func(s *place, t *model.Turn) { pick(s, t, g.next[s.rest*shown+s.shown]) })
	return m
}

// after returns the states that show a number, among some and those that follow them while it is shown.
func (g graph) after(states []int, shown int) (set uint64) {
	for len(states) > 0 {
		state := states[0]
		states = states[1:]
		if g.shows[state] == shown && set>>state&1 == 0 {
			set |= 1 << state
			states = append(states[:len(states):len(states)], g.next[state]...)
		}
	}
	return set
}

// shortestUnmatched returns the steps of a shortest run that the abstract graph does not allow, or -1.
// It also counts the pairs of a state and a set.
func shortestUnmatched(concrete, abstract graph) (steps, pairs int) {
	type pair struct {
		state int
		set   uint64
	}
	var level []pair
	for _, start := range concrete.starts {
		level = append(level, pair{start, abstract.after(abstract.starts, concrete.shows[start])})
	}
	seen := map[pair]bool{}
	for ; len(level) > 0; steps++ {
		var next []pair
		for _, p := range level {
			if p.set == 0 {
				return steps, 0
			}
			if seen[p] {
				continue
			}
			seen[p] = true
			var reachable []int
			for state := range abstract.next {
				if p.set>>state&1 != 0 {
					reachable = append(append(reachable, state), abstract.next[state]...)
				}
			}
			for _, target := range concrete.next[p.state] {
				next = append(next, pair{target, abstract.after(reachable, concrete.shows[target])})
			}
		}
		level = next
	}
	return -1, len(seen)
}

func TestRefinementAgreesWithANaiveCheck(t *testing.T) {
	inclusion.UseShortNumbers(t)
	verdicts, widened := map[properties.Verdict]int{}, 0
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		states, shown, hidden := 4+random.IntN(24), 2+random.IntN(3), []string{"rest"}
		if seed%3 == 0 {
			shown, hidden = states, nil
		}
		abstract := randomGraph(random, states, shown, 3)
		concrete := abstract.unfolded(random)
		// The second half of the states shows what the first does.
		m := model.New[node]("concrete")
		pick := func(s *node, t *model.Turn, among []int) { s.state = among[t.Choose("way", len(among))] }
		m.Start(func(s *node, t *model.Turn) { pick(s, t, concrete.starts) })
		m.Action("go", nil, func(s *node, t *model.Turn) { pick(s, t, concrete.next[s.state]) })
		mapping := func(s *node) place { return place{shown: concrete.shows[s.state]} }
		model.Refines(m, "same", abstract.model("abstract", shown), mapping, hidden...)
		sys := must(m.System(t.Context()))(t)

		options := properties.Options{Only: []string{"same"}, Workers: 1}
		report := must(properties.Check(t.Context(), sys, options))(t)
		options.Workers = 3
		other := must(properties.Check(t.Context(), sys, options))(t)
		if !bytes.Equal(asJSON(t, report), asJSON(t, other)) {
			t.Fatalf("seed %d: the report depends on the workers", seed)
		}
		verdicts[report.Verdict]++
		if report.StateBytes > 8 {
			widened++
		}
		steps, pairs := shortestUnmatched(concrete, abstract)
		if steps < 0 {
			if report.Verdict != properties.Holds || report.States != int64(pairs) {
				t.Fatalf("seed %d: %v with %d states, want holds with %d", seed, report.Verdict, report.States, pairs)
			}
			continue
		}
		trace := report.Result("same").Trace
		if report.Verdict != properties.Violated || len(trace.Steps) != steps {
			t.Fatalf("seed %d: %+v, want a violation after %d steps", seed, report.Results, steps)
		}
		checkAbstractRun(t, trace, abstract, shown)
		checkReplay(t, sys, trace)
	}
	if verdicts[properties.Holds] < *seeds/10 || verdicts[properties.Violated] < *seeds/10 || widened == 0 {
		t.Errorf("the systems are too much alike: %v, and %d with wider numbers", verdicts, widened)
	}
}

// checkAbstractRun checks that the run beside a counterexample is one of the graph, and ends
// where the last step begins.
func checkAbstractRun(t *testing.T, trace *counterexamples.Trace, g graph, shown int) {
	t.Helper()
	r, values, next := trace.Refinement, map[string]int{}, g.starts
	for _, step := range r.Run {
		for _, b := range step.Changed {
			values[b.Name] = int(b.Value.Int)
		}
		state := next[step.Moves[0].Choices[0].Value.Int]
		if state != values["rest"]*shown+values["shown"] {
			t.Fatalf("the abstract run strays from the graph: %+v", r.Run)
		}
		next = g.next[state]
	}
	if len(trace.Steps) > 0 && (len(r.Run) == 0 || int64(values["shown"]) != r.Before[0].Value.Int) {
		t.Fatalf("the abstract run ends with %v, and the last step begins with %v", values, r.Before)
	}
}

func asJSON[T any](t *testing.T, value T) []byte { return must(json.Marshal(value))(t) }

// checkReplay checks that a counterexample is the same once it is saved, read and replayed.
func checkReplay(t *testing.T, sys system.System, trace *counterexamples.Trace) {
	t.Helper()
	saved := asJSON(t, trace)
	read := must(counterexamples.Read(bytes.NewReader(saved)))(t)
	replayed := must(properties.Replay(t.Context(), sys, read))(t)
	if !replayed.Violates || !bytes.Equal(asJSON(t, read), saved) || !bytes.Equal(asJSON(t, replayed.Trace), saved) {
		t.Fatalf("%s\nis read as\n%s\nand replays as\n%s", saved, asJSON(t, read), asJSON(t, replayed))
	}
}

// With a hidden variable a snapshot does not give the state, so that product has no Restore to check.
func TestProductKeepsTheContractsOfASystem(t *testing.T) {
	g := randomGraph(rand.New(rand.NewPCG(1, 2)), 12, 3, 3)
	m := g.model("concrete", 3)
	model.Refines(m, "itself", g.model("abstract", 3), func(s *place) place { return *s })
	product := must(inclusion.Product(t.Context(), must(m.System(t.Context()))(t), 0))(t)
	if err := systemtest.Check(t.Context(), product); err != nil {
		t.Fatal(err)
	}
}
