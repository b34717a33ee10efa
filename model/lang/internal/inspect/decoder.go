package inspect

import (
	"encoding/binary"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// decoderRoom bounds the parts of the values that a Decoder remembers, to about 10 MiB.
const decoderRoom = 1 << 17

// A Decoder shows states, for one goroutine. Unpacking is slow and a cost in time
// shows every state, so it remembers what the bits of each field stood for.
type Decoder struct {
	layout   *layout.Layout
	values   map[string]system.Value
	messages map[string][]system.Envelope
	parts    int // of all that it remembers
	key      []byte

	// last is the state that was shown last, and lastValues has its variables. A step of a
	// run changes few of them.
	last       system.State
	lastValues []system.Value
}

// NewDecoder returns a decoder of a layout's states.
func NewDecoder(y *layout.Layout) *Decoder {
	return &Decoder{layout: y, values: map[string]system.Value{}, messages: map[string][]system.Envelope{}}
}

// Show decodes a state. Snapshots share the parts of their values.
func (d *Decoder) Show(state system.State) (shown system.Snapshot) {
	if d.parts > decoderRoom {
		clear(d.values)
		clear(d.messages)
		d.parts = 0
	}
	y := d.layout
	// Most states need nothing unpacked, and so no emitter.
	var made known
	contents := func() known {
		if made.e == nil {
			made = known{e: y.Emitter(), words: state}
		}
		return made
	}
	shown.Variables = make([]system.Variable, len(y.Variables))
	isFirst := d.lastValues == nil
	if isFirst {
		d.lastValues = make([]system.Value, len(y.Variables))
	}
	for i, v := range y.Variables {
		if isFirst || differ(v.Field, d.last, state) {
			d.key = AppendFieldKey(d.key[:0], i, v.Field, state)
			d.lastValues[i] = cached(d, d.values, partsOfValue, func() system.Value { return contents().value(v) })
		}
		variable := &shown.Variables[i]
		variable.Process, variable.Name, variable.Value = v.Owner.Index, v.Decl.Name, d.lastValues[i]
	}
	d.last = append(d.last[:0], state...)
	for i, k := range y.Links {
		d.key = AppendFieldKey(d.key[:0], i, k.Field, state)
		messages := cached(d, d.messages, partsOfMessages, func() []system.Envelope { return contents().messages(k) })
		shown.Messages = append(shown.Messages, messages...)
	}
	for i, health := range y.Health {
		if health.Width > 0 && contents().Load(health).Word(0).K != 0 {
			shown.Faulty = append(shown.Faulty, i)
		}
	}
	if y.Budgets.Disconnect() {
		shown.Partitions, shown.FailedLinks = networkFaults(y, state)
	}
	return shown
}

// differ reports whether two states differ in the bits of a field.
func differ(f layout.Field, a, b system.State) bool {
	for bit := f.Offset; bit < f.End(); {
		width := min(f.End()-bit, 64-bit%64)
		if (a[bit/64]^b[bit/64])>>(bit%64)&(1<<width-1) != 0 {
			return true
		}
		bit += width
	}
	return false
}

// cached returns the entry for the decoder's key.
func cached[T any](d *Decoder, cache map[string]T, parts func(T) int, decode func() T) T {
	decoded, seen := cache[string(d.key)]
	if !seen {
		decoded = decode()
		cache[string(d.key)] = decoded
		d.parts += 1 + parts(decoded)
	}
	return decoded
}

func partsOfValue(v system.Value) int {
	parts := 1
	for _, list := range [][]system.Value{v.Keys, v.Items} {
		for _, part := range list {
			parts += partsOfValue(part)
		}
	}
	return parts
}

func partsOfMessages(list []system.Envelope) (parts int) {
	for _, e := range list {
		parts += partsOfValue(e.Message)
	}
	return parts
}

// AppendFieldKey spells a field's bits, with a number and the field's offset to tell it from others.
func AppendFieldKey(key []byte, number int, f layout.Field, state system.State) []byte {
	key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(number)), uint64(f.Offset))
	for bit := f.Offset; bit < f.End(); {
		width := min(f.End()-bit, 64-bit%64)
		key = binary.AppendUvarint(key, state[bit/64]>>(bit%64)&(1<<width-1))
		bit += width
	}
	return key
}

func (k known) value(v *layout.Variable) system.Value {
	return encode.Export(k.e, v.Read(k.e, k), v.Decl.Type)
}

func (k known) messages(link *layout.Link) (list []system.Envelope) {
	e := k.e
	for _, slot := range encode.Items(e, link.Slot.Slots(e, k.Load(link.Field))) {
		for which, decl := range link.Messages {
			if link.Slot.Holds(e, which, slot.Code()) == core.True {
				message := encode.Export(e, link.Slot.Content(e, which, slot.Code()), decl.Type)
				list = append(list, system.Envelope{From: link.From.Index, To: link.To.Index, Message: message})
			}
		}
	}
	return list
}
