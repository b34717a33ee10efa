package gosystem

import (
	"path/filepath"
	"reflect"
	"runtime"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// An evaluator holds the state that is being expanded, unpacked, and calls guards and
// conditions on it.
type evaluator[S comparable] struct {
	packing *packing.Packing
	// careful says that each call of the model's code is watched for a panic, and for a
	// change that it must not make. That is slow, so a search does it only to expand a
	// state again in which something has gone wrong.
	careful bool

	packed system.State
	// Guards and conditions get source. Pristine is a copy that the model's code never
	// sees, to show that source is unharmed. Effects write next.
	source, pristine, next packing.Cell[S]
}

func (e *evaluator[S]) load(state system.State) {
	e.packed = state
	e.packing.Unpack(state, e.pristine.Bytes())
	e.source = e.pristine
}

// unpackNext decodes a target where conditions can look at it.
func (e *evaluator[S]) unpackNext(target system.State) *S {
	e.next = packing.Cell[S]{}
	e.packing.Unpack(target, e.next.Bytes())
	return &e.next.State
}

// test calls a guard or condition.
func (e *evaluator[S]) test(holds func(*S) bool, state *S) (bool, *system.Problem) {
	if e.careful {
		return e.testCarefully(holds, state)
	}
	return holds(state), nil
}

// testStep calls a step invariant.
func (e *evaluator[S]) testStep(holds func(before, after *S) bool, target system.State) (bool, *system.Problem) {
	next := e.unpackNext(target)
	if e.careful {
		return e.testCarefully(func(after *S) bool { return holds(&e.source.State, after) }, next)
	}
	return holds(&e.source.State, next), nil
}

func (e *evaluator[S]) testCarefully(holds func(*S) bool, state *S) (result bool, problem *system.Problem) {
	before := *state
	problem = usercode.Attempt(func() { result = holds(state) })
	if problem == nil && (*state != before || e.source.State != e.pristine.State) {
		code := reflect.ValueOf(holds).Pointer()
		file, line := runtime.FuncForPC(code).FileLine(code)
		problem = &system.Problem{
			Property: system.RunTimeError,
			Message:  "a guard or condition changed the state; only an effect may",
			At:       system.Position{File: filepath.Base(file), Line: line},
		}
	}
	*state = before
	e.source = e.pristine
	return result && problem == nil, problem
}
