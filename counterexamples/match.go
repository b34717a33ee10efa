package counterexamples

import (
	"slices"

	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A likeness is how far a step of the system agrees with a recorded one.
type likeness int

const (
	unlike likeness = iota
	otherChoices
	otherFates
	retyped // it may be the same step, but a value now has another type
	alike
)

// In this file, old is from the trace and now is from the system. They number
// their processes independently. What now has and old lacks may be anything.

func (r *replayer) sameProcess(old, now int) bool { return r.processes[old] == now }

// moveOf returns the move that a process of the trace makes in a step of the system.
func (r *replayer) moveOf(old int, now []system.Move) (system.Move, bool) {
	i := slices.IndexFunc(now, func(m system.Move) bool { return r.sameProcess(old, m.Process) })
	if i < 0 {
		return system.Move{}, false
	}
	return now[i], true
}

func (r *replayer) compare(old, now []system.Move) likeness {
	movers := 0
	for _, m := range now {
		if !r.joining[m.Process] {
			movers++
		}
	}
	if movers != len(old) {
		return unlike
	}
	fit := alike
	for _, m := range old {
		mine, moves := r.moveOf(m.Process, now)
		if !moves {
			return unlike
		}
		fit = min(fit, r.compareMoves(m, mine))
	}
	return fit
}

func (r *replayer) compareMoves(old, now system.Move) likeness {
	// An action stays the same one when it becomes a timeout.
	acts := func(m system.Move) bool { return m.Kind == system.Acts || m.Kind == system.TimesOut }
	sameKind := old.Kind == now.Kind || acts(old) && acts(now)
	if !sameKind || old.Action != now.Action || old.Kind == system.Tampers && !slices.Equal(old.Writes, now.Writes) {
		return unlike
	}
	fit := alike
	for _, arg := range old.Args {
		i := slices.IndexFunc(now.Args, func(b system.Binding) bool { return b.Name == arg.Name })
		if i >= 0 {
			fit = min(fit, compareValues(arg.Value, now.Args[i].Value))
		}
	}
	if old.Received != nil {
		fit = min(fit, r.compareMessages(*old.Received, *now.Received))
		if old.Received.Fate != now.Received.Fate {
			fit = min(fit, otherFates)
		}
	}
	return min(fit, r.compareForks(old, now))
}

// compareForks compares what was chosen during two moves, and what befell them. A
// crash that now has no send to interrupt follows the move: see crashesDue.
func (r *replayer) compareForks(old, now system.Move) likeness {
	fit := compareChoices(old.Choices, now.Choices)
	if now.Crashed && !old.Crashed || !r.sameFates(old, now) {
		fit = min(fit, otherFates)
	}
	return fit
}

// crashesDue returns the recorded moves that crashed, and did not in the system's step.
func (r *replayer) crashesDue(old, now []system.Move) (due []system.Move) {
	for _, m := range old {
		crashed := func(n system.Move) bool { return n.Crashed && r.sameProcess(m.Process, n.Process) }
		if m.Crashed && !slices.ContainsFunc(now, crashed) {
			due = append(due, m)
		}
	}
	return due
}

func (r *replayer) compareMessages(old, now system.Envelope) likeness {
	if !r.sameProcess(old.From, now.From) || !r.sameProcess(old.To, now.To) {
		return unlike
	}
	return compareValues(old.Message, now.Message)
}

// compareValues pairs fields by name, and returns unlike, retyped or alike.
func compareValues(old, now system.Value) likeness {
	counts := func(v system.Value) bool { return v.Kind == system.Int || v.Kind == system.Epoch }
	switch {
	case old.Kind != now.Kind && (old.Kind == system.None || now.Kind == system.None):
		return unlike
	case old.Kind != now.Kind && (!counts(old) || !counts(now)):
		return retyped
	case old.Int != now.Int, old.Name != now.Name:
		return unlike
	case old.Kind == system.Record:
		return compareFields(old, now)
	case len(old.Items) != len(now.Items):
		return unlike
	}
	fit := alike
	for i, item := range old.Items {
		best := compareValues(item, now.Items[i])
		// A new field may change the order of a set's members.
		for j := 0; best != alike && old.Kind == system.Set && item.Kind == system.Record && j < len(now.Items); j++ {
			best = max(best, compareValues(item, now.Items[j]))
		}
		fit = min(fit, best)
	}
	return fit
}

func compareFields(old, now system.Value) likeness {
	fit := alike
	for i, key := range old.Keys {
		j := slices.IndexFunc(now.Keys, func(k system.Value) bool { return k.Name == key.Name })
		if j >= 0 {
			fit = min(fit, compareValues(old.Items[i], now.Items[j]))
		}
	}
	return fit
}

// compareChoices pairs choices by name, in order. Where one move makes more of a name
// than the other, any of them may be the extra ones.
func compareChoices(old, now []system.Choice) likeness {
	fit := alike
	for i, c := range old {
		other := func(o system.Choice) bool { return o.Name != c.Name }
		if slices.IndexFunc(old, func(o system.Choice) bool { return !other(o) }) < i {
			continue
		}
		olds, nows := slices.DeleteFunc(slices.Clone(old), other), slices.DeleteFunc(slices.Clone(now), other)
		for len(olds) > 0 && len(nows) > 0 {
			pair := compareValues(olds[0].Value, nows[0].Value)
			switch {
			case pair == unlike && len(olds) > len(nows):
				olds = olds[1:]
			case pair == unlike && len(olds) < len(nows):
				nows = nows[1:]
			default:
				fit, olds, nows = min(fit, max(pair, otherChoices)), olds[1:], nows[1:]
			}
		}
	}
	return fit
}

// sameFates pairs sends by receiver and type, in order: what they carry is the
// spec's doing, but whether they leave and arrive is the run's. If an edit changed
// how many there are, each may share any of their fates. A new kind is not lost.
func (r *replayer) sameFates(old, now system.Move) bool {
	fates := func(sent []system.Envelope, to func(int) bool, name string) (fates []system.Fate) {
		for _, e := range sent {
			if e.Fate == system.Discarded {
				e.Fate = system.Normal
			}
			if to(e.To) && e.Message.Name == name {
				fates = append(fates, e.Fate)
			}
		}
		return fates
	}
	for _, e := range now.Sent {
		olds := fates(old.Sent, func(to int) bool { return r.sameProcess(to, e.To) }, e.Message.Name)
		nows := fates(now.Sent, func(to int) bool { return to == e.To }, e.Message.Name)
		// What is sent to a process that is down for good has no other fate.
		if e.Fate == system.Discarded {
			continue
		}
		newlyLost := e.Fate == system.Lost && !slices.Contains(olds, system.Lost)
		if newlyLost || len(olds) == len(nows) && !slices.Equal(olds, nows) {
			return false
		}
	}
	return true
}

// distance counts the ways in which a match differs from the recorded step and its
// changes. On an unchanged system, it is 0 for the step that was taken.
func (r *replayer) distance(m *match) int {
	old := r.trace.StepInto(m.index)
	distance := len(m.crashes)
	if !samePositions(old.Moves, m.step.Moves) {
		distance++
	}
	if r.trace.Ending == Fails && m.index == len(r.trace.Steps) && len(m.step.Problems) == 0 {
		distance += 2
	}
	if m.step.Target == nil || old.Aborted || m.step.Label.Cut {
		if old.Aborted != (m.step.Target == nil) || m.step.Label.Cut && r.trace.Ending != Fails {
			distance += 2 * (len(r.trace.Start.Changed) + 2)
		}
		return distance
	}
	var before system.Snapshot
	if m.before != nil {
		before = shiftedSnapshot(r.narrator.Show(m.before.step.Target), m.before.shift)
	}
	after := shiftedSnapshot(r.narrator.Show(m.step.Target), m.shift)
	distance += 2 * r.variablesApart(old.Changed, trace.ChangedVariables(before.Variables, after.Variables))
	sameLink := func(old, now Link) bool {
		return r.sameProcess(old.From, now.From) && r.sameProcess(old.To, now.To) &&
			slices.EqualFunc(old.Messages, now.Messages, values.Equal)
	}
	if !slices.EqualFunc(old.Links, trace.ChangedLinks(before.Mail, after.Mail), sameLink) {
		distance += 2
	}
	return distance
}

// variablesApart counts the variables that have other values in two lists, or are in
// only one.
func (r *replayer) variablesApart(old, now []system.Variable) int {
	type variableKey struct {
		process int
		name    string
	}
	nowValues := make(map[variableKey]system.Value, len(now))
	for _, v := range now {
		nowValues[variableKey{v.Process, v.Name}] = v.Value
	}
	apart := len(now)
	for _, v := range old {
		value, shared := nowValues[variableKey{r.processes[v.Process], v.Name}]
		if !shared {
			apart++
		} else if values.Equal(v.Value, value) {
			apart--
		}
	}
	return apart
}
