package inclusion

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mc/mc/model/system"
)

// A journal saves the sets that have a number. The steps between them are worked out again when they are needed.
type journal struct {
	monitors []*monitor
	saved    []map[uint64]bool // by monitor and number
}

// Journal is what system.JournalOf calls.
func (p *program) Journal() system.Journal {
	if !p.hasNumbers {
		return nil
	}
	j := &journal{monitors: p.monitors}
	for range p.monitors {
		j.saved = append(j.saved, map[uint64]bool{beforeStart: true})
	}
	return j
}

// A chunk has some sets of one monitor, and all that they refer to. The names of its fields, at any depth, are
// part of the format of checkpoints.
type chunk struct {
	Monitor int
	Sets    []savedSet
	Members [][]byte
	// Only the situations of an object refer to these. Each of Results has just an Operation and a Result.
	States         [][]system.Binding `json:",omitempty"`
	Calls, Results []system.Call      `json:",omitempty"`
}

type savedSet struct {
	Number  uint64
	Members []int           // indices in the chunk
	Gap     *system.Problem `json:",omitempty"`
}

// chunkBytes is about the size at which a chunk is full. Tests make it less.
var chunkBytes = 4 << 20

func (j *journal) Save(write func([]byte) error) error {
	for i, m := range j.monitors {
		if err := m.save(j.saved[i], write); err != nil {
			return err
		}
	}
	return nil
}

func (m *monitor) save(saved map[uint64]bool, write func([]byte) error) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	b := newChunkBuilder(m)
	flush := func() error {
		if len(b.Sets) == 0 {
			return nil
		}
		data, err := json.Marshal(b.chunk)
		if err != nil {
			return err
		}
		if err := write(data); err != nil {
			return err
		}
		for _, set := range b.Sets {
			saved[set.Number] = true
		}
		b = newChunkBuilder(m)
		return nil
	}
	for number, set := range m.numbered {
		if !saved[number] {
			b.addSet(number, set)
		}
		if b.bytes < chunkBytes {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	return flush()
}

// A chunkBuilder puts each member and each value in its chunk once.
type chunkBuilder struct {
	chunk
	object                 *object // or nil
	bytes                  int
	members                map[*member]int
	states, calls, results map[uint64]bool
}

func newChunkBuilder(m *monitor) *chunkBuilder {
	return &chunkBuilder{
		chunk: chunk{Monitor: m.index}, object: m.object, members: map[*member]int{},
		states: map[uint64]bool{}, calls: map[uint64]bool{}, results: map[uint64]bool{},
	}
}

func (b *chunkBuilder) addSet(number uint64, set *Set) {
	saved := savedSet{Number: number, Gap: set.gap}
	for _, m := range set.members {
		index, known := b.members[m]
		if !known {
			index = len(b.Members)
			b.members[m] = index
			b.addMember(m.state)
		}
		saved.Members = append(saved.Members, index)
	}
	b.Sets = append(b.Sets, saved)
	b.bytes += 64 + 8*set.Len()
}

func (b *chunkBuilder) addMember(state string) {
	b.Members = append(b.Members, []byte(state))
	b.bytes += 2 * len(state)
	if b.object == nil {
		return
	}
	s := situation(state)
	if value, isNew := firstUse(b, b.states, b.object.states, s.state()); isNew {
		b.States = append(b.States, value)
	}
	for i := range s.calls() {
		b.addOpenCall(s.call(i))
	}
}

func (b *chunkBuilder) addOpenCall(open openCall) {
	if !open.done {
		if call, isNew := firstUse(b, b.calls, b.object.calls, open.value); isNew {
			b.Calls = append(b.Calls, call)
		}
	} else if r, isNew := firstUse(b, b.results, b.object.results, open.value); isNew {
		b.Results = append(b.Results, system.Call{Operation: r.operation, Result: r.value})
	}
}

// firstUse returns a value of a table, and whether the chunk lacked it so far.
func firstUse[T any](b *chunkBuilder, used map[uint64]bool, t table[T], hash uint64) (value T, isNew bool) {
	if used[hash] {
		return value, false
	}
	used[hash] = true
	b.bytes += 32 * len(t[hash].text)
	return t[hash].value, true
}

var errOtherSets = errors.New("its sets of states are not those of this system")

func (j *journal) Load(ctx context.Context, data []byte) error {
	var c chunk
	if err := json.Unmarshal(data, &c); err != nil {
		return fmt.Errorf("%w: %w", errOtherSets, err)
	}
	if c.Monitor < 0 || c.Monitor >= len(j.monitors) || j.monitors[c.Monitor].isWhole() {
		return errOtherSets
	}
	return j.monitors[c.Monitor].load(ctx, &c, j.saved[c.Monitor])
}

func (m *monitor) load(ctx context.Context, c *chunk, saved map[uint64]bool) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var sets *Sets
	var err error
	if m.object != nil {
		sets, err = m.object.sets, m.object.load(c)
	} else {
		sets, err = m.abstract.sets, m.abstract.open(ctx)
	}
	if err != nil {
		return err
	}
	for i, each := range c.Sets {
		if err := sets.poll(ctx, i); err != nil {
			return err
		}
		// A saved set is closed under hidden steps already.
		targets := sets.shown.reset()
		for _, index := range each.Members {
			if index < 0 || index >= len(c.Members) {
				return errOtherSets
			}
			targets.Add(c.Members[index])
		}
		if number, err := m.numberOf(sets.intern(targets.members, each.Gap)); err != nil || number != each.Number {
			return errOtherSets
		}
		saved[each.Number] = true
	}
	return nil
}

// load adds the values of a chunk, and makes sure that its situations refer to no others.
func (o *object) load(c *chunk) error {
	var failures []error
	note := func(_ uint64, err error) {
		if err != nil {
			failures = append(failures, err)
		}
	}
	for _, state := range c.States {
		note(o.addState(state))
	}
	for _, call := range c.Calls {
		note(o.addCall(call))
	}
	for _, r := range c.Results {
		note(o.addResult(r.Operation, r.Result))
	}
	for _, member := range c.Members {
		if !o.knows(situation(member)) {
			return errOtherSets
		}
	}
	return errors.Join(failures...)
}

func (o *object) knows(s situation) bool {
	if len(s)%callBytes != stateBytes {
		return false
	}
	_, known := o.states[s.state()]
	for i := 0; i < s.calls() && known; i++ {
		if call := s.call(i); call.done {
			_, known = o.results[call.value]
		} else {
			_, known = o.calls[call.value]
		}
	}
	return known
}
