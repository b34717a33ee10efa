// Package systemtest checks that a [system.System] keeps the contracts of package system.
// It needs no knowledge of the model: it compares the system with itself, asked in other ways.
package systemtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// MaxStates is how many of the states nearest the start are checked.
const MaxStates = 200

// Check returns an error for each contract that a system breaks.
func Check(ctx context.Context, sys system.System) error {
	_, err := system.Fit(sys, func(sys system.System) error {
		s, err := sampleOf(ctx, sys)
		if err != nil {
			return err
		}
		var broken []error
		for _, contract := range contracts {
			if err := contract.check(ctx, s); err != nil {
				broken = append(broken, fmt.Errorf("%s: %w", contract.name, err))
			}
		}
		return errors.Join(broken...)
	})
	return err
}

var contracts = []struct {
	name  string
	check func(context.Context, *sample) error
}{
	{"states", checkStates},
	{"statuses", checkStatuses},
	{"labels", checkLabels},
	{"views", checkViews},
	{"reductions", checkReductions},
	{"resize", checkResize},
	{"narrator", checkNarrator},
	{"starts", checkStarts},
	{"cancellation", checkCancellation},
}

// Describe lists the states of a system of fewer than MaxStates, with their edges, in a
// form that does not depend on its encoding or on the order of its edges. It shows states
// by their variables, and labels without their picks, whose names a system may choose.
func Describe(ctx context.Context, sys system.System) ([]string, error) {
	var lines []string
	_, err := system.Fit(sys, func(sys system.System) error {
		s, err := sampleOf(ctx, sys)
		if err != nil {
			return err
		}
		if len(s.rows) >= MaxStates {
			return fmt.Errorf("%s has too many states to describe", sys.Info().Name)
		}
		narrator, err := sys.Narrator()
		if err != nil {
			return err
		}
		defer narrator.Close()
		lines = s.describe(narrator)
		return nil
	})
	return lines, err
}

func (s *sample) describe(narrator system.Narrator) []string {
	show := func(state system.State) string {
		var variables []string
		for _, v := range narrator.Show(state).Variables {
			variables = append(variables, v.Path(s.info)+" = "+v.Value.String())
		}
		slices.Sort(variables)
		return "(" + strings.Join(variables, ", ") + ")"
	}
	var lines []string
	for _, e := range s.starts {
		lines = append(lines, "start "+show(e.Target))
	}
	for _, r := range s.rows {
		source := show(r.State)
		lines = append(lines, fmt.Sprintf("%s has status %04b", source, r.Status))
		for _, property := range r.Failures {
			name := fmt.Sprint(property)
			if property >= 0 {
				name = s.info.Properties[property].Name
			}
			lines = append(lines, source+" has failure "+name)
		}
		for _, e := range r.Edges {
			e.Label.Picks = nil
			lines = append(lines, fmt.Sprintf("%s to %s by %s", source, show(e.Target), spell(e.Label)))
		}
	}
	slices.Sort(lines)
	return lines
}

// spell writes a value in full, so that two are equal if their texts are.
func spell(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	// An empty list is the same as none.
	return strings.ReplaceAll(string(text), "[]", "null")
}

// same returns an error unless two values are equal.
func same[T any](what string, got, want T) error {
	if spell(got) != spell(want) {
		return fmt.Errorf("%s:\n got %s\nwant %s", what, spell(got), spell(want))
	}
	return nil
}
