// Package packing encodes the struct that is the state of a Go model: as bits for the
// search, and as values for traces. It also holds the fields' declared ranges.
package packing

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/mc/mc/model/internal/usercode"
)

// A Struct says what each byte of a Go state is.
type Struct struct {
	leaves []leaf
	leafAt []int // for each byte, an index into leaves; -1 for padding and blank fields
	names  map[reflect.Type][]string
}

// A leaf is one boolean or integer in the state.
type leaf struct {
	path     string // such as "Node[1].inbox.items[0]"
	family   string // the path without indices; a family is sized together
	location string // the path, or that of the Queue or BitSet around the leaf
	offset   int
	typ      reflect.Type
}

// Describe takes a state type apart, or says why it cannot be one.
func Describe(state reflect.Type) (*Struct, error) {
	if state.Kind() != reflect.Struct || isQueue(state) || isSet(state) {
		return nil, fmt.Errorf("the state type %v is not a struct of your own; wrap it in one", state)
	}
	if state.Size() > maxStateSize {
		return nil, fmt.Errorf("the state type %v takes %d bytes, and the limit is %d",
			state, state.Size(), maxStateSize)
	}
	s := &Struct{leafAt: make([]int, state.Size()), names: map[reflect.Type][]string{}}
	for i := range s.leafAt {
		s.leafAt[i] = -1
	}
	return s, s.add(leaf{typ: state})
}

const maxStateSize = 1 << 16

// add records the leaves of one part of the state.
func (s *Struct) add(part leaf) error {
	switch kind := part.typ.Kind(); {
	case kind >= reflect.Bool && kind <= reflect.Uint64:
		if part.location == "" {
			part.location = part.path
		}
		for i := range int(part.typ.Size()) {
			s.leafAt[part.offset+i] = len(s.leaves)
		}
		s.leaves = append(s.leaves, part)
		s.learnNames(part.typ)
		return nil
	case kind == reflect.Array:
		for i := range min(part.typ.Len(), maxStateSize) {
			item := part
			item.typ = part.typ.Elem()
			item.path = fmt.Sprintf("%s[%d]", part.path, i)
			item.offset = part.offset + i*int(item.typ.Size())
			if err := s.add(item); err != nil {
				return err
			}
		}
		return nil
	case kind == reflect.Struct:
		if part.location == "" && (isQueue(part.typ) || isSet(part.typ)) {
			part.location = part.path
		}
		if isSet(part.typ) {
			s.learnNames(part.typ.Field(0).Type.Elem())
		}
		var refused []error
		for _, field := range namedFields(part.typ) {
			refused = append(refused, s.add(leaf{
				path:     strings.TrimPrefix(part.path+"."+field.Name, "."),
				family:   part.family + "." + field.Name,
				location: part.location,
				offset:   part.offset + int(field.Offset),
				typ:      field.Type,
			}))
		}
		return errors.Join(refused...)
	default:
		return fmt.Errorf("state field %s has type %v, whose bytes do not identify its value; "+
			"use booleans, integers, arrays, structs, Queue or BitSet", part.path, part.typ)
	}
}

// namedFields leaves out blank fields, which == ignores too.
func namedFields(t reflect.Type) []reflect.StructField {
	var fields []reflect.StructField
	for i := range t.NumField() {
		if field := t.Field(i); field.Name != "_" {
			fields = append(fields, field)
		}
	}
	return fields
}

func isQueue(t reflect.Type) bool {
	return t.PkgPath() == usercode.ModelPackage && strings.HasPrefix(t.Name(), "Queue[")
}

func isSet(t reflect.Type) bool {
	return t.PkgPath() == usercode.ModelPackage && strings.HasPrefix(t.Name(), "BitSet[")
}
