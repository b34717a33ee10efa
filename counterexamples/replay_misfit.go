package counterexamples

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// A Misfit is the error for a trace that says nothing about a system: it uses a name
// that the system lacks, or it is damaged or incomplete.
type Misfit struct {
	Step int // from 1; 0 is the start
	Why  string
}

func (m *Misfit) Error() string {
	return fmt.Sprintf("the run cannot be replayed: %v; %s", &Refusal{m.Step, safe.Line(m.Why)}, saveAgain)
}

const saveAgain = "check the spec again, and save a new trace"

// checkWhole returns a Misfit if the trace is no run from its first step to its last.
func checkWhole(t *Trace) error {
	if t.Omitted.Why != "" {
		return &Misfit{0, "the trace holds only the end of its run (" + t.Omitted.Why + ")"}
	}
	if t.Property.Name == "" && (t.Property.Kind != "" || len(t.Reasons) > 0) {
		return &Misfit{0, "the trace is damaged: its property has no name"}
	}
	links := map[[2]int][]system.Value{}
	for i, step := range t.AllSteps() {
		for _, m := range step.Moves {
			if (m.Received != nil) != (m.Kind == system.Receives || m.Kind == system.Misses) {
				return &Misfit{i, "the trace is damaged: a move's kind and message disagree"}
			}
			e := m.Received
			if e == nil || e.Delivery == system.Forged {
				continue
			}
			isReceived := func(v system.Value) bool { return values.Equal(v, e.Message) }
			if e.To != m.Process || !slices.ContainsFunc(links[[2]int{e.From, e.To}], isReceived) {
				return &Misfit{i, "the trace is damaged: it receives " + e.Message.String() + " without sending it"}
			}
		}
		for _, link := range step.Links {
			links[[2]int{link.From, link.To}] = link.Messages
		}
	}
	return nil
}

// A nameCheck looks for the names in a trace that a system lacks.
type nameCheck struct {
	trace     *Trace
	glossary  *system.Glossary // may be nil
	processes map[int]int      // the system's number for each process of the trace that it has
}

// check returns a Misfit for the first name in the trace that the system lacks.
func (n nameCheck) check() error {
	for i, name := range n.trace.Processes {
		if _, known := n.processes[i]; !known {
			return &Misfit{0, "the spec has no process " + name}
		}
	}
	if n.glossary == nil {
		return nil
	}
	for _, v := range n.trace.Start.Changed {
		if _, known := n.glossary.Variables[n.trace.VariablePath(v)]; !known {
			return &Misfit{0, "the spec has no variable " + n.trace.VariablePath(v)}
		}
	}
	for i, step := range n.trace.AllSteps() {
		for _, m := range step.Moves {
			if missing := n.missingInMove(m); missing != "" {
				return &Misfit{i, "the spec has no " + missing}
			}
		}
	}
	return nil
}

// missingInMove returns what the system lacks, such as "action ask in Client[0]", or "".
func (n nameCheck) missingInMove(m system.Move) (missing string) {
	if m.Kind == system.Acts && m.Action != system.SomeMove || m.Kind == system.TimesOut {
		params, known := n.glossary.Actions[n.processes[m.Process]][m.Action]
		if !known {
			return "action " + m.Action + " in " + n.trace.ProcessName(m.Process)
		}
		for _, arg := range m.Args {
			if !slices.Contains(params, arg.Name) {
				return "parameter " + arg.Name + " of " + m.Action
			}
			missing = cmp.Or(missing, n.missingInValue(arg.Value))
		}
	}
	for _, c := range m.Choices {
		// Faults choose too: whether a process restarts, and the values of variables.
		ofFault := c.Name == "restarts" || m.Kind == system.Restarts || m.Kind == system.Tampers
		if n.glossary.Choices != nil && !n.glossary.Choices[c.Name] && !ofFault {
			return "choice " + c.Name
		}
		missing = cmp.Or(missing, n.missingInValue(c.Value))
	}
	if m.Received != nil {
		missing = cmp.Or(missing, n.missingInValue(m.Received.Message))
	}
	for _, e := range m.Sent {
		missing = cmp.Or(missing, n.missingInValue(e.Message))
	}
	return missing
}

func (n nameCheck) missingInValue(v system.Value) (missing string) {
	if (v.Kind == system.Symbol || v.Kind == system.Member) && !n.glossary.Members[v.Name] {
		return "enum member " + v.Name
	}
	if values.HasFields(v) && n.glossary.Fields != nil {
		fields, known := n.glossary.Fields[v.Name]
		if !known && v.Kind == system.Record {
			return "message or struct " + v.Name
		}
		for _, key := range v.Keys {
			if !slices.Contains(fields, key.Name) {
				return "field " + key.Name + " of " + cmp.Or(v.Name, "a struct")
			}
		}
	}
	for _, part := range values.Parts(v) {
		missing = cmp.Or(missing, n.missingInValue(part))
	}
	return missing
}
