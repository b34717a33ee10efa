package trace

import (
	"slices"

	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// Never is the step of something that the run does not contain.
const Never = -1

// A Flight is one message, from its send to its end. A message that is received
// several times has a flight for each.
type Flight struct {
	system.Envelope     // Fate is that of the end
	Sent, Ended     int // steps, or Never
	// Stranded says that the message was on its link when that failed.
	Stranded bool
}

// Received reports whether the flight ends at its receiver.
func (f Flight) Received() bool {
	return f.Ended != Never && (f.Delivery == system.Normal || f.Delivery == system.Kept || f.Delivery == system.Forged)
}

// Flights pairs each receipt with the earliest send of an equal message that is
// still on the link.
func Flights(t *Trace) []Flight {
	p := pairing{pending: map[[2]int][]int{}}
	holds := map[[2]int]bool{} // whether a link has any message
	for _, e := range Garbage(t) {
		p.send(0, e)
	}
	for i, step := range t.AllSteps() {
		for _, m := range step.Moves {
			if m.Received != nil {
				p.receive(i, *m.Received)
			}
		}
		for _, m := range step.Moves {
			for _, e := range m.Sent {
				p.send(i, e)
			}
			if m.Kind == system.Breaks {
				p.strand(i, m.Sides[0][0], m.Sides[1][0])
			}
		}
		for _, link := range step.Links {
			p.endMissing(i, link, step.Faulty)
			holds[[2]int{link.From, link.To}] = len(link.Messages) > 0
		}
		// A link stays empty if its receiver crashes in the very step that sends on it.
		for link := range p.pending {
			if !holds[link] && slices.Contains(step.Faulty, link[1]) {
				p.endMissing(i, Link{From: link[0], To: link[1]}, step.Faulty)
			}
		}
	}
	return p.flights
}

// Garbage returns the messages of state 0 that no init has sent. It knows none in the mere end of a run.
func Garbage(t *Trace) (garbage []system.Envelope) {
	if !t.Assumptions.Has("garbage") || t.Omitted.Steps > 0 {
		return nil
	}
	garbage = Envelopes(t.Start.Links)
	for _, m := range t.Start.Moves {
		for _, sent := range m.Sent {
			// Of equal messages, the garbage came first.
			for i, e := range slices.Backward(garbage) {
				if sent.Delivery == system.Normal && e.Key() == sent.Key() {
					garbage = slices.Delete(garbage, i, i+1)
					break
				}
			}
		}
	}
	return garbage
}

// Envelopes lists the messages of some links, each from its head.
func Envelopes(links []Link) (list []system.Envelope) {
	for _, link := range links {
		for _, message := range link.Messages {
			list = append(list, system.Envelope{From: link.From, To: link.To, Message: message})
		}
	}
	return list
}

// A pairing holds the flights of a run up to some step.
type pairing struct {
	flights []Flight
	pending map[[2]int][]int // for each link, the flights that have not ended, as indices
}

func (p *pairing) receive(step int, e system.Envelope) {
	link := [2]int{e.From, e.To}
	pending := p.pending[link]
	at := slices.IndexFunc(pending, func(f int) bool { return values.Equal(p.flights[f].Message, e.Message) })
	switch {
	case at < 0 || e.Delivery == system.Forged:
		p.flights = append(p.flights, Flight{Envelope: e, Sent: Never, Ended: step})
	case e.Delivery == system.Kept:
		p.flights = append(p.flights, Flight{Envelope: e, Sent: p.flights[pending[at]].Sent, Ended: step})
	default:
		p.flights[pending[at]].Ended = step
		p.flights[pending[at]].Delivery = e.Delivery
		p.pending[link] = slices.Delete(pending, at, at+1)
	}
}

func (p *pairing) send(step int, e system.Envelope) {
	f := Flight{Envelope: e, Sent: step, Ended: step}
	if e.Delivery == system.Normal {
		f.Ended = Never
		link := [2]int{e.From, e.To}
		p.pending[link] = append(p.pending[link], len(p.flights))
	}
	p.flights = append(p.flights, f)
}

// strand ends the flights between two processes, whose link fails.
func (p *pairing) strand(step, a, b int) {
	for _, link := range [][2]int{{a, b}, {b, a}} {
		for _, i := range p.pending[link] {
			f := &p.flights[i]
			f.Ended, f.Delivery, f.Stranded = step, system.LinkFailed, true
		}
		delete(p.pending, link)
	}
}

// endMissing ends the flights of messages that left a link without being received.
// They were discarded in a crash, or had merged with an equal message that was received.
func (p *pairing) endMissing(step int, changed Link, faulty []int) {
	link := [2]int{changed.From, changed.To}
	if len(p.pending[link]) == len(changed.Messages) {
		return
	}
	p.pending[link] = slices.DeleteFunc(p.pending[link], func(i int) bool {
		f := &p.flights[i]
		if slices.ContainsFunc(changed.Messages, func(v system.Value) bool { return values.Equal(v, f.Message) }) {
			return false
		}
		f.Ended = step
		if slices.Contains(faulty, changed.To) {
			f.Delivery = system.Discarded
		}
		return true
	})
}
