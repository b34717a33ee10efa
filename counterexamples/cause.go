package counterexamples

import (
	"slices"
	"strings"

	"github.com/mc/mc/model"
)

// never is the step of something that the run does not contain.
const never = -1

// A flight is one message, from its send to its end. A message that is received
// several times has a flight for each.
type flight struct {
	model.Envelope     // Fate is that of the end
	sent, ended    int // steps, or never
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
			case at < 0 || e.Fate == model.Forged:
				flights = append(flights, flight{e, never, i})
			case e.Fate == model.Kept:
				flights = append(flights, flight{e, flights[pending[link][at]].sent, i})
			default:
				flights[pending[link][at]].ended = i
				pending[link] = slices.Delete(pending[link], at, at+1)
			}
		}
		for _, m := range step.Moves {
			for _, e := range m.Sent {
				f := flight{e, i, i}
				if link := [2]int{e.From, e.To}; e.Fate == model.Normal {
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
				if slices.ContainsFunc(changed.Messages, func(v model.Value) bool { return equal(v, flights[f].Message) }) {
					return false
				}
				flights[f].ended = i
				if slices.Contains(step.Faulty, changed.To) {
					flights[f].Fate = model.Discarded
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
	return f.ended != never && (f.Fate == model.Normal || f.Fate == model.Kept || f.Fate == model.Forged)
}

// bystanders marks the steps that the finding does not depend on: the run without
// them is still a run, and shows the same. In doubt a step counts as a cause.
func (t *Trace) bystanders(flights []flight) []bool {
	last := len(t.Steps)
	idle := make([]bool, last+1)
	// An end, a loop, a cost or a limit is about every step, or about the lack of one.
	wholeRun := []string{limitKind, model.CostClaim.String(), model.Temporal.String(), model.AlmostSurely.String(), model.Stabilizes.String()}
	aboutPart := t.Ending == Fails || t.Ending == Reaches && len(t.Reasons) > 0
	if !aboutPart || slices.Contains(wholeRun, t.Property.Kind) {
		return idle
	}
	c := cone{slots: t.slots(), variables: map[string]bool{}, links: map[[2]int]bool{}}
	for _, reason := range t.Reasons {
		c.read(reason.Reads)
	}
	if len(t.Reasons) == 0 && t.Property.Kind == model.StepInvariant.String() {
		c.everything = true
	}
	needed := make([]bool, last+1)
	needed[last] = t.Ending == Fails
	sentFor := make([][]int, last+1)
	for _, f := range flights {
		if f.received() && f.sent != never {
			sentFor[f.ended] = append(sentFor[f.ended], f.sent)
		}
	}
	ordered := !strings.Contains(t.Assumptions.Network, "unordered")
	for i := last; i > 0 && !c.everything; i-- {
		step := t.step(i)
		changes := slices.ContainsFunc(step.Changed, func(v model.Variable) bool { return c.variables[t.path(v)] })
		if !needed[i] && !changes && !slices.ContainsFunc(step.Moves, c.touches) {
			idle[i] = true
			continue
		}
		for _, sent := range sentFor[i] {
			needed[sent] = true
		}
		for _, m := range step.Moves {
			if m.Kind != model.Crashes {
				c.read(m.Reads)
			}
			// A timeout waits for all else to stop, and under the synchronous daemon
			// who moves depends on everyone.
			c.everything = c.everything || m.Kind == model.TimesOut || t.Assumptions.Daemon == "synchronous"
			if m.Received != nil && ordered {
				c.links[[2]int{m.Received.From, m.Received.To}] = true
			}
		}
	}
	return idle
}

// A cone is what the later steps of a run depend on.
type cone struct {
	slots      map[string]int
	everything bool
	mail       bool
	variables  map[string]bool
	links      map[[2]int]bool // ordered links, whose earlier mail had to go first
}

// read adds the variables of a move or a reason. A name that is no variable's
// stands for the network.
func (c *cone) read(paths []string) {
	c.everything = c.everything || paths == nil
	for _, path := range paths {
		_, isVariable := c.slots[path]
		c.variables[path], c.mail = true, c.mail || !isVariable
	}
}

func (c *cone) touches(m model.Move) bool {
	return m.Crashed || m.Kind == model.Crashes || m.Kind == model.Restarts ||
		c.mail && (m.Received != nil || len(m.Sent) > 0) ||
		m.Received != nil && c.links[[2]int{m.Received.From, m.Received.To}]
}
