package wording

import (
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// Describe says on one line who does what in a step, with all that tells it from
// the other steps of its state: "Node[1] receives Token(id: 2) from Node[0]".
func Describe(processes []string, moves []system.Move) string {
	return safe.Line(strings.Join(lists.Map(moves, func(m system.Move) string {
		if m.Kind.OfNetwork() {
			return Action(processes, m)
		}
		parts := []string{trace.ProcessName(processes, m.Process) + " " + Action(processes, m)}
		parts = append(parts, lists.Map(m.Choices, choiceWords)...)
		for _, e := range m.Sent {
			if LossWords(e.Delivery) != "" || e.Delivery == system.Unsent {
				parts = append(parts, sendWords(trace.ProcessName(processes, e.To), e))
			}
		}
		if m.Crashed {
			parts = append(parts, crashWords)
		}
		return strings.Join(parts, ", ")
	}), "; "))
}

const crashWords = "crashes during this move"

// ReceiptNote returns what is said after a received message that has this fate, if anything.
func ReceiptNote(fate system.Delivery) string { return receiptNotes[fate] }

var receiptNotes = map[system.Delivery]string{
	system.Kept: " (a copy stays)", system.Forged: " (forged)", system.Discarded: " (missed: receiver down)",
}

// Action says what a move is, without its process or its effects.
func Action(processes []string, m system.Move) string {
	switch {
	case m.Kind.OfNetwork():
		return networkAction(processes, m)
	case m.Kind == system.Crashes:
		return "crashes"
	case m.Kind == system.Restarts:
		return "restarts"
	case m.Kind == system.Starts:
		return "init"
	case m.Kind == system.Tampers:
		return "tampers"
	case m.Kind == system.Misses:
		return "is down, and misses " + messageFrom(processes, m.Received)
	case m.Received != nil:
		return "receives " + messageFrom(processes, m.Received) + ReceiptNote(m.Received.Delivery)
	}
	words := m.Action
	if len(m.Args) > 0 {
		words += "(" + bindingWords(m.Args, ": ") + ")"
	}
	if m.Kind == system.TimesOut {
		words += " (timeout)"
	}
	return words
}

func messageFrom(processes []string, e *system.Envelope) string {
	return e.Message.String() + " from " + trace.ProcessName(processes, e.From)
}

func choiceWords(c system.Choice) string {
	verb := "chooses "
	if c.Random {
		verb = "draws "
	}
	return verb + c.Name + " = " + c.Value.String()
}

func sendWords(to string, e system.Envelope) string {
	what := e.Message.String() + " to " + to
	if loss := LossWords(e.Delivery); loss != "" {
		return "sends " + what + " (" + loss + ")"
	}
	if e.Delivery == system.Unsent {
		return "never sends " + what
	}
	return "sends " + what
}

func bindingWords(bindings []system.Binding, between string) string {
	return strings.Join(lists.Map(bindings, func(b system.Binding) string {
		return b.Name + between + b.Value.String()
	}), ", ")
}
