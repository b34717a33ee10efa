package lang_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// filesOf returns spec.mc, and the abstract.mc that it may import.
func filesOf(concrete, abstract string) fstest.MapFS {
	return fstest.MapFS{"spec.mc": {Data: []byte(concrete)}, "abstract.mc": {Data: []byte(abstract)}}
}

func systemOf(files fstest.MapFS, setting lang.Setting) (system.System, error) {
	spec, err := lang.LoadFS(files, "spec.mc")
	if err != nil {
		return nil, err
	}
	instances, err := spec.Instances(setting)
	if err != nil {
		return nil, err
	}
	return instances[0].System(context.Background())
}

func TestRandomRefinementsAgreeWithTheNaiveInterpreter(t *testing.T) {
	eachRandomInclusion(t, "same", func(seed uint64) fstest.MapFS { return filesOf(specgen.GeneratePair(seed)) })
}

func TestRandomObjectsAgreeWithTheNaiveInterpreter(t *testing.T) {
	eachRandomInclusion(t, "atomic", func(seed uint64) fstest.MapFS { return filesOf(specgen.GenerateCalls(seed), "") })
}

func eachRandomInclusion(t *testing.T, property string, generate func(seed uint64) fstest.MapFS) {
	outcomes := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/8; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			files := generate(seed)
			graphs, err := interpret("spec.mc", files.ReadFile, lang.Setting{}, randomTransitions)
			if errors.Is(err, naive.ErrTooLarge) || errors.Is(err, naive.ErrUndecided) {
				outcomes[err.Error()]++
				t.Skip(err)
			}
			if err == nil {
				err = sameInclusion(files, graphs[0], property, outcomes)
			}
			if err != nil {
				t.Errorf("%v\n%s\n%s", err, files["spec.mc"].Data, files["abstract.mc"].Data)
			}
		})
	}
	t.Log(outcomes)
	if *firstSeed == 0 && *seeds >= 100 && (outcomes["holds"] == 0 || outcomes["violated"] == 0) {
		t.Errorf("the specs do not have both verdicts: %v", outcomes)
	}
}

// sameInclusion checks a property with and without reductions, and from a layout that is too tight.
// It counts the verdicts and the reductions.
func sameInclusion(files fstest.MapFS, oracle *naive.Graph, property string, outcomes map[string]int) error {
	sys, err := systemOf(files, lang.Setting{})
	if err != nil {
		return err
	}
	plan := sizing.PlanOf(sys.Info().Sizes)
	for i := range plan.Sizes {
		plan.Sizes[i] /= 2
	}
	tight, err := sys.Resize(plan.Values())
	if err != nil {
		return err
	}
	for i, options := range []properties.Options{
		{NoSymmetry: true, NoOrder: true, NoSlicing: true}, {}, {NoSymmetry: true}, {NoOrder: true},
	} {
		options.KeepGoing, options.Workers, options.Memory = true, 1, 1<<30
		report, err := properties.Check(context.Background(), []system.System{sys, tight}[i/3], options)
		if errors.Is(err, properties.ErrNoStart) && len(oracle.Nodes) == 0 {
			return nil
		}
		if err == nil {
			err = sameInclusionVerdict(sys, report, oracle, property)
		}
		if err != nil {
			return fmt.Errorf("with options %d: %w", i, err)
		}
		if i == 1 {
			outcomes[fmt.Sprint(report.Result(property).Verdict)]++
			outcomes[fmt.Sprint(report.Reductions)]++
		}
	}
	return nil
}

func sameInclusionVerdict(sys system.System, report *properties.Report, oracle *naive.Graph, property string) error {
	result := report.Result(property)
	depth, violated := oracle.Violated[property]
	incomplete := slices.ContainsFunc(append(oracle.Nodes, &oracle.Start), broken)
	_, erred := oracle.Violated[naive.Error]
	want := properties.Holds
	switch {
	case erred != (report.Result(properties.ErrorProperty) != nil):
		return fmt.Errorf("a run-time error is reported: got %t, want %t", !erred, erred)
	case incomplete && !violated && result.Verdict == properties.Holds && failsOnlyInProperties(sys):
	case incomplete && (result.Verdict == properties.Inconclusive || !violated):
		want = properties.Inconclusive
	case violated:
		want = properties.Violated
	}
	switch {
	case result.Verdict != want:
		return fmt.Errorf("got %v (%s), want %v", result.Verdict, result.Reason, want)
	case want != properties.Violated:
		return nil
	case len(result.Trace.Steps) != depth && !result.Trace.MaybeNotShortest:
		return fmt.Errorf("violated in %d steps, want %d", len(result.Trace.Steps), depth)
	}
	return stillViolates(sys, result.Trace)
}

// failsOnlyInProperties reports whether a search that evaluates no condition meets no error or limit.
func failsOnlyInProperties(sys system.System) bool {
	options := properties.Options{Only: []string{"unread"}, KeepGoing: true, Workers: 1}
	report, err := properties.Check(context.Background(), sys, options)
	return err == nil && report.Result(properties.ErrorProperty) == nil &&
		report.Result("unread").Verdict != properties.Inconclusive
}

// The naive interpreter reads the typed tree too, so this is what tests the types that a mapping is given.
func TestAValueMapsToTheSameValueOfTheModule(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/8; seed++ {
		concrete, abstract := specgen.GenerateLiterals(seed)
		got := spelledCheck(filesOf(concrete, abstract), lang.Setting{}, "same")
		if !strings.HasPrefix(got, "holds") {
			t.Errorf("seed %d: %s\n%s\n%s", seed, got, concrete, abstract)
		}
	}
}
