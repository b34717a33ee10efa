package symbolic

import (
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/layout"
)

// fieldsOf divides the bits of a state into the parts whose variables stay together: numbers, rows, and the
// single members of sets.
func fieldsOf(y *layout.Layout) (fields []layout.Field) {
	begins := make([]bool, y.Bits+1)
	mark := func(f layout.Field) { begins[f.Offset], begins[f.End()] = true, true }
	for _, v := range y.Variables {
		eachPart(v.Encoding, v.Offset, mark)
	}
	for _, f := range y.Health {
		mark(f)
	}
	mark(y.Counters)
	for bit := y.Counters.End(); bit < y.LinksAt; bit++ {
		begins[bit] = true // one pair that a fault of the network may part
	}
	for _, k := range y.Links {
		mark(k.Field)
	}
	for bit := range y.Bits {
		if bit == 0 || begins[bit] {
			fields = append(fields, layout.Field{Offset: bit})
		}
		fields[len(fields)-1].Width++
	}
	return fields
}

func eachPart(c *encode.Encoding, offset int, visit func(layout.Field)) {
	each := func(width int, part func(offset int)) {
		for at := 0; at < c.Width; at += width {
			part(offset + at)
		}
	}
	switch {
	case c.Form == encode.RecordForm:
		for i, part := range c.Parts {
			bit, _ := c.OffsetOf(i)
			eachPart(part, offset+bit, visit)
		}
	case c.IsArray():
		each(c.Elem.Width, func(at int) { eachPart(c.Elem, at, visit) })
	case c.Form == encode.TableForm:
		each(c.Slot.Width, func(at int) { visit(layout.Field{Offset: at, Width: c.Slot.Width}) })
	case c.Form == encode.MaskForm:
		each(1, func(at int) { visit(layout.Field{Offset: at, Width: 1}) })
	default:
		visit(layout.Field{Offset: offset, Width: c.Width})
	}
}

// bitsOf lists the bits of a field in the order of their variables, the highest first. If the field is a link,
// slotWidth is not 0. Moving a message up a link costs twice as much for each bit of a slot, unless the slots are
// interleaved, and then it does for each slot. So a few wide slots are interleaved.
func bitsOf(f layout.Field, slotWidth int) (bits []int) {
	stride := f.Width
	if slotWidth*slotWidth > 2*f.Width {
		stride = slotWidth
	}
	for top := f.End() - 1; top >= f.End()-stride; top-- {
		for bit := top; bit >= f.Offset; bit -= stride {
			bits = append(bits, bit)
		}
	}
	return bits
}
