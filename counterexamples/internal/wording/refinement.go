package wording

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/model/system"
)

// An AbstractStep is what the abstract system of a refinement does to follow the run, or fails to do.
type AbstractStep struct {
	// Step is that of the run. A Hidden step comes before it.
	Step   int
	Hidden bool
	// Action says who does what, and Changes how the Changed variables differ from before.
	Action, Changes string
	Changed         []system.Binding
	Tone            Tone
}

// AbstractSteps words the run of the abstract system. The last is the step that it cannot take.
func (s Summary) AbstractSteps() []AbstractStep {
	r := s.Refinement
	if r == nil {
		return nil
	}
	var steps []AbstractStep
	values := map[string]system.Value{}
	for _, step := range r.Run {
		tone := Abstract
		if step.Hidden {
			tone = Faint
		}
		action, changed := brief(r.Processes, step.Moves), changes(values, step.Changed)
		steps = append(steps, AbstractStep{step.Step, step.Hidden, action, changed, step.Changed, tone})
		for _, b := range step.Changed {
			values[b.Name] = b.Value
		}
	}
	unmatched := changes(byName(r.Before), r.After)
	return append(steps, AbstractStep{len(s.Steps), false, "(no match)", unmatched, r.After, Harm})
}

// AbstractName returns the name of the abstract system, safe to show. The run must have one.
func (s Summary) AbstractName() string { return safe.Line(s.Refinement.Abstract) }

// AbstractRun has the AbstractSteps for each step of the run: the hidden ones, and then the one that matches.
func (s Summary) AbstractRun() map[int][]AbstractStep {
	run := map[int][]AbstractStep{}
	for _, step := range s.AbstractSteps() {
		run[step.Step] = append(run[step.Step], step)
	}
	return run
}

// Words is the Action, with a remark if it is hidden.
func (a AbstractStep) Words() string {
	if a.Hidden {
		return a.Action + " (hidden)"
	}
	return a.Action
}

// sideBySide has a row for each step of the abstract system, and one for the step that it cannot match.
func (s Summary) sideBySide(most int) Table {
	rows := lists.Map(s.AbstractSteps(), func(step AbstractStep) Row {
		if step.Hidden {
			return Row{[]string{"", "(hidden)", step.Action, step.Changes}, Faint, step.Step}
		}
		own := brief(s.Processes, s.StepInto(step.Step).Moves)
		row := Row{[]string{strconv.Itoa(step.Step), own, step.Action, step.Changes}, Normal, step.Step}
		if step.Tone == Harm {
			row.Tone = Harm
		}
		return row
	})
	heading := Row{[]string{"", safe.Line(s.Spec), s.AbstractName(), ""}, Faint, NoStep}
	return Table{"The steps that " + s.AbstractName() + " sees", slices.Insert(lastRows(rows, most), 0, heading)}
}

func (s Summary) possible() Table {
	r := s.Refinement
	before := byName(r.Before)
	rows := lists.Map(r.Possible, func(step system.AbstractStep) Row {
		return Row{[]string{brief(r.Processes, step.Moves), changes(before, step.Changed)}, Normal, NoStep}
	})
	if r.MorePossible > 0 {
		rows = append(rows, remark(fmt.Sprintf("… and %d more", r.MorePossible)))
	}
	if len(rows) == 0 {
		rows = []Row{{[]string{"nothing that changes the mapped variables"}, Normal, NoStep}}
	}
	return Table{"What " + s.AbstractName() + " could have done instead", rows}
}

func byName(variables []system.Binding) map[string]system.Value {
	values := map[string]system.Value{}
	for _, b := range variables {
		values[b.Name] = b.Value
	}
	return values
}

// changes says how some variables differ from their old values, or gives their values if there are no old ones.
func changes(old map[string]system.Value, now []system.Binding) string {
	var parts []string
	for _, b := range now {
		if before, known := old[b.Name]; known {
			parts = append(parts, lists.Map(Differences(b.Name, before, b.Value), Difference.String)...)
		} else {
			parts = append(parts, b.Name+" = "+b.Value.String())
		}
	}
	return safe.Line(strings.Join(parts, ", "))
}

// brief is Describe, except that it does not name the top level, and calls a step without moves the start.
func brief(processes []string, moves []system.Move) string {
	if len(moves) == 0 || moves[0].Kind == system.Starts {
		return "start"
	}
	words := Describe(processes, moves)
	if moves[0].Process == system.TopLevel && !moves[0].Kind.OfNetwork() {
		_, words, _ = strings.Cut(words, " ")
	}
	return words
}
