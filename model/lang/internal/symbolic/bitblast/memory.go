package bitblast

import (
	"iter"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
)

// bits is one word of a region.
type bits [64]circuit.Bit

// A memory has the words of the target and of the cells that a path has written. The words never
// change, so that paths can share them. Word i of the target has the key i, and of the cells ^i.
type memory map[int]*bits

func key(region core.Region, word int) int {
	if region == core.Cells {
		return ^word
	}
	return word
}

func (mem memory) clone() memory {
	copied := make(memory, len(mem))
	maps.Copy(copied, mem)
	return copied
}

// keys come in order, so that the gates, and so the work, are the same each time.
func (mem memory) keys() []int { return slices.Sorted(maps.Keys(mem)) }

var zeros bits

func (m *Machine) word(mem memory, key int) *bits {
	switch {
	case mem[key] != nil:
		return mem[key]
	case key < 0:
		return &zeros
	}
	return &m.source[key]
}

func (m *Machine) load(mem memory, region core.Region, offset, width int) circuit.Word {
	return circuit.Unsigned(width, func(i int) circuit.Bit {
		at := offset + i
		switch region {
		case core.Source:
			return m.source[at/64][at%64]
		case core.Facts:
			return m.facts[at]
		}
		return m.word(mem, key(region, at/64))[at%64]
	})
}

func (m *Machine) store(p *path, region core.Region, offset, width int, x circuit.Word) {
	if region == core.Facts {
		// Facts outlive the run that stores them, so they belong to no path.
		for i := range width {
			m.facts[offset+i] = m.Ite(m.here(p), x.Bit(i), m.facts[offset+i])
		}
		return
	}
	var word *bits
	for i := range width {
		at := offset + i
		if word == nil || at%64 == 0 {
			word = new(*m.word(p.memory, key(region, at/64)))
			p.memory[key(region, at/64)] = word
		}
		word[at%64] = x.Bit(i)
	}
}

// merge returns the memory that is then where cond is true, and otherwise elsewhere.
func (m *Machine) merge(cond circuit.Bit, then, otherwise memory) memory {
	merged := then.clone()
	maps.Copy(merged, otherwise)
	for _, key := range merged.keys() {
		m.work()
		a, b := m.word(then, key), m.word(otherwise, key)
		if a == b {
			continue
		}
		word := new(bits)
		for i := range word {
			word[i] = m.Ite(cond, a[i], b[i])
		}
		merged[key] = word
	}
	return merged
}

// eachPlace calls visit with each field that a LoadAt or a StoreAt may reach, with the bits of it that it does reach.
func (m *Machine) eachPlace(s *core.Stmt, visit func(offset, width int, reached circuit.Word)) {
	mask, end := m.value(s.Args[1]), s.Offset+s.Width
	m.eachValue(s.Args[0], int64(s.Offset), int64(end-1), func(offset int, is circuit.Bit) {
		reached := m.Select(is, mask, circuit.Const(0))
		visit(offset, min(len(mask), end-offset), reached)
	})
}

func (m *Machine) loadAt(p *path, s *core.Stmt) circuit.Word {
	loaded := circuit.Const(0)
	m.eachPlace(s, func(offset, width int, reached circuit.Word) {
		field := m.load(p.memory, s.Region, offset, width)
		loaded = circuit.Bitwise(m.Or, loaded, circuit.Bitwise(m.And, field, reached))
	})
	return loaded
}

func (m *Machine) storeAt(p *path, s *core.Stmt) {
	x := m.value(s.X)
	m.eachPlace(s, func(offset, width int, reached circuit.Word) {
		old := m.load(p.memory, s.Region, offset, width)
		field := circuit.Unsigned(width, func(i int) circuit.Bit { return m.Ite(reached.Bit(i), x.Bit(i), old.Bit(i)) })
		m.store(p, s.Region, offset, width, field)
	})
}

// A Target is the state that a run has made, with the fields past its end.
type Target struct {
	machine *Machine
	memory  memory
}

// Unchanged returns the target that is a copy of the source.
func (m *Machine) Unchanged() Target { return Target{machine: m} }

// Bit returns one bit of the target.
func (t Target) Bit(i int) circuit.Bit { return t.machine.word(t.memory, i/64)[i%64] }

// Changes yields the bits that may differ from the source's, in order.
func (t Target) Changes() iter.Seq2[int, circuit.Bit] {
	return func(yield func(int, circuit.Bit) bool) {
		for _, key := range t.memory.keys() {
			for i, b := range t.memory[key] {
				if key >= 0 && b != t.machine.source[key][i] && !yield(64*key+i, b) {
					return
				}
			}
		}
	}
}

// With returns the target that takes the changes of another where cond is true.
// Where both change a bit, the result has the exclusive or of their changes.
func (t Target) With(cond circuit.Bit, other Target) Target {
	m, p := t.machine, newPath(t.memory)
	for i, b := range other.Changes() {
		source := m.source[i/64][i%64]
		if t.Bit(i) != source {
			b = m.Xor(t.Bit(i), m.Xor(b, source))
		}
		m.store(p, core.Target, i, 1, circuit.Truth(m.Ite(cond, b, t.Bit(i))))
	}
	return Target{m, p.memory}
}
