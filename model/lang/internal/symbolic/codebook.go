package symbolic

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/symbolic/sample"
	"github.com/mc/mc/model/system"
)

// A codebook is a system.Codebook that numbers the contents of some links. A link has room for any messages in any
// slot, but few contents occur, so their numbers need far fewer variables.
type codebook struct {
	layout *layout.Layout
	// linkAt has, by bit of the state, its link if that is numbered.
	linkAt []*numberedLink
	links  []*numberedLink
	// live lists the bits that have a variable, in order.
	live []int
}

// A numberedLink holds, on diagrams, the index of its content in its lowest bits. Its other bits have no variables.
type numberedLink struct {
	layout.Field
	// contents are in order, so the least number stands for the least content, and 0 for the empty link.
	contents []sample.Value
	number   layout.Field
}

// newCodebook numbers the links for which that saves bits, of those whose contents are given.
func newCodebook(y *layout.Layout, links []layout.Field, contents [][]sample.Value) *codebook {
	b := &codebook{layout: y, linkAt: make([]*numberedLink, y.Bits)}
	for i, f := range links {
		if width := bits.Len(uint(len(contents[i]) - 1)); contents[i] != nil && width < f.Width {
			k := &numberedLink{f, contents[i], layout.Field{Offset: f.Offset, Width: width}}
			b.links = append(b.links, k)
			copy(b.linkAt[f.Offset:], slices.Repeat([]*numberedLink{k}, f.Width))
		}
	}
	for bit, k := range b.linkAt {
		if k == nil || bit < k.number.End() {
			b.live = append(b.live, bit)
		}
	}
	return b
}

// livePart returns the part of a field that has variables.
func (b *codebook) livePart(f layout.Field) layout.Field {
	if k := b.linkAt[f.Offset]; k != nil {
		return k.number
	}
	return f
}

// Values is that of system.Codebook.
func (b *codebook) Values(state system.State) (values []bool, listed bool) {
	all := make([]bool, b.layout.Bits)
	for bit := range all {
		all[bit] = state[bit/64]>>(bit%64)&1 != 0
	}
	for _, k := range b.links {
		number := slices.IndexFunc(k.contents, func(content sample.Value) bool {
			return slices.Equal(content.Bits(), all[k.Offset:k.End()])
		})
		if number < 0 {
			return nil, false
		}
		for i := range k.number.Width {
			all[k.Offset+i] = number>>i&1 != 0
		}
	}
	for _, bit := range b.live {
		values = append(values, all[bit])
	}
	return values, true
}

// State is that of system.Codebook.
func (b *codebook) State(values []bool) system.State {
	all := make([]bool, b.layout.Bits)
	for i, bit := range b.live {
		all[bit] = values[i]
	}
	for _, k := range b.links {
		number := 0
		for i := range k.number.Width {
			if all[k.Offset+i] {
				number |= 1 << i
			}
		}
		copy(all[k.Offset:], k.contents[number].Bits())
	}
	state := make(system.State, b.layout.Words)
	for bit, set := range all {
		if set {
			state[bit/64] |= 1 << (bit % 64)
		}
	}
	return state
}
