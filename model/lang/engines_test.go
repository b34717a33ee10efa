package lang_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

var enginePatience = flag.Duration("engine-patience", 300*time.Millisecond,
	"the time past which a spec is left out of the comparison of the engines")

var errTooSlow = errors.New("an engine takes too long")

// outcomeOf words all that the engines must agree on. Only the explicit one always knows the depth.
func outcomeOf(report *properties.Report, withDepth bool) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v, stopped %q, %d states, %d transitions, within bounds %v, never fired %v\n",
		report.Verdict, report.Stopped, report.States, report.Transitions, report.WithinBounds, report.NeverFired)
	if withDepth {
		fmt.Fprintln(&text, "depth", report.Depth)
	}
	for _, result := range report.Results {
		fmt.Fprintln(&text, result.Name, result.Verdict, result.Vacuous)
		switch {
		case result.Trace == nil:
			fmt.Fprintln(&text, " ", result.Reason)
		case result.Name != properties.ErrorProperty && result.Name != properties.LimitProperty:
			// A trace to one of those may end in a condition or in a step, and so be one longer.
			fmt.Fprintln(&text, " ", len(result.Trace.Steps), "steps")
		}
	}
	return text.String()
}

// sameByBothEngines compares the symbolic engine with the explicit one without reductions, on the safety properties.
func sameByBothEngines(ctx context.Context, sys system.System, keepGoing bool) error {
	options := properties.Options{
		Only: []string{properties.ErrorProperty}, KeepGoing: keepGoing, Witnesses: true, Workers: 1,
		NoSymmetry: true, NoOrder: true, NoSlicing: true,
	}
	for _, property := range sys.Info().Properties {
		if property.Kind.IsSafety() && !property.Kind.IsInclusion() {
			options.Only = append(options.Only, property.Name)
		}
	}
	var reports []*properties.Report
	for _, options.Engine = range []properties.Engine{properties.Explicit, properties.Symbolic} {
		ctx, cancel := context.WithTimeout(ctx, *enginePatience)
		report, err := properties.Check(ctx, sys, options)
		cancel()
		switch {
		case errors.Is(err, properties.ErrNoStart) && reports == nil:
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", options.Engine, err)
		case report.Stopped == properties.OutOfTime:
			return errTooSlow
		case report.Engine != options.Engine:
			return fmt.Errorf("the report of the %s engine names the %s one", options.Engine, report.Engine)
		}
		reports = append(reports, report)
	}
	withDepth := reports[1].Depth != properties.EveryDepth
	if want, got := outcomeOf(reports[0], withDepth), outcomeOf(reports[1], withDepth); got != want {
		return fmt.Errorf("keep going %v; explicit:\n%ssymbolic:\n%s", keepGoing, want, got)
	}
	return nil
}

func TestTheEnginesAgreeOnRandomSpecs(t *testing.T) {
	for seed := *firstSeed; seed <= *firstSeed+*seeds/10; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := specgen.Generate(seed, specgen.Mixed(seed))
			systems, err := compile(text, lang.Setting{})
			if err != nil {
				t.Fatal(err)
			}
			sys := systems[0]
			if seed%3 == 0 {
				sys, err = smallest(sys, sizing.WherePays)
			}
			if err == nil {
				err = sameByBothEngines(t.Context(), sys, seed%2 == 0)
			}
			if errors.Is(err, errTooSlow) {
				t.Skip(err)
			}
			if err != nil {
				t.Errorf("%v\n%s", err, text)
			}
		})
	}
}

func TestTheEnginesAgreeOnTheCatalogue(t *testing.T) {
	if !*wholeCatalogue {
		t.Skip("needs -whole-catalogue")
	}
	eachCatalogueInstance(t, func(t *testing.T, sys system.System) {
		for _, keepGoing := range []bool{false, true} {
			err := sameByBothEngines(t.Context(), sys, keepGoing)
			if errors.Is(err, errTooSlow) {
				t.Skip(err)
			}
			if err != nil {
				t.Error(err)
			}
		}
	})
}
