package lower

import (
	"encoding/binary"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/system"
)

// A Decoder shows states, for one goroutine. Unpacking is slow and a cost in time
// shows every state, so it remembers what the bits of each field stood for.
type Decoder struct {
	layout *Layout
	values map[string]system.Value
	mail   map[string][]system.Envelope
	key    []byte
}

// decoderRoom bounds the entries of a Decoder.
const decoderRoom = 1 << 14

// Decoder returns a decoder of the layout's states.
func (y *Layout) Decoder() *Decoder {
	return &Decoder{layout: y, values: map[string]system.Value{}, mail: map[string][]system.Envelope{}}
}

// Show decodes a state. Snapshots share the parts of their values.
func (d *Decoder) Show(state system.State) (shown system.Snapshot) {
	if len(d.values)+len(d.mail) > decoderRoom {
		clear(d.values)
		clear(d.mail)
	}
	y := d.layout
	var made *lowering
	l := func() *lowering {
		if made == nil {
			made = y.evaluator(y, state)
		}
		return made
	}
	shown.Variables = make([]system.Variable, len(y.ordered))
	for i, v := range y.ordered {
		value, known := d.values[string(d.keyOf(i, v.field, state))]
		if !known {
			value = l().export(l().read(v.place()), v.decl.Type)
			d.values[string(d.key)] = value
		}
		shown.Variables[i] = system.Variable{Process: v.owner.index, Binding: system.Binding{Name: v.decl.Name, Value: value}}
	}
	for i, k := range y.links {
		mail, known := d.mail[string(d.keyOf(i, k.field, state))]
		if !known {
			mail = l().mailOn(k)
			d.mail[string(d.key)] = mail
		}
		shown.Messages = append(shown.Messages, mail...)
	}
	for _, p := range y.processes {
		if y.health[p.index].width > 0 && l().faulty(p) == core.True {
			shown.Faulty = append(shown.Faulty, p.index)
		}
	}
	return shown
}

// keyOf spells a field's index and bits into d.key.
func (d *Decoder) keyOf(index int, f field, state system.State) []byte {
	d.key = binary.AppendUvarint(d.key[:0], uint64(index))
	for bit, end := f.offset, f.offset+f.width; bit < end; {
		width := min(end-bit, 64-bit%64)
		d.key = binary.AppendUvarint(d.key, state[bit/64]>>(bit%64)&(1<<width-1))
		bit += width
	}
	return d.key
}

func (l *lowering) mailOn(k *link) (mail []system.Envelope) {
	for _, slot := range l.items(l.slots(k, l.load(k.field))) {
		for which, decl := range k.messages {
			if l.holds(k.slot, which, slot.code) == core.True {
				message := l.export(l.content(k.slot, which, slot.code), decl.Type)
				mail = append(mail, system.Envelope{From: k.from.index, To: k.to.index, Message: message})
			}
		}
	}
	return mail
}
