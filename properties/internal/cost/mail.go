package cost

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
)

// A key numbers a model.Envelope.Key.
type key uint32

// A letter is a message in a state: its key, and whether it can be received there.
type letter uint32

func (l letter) key() key         { return key(l >> 1) }
func (l letter) receivable() bool { return l&1 != 0 }

// An effect is what an edge does to the messages that were in flight before it.
type effect struct {
	taken []key
	shift int64 // of their epochs
}

type shiftedKey struct {
	key key
	by  int64
}

// mail is the messages in flight in each state of the subject.
type mail struct {
	firsts  []uint64
	letters []letter
	most    int // in one state

	// The first effects are those of the labels. A label says neither that a
	// message was left in place nor how epochs moved, so where that may matter
	// an edge has, in special, the index of its own effect.
	effects []effect
	special []uint32
	shifted map[shiftedKey]key
}

func (m *mail) in(state explorer.ID) []letter { return m.letters[m.firsts[state]:m.firsts[state+1]] }

func (m *mail) effect(edge int, label model.LabelID) effect {
	if m.special != nil && m.special[edge] != 0 {
		return m.effects[m.special[edge]]
	}
	return m.effects[label]
}

type mailReader struct {
	*mail
	course     *course
	narrator   model.Narrator
	duplicates bool
	keys       map[string]key
	dated      map[key]bool // whether the message has an epoch
	effectIDs  map[string]uint32
}

func (c *course) readMail(ctx context.Context) (*mail, error) {
	narrator, err := c.subject.System.Narrator()
	if err != nil {
		return nil, err
	}
	defer narrator.Close()
	r := mailReader{
		mail: &mail{shifted: map[shiftedKey]key{}}, course: c, narrator: narrator,
		duplicates: strings.Contains(c.subject.System.Info().Assumptions.Network, "duplicating"),
		keys:       map[string]key{}, dated: map[key]bool{}, effectIDs: map[string]uint32{},
	}
	for _, label := range c.labels {
		var taken []key
		for _, text := range label.Received {
			taken = append(taken, r.keyOf(text))
		}
		r.effects = append(r.effects, effect{taken: taken})
	}
	budget := c.Budget()
	c.cleanups = append(c.cleanups, func() { explorer.Free(budget, r.letters) })
	if r.firsts, err = array[uint64](c, c.Len()+1); err != nil {
		return nil, err
	}
	for state := range explorer.ID(c.Len()) {
		if err := stopped(ctx, state); err != nil {
			return nil, err
		}
		if err := r.read(ctx, state); err != nil {
			return nil, err
		}
	}
	return r.mail, nil
}

func (r *mailReader) keyOf(text string) key {
	k, known := r.keys[text]
	if !known {
		k = key(len(r.keys))
		r.keys[text] = k
	}
	return k
}

func (r *mailReader) read(ctx context.Context, state explorer.ID) (err error) {
	c := r.course
	envelopes := r.narrator.Show(c.State(state)).Mail
	if r.letters, err = explorer.Extend(c.Budget(), r.letters, len(envelopes)); err != nil {
		return err
	}
	r.firsts[state+1], r.most = uint64(len(r.letters)), max(r.most, len(envelopes))
	letters, special := r.in(state), false
	first, end := c.Edges(state)
	for i, envelope := range envelopes {
		k := r.keyOf(envelope.Key())
		dated, known := r.dated[k]
		if !known {
			dated = envelope.Message.Shifted(1).String() != envelope.Message.String()
			r.dated[k] = dated
		}
		letters[i], special = letter(k<<1), special || dated || r.duplicates
		for edge := first; edge < end; edge++ {
			if label := c.Label(edge); slices.Contains(r.effects[label].taken, k) && slices.ContainsFunc(c.labels[label].Movers, mustReceive) {
				letters[i] |= 1
			}
		}
	}
	if !special {
		return nil
	}
	return r.readEffects(ctx, state, envelopes)
}

func mustReceive(m model.Mover) bool { return m.Kind == model.Receives && !m.Optional }

func (r *mailReader) readEffects(ctx context.Context, state explorer.ID, envelopes []model.Envelope) error {
	c := r.course
	steps, _, err := r.narrator.Steps(ctx, c.State(state))
	if err == nil && r.special == nil {
		r.special, err = array[uint32](c, c.EdgeCount())
	}
	if err != nil {
		return err
	}
	first, end := c.Edges(state)
	for i, step := range steps[:end-first] {
		e := effect{shift: step.Shift}
		for _, move := range step.Moves {
			if move.Received != nil && move.Received.Fate == model.Normal {
				e.taken = append(e.taken, r.keyOf(move.Received.Key()))
			}
		}
		name := fmt.Sprint(e)
		if r.effectIDs[name] == 0 {
			r.effectIDs[name], r.effects = uint32(len(r.effects)), append(r.effects, e)
		}
		r.special[first+i] = r.effectIDs[name]
		for j, envelope := range envelopes {
			from := shiftedKey{r.in(state)[j].key(), e.shift}
			if _, known := r.shifted[from]; !known {
				envelope.Message = envelope.Message.Shifted(-e.shift)
				r.shifted[from] = r.keyOf(envelope.Key())
			}
		}
	}
	return nil
}
