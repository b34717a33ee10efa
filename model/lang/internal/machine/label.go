package machine

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A labelCache spares a worker the shared table for the notes that it met last.
type labelCache []cachedLabel

type cachedLabel struct {
	notes []uint64
	id    system.LabelID
}

const labelCacheBits = 12

func (w *worker) label(notes []uint64) system.LabelID {
	if w.cache == nil {
		w.cache = make(labelCache, 1<<labelCacheBits)
	}
	var hash uint64
	for _, word := range notes {
		hash = (hash + word + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	entry := &w.cache[hash%(1<<labelCacheBits)]
	if entry.notes == nil || !slices.Equal(entry.notes, notes) {
		entry.notes, entry.id = append(slices.Grow(entry.notes[:0], 1), notes...), w.intern(notes)
	}
	return entry.id
}

func (p *program) intern(notes []uint64) system.LabelID {
	key, _ := binary.Append(nil, binary.LittleEndian, notes)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	id, known := p.labelIDs[string(key)]
	if !known {
		id = system.LabelID(len(p.labels))
		p.labels, p.labelIDs[string(key)] = append(p.labels, p.labelOf(p.story(notes))), id
	}
	return id
}

func (p *program) labelOf(s *story) system.Label {
	label := system.Label{Cut: s.Label.Cut, Shift: s.Shift}
	for i, move := range s.Moves {
		if move.Kind != system.Starts {
			label.Movers = append(label.Movers, move.Mover)
			p.classify(&label, move, s.strong[i])
		}
		if !p.detail.Mail {
			continue
		}
		if got := move.Received; got != nil && got.Fate != system.Forged {
			label.Received = append(label.Received, got.Key())
		}
		for _, sent := range move.Sent {
			if sent.Fate != system.Unsent {
				label.Sent = append(label.Sent, sent.Message.Name)
			}
		}
	}
	if p.detail.Picks {
		// Movers choose before any of them draws, and what befalls messages comes last.
		label.Picks = slices.Concat([]system.Pick{{Branch: s.moved}}, s.chose, s.drew)
		if len(s.drew) == 0 || s.drew[0].Among == 0 {
			label.Picks = append(label.Picks, system.Pick{Branch: s.fates})
		}
	}
	return label
}

// classify adds the fairness classes of a move.
func (p *program) classify(label *system.Label, move system.Move, strong bool) {
	assumed := p.layout.Assumptions
	who := "the top level"
	if move.Process != system.TopLevel {
		who = p.info.Processes[move.Process]
	}
	take := func(class system.Class) {
		label.Takes = append(label.Takes, class)
		if !move.Optional {
			label.Enables = append(label.Enables, class)
		}
	}
	fair := func(class system.Class) {
		class.Strong = class.Strong || assumed.Fairness == "strong"
		if class.Strong || assumed.Fairness != "none" {
			take(class)
		}
	}
	// A link that misbehaves with a message infinitely often also behaves with it.
	behaves := func(class system.Class, does bool) {
		class.Strong = true
		if does {
			label.Takes = append(label.Takes, class)
		} else {
			label.Owes = append(label.Owes, class)
		}
	}
	switch got := move.Received; {
	case move.Kind == system.Crashes, move.Kind == system.Misses, move.Kind == system.Tampers:
	case move.Kind == system.Restarts:
		take(system.Class{Name: "the restart of " + who})
	case got == nil:
		// A timeout that fires early is optional, yet it is the action that would be due later.
		fair(system.Class{Name: who})
		if !move.Optional || move.Kind == system.TimesOut {
			instance := instanceClass(who, move)
			instance.Strong = strong
			fair(instance)
		}
	case got.Fate == system.Forged:
		fair(system.Class{Name: who})
	default:
		fair(system.Class{Name: who})
		fair(p.receiptClass("", *got))
		if assumed.Network.Duplicating {
			behaves(p.receiptClass("the removal of ", *got), got.Fate != system.Kept)
		}
	}
	for _, sent := range move.Sent {
		if assumed.Network.Lossy && (sent.Fate == system.Normal || sent.Fate == system.Lost) {
			delivery := system.ClassOf("the delivery of ", []system.Value{sent.Message}, p.link(sent))
			behaves(delivery, sent.Fate == system.Normal)
		}
	}
}

// receiptClass names a message that can be received. On a FIFO link the head stands
// for its message: if never taken, it stays the head.
func (p *program) receiptClass(prefix string, e system.Envelope) system.Class {
	if !p.layout.Assumptions.Network.Unordered {
		return system.Class{Name: prefix + "the next message" + p.link(e)}
	}
	return system.ClassOf(prefix, []system.Value{e.Message}, p.link(e))
}

func (p *program) link(e system.Envelope) string {
	return fmt.Sprintf(" from %s to %s", p.info.Processes[e.From], p.info.Processes[e.To])
}

func instanceClass(who string, move system.Move) system.Class {
	name := "the action " + move.Action // a process may have the same name
	if move.Process != system.TopLevel {
		name = who + "." + move.Action
	}
	if len(move.Args) == 0 {
		return system.Class{Name: name}
	}
	args := make([]system.Value, len(move.Args))
	for i, arg := range move.Args {
		args[i] = arg.Value
	}
	return system.ClassOf(name+"(", args, ")")
}
