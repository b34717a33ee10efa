package packing

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// learnNames asks an integer type's String method for the names of 0 to 255. A
// name is used only if it stands for one number, so that traces stay exact.
func (s *Struct) learnNames(t reflect.Type) {
	hasNames := t.Kind() != reflect.Bool && reflect.PointerTo(t).Implements(reflect.TypeFor[fmt.Stringer]())
	if _, known := s.names[t]; known || !hasNames {
		return
	}
	names, uses := make([]string, 256), map[string]int{}
	for n := range names {
		number := reflect.New(t)
		setNumber(number.Elem(), int64(n))
		if NumberOf(number.Elem()) == int64(n) {
			usercode.Attempt(func() { names[n] = number.Interface().(fmt.Stringer).String() })
			uses[names[n]]++
		}
	}
	for n, name := range names {
		if _, err := strconv.Atoi(name); err == nil || uses[name] > 1 {
			names[n] = ""
		}
	}
	s.names[t] = names
}

// NumberOf returns an integer or a boolean as a number.
func NumberOf(v reflect.Value) int64 {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	}
	return system.BoolValue(v.Bool()).Int
}

func setNumber(v reflect.Value, n int64) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // unexported fields too
	switch {
	case v.CanInt():
		v.SetInt(n)
	case v.CanUint():
		v.SetUint(uint64(n))
	default:
		v.SetBool(n != 0)
	}
}

// in returns the leaf within the bytes of a state.
func (l *leaf) in(state []byte) reflect.Value {
	return reflect.NewAt(l.typ, unsafe.Pointer(&state[l.offset])).Elem()
}

func (s *Struct) scalar(t reflect.Type, n int64) system.Value {
	if t.Kind() == reflect.Bool {
		return system.BoolValue(n != 0)
	}
	if names := s.names[t]; n >= 0 && n < int64(len(names)) && names[n] != "" {
		return symbol(names[n])
	}
	return system.IntValue(n)
}

func symbol(name string) system.Value { return system.Value{Kind: system.Symbol, Name: name} }

// show decodes a part of a state.
func (s *Struct) show(v reflect.Value) system.Value {
	var shown system.Value
	switch t := v.Type(); {
	case isQueue(t):
		shown.Kind = system.Seq
		for i := range int(v.Field(0).Uint()) {
			shown.Items = append(shown.Items, s.show(v.Field(1).Index(i)))
		}
	case isSet(t):
		shown.Kind = system.Set
		for rest := v.Field(1).Uint(); rest != 0; rest &= rest - 1 {
			member := int64(bits.TrailingZeros64(rest))
			shown.Items = append(shown.Items, s.scalar(t.Field(0).Type.Elem(), member))
		}
	case t.Kind() == reflect.Array:
		shown.Kind = system.Array
		for i := range v.Len() {
			shown.Keys = append(shown.Keys, system.IntValue(int64(i)))
			shown.Items = append(shown.Items, s.show(v.Index(i)))
		}
	case t.Kind() == reflect.Struct:
		shown.Kind = system.Record
		for _, field := range namedFields(t) {
			shown.Keys = append(shown.Keys, symbol(field.Name))
			shown.Items = append(shown.Items, s.show(v.Field(field.Index[0])))
		}
	default:
		return s.scalar(t, NumberOf(v))
	}
	return shown
}

// restore undoes show on a zero v. Given a value that does not fit, it leaves
// something that shows differently.
func (s *Struct) restore(v reflect.Value, from system.Value) {
	switch t := v.Type(); {
	case isQueue(t):
		setNumber(v.Field(0), int64(min(len(from.Items), v.Field(1).Len())))
		s.restore(v.Field(1), from)
	case isSet(t):
		var members int64
		for _, item := range from.Items {
			members |= 1 << uint64(s.number(t.Field(0).Type.Elem(), item))
		}
		setNumber(v.Field(1), members)
	case t.Kind() == reflect.Array:
		for i := range min(v.Len(), len(from.Items)) {
			s.restore(v.Index(i), from.Items[i])
		}
	case t.Kind() == reflect.Struct:
		fields := namedFields(t)
		for i := range min(len(fields), len(from.Items)) {
			s.restore(v.Field(fields[i].Index[0]), from.Items[i])
		}
	default:
		setNumber(v, s.number(t, from))
	}
}

func (s *Struct) number(t reflect.Type, from system.Value) int64 {
	if from.Kind == system.Symbol {
		return int64(slices.Index(s.names[t], from.Name))
	}
	return from.Int
}

// Variables decodes a state, which must be addressable. Fields that are named for
// processes become those processes' variables.
func (s *Struct) Variables(state reflect.Value, processes []string) []system.Variable {
	var variables []system.Variable
	for _, part := range partsOf(state, processes) {
		binding := system.Binding{Name: part.name, Value: s.show(part.value)}
		variables = append(variables, system.Variable{Process: part.process, Binding: binding})
	}
	return variables
}

// SetVariables undoes Variables on a zero state. There must be as many as that returns.
func (s *Struct) SetVariables(state reflect.Value, processes []string, variables []system.Variable) error {
	for i, part := range partsOf(state, processes) {
		given := variables[i]
		s.restore(part.value, given.Value)
		fits := s.show(part.value).String() == given.Value.String()
		if given.Process != part.process || given.Name != part.name || !fits {
			return fmt.Errorf("%s = %v does not fit the field %s", given.Name, given.Value, part.name)
		}
	}
	return nil
}

// A part is a piece of a state that traces show as one Variable.
type part struct {
	process int
	name    string
	value   reflect.Value
}

// partsOf splits a state into its fields, and those named for processes into
// the processes' variables.
func partsOf(state reflect.Value, processes []string) []part {
	var parts []part
	var split func(name string, v reflect.Value)
	split = func(name string, v reflect.Value) {
		process := slices.Index(processes, name)
		switch t := v.Type(); {
		case process >= 0 && t.Kind() == reflect.Struct && !isQueue(t) && !isSet(t):
			for _, field := range namedFields(t) {
				parts = append(parts, part{process, field.Name, v.Field(field.Index[0])})
			}
		case t.Kind() == reflect.Array && slices.Contains(processes, name+"[0]"):
			for i := range v.Len() {
				split(fmt.Sprintf("%s[%d]", name, i), v.Index(i))
			}
		default:
			parts = append(parts, part{system.TopLevel, name, v})
		}
	}
	for _, field := range namedFields(state.Type()) {
		split(field.Name, state.Field(field.Index[0]))
	}
	return parts
}
