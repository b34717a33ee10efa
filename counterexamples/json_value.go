package counterexamples

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mc/mc/model/system"
)

// An object is a JSON object that keeps the order of its members.
type object []member

type member struct {
	name  string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		name, err := json.Marshal(m.name)
		if err != nil {
			return nil, err
		}
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, name...), ':'), value...)
	}
	return append(text, '}'), nil
}

// list is mapped for JSON, where none must be [] and not null.
func list[A, B any](items []A, f func(A) B) []B {
	return append([]B{}, mapped(items, f)...)
}

// A storedValue is a system.Value in a trace file. What JSON cannot tell apart by
// itself is an object whose members name the kind.
type storedValue system.Value

func (v storedValue) MarshalJSON() ([]byte, error) { return json.Marshal(spell(system.Value(v))) }

func spell(v system.Value) any {
	switch v.Kind {
	case system.None:
		return nil
	case system.Bool:
		return v.Int != 0
	case system.Int:
		return v.Int
	case system.Symbol:
		return v.Name
	case system.Epoch:
		return object{{"epoch", v.Int}}
	case system.Set:
		return object{{"set", list(v.Items, spell)}}
	case system.Seq:
		return list(v.Items, spell)
	case system.Record:
		fields := object{}
		for i, key := range v.Keys {
			fields = append(fields, member{key.Name, spell(v.Items[i])})
		}
		return object{{"type", v.Name}, {"fields", fields}}
	}
	return object{{"keys", list(indices(v), spell)}, {"items", list(v.Items, spell)}}
}

// indices returns an array's keys, which count from zero if it lists none.
func indices(array system.Value) []system.Value {
	keys := array.Keys
	for i := len(keys); i < len(array.Items); i++ {
		keys = append(keys[:i:i], system.IntValue(int64(i)))
	}
	return keys
}

func (v *storedValue) UnmarshalJSON(text []byte) error {
	value, err := newValueReader(text).value(0)
	*v = storedValue(value)
	return err
}

// storedBindings are named values, as one object.
type storedBindings []system.Binding

func (b storedBindings) MarshalJSON() ([]byte, error) {
	return object(mapped(b, func(b system.Binding) member { return member{b.Name, spell(b.Value)} })).MarshalJSON()
}

func (b *storedBindings) UnmarshalJSON(text []byte) (err error) {
	*b, err = newValueReader(text).bindings(0)
	return err
}

// maxDepth is how deeply stored values may nest.
const maxDepth = 200

// A valueReader reads values token by token, so as to keep the order of fields.
type valueReader struct{ *json.Decoder }

func newValueReader(text []byte) valueReader {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	return valueReader{d}
}

func (r valueReader) value(depth int) (system.Value, error) {
	if depth > maxDepth {
		return system.Value{}, fmt.Errorf("a value nests more than %d deep", maxDepth)
	}
	token, err := r.Token()
	if err != nil {
		return system.Value{}, err
	}
	switch token := token.(type) {
	case bool:
		return system.BoolValue(token), nil
	case string:
		return system.Value{Kind: system.Symbol, Name: token}, nil
	case json.Number:
		n, err := token.Int64()
		if err != nil {
			err = fmt.Errorf("%.40s is not a 64-bit integer", token)
		}
		return system.IntValue(n), err
	case json.Delim:
		if token == '{' {
			return r.compound(depth + 1)
		}
		seq := system.Value{Kind: system.Seq}
		for r.More() {
			item, err := r.value(depth + 1)
			if err != nil {
				return seq, err
			}
			seq.Items = append(seq.Items, item)
		}
		_, err := r.Token()
		return seq, err
	}
	return system.Value{}, nil
}

// compound reads the rest of an object that stands for a value. Its members may
// come in any order.
func (r valueReader) compound(depth int) (system.Value, error) {
	parts := map[string]system.Value{}
	err := r.members(func(name string) (err error) {
		if name != "fields" {
			parts[name], err = r.value(depth)
			return err
		}
		fields, err := r.bindings(depth)
		parts[name] = system.Value{
			Kind:  system.Record,
			Keys:  mapped(fields, func(f system.Binding) system.Value { return system.Value{Kind: system.Symbol, Name: f.Name} }),
			Items: mapped(fields, func(f system.Binding) system.Value { return f.Value }),
		}
		return err
	})
	record, keys, items := parts["fields"], parts["keys"], parts["items"]
	switch {
	case err != nil:
		return system.Value{}, err
	case parts["epoch"].Kind == system.Int:
		return system.Value{Kind: system.Epoch, Int: parts["epoch"].Int}, nil
	case parts["set"].Kind == system.Seq:
		return system.Value{Kind: system.Set, Items: parts["set"].Items}, nil
	case record.Kind == system.Record:
		record.Name = parts["type"].Name
		return record, nil
	case keys.Kind == system.Seq && items.Kind == system.Seq && len(keys.Items) == len(items.Items):
		return system.Value{Kind: system.Array, Keys: keys.Items, Items: items.Items}, nil
	}
	return system.Value{}, errors.New(`a value is an object without "epoch", "set", "fields", or as many "keys" as "items"`)
}

func (r valueReader) bindings(depth int) (bindings []system.Binding, err error) {
	if token, err := r.Token(); err != nil || token != json.Delim('{') {
		return nil, errors.New("named values are not in an object")
	}
	err = r.members(func(name string) error {
		value, err := r.value(depth)
		bindings = append(bindings, system.Binding{Name: name, Value: value})
		return err
	})
	return bindings, err
}

// members calls read after each name, up to the closing brace.
func (r valueReader) members(read func(name string) error) error {
	for {
		token, err := r.Token()
		name, isName := token.(string)
		if !isName {
			return err
		}
		if err := read(name); err != nil {
			return err
		}
	}
}
