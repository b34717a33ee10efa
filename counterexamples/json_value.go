package counterexamples

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mc/mc/model"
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

// A storedValue is a model.Value in a trace file. What JSON cannot tell apart by
// itself is an object whose members name the kind.
type storedValue model.Value

func (v storedValue) MarshalJSON() ([]byte, error) { return json.Marshal(spell(model.Value(v))) }

func spell(v model.Value) any {
	switch v.Kind {
	case model.None:
		return nil
	case model.Bool:
		return v.Int != 0
	case model.Int:
		return v.Int
	case model.Symbol:
		return v.Name
	case model.Epoch:
		return object{{"epoch", v.Int}}
	case model.Set:
		return object{{"set", list(v.Items, spell)}}
	case model.Seq:
		return list(v.Items, spell)
	case model.Record:
		fields := object{}
		for i, key := range v.Keys {
			fields = append(fields, member{key.Name, spell(v.Items[i])})
		}
		return object{{"type", v.Name}, {"fields", fields}}
	}
	return object{{"keys", list(indices(v), spell)}, {"items", list(v.Items, spell)}}
}

// indices returns an array's keys, which count from zero if it lists none.
func indices(array model.Value) []model.Value {
	keys := array.Keys
	for i := len(keys); i < len(array.Items); i++ {
		keys = append(keys[:i:i], model.IntValue(int64(i)))
	}
	return keys
}

func (v *storedValue) UnmarshalJSON(text []byte) error {
	value, err := newValueReader(text).value(0)
	*v = storedValue(value)
	return err
}

// storedBindings are named values, as one object.
type storedBindings []model.Binding

func (b storedBindings) MarshalJSON() ([]byte, error) {
	return object(mapped(b, func(b model.Binding) member { return member{b.Name, spell(b.Value)} })).MarshalJSON()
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

func (r valueReader) value(depth int) (model.Value, error) {
	if depth > maxDepth {
		return model.Value{}, fmt.Errorf("a value nests more than %d deep", maxDepth)
	}
	token, err := r.Token()
	if err != nil {
		return model.Value{}, err
	}
	switch token := token.(type) {
	case bool:
		return model.BoolValue(token), nil
	case string:
		return model.Value{Kind: model.Symbol, Name: token}, nil
	case json.Number:
		n, err := token.Int64()
		if err != nil {
			err = fmt.Errorf("%.40s is not a 64-bit integer", token)
		}
		return model.IntValue(n), err
	case json.Delim:
		if token == '{' {
			return r.compound(depth + 1)
		}
		seq := model.Value{Kind: model.Seq}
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
	return model.Value{}, nil
}

// compound reads the rest of an object that stands for a value. Its members may
// come in any order.
func (r valueReader) compound(depth int) (model.Value, error) {
	parts := map[string]model.Value{}
	err := r.members(func(name string) (err error) {
		if name != "fields" {
			parts[name], err = r.value(depth)
			return err
		}
		fields, err := r.bindings(depth)
		parts[name] = model.Value{
			Kind:  model.Record,
			Keys:  mapped(fields, func(f model.Binding) model.Value { return model.Value{Kind: model.Symbol, Name: f.Name} }),
			Items: mapped(fields, func(f model.Binding) model.Value { return f.Value }),
		}
		return err
	})
	record, keys, items := parts["fields"], parts["keys"], parts["items"]
	switch {
	case err != nil:
		return model.Value{}, err
	case parts["epoch"].Kind == model.Int:
		return model.Value{Kind: model.Epoch, Int: parts["epoch"].Int}, nil
	case parts["set"].Kind == model.Seq:
		return model.Value{Kind: model.Set, Items: parts["set"].Items}, nil
	case record.Kind == model.Record:
		record.Name = parts["type"].Name
		return record, nil
	case keys.Kind == model.Seq && items.Kind == model.Seq && len(keys.Items) == len(items.Items):
		return model.Value{Kind: model.Array, Keys: keys.Items, Items: items.Items}, nil
	}
	return model.Value{}, errors.New(`a value is an object without "epoch", "set", "fields", or as many "keys" as "items"`)
}

func (r valueReader) bindings(depth int) (bindings []model.Binding, err error) {
	if token, err := r.Token(); err != nil || token != json.Delim('{') {
		return nil, errors.New("named values are not in an object")
	}
	err = r.members(func(name string) error {
		value, err := r.value(depth)
		bindings = append(bindings, model.Binding{Name: name, Value: value})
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
