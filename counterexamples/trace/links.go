package trace

import (
	"cmp"
	"slices"

	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// A Link holds the messages on their way from one process to another, from the head.
type Link struct {
	From, To int
	Messages []system.Value
}

// withLinks returns the messages in flight, with the contents of some links replaced.
func withLinks(messages []system.Envelope, changed []Link) []system.Envelope {
	if len(changed) == 0 {
		return messages
	}
	replaced := map[[2]int]bool{}
	var next []system.Envelope
	for _, link := range changed {
		replaced[[2]int{link.From, link.To}] = true
		for _, message := range link.Messages {
			next = append(next, system.Envelope{From: link.From, To: link.To, Message: message})
		}
	}
	for _, e := range messages {
		if !replaced[[2]int{e.From, e.To}] {
			next = append(next, e)
		}
	}
	slices.SortStableFunc(next, func(a, b system.Envelope) int {
		return cmp.Or(a.From-b.From, a.To-b.To)
	})
	return next
}

// ChangedLinks returns the links whose messages differ between two states, as they are afterwards.
func ChangedLinks(before, after []system.Envelope) []Link {
	var order [][2]int
	contents := map[[2]int][2][]system.Value{}
	for side, messages := range [][]system.Envelope{before, after} {
		for _, e := range messages {
			ends := [2]int{e.From, e.To}
			sides, known := contents[ends]
			if !known {
				order = append(order, ends)
			}
			sides[side] = append(sides[side], e.Message)
			contents[ends] = sides
		}
	}
	var changed []Link
	for _, ends := range order {
		if sides := contents[ends]; !slices.EqualFunc(sides[0], sides[1], values.Equal) {
			changed = append(changed, Link{From: ends[0], To: ends[1], Messages: sides[1]})
		}
	}
	return changed
}
