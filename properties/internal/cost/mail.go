package cost

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A key numbers a system.Envelope.Key.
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

// mail is the messages in flight in each state of the input.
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

func (m *mail) effect(edge int, label system.LabelID) effect {
	if m.special != nil && m.special[edge] != 0 {
		return m.effects[m.special[edge]]
	}
	return m.effects[label]
}

// A mailReader has narrators describe a stretch of states, side by side since they
// are slow, and then files what they said.
type mailReader struct {
	*mail
	course     *course
	narrators  []system.Narrator
	duplicates bool
	keys       map[string]key
	effectIDs  map[effectName]uint32
}

// A description is what a narrator says of a state. It has steps only if the
// labels do not say enough.
type description struct {
	envelopes []system.Envelope
	keys      []string
	steps     []system.Step
}

type effectName struct {
	taken string
	shift int64
}

const stretch = 256 // states for each narrator

func (c *course) readMail(ctx context.Context) (_ *mail, err error) {
	r := mailReader{
		mail: &mail{shifted: map[shiftedKey]key{}}, course: c, keys: map[string]key{}, effectIDs: map[effectName]uint32{},
		duplicates: strings.Contains(c.input.System.Info().Assumptions.Network, "duplicating"),
	}
	for range min(c.input.Options.Workers, 1+c.Len()/(16*stretch)) {
		narrator, err := c.input.System.Narrator()
		if err != nil {
			return nil, err
		}
		defer narrator.Close()
		r.narrators = append(r.narrators, narrator)
	}
	for _, label := range c.labels {
		r.effects = append(r.effects, effect{taken: r.keysOf(label.Received)})
	}
	budget := c.Budget()
	c.cleanups = append(c.cleanups, func() { memory.Free(budget, r.letters) })
	if r.firsts, err = array[uint64](c, c.Len()+1); err != nil {
		return nil, err
	}
	descriptions := make([]description, stretch*len(r.narrators))
	for first := 0; first < c.Len(); first += len(descriptions) {
		descriptions = descriptions[:min(len(descriptions), c.Len()-first)]
		if err := r.describeAll(ctx, first, descriptions); err != nil {
			return nil, err
		}
		for i, d := range descriptions {
			if err := r.file(explorer.ID(first+i), d); err != nil {
				return nil, err
			}
		}
	}
	return r.mail, nil
}

func (r *mailReader) describeAll(ctx context.Context, first int, descriptions []description) error {
	errs := make([]error, len(r.narrators))
	var jobs sync.WaitGroup
	for n, narrator := range r.narrators {
		jobs.Go(func() {
			for i := n * stretch; i < min((n+1)*stretch, len(descriptions)) && cmp.Or(errs[n], ctx.Err()) == nil; i++ {
				descriptions[i], errs[n] = r.describe(ctx, narrator, r.course.State(explorer.ID(first+i)))
			}
		})
	}
	jobs.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

func (r *mailReader) describe(ctx context.Context, narrator system.Narrator, state system.State) (d description, err error) {
	d.envelopes = narrator.Show(state).Mail
	special := false
	for _, envelope := range d.envelopes {
		d.keys, special = append(d.keys, envelope.Key()), special || r.duplicates || hasEpoch(envelope.Message)
	}
	if special {
		d.steps, _, err = narrator.Steps(ctx, state)
	}
	return d, err
}

func hasEpoch(v system.Value) bool {
	return v.Kind == system.Epoch || slices.ContainsFunc(v.Items, hasEpoch)
}

func (r *mailReader) keyOf(text string) key {
	k, known := r.keys[text]
	if !known {
		k = key(len(r.keys))
		r.keys[text] = k
	}
	return k
}

func (r *mailReader) keysOf(texts []string) (keys []key) {
	for _, text := range texts {
		keys = append(keys, r.keyOf(text))
	}
	return keys
}

func (r *mailReader) file(state explorer.ID, d description) (err error) {
	c := r.course
	if r.letters, err = memory.Extend(c.Budget(), r.letters, len(d.keys)); err != nil {
		return err
	}
	r.firsts[state+1], r.most = uint64(len(r.letters)), max(r.most, len(d.keys))
	letters := r.in(state)
	first, end := c.Edges(state)
	for i, text := range d.keys {
		k := r.keyOf(text)
		letters[i] = letter(k << 1)
		for edge := first; edge < end; edge++ {
			if label := c.Label(edge); slices.Contains(r.effects[label].taken, k) && slices.ContainsFunc(c.labels[label].Movers, mustReceive) {
				letters[i] |= 1
			}
		}
	}
	if len(d.steps) > 0 && r.special == nil {
		if r.special, err = array[uint32](c, c.EdgeCount()); err != nil {
			return err
		}
	}
	for i, step := range d.steps[:min(len(d.steps), end-first)] {
		r.special[first+i] = r.effectOf(step)
		for j, envelope := range d.envelopes {
			from := shiftedKey{letters[j].key(), step.Shift}
			if _, known := r.shifted[from]; !known {
				envelope.Message = envelope.Message.Shifted(-step.Shift)
				r.shifted[from] = r.keyOf(envelope.Key())
			}
		}
	}
	return nil
}

func mustReceive(m system.Mover) bool { return m.Kind == system.Receives && !m.Optional }

// effectOf returns the index of a step's effect.
func (r *mailReader) effectOf(step system.Step) uint32 {
	var taken []string
	for _, move := range step.Moves {
		if move.Received != nil && move.Received.Fate == system.Normal {
			taken = append(taken, move.Received.Key())
		}
	}
	name := effectName{strings.Join(taken, "\n"), step.Shift}
	if r.effectIDs[name] == 0 {
		r.effectIDs[name], r.effects = uint32(len(r.effects)), append(r.effects, effect{r.keysOf(taken), step.Shift})
	}
	return r.effectIDs[name]
}
