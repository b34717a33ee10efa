package model

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A lane is the same byte of several leaves.
type lane struct {
	leaves string
	index  int
}

// kin says which bytes are likely to need what one byte needs.
type kin struct {
	family lane // in all leaves of its family
	twins  lane // at the same spot in each element of the outermost array
	// element is that of the outermost array, if that holds structs. One that is
	// never used gets no bits, so that an array may be longer than an instance needs.
	element string
}

// eachByte visits the bytes that are not padding.
func (s *shape) eachByte(visit func(i int, k kin)) {
	for _, l := range s.leaves {
		element, twins := "", l.path
		if open, end := strings.Index(l.place, "["), strings.Index(l.place, "]")+1; open >= 0 && end < len(l.path) {
			element, twins = l.path[:end], l.path[:open]+l.path[end:]
		}
		for i := range int(l.typ.Size()) {
			visit(l.offset+i, kin{lane{l.family, i}, lane{twins, i}, element})
		}
	}
}

// widthsFor returns widths for the bits seen in each byte.
func (s *shape) widthsFor(seen []byte) []int {
	need, used, live := map[lane]int{}, map[lane]bool{}, map[string]bool{}
	s.eachByte(func(i int, k kin) {
		if seen[i] != 0 {
			need[k.family], used[k.twins], live[k.element] = max(need[k.family], bits.Len8(seen[i])), true, true
		}
	})
	widths := make([]int, len(s.leafAt))
	s.eachByte(func(i int, k kin) {
		if used[k.twins] && live[k.element] {
			widths[i] = need[k.family]
		}
	})
	return widths
}

// widened returns widths that fit a state, and names what did not fit. It is
// generous, since each widening starts the search again.
func (p *packing) widened(state []byte) (widths []int, what string) {
	had, need, live := map[lane]int{}, map[lane]int{}, map[string]bool{}
	p.eachByte(func(i int, k kin) {
		had[k.family] = max(had[k.family], p.widths[i])
		live[k.element] = live[k.element] || p.widths[i] > 0 || state[i] != 0
	})
	p.eachByte(func(i int, k kin) {
		if state[i] <= p.slots[i].mask {
			return
		}
		width := had[k.family]
		if least := bits.Len8(state[i]); least > width {
			width = min(8, least+1+8*k.family.index)
		}
		need[k.family], what = max(need[k.family], width), p.leaves[p.leafAt[i]].place
	})
	widths = slices.Clone(p.widths)
	p.eachByte(func(i int, k kin) {
		if live[k.element] {
			widths[i] = max(widths[i], need[k.family])
		}
	})
	return widths, what
}

// fullWidths fit every state.
func (s *shape) fullWidths() []int {
	return s.widthsFor(slices.Repeat([]byte{0xff}, len(s.leafAt)))
}

// checkWidths vets widths that come from a file.
func (s *shape) checkWidths(widths []int, domainBits []byte) error {
	full := s.fullWidths()
	if len(widths) != len(full) {
		return fmt.Errorf("got %d sizes for a state of %d bytes", len(widths), len(full))
	}
	for i, width := range widths {
		if width < bits.Len8(domainBits[i]) || width > full[i] {
			return fmt.Errorf("byte %d of the state cannot be stored in %d bits", i, width)
		}
	}
	return nil
}
