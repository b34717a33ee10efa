package counterexamples

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// never is the step of something that the run does not contain.
const never = -1

// A flight is one message, from its send to its end. A message that is received
// several times has a flight for each.
type flight struct {
	system.Envelope     // Fate is that of the end
	sent, ended     int // steps, or never
}

// flights pairs each receipt with the earliest send of an equal message that is
// still on the link.
func (t *Trace) flights() []flight {
	var flights []flight
	pending := map[[2]int][]int{} // for each link, indices into flights
	for i, step := range t.all() {
		for _, m := range step.Moves {
			if m.Received == nil {
				continue
			}
			e, link := *m.Received, [2]int{m.Received.From, m.Received.To}
			at := slices.IndexFunc(pending[link], func(f int) bool { return equal(flights[f].Message, e.Message) })
			switch {
			case at < 0 || e.Fate == system.Forged:
				flights = append(flights, flight{e, never, i})
			case e.Fate == system.Kept:
				flights = append(flights, flight{e, flights[pending[link][at]].sent, i})
			default:
				flights[pending[link][at]].ended = i
				flights[pending[link][at]].Fate = e.Fate
				pending[link] = slices.Delete(pending[link], at, at+1)
			}
		}
		for _, m := range step.Moves {
			for _, e := range m.Sent {
				f := flight{e, i, i}
				if link := [2]int{e.From, e.To}; e.Fate == system.Normal {
					f.ended = never
					pending[link] = append(pending[link], len(flights))
				}
				flights = append(flights, f)
			}
		}
		// What left a link unreceived was discarded in a crash, or had merged with
		// the equal message that was received.
		for _, changed := range step.Mail {
			link := [2]int{changed.From, changed.To}
			if len(pending[link]) == len(changed.Messages) {
				continue
			}
			pending[link] = slices.DeleteFunc(pending[link], func(f int) bool {
				same := func(v system.Value) bool { return equal(v, flights[f].Message) }
				if slices.ContainsFunc(changed.Messages, same) {
					return false
				}
				flights[f].ended = i
				if slices.Contains(step.Faulty, changed.To) {
					flights[f].Fate = system.Discarded
				}
				return true
			})
		}
	}
	return flights
}

// hasMail is false for models that report their sends, but keep messages in variables.
func (t *Trace) hasMail() bool {
	return len(t.Start.Mail) > 0 || slices.ContainsFunc(t.Steps, func(s Step) bool { return len(s.Mail) > 0 })
}

// received reports whether the flight ends at its receiver.
func (f flight) received() bool {
	return f.ended != never && (f.Fate == system.Normal || f.Fate == system.Kept || f.Fate == system.Forged)
}
