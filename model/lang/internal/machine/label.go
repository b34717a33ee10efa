package machine

import (
	"encoding/binary"
	"slices"

	"github.com/mc/mc/model/internal/step"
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
	labeller := p.labeller()
	for i := range s.Moves {
		labeller.Add(&label, &s.Moves[i], s.strong[i])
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

func (p *program) labeller() step.Labeller {
	assumed := p.layout.Assumptions
	return step.Labeller{
		Processes:   p.info.Processes,
		Fairness:    step.Fairness(assumed.Fairness),
		Lossy:       assumed.Network.Lossy,
		Duplicating: assumed.Network.Duplicating,
		Unordered:   assumed.Network.Unordered,
		Messages:    p.detail.Mail,
	}
}
