package wording

import (
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/model/system"
)

func callEffects(m system.Move) []Line {
	return lists.Map(m.Calls, func(c system.Call) Line {
		switch {
		case !c.Responds:
			return Line{safe.Line("invokes " + c.Object + "." + callWords(c.Operation, c.Args)), Send}
		case c.Result == nil:
			return Line{"responds", Send}
		}
		return Line{safe.Line("responds " + c.Result.String()), Send}
	})
}

func callWords(name string, args []system.Value) string {
	return name + "(" + strings.Join(lists.Map(args, system.Value.String), ", ") + ")"
}

// OperationWords spells an operation with some result, which may be nil: "read() → 1".
func OperationWords(o system.Operation, result *system.Value) string {
	words := callWords(o.Name, o.Args)
	if result != nil {
		words += " → " + result.String()
	}
	return safe.Line(words)
}

// Values spells the values of some variables: "a = 1, b = 2".
func Values(variables []system.Binding) string { return safe.Line(bindingWords(variables, " = ")) }

// Changes says how some variables differ from their old values, or gives their values if there are no old ones.
func Changes(old map[string]system.Value, now []system.Binding) string {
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

// Brief is Describe, except that it does not name the top level, and calls a step without moves the start.
func Brief(processes []string, moves []system.Move) string {
	if len(moves) == 0 || moves[0].Kind == system.Starts {
		return "start"
	}
	words := Describe(processes, moves)
	if moves[0].Process == system.TopLevel && !moves[0].Kind.OfNetwork() {
		_, words, _ = strings.Cut(words, " ")
	}
	return words
}
