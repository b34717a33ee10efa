package encode

import (
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A Reader turns known bits into values for people. It gives what Unpack and Export give, but builds
// no expressions on the way, so it is fast enough for each line of a log. It is for one goroutine.
type Reader struct {
	e *emit.Emitter
	// keys has the indices of arrays and the members of dictionaries, exported.
	keys map[keysOfType][]system.Value
}

type keysOfType struct {
	encoding *Encoding
	typ      *typed.Type
}

// NewReader returns a reader that folds with an emitter.
func NewReader(e *emit.Emitter) *Reader { return &Reader{e: e, keys: map[keysOfType][]system.Value{}} }

// A Code is known bits, from some bit of some words on.
type Code struct {
	Words  []uint64
	Offset int
}

func (c Code) from(bit int) Code { return Code{c.Words, c.Offset + bit} }

// number returns the first bits, at most 64.
func (c Code) number(width int) uint64 {
	if width == 0 {
		return 0
	}
	word, bit := c.Offset/64, c.Offset%64
	n := c.Words[word] >> bit
	if bit+width > 64 {
		n |= c.Words[word+1] << (64 - bit)
	}
	return n & (1<<width - 1)
}

// caseIn returns the case that a slot holds with its code, or -1 if it is empty.
func (v *Variant) caseIn(slot Code) (which int, content Code) {
	if v.Firsts == nil {
		return int(slot.from(v.Body).number(v.Width-v.Body)) - 1, slot
	}
	n := int64(slot.number(v.Width))
	for which := len(v.Firsts) - 1; which >= 0; which-- {
		if n >= v.Firsts[which] {
			return which, Code{Words: []uint64{uint64(n - v.Firsts[which])}}
		}
	}
	return -1, slot
}

// UsedIn counts the slots in use in a row of some width.
func (v *Variant) UsedIn(row Code, width int) (used int) {
	for ; used*v.Width < width; used++ {
		if which, _ := v.caseIn(row.from(used * v.Width)); which < 0 {
			break
		}
	}
	return used
}

// Read decodes a value of some type.
func (r *Reader) Read(c *Encoding, code Code, t *typed.Type) system.Value {
	switch c.Form {
	case NoForm, ScalarForm:
		return exportScalar(r.e, c.Lo+int64(code.number(c.Width)), t)
	case OptionalForm:
		which, content := c.Slot.caseIn(code)
		if which < 0 {
			return system.Value{}
		}
		return r.Read(c.Elem, content, t.Elem)
	case UnionForm:
		which, content := c.Slot.caseIn(code)
		member := r.Read(c.Slot.Cases[which], content, t.Cases[which])
		member.Kind, member.Name = system.Member, t.Enum.Members[which]
		return member
	case RecordForm:
		fields := make([]system.Value, len(c.Parts))
		offset := c.Width
		for i, part := range c.Parts {
			offset -= part.Width
			fields[i] = r.Read(part, code.from(offset), t.Fields[i].Type)
		}
		return exportStruct(fields, t)
	}
	if t.Kind != typed.Map {
		return r.collection(c, code, t, t.Elem)
	}
	entry := &typed.Type{Kind: typed.Struct, Tuple: true, Fields: []typed.Field{{Type: t.Index}, {Type: t.Elem}}}
	m := system.Value{Kind: system.Map}
	for _, pair := range r.collection(c, code, t, entry).Items {
		m.Keys, m.Items = append(m.Keys, pair.Items[0]), append(m.Items, pair.Items[1])
	}
	return m
}

// collection reads a collection of type t. The items of a map are its entries.
func (r *Reader) collection(c *Encoding, code Code, t, item *typed.Type) system.Value {
	out := system.Value{Kind: collectionKind(t)}
	switch {
	case c.IsArray():
		out.Keys, out.Items = r.exported(keysOfType{c, t}, c.Keys, t.Index), make([]system.Value, c.capacity)
		for i := range out.Items {
			out.Items[i] = r.Read(c.Elem, code.from(i*c.Elem.Width), item)
		}
	case c.Form == MaskForm:
		for i := range c.Width {
			switch {
			case code.from(i).number(1) == 0:
			case c.dictionary != nil:
				out.Items = append(out.Items, r.exported(keysOfType{c, t}, c.dictionary.members, item)[i])
			default:
				out.Items = append(out.Items, exportScalar(r.e, c.Elem.Lo+int64(i), item))
			}
		}
	default:
		for i := range c.capacity {
			which, content := c.Slot.caseIn(code.from(i * c.Slot.Width))
			switch {
			case which < 0:
			case c.Form == TableForm:
				key, value := exportScalar(r.e, c.Index.Lo+int64(i), t.Index), r.Read(c.Slot.Cases[0], content, t.Elem)
				out.Items = append(out.Items, system.Value{Items: []system.Value{key, value}})
			default:
				out.Items = append(out.Items, r.Read(c.Elem, content, item))
			}
		}
	}
	return out
}

func (r *Reader) exported(of keysOfType, keys []Key, t *typed.Type) []system.Value {
	values, known := r.keys[of]
	if !known {
		for _, key := range keys {
			values = append(values, Export(r.e, key.Value(r.e), t))
		}
		r.keys[of] = values
	}
	return values
}
