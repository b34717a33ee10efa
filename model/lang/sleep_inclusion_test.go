package lang_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
)

// A productLevel is the number of states at one depth, and whether a step from one fails the property.
type productLevel struct {
	states int
	fails  bool
}

// productLevels searches the product for the first inclusion of a spec, and counts the edges that it is given.
// Small searches never sleep, so this one drives a worker itself. It ends with the first level that fails.
func productLevels(sys system.System, sleep bool) (levels []productLevel, edges int, err error) {
	ctx, random := system.WithMemory(context.Background(), 32<<20), rand.New(rand.NewPCG(1, 1))
	property := slices.IndexFunc(sys.Info().Properties, func(p system.Property) bool { return p.Kind.IsInclusion() })
	product, err := inclusion.Product(ctx, sys, property)
	if err != nil {
		return nil, 0, err
	}
	_, err = system.Fit(product, func(product system.System) error {
		program, err := product.Open(system.View{Sleep: sleep})
		if err != nil {
			return err
		}
		defer program.Close()
		worker, err := program.Worker()
		if err != nil {
			return err
		}
		var offered []arrival
		var level productLevel
		levels, edges = nil, 0
		offer := func(b *system.Batch, awake bool) bool {
			words := product.Info().Words()
			for edge := range int(b.Ends[0]) {
				next := arrival{state: slices.Clone(b.Targets[edge*words:][:words])}
				if awake {
					next.arrivals = b.Arrivals[edge]
				}
				offered = append(offered, next)
			}
			isOwn := func(f system.Failure) bool { return f.Property == property }
			level.fails = level.fails || slices.ContainsFunc(b.Failures, isOwn)
			return true
		}
		err = worker.Start(ctx, func(b *system.Batch) bool { return offer(b, false) })
		for seen := map[string]bool{}; len(offered) > 0 && len(seen) < sleepStates && !level.fails && err == nil; {
			// Any edge into a state may be the one that gives it its arrivals.
			random.Shuffle(len(offered), func(i, j int) { offered[i], offered[j] = offered[j], offered[i] })
			sources := offered
			offered, level, edges = nil, productLevel{}, edges+len(sources)
			for _, a := range sources {
				if seen[keyOf(a.state)] {
					continue
				}
				seen[keyOf(a.state)] = true
				level.states++
				var b *system.Batch
				if system.Sleeps(program) {
					b, err = worker.(system.Sleeper).ExpandAwake(ctx, a.state, []system.Arrivals{a.arrivals})
				} else {
					b, err = worker.Expand(ctx, a.state)
				}
				if err != nil {
					return err
				}
				offer(b, system.Sleeps(program))
			}
			if level.states > 0 {
				levels = append(levels, level)
			}
		}
		return err
	})
	return levels, edges, err
}

// sameLevelsAsleep returns the levels of a product, and how many edges slept.
func sameLevelsAsleep(t *testing.T, files fstest.MapFS) (levels []productLevel, slept int) {
	t.Helper()
	sys, err := systemOf(files, lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	want, all, err := productLevels(sys, false)
	if _, endless := errors.AsType[*system.MemoryError](err); endless {
		return nil, 0
	}
	if err != nil {
		t.Fatal(err)
	}
	got, awake, err := productLevels(sys, true)
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("with sleep sets: %v, %v; without: %v\n%s", got, err, want, files["spec.mc"].Data)
	}
	return got, all - awake
}

func TestRandomInclusionsKeepTheirStatesWhenMovesSleep(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/25; seed++ {
		sameLevelsAsleep(t, filesOf(specgen.GeneratePair(seed)))
		sameLevelsAsleep(t, filesOf(specgen.GenerateCalls(seed), ""))
	}
}

// The two moves commute, so one of the edges into the last state sleeps. Each may be the only one that is not allowed.
func TestASleepingMoveIsStillMatched(t *testing.T) {
	const moves = "var x = false\nvar y = false\n" +
		"action a when !x && %s { x = true }\naction b when !y && %s { y = true }\n"
	concrete := "import \"abstract.mc\" as A\nrefines same: A with x = x, y = y\n" + fmt.Sprintf(moves, "true", "true")
	for _, guards := range [][]any{{"!y", "true"}, {"true", "!x"}, {"true", "true"}} {
		levels, slept := sameLevelsAsleep(t, filesOf(concrete, fmt.Sprintf(moves, guards...)))
		if allowed := guards[0] == guards[1]; levels[1].fails == allowed || allowed && slept != 1 {
			t.Errorf("with the guards %v the levels are %v, and %d edges sleep", guards, levels, slept)
		}
	}
}

// Only an invocation and a response must be tried in both orders: a read that
// begins after a write has ended must see it.
func TestCallsSleepUnlessTheirOrderMatters(t *testing.T) {
	const spec = `object Register {
    var value = 0
    op read(): int { return value }
    op write() { value = 1 }
}
process Client[3] {
    var step = 0
    action begin when step == 0 { step = 1; if self == %d { invoke Register.write() } else { invoke Register.read() } }
    action end when step == 1 { step = 2; if self == %[1]d { respond } else { respond 0 } }
}
linearizable atomic: Register
`
	for writer := range 3 {
		levels, slept := sameLevelsAsleep(t, filesOf(fmt.Sprintf(spec, writer), ""))
		if len(levels) != 4 || !levels[3].fails || slept == 0 {
			t.Errorf("with writer %d the levels are %v, and %d edges sleep", writer, levels, slept)
		}
	}
}
