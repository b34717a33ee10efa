package packing

import (
	"reflect"

	"github.com/mc/mc/model/system"
)

// Schema gives the type of each variable of a state, in the order of Variables.
func (s *Struct) Schema(state reflect.Value, processes []string) []system.VariableType {
	var variables []system.VariableType
	types := map[reflect.Type]*system.Type{}
	for _, part := range partsOf(state, processes) {
		t := part.value.Type()
		if types[t] == nil {
			types[t] = s.typeOf(t)
		}
		field := system.Field{Name: part.name, Type: types[t]}
		variables = append(variables, system.VariableType{Process: part.process, Field: field})
	}
	return variables
}

// typeOf is the type of what show returns. A number that has a name is shown as a Symbol.
func (s *Struct) typeOf(t reflect.Type) *system.Type {
	switch {
	case isQueue(t):
		return &system.Type{Kind: system.Seq, Item: s.typeOf(t.Field(1).Type.Elem())}
	case isSet(t):
		return &system.Type{Kind: system.Set, Item: s.typeOf(t.Field(0).Type.Elem())}
	case t.Kind() == reflect.Array:
		return &system.Type{Kind: system.Array, Key: &system.Type{Kind: system.Int}, Item: s.typeOf(t.Elem())}
	case t.Kind() == reflect.Struct:
		record := &system.Type{Kind: system.Record}
		for _, field := range namedFields(t) {
			record.Fields = append(record.Fields, system.Field{Name: field.Name, Type: s.typeOf(field.Type)})
		}
		return record
	case t.Kind() == reflect.Bool:
		return &system.Type{Kind: system.Bool}
	}
	return &system.Type{Kind: system.Int, Names: s.names[t]}
}

// Viewer returns a function that decodes one of the Variables of a state, as it is at the time of the call.
func (s *Struct) Viewer(state reflect.Value, processes []string) func(variable int) system.Value {
	parts := partsOf(state, processes)
	return func(variable int) system.Value { return s.show(parts[variable].value) }
}
