package bdd

import "unsafe"

// Memory gives a Manager its tables, and sets its limit. The package explorer/memory has one.
type Memory interface {
	// Grow returns a slice of the given length that begins with words and goes on with zeros. words is nil or came
	// from Grow, and may no longer be used unless there is an error.
	Grow(words []uint64, length int) ([]uint64, error)
	// Free gives back a slice that Grow returned.
	Free(words []uint64)
}

type heap struct{}

func (heap) Grow(words []uint64, length int) ([]uint64, error) {
	grown := make([]uint64, length)
	copy(grown, words)
	return grown, nil
}

func (heap) Free([]uint64) {}

// plain is what can lie in a Memory: it has no pointers.
type plain interface {
	node | entry | uint32 | uint64
}

// grow lengthens a table, whose size must be a whole number of words.
func grow[T plain](memory Memory, table []T, length int) []T {
	if length <= len(table) {
		return table
	}
	words, err := memory.Grow(asWords(table), length*int(unsafe.Sizeof(table[0]))/8)
	if err != nil {
		stop(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), length)
}

func free[T plain](memory Memory, table *[]T) {
	if *table != nil {
		memory.Free(asWords(*table))
	}
	*table = nil
}

func asWords[T plain](table []T) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(table))), len(table)*int(unsafe.Sizeof(table[0]))/8)
}
