package markov

import (
	"context"

	"github.com/mc/mc/explorer/memory"
)

// An arena takes arrays from a budget, and keeps the first error. An array that could not
// grow stays as it was.
type arena struct {
	budget *memory.Budget
	err    error
	frees  []func()
}

// Close gives back all the arrays.
func (a *arena) Close() {
	for _, free := range a.frees {
		free()
	}
	a.frees = nil
}

// grow lengthens an array, which must stay at its address, and reports whether it could.
func grow[T memory.Number](a *arena, array *[]T, by int) bool {
	if length := len(*array) + by; length <= cap(*array) {
		*array = (*array)[:length]
		return true
	}
	if a.err != nil {
		return false
	}
	isNew := *array == nil
	*array, a.err = memory.Extend(a.budget, *array, by)
	if isNew && a.err == nil {
		a.frees = append(a.frees, func() { release(a, array) })
	}
	return a.err == nil
}

func release[T memory.Number](a *arena, array *[]T) {
	if *array != nil {
		memory.Free(a.budget, *array)
		*array = nil
	}
}

func push[T memory.Number](a *arena, array *[]T, item T) {
	if n := len(*array); n < cap(*array) {
		*array = append(*array, item)
	} else if grown := grow(a, array, 1); grown {
		(*array)[n] = item
	}
}

// resize makes an array n zeros.
func resize[T memory.Number](a *arena, array *[]T, n int) {
	*array = (*array)[:0]
	grow(a, array, n)
	clear(*array)
}

// stopped looks at a context once in many turns of a loop.
func stopped(ctx context.Context, turn int) error {
	if turn%1024 != 0 {
		return nil
	}
	return ctx.Err()
}
