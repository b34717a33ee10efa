package lang_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// passOutcome spells all that the engines must agree on. Their loops may differ, but each must replay.
func passOutcome(t *testing.T, sys system.System, options properties.Options) (string, *properties.Report) {
	t.Helper()
	options.Witnesses, options.KeepGoing = true, true
	report, err := properties.Check(context.Background(), sys, options)
	if errors.Is(err, properties.ErrNoStart) {
		return err.Error(), &properties.Report{}
	}
	if err != nil {
		t.Fatalf("%s engine: %v", options.Engine, err)
	}
	outcome := fmt.Sprintln(report.Verdict, report.WithinBounds)
	if report.Result(properties.ErrorProperty) != nil {
		return outcome + "a run-time error", report
	}
	// A search whose states all are start states has depth 0 too, but only if it is explicit.
	sawAll := slices.ContainsFunc(report.Results, func(r properties.Result) bool {
		return r.Stabilization != nil && r.Stabilization.Configurations == report.States
	})
	byPass := sawAll && report.Depth == 0 && report.States > 1
	if byPass && report.Verdict == properties.Holds {
		outcome += fmt.Sprintln(report.States, report.Transitions, report.NeverFired)
	}
	for _, result := range report.Results {
		figures, err := json.Marshal([]any{result.Stabilization, result.Cost})
		if err != nil {
			t.Fatal(err)
		}
		outcome += fmt.Sprintln(result.Name, result.Verdict, result.Vacuous, string(figures))
		if result.Cost == nil && result.Stabilization == nil {
			continue
		}
		outcome += fmt.Sprintln(result.Reason)
		if result.Trace != nil && !result.Trace.Repeats() {
			outcome += fmt.Sprintln(len(result.Trace.Steps), "steps")
		}
		if result.Verdict != properties.Violated {
			continue
		}
		if err := stillViolates(sys, result.Trace); err != nil {
			t.Errorf("%s engine: the replay of %s differs: %v", options.Engine, result.Name, err)
		}
	}
	return outcome, report
}

// samePass returns the report of the symbolic engine.
func samePass(t *testing.T, sys system.System, only ...string) *properties.Report {
	t.Helper()
	// With symmetry, the explicit engine would count one state of each orbit.
	want, _ := passOutcome(t, sys, properties.Options{Engine: properties.Explicit, Only: only, NoSymmetry: true})
	got, report := passOutcome(t, sys, properties.Options{Engine: properties.Symbolic, Only: only})
	if got != want {
		t.Errorf("the symbolic engine finds\n%sand the explicit one\n%s", got, want)
	}
	return report
}

func TestBothEnginesStabilizeAlikeOnRandomSpecs(t *testing.T) {
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			spec := specgen.GenerateFinite(seed, false)
			text := spec.Text
			if seed%4 != 0 {
				text = spec.Anywhere + fmt.Sprintf("invariant kept: faulty(P[0]) -> %s || true\n", spec.Condition)
			}
			text += fmt.Sprintf("stabilizes stable: %s\n", spec.Condition)
			systems, err := compile(text, lang.Setting{})
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			var space *system.Space
			_, err = system.Fit(systems[0], func(sys system.System) (err error) {
				space, err = sys.Configurations(context.Background())
				return err
			})
			if err != nil {
				t.Skip(err)
			}
			if space.AllStart && systems[0].Info().Assumptions.Faults == "none" {
				text += fmt.Sprintf("cost worst: max(steps until %s)\n", spec.Condition)
				systems, _ = compile(text, lang.Setting{})
			}
			if result := samePass(t, systems[0]).Result("stable"); result != nil && result.Stabilization != nil {
				f := result.Stabilization
				seen[fmt.Sprint(f.Closure, " ", f.Convergence, " ", f.Unbounded > 0)]++
			}
			if t.Failed() {
				t.Log(text)
			}
		})
	}
	if *seeds >= 100 && len(seen) < 3 {
		t.Errorf("the random specs cover only %v", seen)
	}
	t.Log(seen)
}

func TestBothEnginesStabilizeAlikeOnTheCatalogue(t *testing.T) {
	paths, err := filepath.Glob("../../specs/stabilization/*.mc")
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		for _, daemon := range []string{"central", "distributed", "synchronous"} {
			t.Run(filepath.Base(path)+"/"+daemon, func(t *testing.T) {
				spec, err := lang.Load(path)
				if err != nil {
					t.Fatal(err)
				}
				instances, err := spec.Instances(lang.Setting{Daemon: daemon})
				if err != nil {
					t.Fatal(err)
				}
				if !*wholeCatalogue {
					instances = instances[len(instances)-1:]
				}
				for _, instance := range instances {
					sys, err := instance.System(context.Background())
					if err != nil {
						t.Fatal(err)
					}
					if sys.Info().Assumptions.Has("garbage") {
						t.Skip("only the explicit engine can check it")
					}
					for _, p := range sys.Info().Properties {
						if p.Kind == system.Stabilizes {
							samePass(t, sys, p.Name)
						}
					}
				}
			})
		}
	}
}

// A row that is too short for all the values of a set may by chance have as many codes as there are values.
func TestStabilizesRangesOverEveryValueOfARow(t *testing.T) {
	for _, c := range []struct {
		typ, start string
		values     int64
	}{
		{"set[Flag]", "{Flag(true)}", 4},
		{"set[(bool, 0..2)]", "{(true, 0), (true, 1)}", 64},
		{"set[Flag]?", "{Flag(true)}", 5},
	} {
		text := fmt.Sprintf("type Flag = struct { on: bool }\nvar s: %s = %s\naction a when s == %[2]s { s = %[2]s }\n"+
			"stabilizes stable: s == %[2]s", c.typ, c.start)
		for _, engine := range bothEngines {
			_, report := checkWith(t, text+" || s == {}", properties.Options{Engine: engine})
			got := report.Result("stable").Stabilization
			if got.Configurations != c.values || got.Legitimate != 2 || got.Unbounded != c.values-2 {
				t.Errorf("%s, %s engine: got %+v", c.typ, engine, got)
			}
		}
	}
}
