package counterexamples

import (
	"strings"

	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/model/system"
)

// Describe says on one line who does what in a step, with all that tells it from
// the other steps of its state: "Node[1] receives Token(id: 2) from Node[0]".
func Describe(processes []string, moves []system.Move) string {
	return plain(strings.Join(mapped(moves, func(m system.Move) string {
		parts := []string{processName(processes, m.Process) + " " + deed(processes, m)}
		parts = append(parts, mapped(m.Choices, choiceWords)...)
		for _, e := range m.Sent {
			if e.Fate == system.Lost || e.Fate == system.Unsent {
				parts = append(parts, sendWords(processName(processes, e.To), e))
			}
		}
		if m.Crashed {
			parts = append(parts, crashWords)
		}
		return strings.Join(parts, ", ")
	}), "; "))
}

const crashWords = "crashes during this move"

var receiptWords = map[system.Fate]string{
	system.Kept: " (a copy stays)", system.Forged: " (forged)", system.Discarded: " (missed: receiver down)",
}

// deed says what a move is, without its process or its effects.
func deed(processes []string, m system.Move) string {
	switch {
	case m.Kind == system.Crashes:
		return "crashes"
	case m.Kind == system.Restarts:
		return "restarts"
	case m.Kind == system.Starts:
		return "init"
	case m.Kind == system.Tampers:
		return "tampers"
	case m.Kind == system.Misses:
		return "is down, and misses " + m.Received.Message.String() + " from " + processName(processes, m.Received.From)
	case m.Received != nil:
		words := "receives " + m.Received.Message.String() + " from " + processName(processes, m.Received.From)
		return words + receiptWords[m.Received.Fate]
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

func choiceWords(c system.Choice) string {
	verb := "chooses "
	if c.Random {
		verb = "draws "
	}
	return verb + c.Name + " = " + c.Value.String()
}

func sendWords(to string, e system.Envelope) string {
	what := e.Message.String() + " to " + to
	switch e.Fate {
	case system.Lost:
		return "sends " + what + " (lost)"
	case system.Discarded:
		return "sends " + what + " (discarded: receiver down)"
	case system.Unsent:
		return "never sends " + what
	}
	return "sends " + what
}

func bindingWords(bindings []system.Binding, between string) string {
	return strings.Join(mapped(bindings, func(b system.Binding) string {
		return b.Name + between + b.Value.String()
	}), ", ")
}

func plain(text string) string { return safe.Line(text) }
