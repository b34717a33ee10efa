package inclusion

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mc/mc/model/system"
)

// A monitor follows the other system of one property, in one layout of the product. Its methods are
// the slow path, which workers cache. They are safe for concurrent use.
type monitor struct {
	*system.Inclusion
	*other
	product  *product
	index    int // among the monitors of the product
	property int
	// field is where a state has the number of its set. With a whole mapping it is empty, since the set
	// is just the observed state.
	field field
	// numbered has the set of each number so far. Layouts that give the numbers one width share it.
	numbered map[uint64]*Set
	// observations caches decoded.
	observations map[string]int
}

// other is the other system, with all that is known of it. One of abstract and object is set.
type other struct {
	mutex    sync.Mutex
	abstract *abstract
	object   *object
}

// The number of a set is a part of its hash, so it does not depend on which worker met the set first.
// If two sets get one number, the field is outgrown.
const (
	wideBits = 64
	// settled is the number after a failure. Nothing more is checked on that run.
	settled = 0
	// beforeStart is the number of the set before the start state. No state has it.
	beforeStart = 1
)

// narrowBits is the width of a number at first. Tests make it less.
var narrowBits = 32

// A field is some bits of a state. It may span two words.
type field struct{ offset, width uint }

func (f field) get(state system.State) uint64 {
	word, shift := f.offset/64, f.offset%64
	value := state[word] >> shift
	if shift+f.width > 64 {
		value |= state[word+1] << (64 - shift)
	}
	return value << (64 - f.width) >> (64 - f.width)
}

// flip changes the field from one value to another, given their exclusive or.
func (f field) flip(state system.State, change uint64) {
	word, shift := f.offset/64, f.offset%64
	state[word] ^= change << shift
	if shift+f.width > 64 {
		state[word+1] ^= change >> (64 - shift)
	}
}

// A transition is what becomes of a set on one edge.
type transition struct {
	to      uint64
	problem *system.Problem
}

func (m *monitor) isWhole() bool { return m.Mapping != nil && m.Mapping.Whole }

func (m *monitor) setOf(ctx context.Context, number uint64) (*Set, error) {
	if m.numbered[number] == nil && number == beforeStart {
		var start *Set
		var err error
		if m.object != nil {
			start, err = m.object.start(ctx)
		} else {
			start, err = m.abstract.start(ctx)
		}
		if err != nil {
			return nil, err
		}
		m.numbered[number] = start
	}
	if set := m.numbered[number]; set != nil {
		return set, nil
	}
	return nil, errors.New("internal error: a state has the number of a set that this process has not met")
}

func (m *monitor) numberOf(set *Set) (uint64, error) {
	number := max(set.hash>>(64-m.field.width), beforeStart+1)
	switch known := m.numbered[number]; {
	case known == nil:
		m.numbered[number] = set
	case known != set && m.field.width < wideBits:
		wider := m.product.sizes()
		wider.monitors[m.index].bits = wideBits
		return 0, m.product.outgrown("the number of a set of states of "+m.Other, wider)
	case known != set:
		return 0, fmt.Errorf("two sets of states of %s have the same 64-bit hash, and cannot be told apart", m.Other)
	}
	return number, nil
}

// renumbered returns the number of the set that a state has in an earlier layout.
func (m *monitor) renumbered(earlier *monitor, state system.State) (uint64, error) {
	number := earlier.field.get(state)
	if number == settled || m.field.width == earlier.field.width {
		return number, nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.numberOf(earlier.numbered[number])
}

// arrive judges the set that an edge leads to. If that is empty, refusal says why.
func (m *monitor) arrive(to *Set, refusal func() (string, error)) (transition, error) {
	gap := to.Gap()
	switch {
	case gap != nil && gap.Property == system.RunTimeError:
		// The error is the other system's, so it neither refutes the property nor lets it hold.
		return m.leaveOpen(gap.At, "%s meets a run-time error: %s", m.Other, gap.Message), nil
	case to.Len() > 0 && m.isWhole():
		return transition{}, nil
	case to.Len() > 0:
		number, err := m.numberOf(to)
		return transition{to: number}, err
	case gap != nil:
		return m.leaveOpen(gap.At, "whether %s allows this run is unknown: %s", m.Other, gap.Message), nil
	}
	message, err := refusal()
	return transition{problem: &system.Problem{Property: m.property, Message: message}}, err
}

// leaveOpen returns the transition of an edge that the other system may or may not allow.
func (m *monitor) leaveOpen(at system.Position, format string, args ...any) transition {
	if m.product.onlyRefutes {
		return transition{}
	}
	problem := limit(format, args...)
	problem.At = at
	return transition{problem: problem}
}

// call follows an edge that makes some calls.
func (m *monitor) call(ctx context.Context, number uint64, calls []system.Call) (transition, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	from, err := m.setOf(ctx, number)
	if err != nil {
		return transition{}, err
	}
	// The init blocks of a start run one after another, so their calls are not concurrent.
	together := max(1, len(calls))
	if number == beforeStart {
		together = 1
	}
	info, to := m.product.info, from
	var lists [][]system.Call
	for concurrent := range slices.Chunk(calls, together) {
		if to.Len() == 0 {
			break
		}
		from, lists = to, m.object.byProcess(concurrent)
		if !m.ChecksCalls {
			if misuse := m.object.misuse(info, from, lists); misuse != "" {
				return transition{problem: &system.Problem{Property: system.RunTimeError, Message: misuse}}, nil
			}
		}
		to, err = m.object.step(ctx, from, lists)
		if err != nil {
			return transition{}, err
		}
	}
	return m.arrive(to, func() (string, error) { return m.object.refusal(ctx, info, from, lists) })
}

// observe follows an edge to a state with some packed observation.
func (m *monitor) observe(ctx context.Context, number uint64, observation []uint64) (transition, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	from, err := m.setOf(ctx, number)
	if err != nil {
		return transition{}, m.inAbstract(err)
	}
	t, err := m.observeFrom(ctx, from, observation)
	return t, m.inAbstract(err)
}

// observeBetween is observe for a whole mapping, where the observation of the source gives the set.
func (m *monitor) observeBetween(ctx context.Context, before, after []uint64) (transition, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	source, err := m.restore(ctx, before)
	if err != nil {
		return transition{}, m.inAbstract(err)
	}
	if source == nil {
		// An edge into the source has failed already.
		return m.leaveOpen(system.Position{}, "%s has no state with %s", m.Other, spell(m.Mapping.Decode(before))), nil
	}
	if targets := source.with(m.decoded(after)); source.gap == nil && len(targets) > 0 {
		if fails, err := m.abstract.hasError(ctx, targets[0]); err != nil || !fails {
			return transition{}, m.inAbstract(err) // the common case needs no sets
		}
	}
	from, err := m.abstract.only(ctx, source.state)
	if err != nil {
		return transition{}, m.inAbstract(err)
	}
	t, err := m.observeFrom(ctx, from, after)
	return t, m.inAbstract(err)
}

// restore returns the expanded state of the abstract system that a whole mapping gives, or nil if there is none.
func (m *monitor) restore(ctx context.Context, observation []uint64) (*node, error) {
	if n := m.abstract.observed[m.decoded(observation)]; n != nil {
		return n, m.abstract.expand(ctx, n)
	}
	// It is not known from the edge into it, if that was renamed or was taken by another process.
	state, err := m.abstract.restore(ctx, m.Mapping.Decode(observation))
	if state == nil {
		return nil, err
	}
	return m.abstract.expanded(ctx, string(AppendWords(nil, state)))
}

// decoded returns the number that the abstract system has for a packed observation.
func (m *monitor) decoded(observation []uint64) int {
	number, known := m.observations[string(bytesOf(observation))]
	if !known {
		number = m.abstract.observation(m.Mapping.Decode(observation))
		m.observations[string(bytesOf(observation))] = number
		m.abstract.sets.bytes += nodeBytes + 8*int64(len(observation))
	}
	return number
}

func (m *monitor) observeFrom(ctx context.Context, from *Set, observation []uint64) (transition, error) {
	to, err := m.abstract.step(ctx, from, m.decoded(observation))
	if err != nil {
		return transition{}, err
	}
	return m.arrive(to, func() (string, error) {
		after := bindings(m.Mapping.Variables, m.Mapping.Decode(observation))
		state := from.members[0].state
		if state == origin {
			return fmt.Sprintf("%s cannot start with %s", m.Other, spellBindings(after)), nil
		}
		old, err := m.abstract.mapped(WordsOf(nil, state))
		if err != nil {
			return "", err
		}
		after = changed(bindings(m.Mapping.Variables, old), after)
		return fmt.Sprintf("no step of %s leads to %s", m.Other, spellBindings(after)), nil
	})
}

// inAbstract turns an outgrown layout of the abstract system into one of the product.
func (m *monitor) inAbstract(err error) error {
	tooSmall := outgrownOf(err)
	if _, own := errors.AsType[outgrown](err); own || tooSmall == nil {
		return err
	}
	abstract, err := tooSmall.Wider()
	if err != nil {
		return err
	}
	wider := m.product.sizes()
	wider.monitors[m.index].abstract = abstract.Info().Sizes
	return m.product.outgrown(tooSmall.What+" of "+m.Other, wider)
}

// A leastSet is the renaming of a set that has the least hash, with the indices of the renamings that give it.
type leastSet struct {
	number    uint64
	renamings []int
}

func (m *monitor) least(ctx context.Context, number uint64, renamings []system.Renaming) (leastSet, error) {
	var result leastSet
	if number == settled {
		for i := range renamings {
			result.renamings = append(result.renamings, i)
		}
		return result, nil
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	set, err := m.setOf(ctx, number)
	if err != nil {
		return result, err
	}
	var least *Set
	for i, renaming := range renamings {
		var renamed *Set
		if m.object != nil {
			renamed, err = m.object.renamed(ctx, set, renaming)
		} else {
			renamed, err = m.abstract.renamed(ctx, set, renaming)
		}
		switch {
		case err != nil:
			return result, m.inAbstract(err)
		case least == nil || renamed.hash < least.hash:
			least, result.renamings = renamed, []int{i}
		case renamed == least:
			result.renamings = append(result.renamings, i)
		}
	}
	result.number, err = m.numberOf(least)
	return result, err
}

func bindings(names []string, values []system.Value) []system.Binding {
	list := make([]system.Binding, len(names))
	for i, name := range names {
		list[i] = system.Binding{Name: name, Value: values[i]}
	}
	return list
}

// changed returns the bindings that differ from those before, or all if there are none before.
func changed(before, after []system.Binding) (list []system.Binding) {
	if before == nil {
		return slices.Clone(after)
	}
	for i, b := range after {
		if b.Value.String() != before[i].Value.String() {
			list = append(list, b)
		}
	}
	return list
}

func spellBindings(list []system.Binding) string {
	texts := make([]string, len(list))
	for i, b := range list {
		texts[i] = b.Name + " = " + b.Value.String()
	}
	return strings.Join(texts, ", ")
}
