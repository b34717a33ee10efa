package counterexamples

import (
	"errors"
	"slices"

	"github.com/mc/mc/model"
)

// A likeness is how far a step of the system agrees with a recorded one.
type likeness int

const (
	unlike likeness = iota
	otherChoices
	otherFates
	outOfBounds
	alike
)

// In this file, old is from the trace and now is from the system. They number
// their processes independently.

func (r *replayer) sameProcess(old, now int) bool {
	return r.trace.name(old) == processName(r.info.Processes, now)
}

func (r *replayer) sameMessage(old, now model.Envelope) bool {
	return r.sameProcess(old.From, now.From) && r.sameProcess(old.To, now.To) && equal(old.Message, now.Message)
}

func (r *replayer) compare(old, now []model.Move) likeness {
	if len(old) != len(now) {
		return unlike
	}
	fit := alike
	for _, m := range old {
		i := slices.IndexFunc(now, func(n model.Move) bool { return r.sameProcess(m.Process, n.Process) })
		if i < 0 {
			return unlike
		}
		fit = min(fit, r.compareMoves(m, now[i]))
	}
	return fit
}

func (r *replayer) compareMoves(old, now model.Move) likeness {
	// An action stays the same one when it becomes a timeout.
	acts := func(m model.Move) bool { return m.Kind == model.Acts || m.Kind == model.TimesOut }
	sameKind := old.Kind == now.Kind || acts(old) && acts(now)
	sameArgs := slices.EqualFunc(old.Args, now.Args, func(a, b model.Binding) bool { return equal(a.Value, b.Value) })
	switch {
	case !sameKind, old.Action != now.Action, (old.Received == nil) != (now.Received == nil):
		return unlike
	case old.Received == nil && !sameArgs, old.Received != nil && !r.sameMessage(*old.Received, *now.Received):
		return unlike
	case !sameChoices(old.Choices, now.Choices):
		return otherChoices
	case old.Crashed != now.Crashed, old.Received != nil && old.Received.Fate != now.Received.Fate, !r.sameFates(old, now):
		return otherFates
	}
	return alike
}

// sameChoices pairs choices by name, in order. An edit may add or remove some.
func sameChoices(old, now []model.Choice) bool {
	old = slices.Clone(old)
	for _, c := range now {
		if i := slices.IndexFunc(old, func(o model.Choice) bool { return o.Name == c.Name }); i >= 0 {
			if !equal(old[i].Value, c.Value) {
				return false
			}
			old = slices.Delete(old, i, i+1)
		}
	}
	return true
}

// sameFates pairs sends by receiver and type, in order: what they carry is the
// spec's doing, but whether they leave and arrive is the run's. A send that an
// edit added is not lost.
func (r *replayer) sameFates(old, now model.Move) bool {
	chosen := func(e model.Envelope) model.Fate {
		if e.Fate == model.Discarded {
			return model.Normal
		}
		return e.Fate
	}
	sent := slices.Clone(old.Sent)
	for _, e := range now.Sent {
		i := slices.IndexFunc(sent, func(o model.Envelope) bool {
			return r.sameProcess(o.To, e.To) && o.Message.Name == e.Message.Name
		})
		if i < 0 {
			if e.Fate == model.Lost {
				return false
			}
			continue
		}
		if chosen(sent[i]) != chosen(e) {
			return false
		}
		sent = slices.Delete(sent, i, i+1)
	}
	return true
}

// sameInit is lenient about which processes have an init, since a run does not
// choose that.
func (r *replayer) sameInit(now model.Step) bool {
	old := slices.Clone(r.trace.Start.Moves)
	for _, m := range now.Moves {
		var recorded model.Move
		if i := slices.IndexFunc(old, func(o model.Move) bool { return r.sameProcess(o.Process, m.Process) }); i >= 0 {
			recorded = old[i]
			old = slices.Delete(old, i, i+1)
		}
		if !sameChoices(recorded.Choices, m.Choices) || !r.sameFates(recorded, m) {
			return false
		}
	}
	if now.Label.Cut {
		return false
	}
	return now.Target == nil || r.trace.Start.Aborted ||
		slices.EqualFunc(r.trace.Start.Faulty, r.narrator.Show(now.Target).Faulty, r.sameProcess)
}

// distance counts the ways in which a match differs from the recorded step and
// the state after it. On an unchanged system, it is 0 for the step that was taken.
func (r *replayer) distance(m *match) int {
	old, state := r.trace.step(m.index), r.recorded[m.index]
	distance := 0
	// Overlapping handlers may differ in nothing but an assertion, so the place
	// breaks ties.
	if !slices.EqualFunc(old.Moves, m.step.Moves, func(a, b model.Move) bool { return a.At == b.At }) {
		distance++
	}
	if r.trace.Ending == Fails && m.index == len(r.trace.Steps) && len(m.step.Problems) == 0 {
		distance += 2
	}
	if m.step.Target == nil || old.Aborted {
		if old.Aborted != (m.step.Target == nil) {
			distance += 2 * (len(state.Variables) + 2)
		}
		return distance
	}
	now := shiftedSnapshot(r.narrator.Show(m.step.Target), m.shift)
	for _, v := range now.Variables {
		if slot, known := r.slots[v.Path(r.info)]; known && !equal(state.Variables[slot].Value, v.Value) {
			distance += 2
		}
	}
	if len(changedLinks(state.Mail, now.Mail)) > 0 {
		distance += 2
	}
	return distance
}

func outgrown(err error) bool {
	_, is := errors.AsType[*model.Outgrown](err)
	return is
}
