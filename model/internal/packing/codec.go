package packing

import (
	"reflect"
	"unsafe"

	"github.com/mc/mc/model/system"
)

// A Codec encodes every value of a struct type, whatever its size: as words, and as variables.
type Codec[T comparable] struct {
	state *Struct
	masks []uint64 // as in Packing
}

// NewCodec returns the codec of a type that could be a state.
func NewCodec[T comparable]() (*Codec[T], error) {
	state, err := Describe(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return &Codec[T]{state, state.masks()}, nil
}

// Words is the length of a packed value. It is 0 for an empty struct.
func (c *Codec[T]) Words() int { return len(c.masks) }

// Pack gives equal values equal words.
func (c *Codec[T]) Pack(value T, into []uint64) {
	cell := Cell[T]{State: value}
	for i, mask := range c.masks {
		into[i] = word(cell.Bytes(), i) & mask
	}
}

// Show unpacks a value, as Struct.Variables shows it.
func (c *Codec[T]) Show(packed []uint64, processes []string) []system.Variable {
	var cell Cell[T]
	copy(cell.Bytes(), unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(packed))), 8*len(packed)))
	return c.state.Variables(reflect.ValueOf(&cell.State).Elem(), processes)
}

// Fields returns the value of each field.
func (c *Codec[T]) Fields(value T) (fields []system.Binding) {
	for _, variable := range c.state.Variables(reflect.ValueOf(&value).Elem(), nil) {
		fields = append(fields, variable.Binding)
	}
	return fields
}

// FromFields undoes Fields.
func (c *Codec[T]) FromFields(fields []system.Binding) (value T, err error) {
	variables := make([]system.Variable, len(fields))
	for i, field := range fields {
		variables[i] = system.Variable{Process: system.TopLevel, Binding: field}
	}
	err = c.state.SetVariables(reflect.ValueOf(&value).Elem(), nil, variables)
	return value, err
}

// masks has, for each eight bytes of a state, the ones that are not padding.
func (s *Struct) masks() []uint64 {
	masks := make([]uint64, (len(s.leafAt)+7)/8)
	for i, leaf := range s.leafAt {
		if leaf >= 0 {
			masks[i/8] |= 0xff << (i % 8 * 8)
		}
	}
	return masks
}
