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

// A message is one in flight in a state: its key, and whether it can be received there.
type message uint32

func (l message) key() key         { return key(l >> 1) }
func (l message) receivable() bool { return l&1 != 0 }

// An effect is what an edge does to the messages that were in flight before it.
type effect struct {
	taken []key
	shift int64 // of their epochs
}

type shiftedKey struct {
	key key
	by  int64
}

// inFlight has the messages in flight in each state of the input.
type inFlight struct {
	firsts   []uint64
	messages []message
	most     int // in one state

	// The first effects are those of the labels. A label says neither that a
	// message was left in place nor how epochs moved, so where that may matter
	// an edge has, in special, the index of its own effect.
	effects []effect
	special []uint32
	shifted map[shiftedKey]key
}

func (m *inFlight) in(state explorer.ID) []message {
	return m.messages[m.firsts[state]:m.firsts[state+1]]
}

func (m *inFlight) effect(edge int, label system.LabelID) effect {
	if m.special != nil && m.special[edge] != 0 {
		return m.effects[m.special[edge]]
	}
	return m.effects[label]
}

// A messageReader has narrators describe a batch of states, side by side since they
// are slow, and then records what they said.
type messageReader struct {
	*inFlight
	graph      *pricedGraph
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

const batchStates = 256 // states for each narrator

func (c *pricedGraph) readMessages(ctx context.Context) (_ *inFlight, err error) {
	r := messageReader{
		inFlight: &inFlight{shifted: map[shiftedKey]key{}}, graph: c,
		keys: map[string]key{}, effectIDs: map[effectName]uint32{},
		duplicates: strings.Contains(c.input.System.Info().Assumptions.Network, "duplicating"),
	}
	for range min(c.input.Options.Workers, 1+c.Len()/(16*batchStates)) {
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
	c.cleanups = append(c.cleanups, func() { memory.Free(budget, r.messages) })
	r.firsts, err = array[uint64](c, c.Len()+1)
	if err != nil {
		return nil, err
	}
	descriptions := make([]description, batchStates*len(r.narrators))
	for first := 0; first < c.Len(); first += len(descriptions) {
		descriptions = descriptions[:min(len(descriptions), c.Len()-first)]
		if err := r.describeAll(ctx, first, descriptions); err != nil {
			return nil, err
		}
		for i, d := range descriptions {
			if err := r.record(explorer.ID(first+i), d); err != nil {
				return nil, err
			}
		}
	}
	return r.inFlight, nil
}

func (r *messageReader) describeAll(ctx context.Context, first int, descriptions []description) error {
	errs := make([]error, len(r.narrators))
	var jobs sync.WaitGroup
	for n, narrator := range r.narrators {
		jobs.Go(func() {
			end := min((n+1)*batchStates, len(descriptions))
			for i := n * batchStates; i < end && cmp.Or(errs[n], ctx.Err()) == nil; i++ {
				descriptions[i], errs[n] = r.describe(ctx, narrator, r.graph.State(explorer.ID(first+i)))
			}
		})
	}
	jobs.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

func (r *messageReader) describe(
	ctx context.Context, narrator system.Narrator, state system.State,
) (d description, err error) {
	d.envelopes = narrator.Show(state).Messages
	special := false
	for _, envelope := range d.envelopes {
		d.keys = append(d.keys, envelope.Key())
		special = special || r.duplicates || envelope.Message.Dated()
	}
	if special {
		d.steps, _, err = narrator.Steps(ctx, state)
	}
	return d, err
}

func (r *messageReader) keyOf(text string) key {
	k, known := r.keys[text]
	if !known {
		k = key(len(r.keys))
		r.keys[text] = k
	}
	return k
}

func (r *messageReader) keysOf(texts []string) (keys []key) {
	for _, text := range texts {
		keys = append(keys, r.keyOf(text))
	}
	return keys
}

func (r *messageReader) record(state explorer.ID, d description) (err error) {
	c := r.graph
	r.messages, err = memory.Extend(c.Budget(), r.messages, len(d.keys))
	if err != nil {
		return err
	}
	r.firsts[state+1] = uint64(len(r.messages))
	r.most = max(r.most, len(d.keys))
	messages := r.in(state)
	first, end := c.Edges(state)
	for i, text := range d.keys {
		k := r.keyOf(text)
		messages[i] = message(k << 1)
		for edge := first; edge < end; edge++ {
			label := c.Label(edge)
			takes := slices.Contains(r.effects[label].taken, k)
			if takes && slices.ContainsFunc(c.labels[label].Movers, mustReceive) {
				messages[i] |= 1
			}
		}
	}
	if len(d.steps) > 0 && r.special == nil {
		r.special, err = array[uint32](c, c.EdgeCount())
		if err != nil {
			return err
		}
	}
	for i, step := range d.steps[:min(len(d.steps), end-first)] {
		r.special[first+i] = r.effectOf(step)
		for j, envelope := range d.envelopes {
			from := shiftedKey{messages[j].key(), step.Shift}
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
func (r *messageReader) effectOf(step system.Step) uint32 {
	var taken []string
	for _, move := range step.Moves {
		if move.Received != nil && move.Received.Delivery == system.Normal {
			taken = append(taken, move.Received.Key())
		}
	}
	name := effectName{strings.Join(taken, "\n"), step.Shift}
	if r.effectIDs[name] == 0 {
		r.effectIDs[name] = uint32(len(r.effects))
		r.effects = append(r.effects, effect{r.keysOf(taken), step.Shift})
	}
	return r.effectIDs[name]
}
