package encode

import "github.com/mc/mc/model/lang/internal/emit"

// HoldsAll reports whether every value of a finite type is sure to have a code, whatever the sizes.
// A row may be too short for some, and a learnt dictionary may lack their members.
func (c *Encoding) HoldsAll() bool {
	return !c.anyPart(func(part *Encoding) bool {
		return part.Form == ListForm && !part.IsArray() || part.dictionary != nil && part.dictionary.size != nil
	})
}

// MemberBits returns the bits of a mask that stand for a member.
func (c *Encoding) MemberBits(e *emit.Emitter) (bits []int) {
	if c.dictionary != nil {
		for bit := range c.Width {
			bits = append(bits, bit)
		}
		return bits
	}
	for _, member := range Members(e, c.Elem.Universe(e)) {
		bits = append(bits, int(member-c.Elem.Lo))
	}
	return bits
}
