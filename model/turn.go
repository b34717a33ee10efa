package model

import (
	"unsafe"

	"github.com/mc/mc/model/internal/usercode"
)

// A Turn is what an effect can do beside changing the state. The effect runs
// once for each combination of its choices.
type Turn struct{ state usercode.Turn }

// asEffect lets the search call an effect directly, with no wrapper in its inner loop.
// A Turn has exactly the layout of the usercode.Turn in it.
func asEffect[S any](do func(*S, *Turn)) func(*S, *usercode.Turn) {
	return *(*func(*S, *usercode.Turn))(unsafe.Pointer(&do))
}

// Choose returns a number from 0 to n-1, and every one is explored. If n is 0, it
// drops the branch and returns 0; a negative n is a run-time error. Traces show the
// choice under name.
func (t *Turn) Choose(name string, n int) int { return t.state.Choose(name, n) }

// Random is like Choose, but each of the numbers is equally likely, so an outcome
// that two of them lead to counts twice. The scheduler cannot foresee a draw, so
// Choose and Drop may not follow it.
func (t *Turn) Random(name string, n int) int { return t.state.Random(name, n) }

// Weighted is like Random, but returns each index of weights in proportion to its weight.
// A negative weight, or none above 0, is a run-time error.
func (t *Turn) Weighted(name string, weights ...int) int { return t.state.Weighted(name, weights) }

// Drop abandons this branch, with all that the effect does before and after.
// An action whose branches are all dropped is not enabled. A panic before the
// Drop is still an error.
func (t *Turn) Drop() { t.state.Drop() }

// Send counts a message to the process with that ID, for costs and traces. It
// delivers nothing: the effect puts the message in the state, say in a Queue.
func (t *Turn) Send(kind string, to int) { t.state.Send(kind, to) }
