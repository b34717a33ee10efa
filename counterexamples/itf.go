package counterexamples

import (
	"io"
	"strconv"
	"strings"

	"github.com/mc/mc/model/system"
)

// writeITF writes the Informal Trace Format of Apalache and Quint. Metadata other
// than index and varTypes is text, as the strictest reader demands.
func writeITF(w io.Writer, t *Trace) error {
	last, status := len(t.Steps), "ok"
	if t.violates() {
		status = "violation"
	}
	meta := object{
		{"format", "ITF"},
		{"format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html"},
		{"source", t.Spec},
		{"description", t.heading() + "; " + t.instance()},
		{"property", t.Property.Name},
		{"status", status},
	}
	// The last step leads to no new state if it closes the loop or does not finish.
	if t.repeats() || t.step(last).Aborted {
		meta = append(meta, member{"last-step", Describe(t.Processes, t.step(last).Moves)})
		last--
	}
	if t.Omitted.Why != "" {
		meta = append(meta, member{"omitted", "the first " + count(t.Omitted.Steps, "step") + ": " + t.Omitted.Why})
	}
	if t.repeats() {
		meta = append(meta, member{"loop-description", t.closing().text})
	}
	rows := func(yield func(int, []system.Binding) bool) {
		for i, state := range t.States() {
			if i > last || !yield(i, t.itfVariables(state, t.step(i))) {
				return
			}
		}
	}
	names, types, shapes := []string{}, object{}, []*shape{}
	for i, row := range rows {
		for column, v := range row {
			if i == 0 {
				names, shapes = append(names, v.Name), append(shapes, new(shape))
			}
			shapes[column].learn(v.Value)
		}
	}
	for column, name := range names {
		types = append(types, member{name, shapes[column].String()})
	}
	var constants object
	for _, p := range t.Params {
		s := new(shape)
		s.learn(p.Value)
		constants = append(constants, member{itfName(p.Name), s.encode(p.Value)})
	}
	states := func(yield func(object) bool) {
		for i, row := range rows {
			state := object{{"#meta", object{{"index", i}, {"action", Describe(t.Processes, t.step(i).Moves)}}}}
			if i == 0 {
				state = append(state, constants...)
			}
			for column, v := range row {
				state = append(state, member{v.Name, shapes[column].encode(v.Value)})
			}
			if !yield(state) {
				return
			}
		}
	}
	trace := object{
		{"#meta", append(meta, member{"varTypes", types})},
		{"params", list(constants, func(m member) string { return m.name })},
		{"vars", names},
		{"states", []object{}},
	}
	switch t.Ending {
	case Loops:
		trace = append(trace, member{"loop", t.Loop})
	case Final, Stuck:
		trace = append(trace, member{"loop", last})
	}
	return writeWithList(w, trace, "states", states)
}

// itfVariables returns a state's variables, and after them its mail, its faulty
// processes and the action that led to it.
func (t *Trace) itfVariables(state system.Snapshot, into *Step) []system.Binding {
	symbol := func(name string) system.Value { return system.Value{Kind: system.Symbol, Name: name} }
	process := func(p int) system.Value { return symbol(t.name(p)) }
	envelope := func(e system.Envelope) system.Value {
		return system.Value{
			Kind:  system.Record,
			Keys:  mapped([]string{"from", "to", "message"}, symbol),
			Items: []system.Value{process(e.From), process(e.To), {Kind: tagged, Items: []system.Value{e.Message}}},
		}
	}
	action := "init"
	if into != &t.Start {
		action = strings.Join(mapped(into.Moves, func(m system.Move) string { return m.Action }), ", ")
	}
	return append(
		mapped(state.Variables, func(v system.Variable) system.Binding {
			return system.Binding{Name: itfName(t.path(v)), Value: v.Value}
		}),
		system.Binding{Name: "mc::network", Value: system.Value{Kind: system.Seq, Items: mapped(state.Mail, envelope)}},
		system.Binding{Name: "mc::faulty", Value: system.Value{Kind: system.Set, Items: mapped(state.Faulty, process)}},
		system.Binding{Name: "mbt::actionTaken", Value: symbol(action)},
	)
}

// tagged is the kind of a message among messages of other types: a variant, whose
// one item is the record.
const tagged system.ValueKind = 255

// itfName renames what readers take for syntax: any object with a "tag" is a
// variant to them. Names that could clash with the result are renamed too.
func itfName(name string) string {
	if strings.HasPrefix(strings.TrimLeft(name, "_"), "#") {
		return "_" + name
	}
	if strings.TrimRight(name, "_") == "tag" {
		return name + "_"
	}
	return name
}

// A shape is the type of some values, as far as they show it. Values do not say
// whether they are optional, so that is learnt from the whole run.
type shape struct {
	kind     system.ValueKind // None until a value shows another
	optional bool
	names    []string
	parts    map[string]*shape // by field or message type; "key" and "item" in collections
}

func (s *shape) part(name string) *shape {
	if s.parts[name] == nil {
		if s.parts == nil {
			s.parts = map[string]*shape{}
		}
		s.names, s.parts[name] = append(s.names, name), new(shape)
	}
	return s.parts[name]
}

// partFor returns the shape of v.Items[i].
func (s *shape) partFor(v system.Value, i int) *shape {
	switch v.Kind {
	case system.Record:
		return s.part(itfName(v.Keys[i].Name))
	case tagged:
		return s.part(v.Items[i].Name)
	}
	return s.part("item")
}

func (s *shape) learn(v system.Value) {
	if v.Kind == system.None {
		s.optional = true
		return
	}
	s.kind = v.Kind
	for i, item := range v.Items {
		s.partFor(v, i).learn(item)
	}
	if v.Kind == system.Array {
		for _, key := range indices(v) {
			s.part("key").learn(key)
		}
	}
}

func (s *shape) encode(v system.Value) any {
	switch {
	case v.Kind == system.None:
		return object{{"tag", "None"}, {"value", object{}}}
	case s.optional:
		return object{{"tag", "Some"}, {"value", s.encodeHeld(v)}}
	}
	return s.encodeHeld(v)
}

func (s *shape) encodeHeld(v system.Value) any {
	items := make([]any, len(v.Items))
	for i, item := range v.Items {
		items[i] = s.partFor(v, i).encode(item)
	}
	switch v.Kind {
	case system.Bool:
		return v.Int != 0
	case system.Int, system.Epoch:
		return object{{"#bigint", strconv.FormatInt(v.Int, 10)}}
	case system.Symbol:
		return v.Name
	case system.Set:
		return object{{"#set", items}}
	case tagged:
		return object{{"tag", v.Items[0].Name}, {"value", items[0]}}
	case system.Array:
		for i, key := range indices(v) {
			items[i] = []any{s.part("key").encode(key), items[i]}
		}
		return object{{"#map", items}}
	case system.Record:
		fields := object{}
		for i, key := range v.Keys {
			fields = append(fields, member{itfName(key.Name), items[i]})
		}
		return fields
	}
	return items
}

// String spells the shape as an Apalache type. What no value showed is Int.
func (s *shape) String() string {
	held := "Int"
	switch s.kind {
	case system.Bool:
		held = "Bool"
	case system.Symbol:
		held = "Str"
	case system.Set:
		held = "Set(" + s.part("item").String() + ")"
	case system.Seq:
		held = "Seq(" + s.part("item").String() + ")"
	case system.Array:
		held = "(" + s.part("key").String() + " -> " + s.part("item").String() + ")"
	case system.Record:
		held = "{ " + strings.Join(mapped(s.names, func(name string) string { return name + ": " + s.parts[name].String() }), ", ") + " }"
	case tagged:
		held = strings.Join(mapped(s.names, func(name string) string { return name + "(" + s.parts[name].String() + ")" }), " | ")
	}
	if s.optional {
		return "None({  }) | Some(" + held + ")"
	}
	return held
}
