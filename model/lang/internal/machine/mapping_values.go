package machine

import (
	"slices"
	"sync"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// A mappingDecoder unpacks observations. That is slow, and most are new arrangements of known elements.
// So it remembers what the bits of each mapped value stood for, or those of each element of an array.
type mappingDecoder struct {
	*mapping
	mutex sync.Mutex
	// parts has one for each mapped value, once any observation has been unpacked.
	parts []mappedPart
	known map[string]system.Value
	key   []byte
}

type mappedPart struct {
	// fields has one for the whole value, unless array is set. Its items are then those of the fields.
	fields []layout.Field
	array  *system.Value
}

// mostKnown is how many values a mappingDecoder remembers.
const mostKnown = 1 << 14

// values is system.Mapping.Decode.
func (d *mappingDecoder) values(observation []uint64) (values []system.Value) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for i, mapped := range d.decl.Mappings {
		v, known := d.recall(i, observation)
		if !known {
			v = d.unpack(i, observation)
		}
		if mapped.Var.Owner.Count == nil {
			values = append(values, v)
		} else {
			values = append(values, v.Items...)
		}
	}
	return values
}

func (d *mappingDecoder) recall(i int, observation []uint64) (v system.Value, known bool) {
	if i >= len(d.parts) {
		return v, false
	}
	part := d.parts[i]
	items := make([]system.Value, len(part.fields))
	for j, field := range part.fields {
		d.key = inspect.AppendFieldKey(d.key[:0], i, field, observation)
		items[j], known = d.known[string(d.key)]
		if !known {
			return v, false
		}
	}
	if part.array == nil {
		return items[0], true
	}
	v = *part.array
	v.Items = items
	return v, true
}

func (d *mappingDecoder) unpack(i int, observation []uint64) system.Value {
	e, mapped := d.layout.Emitter(), d.decl.Mappings[i]
	own := encode.Export(e, d.lowered.Encoding.UnpackWords(e, observation).Part(i), mapped.Value.Type)
	v := inspect.Convert(own, mapped.Type)
	if i == len(d.parts) {
		// The abstract spec may have the indices of an array in another order.
		sameKey := func(a, b system.Value) bool { return a.String() == b.String() }
		d.addPart(v, v.Kind == system.Array && slices.EqualFunc(own.Keys, v.Keys, sameKey))
	}
	if d.known == nil || len(d.known) > mostKnown {
		d.known = map[string]system.Value{}
	}
	items := []system.Value{v}
	if d.parts[i].array != nil {
		items = v.Items
	}
	for j, field := range d.parts[i].fields {
		d.known[string(inspect.AppendFieldKey(nil, i, field, observation))] = items[j]
	}
	return v
}

// addPart notes where the next mapped value lies, given one example of it.
func (d *mappingDecoder) addPart(v system.Value, byElement bool) {
	encoding := d.lowered.Encoding.Parts[len(d.parts)]
	offset, _ := d.lowered.Encoding.OffsetOf(len(d.parts))
	part := mappedPart{fields: []layout.Field{{Offset: offset, Width: encoding.Width}}}
	if byElement && encoding.IsArray() && encoding.Elem.Width > 0 {
		part = mappedPart{array: &v}
		for j := range v.Items {
			width := encoding.Elem.Width
			part.fields = append(part.fields, layout.Field{Offset: offset + j*width, Width: width})
		}
	}
	d.parts = append(d.parts, part)
}
