// Package values compares and takes apart the values of a trace.
package values

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// Equal reports whether two values are the same. Keys follow from the type, so they are not compared.
func Equal(a, b system.Value) bool {
	return a.Kind == b.Kind && a.Int == b.Int && a.Name == b.Name && slices.EqualFunc(a.Items, b.Items, Equal)
}

// Indices returns an array's keys, which count from zero if it lists none.
func Indices(array system.Value) []system.Value {
	keys := array.Keys
	for i := len(keys); i < len(array.Items); i++ {
		keys = append(keys[:i:i], system.IntValue(int64(i)))
	}
	return keys
}
