package eventlog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The fields of an event, as indices into eventFields.
const (
	processField = iota
	actionField
	argumentsField
	stateField
)

var eventFields = [...]struct {
	name, what string
	kind       jsontext.Kind
}{{"process", "a name", '"'}, {"action", "a name", '"'}, {"arguments", "an object", '{'}, {"state", "an object", '{'}}

// mostIgnored is how many names of other fields a reader keeps.
const mostIgnored = 16

// fields are those of a line.
type fields struct {
	// values has those of eventFields. Recased has those whose names have capitals, as Go writes an untagged struct.
	values, recased [len(eventFields)]node
	// known and others say whether it has any of those, and any besides.
	known, others bool
	// ignored gathers the names of the others, over all lines.
	ignored *[]string
	nodes   nodeReader
}

func (f *fields) read(d *jsontext.Decoder) error {
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		err = f.readMember(d)
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	for i := range f.values {
		if f.values[i].isAbsent() {
			f.values[i] = f.recased[i]
		}
	}
	return err
}

func (f *fields) readMember(d *jsontext.Decoder) error {
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	for i := range eventFields {
		switch field := &eventFields[i]; {
		case name == field.name:
			return f.readValue(d, &f.values[i])
		case len(name) == len(field.name) && strings.EqualFold(name, field.name) && d.PeekKind() == field.kind:
			return f.readValue(d, &f.recased[i])
		}
	}
	f.others = true
	name = name[:min(len(name), 60)]
	if len(*f.ignored) < mostIgnored && !slices.Contains(*f.ignored, name) {
		*f.ignored = append(*f.ignored, strings.Clone(name))
	}
	return d.SkipValue()
}

func (f *fields) readValue(d *jsontext.Decoder, field *node) error {
	value, err := f.nodes.read(d)
	switch {
	case err != nil || value.isAbsent():
		return err
	case value.kind == '"' && value.text == "": // as Go writes a name that is not set
	case field.kind == '{' && value.kind == '{': // a logger repeats a group that is added to twice
		field.items = append(field.items, value.items...)
	case field.isAbsent() || field.kind == value.kind && field.text == value.text:
		*field, f.known = value, true
	default:
		return fmt.Errorf("one field is given twice, as %v and as %v", field, &value)
	}
	return nil
}

func (f *fields) checkKinds() error {
	for i, field := range eventFields {
		if value := &f.values[i]; !value.isAbsent() && value.kind != field.kind {
			return fmt.Errorf("%s: expected %s, but found %s", field.name, field.what, value.String())
		}
	}
	return nil
}
