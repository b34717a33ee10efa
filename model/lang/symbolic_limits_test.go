package lang_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/specs"
)

func encodeWithin(t *testing.T, text string, budget int64) (*system.Symbolic, *bdd.Manager, error) {
	t.Helper()
	systems, err := compile(text, lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	m := bdd.New(bdd.Options{Hook: func(work int64) error {
		if work > budget {
			return errTooMuchWork
		}
		return nil
	}})
	t.Cleanup(m.Close)
	s, err := system.Encode(t.Context(), systems[0], system.View{}, m)
	return s, m, err
}

func TestAnEncodingThatBlowsUpStopsAtItsBudget(t *testing.T) {
	for name, text := range map[string]string{
		"in diagrams": `
			var x: 0..1000000000 = 3
			var y: 0..1000000000 = 5
			action mix { x = x * y % 999999937; y = (x + y) % 999999937 }`,
		"in gates": `
			var x: 0..1000 = 3
			action mix { for i in 0..5000 { x = (x * x + i) % 997 } }`,
	} {
		for _, budget := range []int64{0, 1 << 17} {
			_, m, err := encodeWithin(t, text, budget)
			if !errors.Is(err, errTooMuchWork) || m.Work() > budget+2*bdd.HookInterval {
				t.Errorf("%s: with a budget of %d the work is %d, and the error %v", name, budget, m.Work(), err)
			}
		}
	}
}

func TestALoopThatIsTooLongLeavesAGapOnlyWhereItIs(t *testing.T) {
	s, m, err := encodeWithin(t, `
		var n: 0..1023 = 2
		var odd = false
		action count { for i in 1..n { odd = !odd } }`, 1<<24)
	if err != nil || len(s.Gaps) != 1 {
		t.Fatalf("got %+v, %v, want one gap", s, err)
	}
	if _, named := errors.AsType[*system.Unsupported](s.Gaps[0].Err); !named {
		t.Errorf("the gap's error is %v", s.Gaps[0].Err)
	}
	gap := s.Gaps[0].Sources.Among(bdd.True)
	for _, n := range []uint64{0, 1, 2, 301, 700, 1023} {
		source, target := s.Set(system.State{n}), s.Set(system.State{n | n%2<<10})
		if n > 512 {
			target = bdd.False
		}
		if m.ImageAll(source, s.Relations()) != target || m.Intersects(gap, source) != (n > 512) {
			t.Errorf("wrong steps or gap for n = %d", n)
		}
	}
}

func TestRefinementIsRefusedByName(t *testing.T) {
	spec, err := lang.LoadFS(specs.FS, "agreement/two-phase-refines.mc")
	if err != nil {
		t.Fatal(err)
	}
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	sys, err := instances[0].System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(sys.Info().Properties, func(p system.Property) bool { return p.Kind.IsInclusion() })
	_, err = system.Encode(t.Context(), sys, system.View{Properties: []int{i}}, bdd.New(bdd.Options{}))
	refusal, refused := errors.AsType[*system.Unsupported](err)
	if !refused || refusal.What != "refines "+sys.Info().Properties[i].Name {
		t.Errorf("the error is %v", err)
	}
}

// The counts are 3^100, from the Model Checking Contest, and 7^60.
func TestManyProcessesAndStartStatesTakeLittleWork(t *testing.T) {
	for want, text := range map[string]string{
		"515377520732011331036461129765621272702107522001": `
			process P[100] on ring {
				var at: enum { Thinking, HasLeft, HasRight, Eating } = Thinking
				var fork = false
			}
			action left(p in P) when !p.fork && p.at in {Thinking, HasRight} {
				P[p].fork = true
				P[p].at = if p.at == Thinking then HasLeft else Eating
			}
			action right(p in P) when !next(p).fork && p.at in {Thinking, HasLeft} {
				P[next(p)].fork = true
				P[p].at = if p.at == Thinking then HasRight else Eating
			}`,
		"508021860739623365322188197652216501772434524836001": `
			daemon distributed
			process P[60] on ring {
				var x: 0..6 = any
				action copy { x = prev(self).x }
			}`,
	} {
		s, m, err := encodeWithin(t, text, 1<<24)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Count(m.Saturate(s.Start, s.Relations(), bdd.True)); got.String() != want || m.Err() != nil {
			t.Errorf("%v states (%v), want %s", got, m.Err(), want)
		}
	}
}
