package eventlog

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// A dialect says how values are spelled: as plain JSON, or also with the wrappers of ITF.
type dialect struct{ itf bool }

// read reads a value by its declared type. Ranges are not checked: no run fits a value outside its range.
func (d dialect) read(n *node, t *system.Type) (system.Value, error) {
	if d.itf {
		n = unwrapped(n, t)
	}
	if n.kind == 'n' && t.Optional {
		return system.Value{}, nil
	}
	switch t.Kind {
	case system.Bool:
		if n.text != "true" && n.text != "false" {
			return system.Value{}, expected("true or false", n)
		}
		return system.BoolValue(n.text == "true"), nil
	case system.Int, system.Epoch:
		return readNumber(n, t)
	case system.String:
		if n.kind != '"' && n.kind != '0' {
			return system.Value{}, expected("a string", n)
		}
		return system.StringValue(n.text), nil
	case system.Symbol:
		if n.kind != '"' || !slices.Contains(t.Names, n.text) {
			return system.Value{}, noMember(n, t.Names)
		}
		return system.Value{Kind: system.Symbol, Name: n.text}, nil
	case system.Record, system.Tuple:
		return d.readFields(n, t)
	case system.Member:
		return d.readMember(n, t)
	case system.Array, system.Set, system.Seq, system.Map:
		return d.readCollection(n, t)
	}
	return system.Value{}, expected("null", n)
}

func expected(what string, n *node) error { return fmt.Errorf("expected %s, but found %v", what, n) }

func noMember(n *node, members []string) error {
	return fmt.Errorf("%v is no member of the enum%s", n, spelling.Choices(n.text, members))
}

// decimal keeps the exponent small, since the number is then worked out exactly.
var decimal = regexp.MustCompile(`^[-+]?\d{1,40}(\.\d{1,40})?([eE][-+]?\d{1,2})?$`)

func readNumber(n *node, t *system.Type) (system.Value, error) {
	number, err := strconv.ParseInt(n.text, 10, 64)
	switch {
	case err == nil:
	case n.text != "" && slices.Contains(t.Names, n.text):
		number = int64(slices.Index(t.Names, n.text))
	case decimal.MatchString(n.text): // such as 3.0 or 1e+06, from a language that has only floats
		exact, _ := new(big.Rat).SetString(n.text)
		if !exact.IsInt() || !exact.Num().IsInt64() {
			return system.Value{}, expected("a whole number within 64 bits", n)
		}
		number = exact.Num().Int64()
	default:
		return system.Value{}, fmt.Errorf("%w%s", expected("a whole number", n), spelling.Suggest(n.text, t.Names))
	}
	v := system.Value{Kind: t.Kind, Int: number}
	if number >= 0 && number < int64(len(t.Names)) {
		v.Name = t.Names[number]
	}
	return v, nil
}

func (d dialect) readFields(n *node, t *system.Type) (system.Value, error) {
	v := system.Value{Kind: t.Kind, Name: t.Name, Items: make([]system.Value, len(t.Fields))}
	switch {
	case t.Kind == system.Tuple && (n.kind != '[' || len(n.items) != len(t.Fields)):
		return v, expected(fmt.Sprint("an array of ", len(t.Fields)), n)
	case t.Kind == system.Record && n.kind != '{':
		return v, expected("an object with the fields "+strings.Join(namesOf(t.Fields), ", "), n)
	}
	given := make([]bool, len(t.Fields))
	for at := range n.items {
		item, i := &n.items[at], at
		if t.Kind == system.Record {
			name := d.plainName(item.name)
			i = indexOf(t.Fields, name)
			if i < 0 {
				return v, fmt.Errorf("there is no field %s%s", quoted(name), spelling.Choices(name, namesOf(t.Fields)))
			}
			if given[i] {
				return v, fmt.Errorf("the field %s is given twice", name)
			}
		}
		var err error
		v.Items[i], err = d.read(item, t.Fields[i].Type)
		if err != nil {
			return v, fmt.Errorf("%s: %w", t.Fields[i].Name, err)
		}
		given[i] = true
	}
	if i := slices.Index(given, false); i >= 0 {
		return v, fmt.Errorf("the field %s is missing; log a struct whole", t.Fields[i].Name)
	}
	v.Keys = make([]system.Value, len(t.Fields))
	for i, field := range t.Fields {
		v.Keys[i] = system.Value{Kind: system.Symbol, Name: field.Name}
	}
	return v, nil
}

func indexOf(fields []system.Field, name string) int {
	return slices.IndexFunc(fields, func(f system.Field) bool { return f.Name == name })
}

func namesOf(fields []system.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

// readMember reads "Stop" or {"Prepare": {"ballot": 3}}.
func (d dialect) readMember(n *node, t *system.Type) (system.Value, error) {
	name, fields := n.text, &node{kind: '{'}
	switch {
	case n.kind == '"':
	case d.itf && n.member("tag") != nil && n.member("value") != nil:
		name, fields = n.member("tag").text, n.member("value")
	case n.kind == '{' && len(n.items) == 1:
		name, fields = n.items[0].name, &n.items[0]
	default:
		return system.Value{}, expected(`a member of the enum, as "Name" or {"Name": {FIELDS}}`, n)
	}
	i := indexOf(t.Fields, name)
	if i < 0 {
		return system.Value{}, noMember(&node{kind: '"', text: name}, namesOf(t.Fields))
	}
	v, err := d.readFields(fields, t.Fields[i].Type)
	if err != nil {
		return v, fmt.Errorf("%s: %w", name, err)
	}
	v.Kind, v.Name = system.Member, name
	return v, nil
}

// readCollection takes null for an empty one, since Go logs a nil slice or map so.
func (d dialect) readCollection(n *node, t *system.Type) (system.Value, error) {
	v := system.Value{Kind: t.Kind}
	switch {
	case n.kind == '[', n.kind == 'n' && t.Kind != system.Array:
	case n.kind == '{' && (t.Kind == system.Map || t.Kind == system.Array):
	case t.Kind == system.Map:
		return v, expected("an object", n)
	default:
		return v, expected("an array", n)
	}
	v.Items = make([]system.Value, len(n.items))
	for i := range n.items {
		var key *node
		item := &n.items[i]
		switch {
		case n.kind == '{':
			key = &node{kind: '"', text: item.name}
		case t.Kind != system.Map && n.text != itfMap:
		case item.kind == '[' && len(item.items) == 2:
			key, item = &item.items[0], &item.items[1]
		default:
			return v, expected("a key and a value, as an array of 2", item)
		}
		if key != nil {
			k, err := d.read(key, t.Key)
			if err != nil {
				return v, fmt.Errorf("a key: %w", err)
			}
			v.Keys = append(v.Keys, k)
		}
		var err error
		v.Items[i], err = d.read(item, t.Item)
		if err != nil {
			return v, err
		}
	}
	return v, nil
}

// itfMap is the wrapper of a list of pairs. Unwrapped leaves it as the text of that list.
const itfMap = "#map"

// unwrapped returns what a wrapper of ITF holds, or the node itself.
func unwrapped(n *node, t *system.Type) *node {
	if tag, value := n.member("tag"), n.member("value"); t.Optional && tag != nil && value != nil {
		switch {
		case tag.text == "None" && indexOf(t.Fields, tag.text) < 0:
			return &node{kind: 'n', text: "null"}
		case tag.text == "Some" && (indexOf(t.Fields, tag.text) < 0 || value.member("tag") != nil):
			n = value
		}
	}
	if n.kind != '{' || len(n.items) != 1 {
		return n
	}
	switch held := &n.items[0]; held.name {
	case "#bigint", "#set", "#tup":
		return held
	case itfMap:
		return &node{kind: held.kind, text: itfMap, items: held.items}
	}
	return n
}

// plainName undoes the renaming by which an ITF file keeps a name from passing for the tag of a variant.
func (d dialect) plainName(name string) string {
	if d.itf && strings.TrimRight(name, "_") == "tag" {
		return strings.TrimSuffix(name, "_")
	}
	return name
}
