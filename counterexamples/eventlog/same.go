package eventlog

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// same reports whether a logged value is an actual one, whose epochs lack a shift. A log may give
// the parts of sets, maps and keyed arrays in any order.
func same(logged, actual *system.Value, shift int64) bool {
	switch {
	case logged.Kind == system.Int && actual.Kind == system.Symbol:
		return logged.Name == actual.Name // a Go model shows a number by its name
	case logged.Kind != actual.Kind:
		return false
	}
	switch logged.Kind {
	case system.Epoch:
		epoch, err := system.AddEpochs(actual.Int, shift)
		return err == nil && logged.Int == epoch
	case system.Bool, system.Int:
		return logged.Int == actual.Int
	case system.Symbol, system.String, system.Member:
		if logged.Name != actual.Name {
			return false
		}
	case system.Set, system.Map:
		return sameInAnyOrder(logged, actual, shift)
	case system.Array:
		if logged.Keys != nil {
			return sameInAnyOrder(logged, actual, shift)
		}
	}
	if len(logged.Items) != len(actual.Items) {
		return false
	}
	for i := range logged.Items {
		if !same(&logged.Items[i], &actual.Items[i], shift) {
			return false
		}
	}
	return true
}

// sameInAnyOrder lets a log repeat a member, as it may in a set.
func sameInAnyOrder(logged, actual *system.Value, shift int64) bool {
	count := len(actual.Items)
	if len(logged.Items) < count {
		return false
	}
	fits := func(i, j int) bool {
		return (logged.Keys == nil || same(&logged.Keys[i], &actual.Keys[j], shift)) &&
			same(&logged.Items[i], &actual.Items[j], shift)
	}
	found := make([]bool, count)
	for i := range logged.Items {
		// Most logs keep the order, so the search begins at the same place.
		tried := 0
		for tried < count && !fits(i, (i+tried)%count) {
			tried++
		}
		if tried == count {
			return false
		}
		found[(i+tried)%count] = true
	}
	return !slices.Contains(found, false)
}
