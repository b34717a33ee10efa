package wording

import (
	"slices"

	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A Fault says in a word what is wrong with a process while it is faulty.
type Fault string

// The faults.
const (
	Down      Fault = "down"
	Byzantine Fault = "byzantine"
	// Faulty is for a process that could be either, as far as the run shows.
	Faulty Fault = "faulty"
)

// faultsOf returns the Fault of each process. A trace lists only who is faulty, so the kind of fault
// follows from the assumptions and from what the process does.
func faultsOf(t *trace.Trace) []Fault {
	assumed := t.Assumptions
	mayCrash := assumed.Has("crash") || assumed.Has("recover")
	switch {
	case !assumed.Has("byzantine"):
		return slices.Repeat([]Fault{Down}, len(t.Processes))
	case !mayCrash && !assumed.Has("dead"):
		return slices.Repeat([]Fault{Byzantine}, len(t.Processes))
	}
	// Only a process that is faulty from the start can be byzantine.
	fromTheStart := Byzantine
	if assumed.Has("dead") || t.Omitted.Steps > 0 {
		fromTheStart = Faulty
	}
	faults := make([]Fault, len(t.Processes))
	for process := range faults {
		switch {
		case t.Start.Aborted:
			faults[process] = Faulty
		case slices.Contains(t.Start.Faulty, process):
			faults[process] = fromTheStart
		default:
			faults[process] = Down
		}
	}
	for _, step := range t.AllSteps() {
		for _, m := range step.Moves {
			if process, fault := faultShownBy(m); process != system.TopLevel {
				faults[process] = fault
			}
		}
	}
	return faults
}

// faultShownBy returns the process whose fault a move gives away, or else system.TopLevel.
func faultShownBy(m system.Move) (int, Fault) {
	switch {
	case m.Crashed || m.Kind == system.Crashes || m.Kind == system.Restarts:
		return m.Process, Down
	case m.Kind == system.Tampers:
		return m.Process, Byzantine
	case m.Received != nil && m.Received.Delivery == system.Forged:
		return m.Received.From, Byzantine
	}
	return system.TopLevel, Faulty
}

// FaultOf says what is wrong with a process whenever it is faulty.
func (d *Description) FaultOf(process int) Fault {
	if process == system.TopLevel {
		return Down
	}
	return d.faults[process]
}

// fateNote says why a message that is sent is discarded, if it is.
func (d *Description) fateNote(e system.Envelope) string {
	if e.Delivery != system.Discarded {
		return ""
	}
	return " (discarded: receiver " + string(d.FaultOf(e.To)) + ")"
}
