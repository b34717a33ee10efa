package counterexamples

import (
	"slices"

	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/model/system"
)

// An agreement is how far a step of the system agrees with a recorded one.
type agreement int

// The agreements, from the least to the most.
const (
	differs agreement = iota
	otherArguments
	otherChoices
	otherFates
	retyped       // it may be the same step, but a value now has another type
	otherContents // it is the same step, but for the fields of the message received
	agrees
)

// A comparer compares the moves of a trace with those of a system. In this file, old is
// from the trace and now is from the system. What now has and old lacks may be anything.
type comparer struct {
	processes map[int]int  // the system's number for each process of the trace
	added     map[int]bool // the system's processes that the trace lacks
	joining   map[int]bool // new movers, which a synchronous daemon adds to every step
}

// newComparer pairs the processes by name.
func newComparer(info *system.Info, t *Trace) *comparer {
	c := &comparer{
		processes: map[int]int{system.TopLevel: system.TopLevel}, added: map[int]bool{}, joining: map[int]bool{},
	}
	synchronous := info.Assumptions.Daemon == "synchronous"
	numbers := map[string]int{}
	for old, name := range t.Processes {
		numbers[name] = old
	}
	for now, name := range info.Processes {
		old, known := numbers[name]
		if known {
			c.processes[old] = now
		}
		c.added[now] = !known
		c.joining[now] = synchronous && !known
	}
	c.joining[system.TopLevel] = synchronous && !t.TopLevelMoves()
	return c
}

func (c *comparer) sameProcess(old, now int) bool { return c.processes[old] == now }

// moveOf returns the move that a process of the trace makes in a step of the system.
func (c *comparer) moveOf(old int, now []system.Move) (system.Move, bool) {
	i := slices.IndexFunc(now, func(m system.Move) bool { return c.sameProcess(old, m.Process) && !ofNetwork(m) })
	if i < 0 {
		return system.Move{}, false
	}
	return now[i], true
}

func (c *comparer) compare(old, now []system.Move) agreement {
	if slices.ContainsFunc(old, ofNetwork) || slices.ContainsFunc(now, ofNetwork) {
		if slices.EqualFunc(old, now, c.sameNetworkMove) {
			return agrees
		}
		return differs
	}
	movers := 0
	for _, m := range now {
		if !c.joining[m.Process] {
			movers++
		}
	}
	if movers != len(old) {
		return differs
	}
	fit := agrees
	unpaired := slices.Clone(now) // in lock step a process makes several moves, and those pair up in order
	for _, m := range old {
		i := slices.IndexFunc(unpaired, func(n system.Move) bool { return c.sameProcess(m.Process, n.Process) })
		if i < 0 {
			return differs
		}
		fit = min(fit, c.compareMoves(m, unpaired[i]))
		unpaired = slices.Delete(unpaired, i, i+1)
	}
	return fit
}

func (c *comparer) compareMoves(old, now system.Move) agreement {
	// An action stays the same one when it becomes a timeout.
	acts := func(m system.Move) bool { return m.Kind == system.Acts || m.Kind == system.TimesOut }
	sameKind := old.Kind == now.Kind || acts(old) && acts(now)
	if !sameKind || old.Action != now.Action || old.Kind == system.Tampers && !slices.Equal(old.Writes, now.Writes) {
		return differs
	}
	fit := agrees
	unpaired := slices.Clone(now.Args) // several parameters may be named _, and those pair up in order
	for _, arg := range old.Args {
		i := slices.IndexFunc(unpaired, func(b system.Binding) bool { return b.Name == arg.Name })
		if i >= 0 {
			fit = min(fit, max(compareValues(arg.Value, unpaired[i].Value), otherArguments))
			unpaired = slices.Delete(unpaired, i, i+1)
		}
	}
	if old.Received != nil {
		fit = min(fit, c.compareMessages(*old.Received, *now.Received))
		if old.Received.Delivery != now.Received.Delivery {
			fit = min(fit, otherFates)
		}
	}
	return min(fit, c.compareForks(old, now))
}

// compareForks compares what was chosen during two moves, and their losses and crashes.
// If a recorded crash now has no send to interrupt, it becomes a later step: see crashesDue.
func (c *comparer) compareForks(old, now system.Move) agreement {
	fit := compareChoices(old.Choices, now.Choices)
	if now.Crashed && !old.Crashed || !c.sameFates(old, now) {
		fit = min(fit, otherFates)
	}
	return fit
}

// crashesDue returns the recorded moves that crashed, and did not in the system's step.
func (c *comparer) crashesDue(old, now []system.Move) (due []system.Move) {
	for _, m := range old {
		crashed := func(n system.Move) bool { return n.Crashed && c.sameProcess(m.Process, n.Process) }
		if m.Crashed && !slices.ContainsFunc(now, crashed) {
			due = append(due, m)
		}
	}
	return due
}

func (c *comparer) compareMessages(old, now system.Envelope) agreement {
	if !c.sameProcess(old.From, now.From) || !c.sameProcess(old.To, now.To) || old.Message.Name != now.Message.Name {
		return differs
	}
	fit := compareValues(old.Message, now.Message)
	if fit == differs {
		return otherContents
	}
	return fit
}

// compareValues pairs fields by name, and returns differs, retyped or agrees.
func compareValues(old, now system.Value) agreement {
	counts := func(v system.Value) bool { return v.Kind == system.Int || v.Kind == system.Epoch }
	// A member stays the same one when its enum gains or loses fields.
	isMember := func(v system.Value) bool { return v.Kind == system.Symbol || v.Kind == system.Member }
	sameKind := old.Kind == now.Kind || counts(old) && counts(now) || isMember(old) && isMember(now)
	switch {
	case !sameKind && (old.Kind == system.None || now.Kind == system.None):
		return differs
	case !sameKind, old.Kind == system.Tuple && len(old.Items) != len(now.Items):
		return retyped
	case old.Int != now.Int, old.Name != now.Name:
		return differs
	case old.Kind == system.Record || isMember(old):
		return compareFields(old, now)
	case len(old.Items) != len(now.Items):
		return differs
	case old.Kind == system.Map:
		return compareValues(values.Entries(old), values.Entries(now))
	}
	fit := agrees
	for i, item := range old.Items {
		best := compareValues(item, now.Items[i])
		// A new field, or another order of an enum, may change the order of a set's members.
		for j := 0; best != agrees && old.Kind == system.Set && !counts(item) && j < len(now.Items); j++ {
			best = max(best, compareValues(item, now.Items[j]))
		}
		if best == differs {
			return differs
		}
		fit = min(fit, best)
	}
	return fit
}

func compareFields(old, now system.Value) agreement {
	fit := agrees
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
func compareChoices(old, now []system.Choice) agreement {
	fit := agrees
	for i, c := range old {
		other := func(o system.Choice) bool { return o.Name != c.Name }
		if slices.IndexFunc(old, func(o system.Choice) bool { return !other(o) }) < i {
			continue // this name has been compared
		}
		olds, nows := slices.DeleteFunc(slices.Clone(old), other), slices.DeleteFunc(slices.Clone(now), other)
		for len(olds) > 0 && len(nows) > 0 {
			pair := compareValues(olds[0].Value, nows[0].Value)
			switch {
			case pair == differs && len(olds) > len(nows):
				olds = olds[1:]
			case pair == differs && len(olds) < len(nows):
				nows = nows[1:]
			default:
				fit = min(fit, max(pair, otherChoices))
				olds, nows = olds[1:], nows[1:]
			}
		}
	}
	return fit
}

// sameFates reports whether the same sends are lost, or never made, in two moves. It pairs
// them by receiver and message type, in order, and ignores their fields, which an edit may
// change. If an edit changed how many there are, a send may be lost only if a recorded one
// with that receiver and type was.
func (c *comparer) sameFates(old, now system.Move) bool {
	fates := func(sent []system.Envelope, to func(int) bool, name string) (fates []system.Delivery) {
		for _, e := range sent {
			if e.Delivery == system.Discarded {
				e.Delivery = system.Normal
			}
			if to(e.To) && e.Message.Name == name {
				fates = append(fates, e.Delivery)
			}
		}
		return fates
	}
	for _, e := range now.Sent {
		olds := fates(old.Sent, func(to int) bool { return c.sameProcess(to, e.To) }, e.Message.Name)
		nows := fates(now.Sent, func(to int) bool { return to == e.To }, e.Message.Name)
		// What is sent to a process that is down for good has no other fate.
		if e.Delivery == system.Discarded {
			continue
		}
		newlyLost := e.Delivery == system.Lost && !slices.Contains(olds, system.Lost)
		if newlyLost || len(olds) == len(nows) && !slices.Equal(olds, nows) {
			return false
		}
	}
	return true
}
