package model

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mc/mc/model/system"
)

// A domain is the declared range of one leaf.
type domain struct {
	offset      int
	least, most int64
	at          system.Position
	leaf        *leaf // set by System
}

const maxDomain = 1 << 16

// Domain declares that the field whose address is returned holds least to most,
// inclusive. Leaving the range is a run-time error. Stabilizes and StartAnywhere
// range over the domains.
func Domain[S comparable, T Integer | ~bool](b *Builder[S], field func(*S) *T, least, most T) {
	d := domain{least: numberOf(reflect.ValueOf(least)), most: numberOf(reflect.ValueOf(most)), at: caller()}
	state := new(S)
	var address *T
	if problem := attempt(func() { address = field(state) }); problem != nil {
		b.refuse(d.at, "Domain: %s", problem.Message)
		return
	}
	offset := uintptr(unsafe.Pointer(address)) - uintptr(unsafe.Pointer(state))
	switch {
	case offset >= unsafe.Sizeof(*state):
		b.refuse(d.at, "Domain needs the address of a field of the state")
	case d.least > d.most || uint64(d.most-d.least) >= maxDomain:
		b.refuse(d.at, "a Domain has 1 to %d values, which %v to %v has not", maxDomain, least, most)
	default:
		d.offset = int(offset)
		b.domains = append(b.domains, d)
	}
}

// bindDomains finds each domain's leaf, and notes the bits that its values use.
func (m *goModel[S]) bindDomains() error {
	var scratch cell[S]
	state := scratch.bytes()
	m.domainBits = make([]byte, len(state))
	m.ranged = make([]bool, len(m.shape.leaves))
	slices.SortStableFunc(m.domains, func(a, b domain) int { return a.offset - b.offset })
	for i := range m.domains {
		d := &m.domains[i]
		index := m.shape.leafAt[d.offset]
		if index < 0 || m.ranged[index] {
			return mistake(d.at, "this field cannot have a Domain, or has one already")
		}
		d.leaf, m.ranged[index] = &m.shape.leaves[index], true
		for n := range d.most - d.least + 1 {
			setNumber(d.leaf.in(state), d.least+n)
			for at := d.offset; at < d.offset+int(d.leaf.typ.Size()); at++ {
				m.domainBits[at] |= state[at]
			}
		}
	}
	return nil
}

// watch makes patch stop at changes that might leave a domain or alter an input.
func (m *goModel[S]) watch(p *packing) {
	for i, leaf := range p.leafAt {
		p.slots[i].watched = m.stabilizes && leaf >= 0 && !m.ranged[leaf]
	}
	for _, d := range m.domains {
		for i := d.offset; i < d.offset+int(d.leaf.typ.Size()); i++ {
			switch s := &p.slots[i]; {
			case d.least < 0 || d.most > 0xff:
				s.watched = true
			case m.domainBits[i] == 0:
				s.span = 0
			default:
				s.least, s.span = uint8(d.least), uint8(d.most-d.least)
			}
		}
	}
}

// vet says what is wrong with a state, if anything. Before is nil at the start.
func (m *goModel[S]) vet(before, after []byte) error {
	for _, d := range m.domains {
		if n := numberOf(d.leaf.in(after)); n < d.least || n > d.most {
			return fmt.Errorf("%s is %d, outside its Domain of %d to %d", d.leaf.path, n, d.least, d.most)
		}
	}
	if m.stabilizes && before != nil {
		for i, leaf := range m.shape.leafAt {
			if leaf >= 0 && !m.ranged[leaf] && before[i] != after[i] {
				return fmt.Errorf("%s changed, so Stabilizes needs a Domain for it", m.shape.leaves[leaf].path)
			}
		}
	}
	return nil
}

// scatter gives every field with a domain each of its values, or just the one
// that it has in only.
func (m *goModel[S]) scatter(state []byte, turn *Turn, only []byte) {
	for _, d := range m.domains {
		least, most := d.least, d.most
		if only != nil {
			least = numberOf(d.leaf.in(only))
			most = least
		}
		setNumber(d.leaf.in(state), int64(turn.fork(d.leaf.path, int(least), int(most), false)))
	}
}

func (s *goSystem[S]) Configurations(ctx context.Context) (*system.Space, error) {
	if !s.stabilizes {
		return nil, errors.New("a Go model has configurations only if it declares Stabilizes")
	}
	space := &system.Space{AllStart: s.anywhere && len(s.bounds) == 0}
	for i := range s.domains {
		space.Digits = append(space.Digits, s.digit(&s.domains[i]))
	}
	for i, leaf := range s.shape.leaves {
		if !s.ranged[i] && !slices.Contains(space.Inputs, leaf.place) {
			space.Inputs = append(space.Inputs, leaf.place)
		}
	}

	// One value of each domain is enough to meet every base.
	var corner, base cell[S]
	for _, d := range s.domains {
		setNumber(d.leaf.in(corner.bytes()), d.least)
	}
	w := s.worker(&goProgram[S]{goSystem: s})
	w.only = corner.bytes()
	seen := map[S]bool{}
	var failure *system.Problem
	err := w.start(ctx, func() bool {
		for _, b := range w.branches {
			if failure = b.problem; failure != nil {
				return false
			}
			s.packing.unpack(w.target(&b), base.bytes())
			for _, d := range s.domains {
				setNumber(d.leaf.in(base.bytes()), 0)
			}
			if !seen[base.state] {
				seen[base.state] = true
				space.Bases = append(space.Bases, make(system.State, w.words))
				s.packing.pack(base.bytes(), space.Bases[len(space.Bases)-1])
			}
		}
		return true
	})
	switch {
	case err != nil:
		return nil, err
	case failure != nil:
		return nil, mistake(failure.At, "%s", failure.Message)
	case len(space.Bases) == 0:
		return nil, errors.New("the model has no start state")
	}
	return space, nil
}

func (s *goSystem[S]) digit(d *domain) system.Digit {
	slots := s.packing.slots[d.offset:][:d.leaf.typ.Size()]
	digit := system.Digit{Offset: int(slots[0].offset), Count: uint64(d.most - d.least + 1)}
	for _, slot := range slots {
		digit.Width += s.packing.widths[slot.index]
	}
	var scratch cell[S]
	for n := range d.most - d.least + 1 {
		setNumber(d.leaf.in(scratch.bytes()), d.least+n)
		var code uint64
		for _, slot := range slots {
			code |= uint64(scratch.bytes()[slot.index]) << (slot.offset - slots[0].offset)
		}
		digit.Codes = append(digit.Codes, code)
	}
	if slices.Sort(digit.Codes); digit.Codes[digit.Count-1] == digit.Count-1 {
		digit.Codes = nil
	}
	return digit
}
