// Package inclusion decides whether what is observed of a run is allowed by another system. Beside the
// run it keeps the set of states that the other system could be in, closed under that system's hidden
// steps. The run is allowed for as long as the set is not empty.
//
// [Sets] is that algorithm. [Product] applies it to every run of a system, for refinement and linearizability.
package inclusion

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mc/mc/model/system"
)

// Steps adds to a list the states that some steps of the other system lead to from one state.
// A state is any bytes that are equal exactly for equal states.
type Steps func(ctx context.Context, state string, to *Targets) error

// Sets interns the states of the other system and the sets of them, and caches the steps between
// sets. No result depends on the order of earlier calls. It is for one goroutine.
type Sets struct {
	hidden  Steps
	members map[string]*member
	sets    map[uint64][]*Set // by hash
	bytes   int64
	// mark is on the members of the set that is being made.
	mark uint64
	// shown and unseen are reused for the targets of observed and of hidden steps.
	shown, unseen Targets
}

// A member is a state of the other system.
type member struct {
	state string
	hash  uint64
	mark  uint64
	// hidden has the targets of its hidden steps, and gap says why some may be missing. Both are valid once expanded.
	hidden   []*member
	gap      *system.Problem
	expanded bool
}

// What an entry of each table takes beyond its contents, in bytes.
const memberBytes, setBytes, stepBytes = 160, 384, 64

// New returns empty tables for a system with some hidden steps, or with none if hidden is nil.
func New(hidden Steps) *Sets {
	s := &Sets{hidden: hidden}
	s.shown.sets, s.unseen.sets = s, s
	s.Forget()
	return s
}

// A Set is the states that the other system could be in. Equal sets of one Sets are the same pointer.
type Set struct {
	members []*member // in the order of compareMembers
	hash    uint64
	gap     *system.Problem
	steps   map[string]*Set // by event
}

// Len is the number of states.
func (s *Set) Len() int { return len(s.members) }

// States yields the states, in an order that depends only on their bytes.
func (s *Set) States() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, m := range s.members {
			if !yield(m.state) {
				return
			}
		}
	}
}

// Gap says why states may be missing from the set, or returns nil. A set inherits the gap of
// those that it was made from. An empty set with a gap refutes nothing.
func (s *Set) Gap() *system.Problem { return s.gap }

// Targets collects the states that some steps lead to.
type Targets struct {
	sets    *Sets
	members []*member
	gap     *system.Problem
}

// Add adds a copy of a state. Repeats do no harm.
func (t *Targets) Add(state []byte) {
	m := t.sets.members[string(state)]
	if m == nil {
		m = &member{state: string(state), hash: xxhash.Sum64(state)}
		t.sets.members[m.state] = m
		t.sets.bytes += memberBytes + int64(len(state))
	}
	t.members = append(t.members, m)
}

// Miss notes that a step could not be followed, because of a run-time error, a bound or a limit.
func (t *Targets) Miss(why *system.Problem) { t.gap = graver(t.gap, why) }

func (t *Targets) reset() *Targets {
	t.members, t.gap = t.members[:0], nil
	return t
}

// graver picks one of two gaps, whichever comes first: an error before a limit.
func graver(a, b *system.Problem) *system.Problem {
	if a == nil || b != nil && compareGaps(b, a) < 0 {
		return b
	}
	return a
}

func compareGaps(a, b *system.Problem) int {
	return cmp.Or(cmp.Compare(b.Property, a.Property), strings.Compare(a.Message, b.Message),
		strings.Compare(a.At.String(), b.At.String()))
}

// Close returns the set of the states that list adds, and of all that hidden steps lead to from them.
// Like Step, it returns a *system.MemoryError if the tables outgrow the system.Memory of the context.
func (s *Sets) Close(ctx context.Context, list func(to *Targets) error) (*Set, error) {
	if err := list(s.shown.reset()); err != nil {
		return nil, err
	}
	return s.closure(ctx, &s.shown)
}

// Step returns the set after an event. For each state, shows gives the steps that the event could be.
// Equal events must have equal steps, since the result is cached. That of a nil event is not.
func (s *Sets) Step(ctx context.Context, from *Set, event []byte, shows Steps) (*Set, error) {
	if to := from.steps[string(event)]; to != nil && event != nil {
		return to, nil
	}
	targets := s.shown.reset()
	targets.gap = from.gap
	for i, m := range from.members {
		if err := s.poll(ctx, i); err != nil {
			return nil, err
		}
		if err := shows(ctx, m.state, targets); err != nil {
			return nil, err
		}
	}
	to, err := s.closure(ctx, targets)
	if err == nil && event != nil {
		if from.steps == nil {
			from.steps = map[string]*Set{}
		}
		from.steps[string(event)] = to
		s.bytes += stepBytes + int64(len(event))
	}
	return to, err
}

// Union returns the set of the states that are in any of some sets.
func (s *Sets) Union(ctx context.Context, sets ...*Set) (*Set, error) {
	return s.Close(ctx, func(to *Targets) error {
		for _, set := range sets {
			to.members = append(to.members, set.members...)
			to.Miss(set.gap)
		}
		return nil
	})
}

// closure adds what hidden steps lead to, and interns the result.
func (s *Sets) closure(ctx context.Context, targets *Targets) (*Set, error) {
	s.mark++
	add := func(list, more []*member) []*member {
		for _, m := range more {
			if m.mark != s.mark {
				m.mark = s.mark
				list = append(list, m)
			}
		}
		return list
	}
	targets.members = add(targets.members[:0], targets.members)
	for i := 0; i < len(targets.members) && s.hidden != nil; i++ {
		m := targets.members[i]
		if err := s.poll(ctx, i); err != nil {
			return nil, err
		}
		if err := s.expand(ctx, m); err != nil {
			return nil, err
		}
		targets.members = add(targets.members, m.hidden)
		targets.Miss(m.gap)
	}
	return s.intern(targets.members, targets.gap), s.poll(ctx, 0)
}

func (s *Sets) expand(ctx context.Context, m *member) error {
	if m.expanded {
		return nil
	}
	if err := s.hidden(ctx, m.state, s.unseen.reset()); err != nil {
		return err
	}
	m.hidden, m.gap, m.expanded = slices.Clone(s.unseen.members), s.unseen.gap, true
	s.bytes += 8 * int64(len(m.hidden))
	return nil
}

func compareMembers(a, b *member) int {
	if a.hash != b.hash {
		return cmp.Compare(a.hash, b.hash)
	}
	return strings.Compare(a.state, b.state)
}

func (s *Sets) intern(members []*member, gap *system.Problem) *Set {
	slices.SortFunc(members, compareMembers)
	var digest xxhash.Digest
	digest.Reset()
	var word [8]byte
	for _, m := range members {
		binary.LittleEndian.PutUint64(word[:], m.hash)
		_, _ = digest.Write(word[:])
	}
	_, _ = digest.WriteString(gapKey(gap))
	hash := digest.Sum64()
	for _, set := range s.sets[hash] {
		if (set.gap == gap || gapKey(set.gap) == gapKey(gap)) && slices.Equal(set.members, members) {
			return set
		}
	}
	set := &Set{members: slices.Clone(members), hash: hash, gap: gap}
	s.sets[hash] = append(s.sets[hash], set)
	s.bytes += setBytes + 8*int64(len(members))
	return set
}

// gapKey tells the gaps of sets apart. It leaves out the file, whose path may change before a search is resumed.
func gapKey(gap *system.Problem) string {
	if gap == nil {
		return ""
	}
	return fmt.Sprintf("%d %d:%d %s", gap.Property, gap.At.Line, gap.At.Column, gap.Message)
}

// leastMemory is what the tables may take however low the limit is, in bytes.
const leastMemory = 8 << 20

// poll returns the limit that is reached, if any. It looks only at every so many turns of a loop.
func (s *Sets) poll(ctx context.Context, turn int) error {
	if turn%64 != 0 {
		return nil
	}
	// The tables are on the Go heap, where as much again is garbage, and the search needs room too.
	if s.bytes > max(system.Memory(ctx)/3, leastMemory) {
		return &system.MemoryError{What: "keeping the states that the other system could be in"}
	}
	return ctx.Err()
}

// Bytes estimates the memory that the tables take.
func (s *Sets) Bytes() int64 { return s.bytes }

// Forget drops all states, sets and steps. No set from before may be used again.
func (s *Sets) Forget() {
	s.members, s.sets = map[string]*member{}, map[uint64][]*Set{}
	s.shown.members, s.unseen.members, s.bytes = nil, nil, 0
}

// AppendWords appends the bytes of a packed state, for Targets.Add.
func AppendWords(state []byte, words []uint64) []byte {
	for _, word := range words {
		state = binary.LittleEndian.AppendUint64(state, word)
	}
	return state
}

// WordsOf undoes AppendWords. It appends to words.
func WordsOf(words []uint64, state string) []uint64 {
	for ; len(state) >= 8; state = state[8:] {
		words = append(words, binary.LittleEndian.Uint64([]byte(state[:8])))
	}
	return words
}
