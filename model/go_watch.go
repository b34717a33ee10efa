package model

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// attempt runs the model's code, and turns a panic into a Problem.
func attempt(code func()) (problem *system.Problem) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case limit:
			problem = &system.Problem{Property: system.LimitReached, Message: string(cause), At: panicSite()}
		default:
			problem = &system.Problem{Property: system.RunTimeError, Message: fmt.Sprint("panic: ", cause), At: panicSite()}
		}
	}()
	code()
	return nil
}

// callers yields the innermost calls of the running goroutine, innermost first.
func callers(yield func(runtime.Frame) bool) {
	calls := make([]uintptr, 32)
	frames := runtime.CallersFrames(calls[:runtime.Callers(1, calls)])
	for {
		frame, more := frames.Next()
		if !yield(frame) || !more {
			return
		}
	}
}

// panicSite returns the innermost call outside this package, testing and the runtime.
func panicSite() system.Position {
	for frame := range callers {
		within := func(pkg string) bool { return strings.HasPrefix(frame.Function, pkg+".") }
		if !within("runtime") && !within("testing") && !within(ownPackage) {
			return system.Position{File: filepath.Base(frame.File), Line: frame.Line}
		}
	}
	return system.Position{}
}

// panicking reports whether it was called by deferred code during a panic.
func panicking() bool {
	for frame := range callers {
		if frame.Function == "runtime.gopanic" {
			return true
		}
	}
	return false
}

// test calls a guard or condition.
func (w *goWorker[S]) test(holds func(*S) bool, state *S) (bool, *system.Problem) {
	if w.careful {
		return w.testCarefully(holds, state)
	}
	return holds(state), nil
}

func (w *goWorker[S]) testCarefully(holds func(*S) bool, state *S) (result bool, problem *system.Problem) {
	before := *state
	problem = attempt(func() { result = holds(state) })
	if problem == nil && (*state != before || w.source.state != w.pristine.state) {
		code := reflect.ValueOf(holds).Pointer()
		file, line := runtime.FuncForPC(code).FileLine(code)
		problem = &system.Problem{
			Property: system.RunTimeError,
			Message:  "a guard or condition changed the state; only an effect may",
			At:       system.Position{File: filepath.Base(file), Line: line},
		}
	}
	*state, w.source = before, w.pristine
	return result && problem == nil, problem
}

// expandAgreeing expands a state several times, and fails if an action does not
// do the same each time. Only the last time is told.
func (w *goWorker[S]) expandAgreeing(ctx context.Context, state system.State, times int) error {
	return isolate(func() error { return w.compareExpansions(ctx, state, times) })
}

func (w *goWorker[S]) compareExpansions(ctx context.Context, state system.State, times int) error {
	tell := w.tell
	defer func() { w.tell = tell }()
	w.tell = nil
	var earlier []branch
	var targets []uint64
	for run := range times {
		if run == times-1 {
			w.tell = tell
		}
		w.clearBatch()
		if w.expand(ctx, state); w.err != nil {
			return w.err
		}
		if run == 0 {
			// The first run keeps its buffers.
			earlier, targets = w.branches, w.targets
			w.branches, w.targets, w.forks, w.sends = nil, nil, nil, nil
			continue
		}
		for i := range max(len(earlier), len(w.branches)) {
			suspect := len(w.rules)
			if i < len(earlier) {
				suspect = earlier[i].index
			}
			if i < len(w.branches) {
				b := &w.branches[i]
				if b.index == suspect && slices.Equal(b.sends, earlier[i].sends) && (b.problem == nil) == (earlier[i].problem == nil) &&
					(b.problem != nil || slices.Equal(w.target(b), targets[earlier[i].target:][:w.words])) {
					continue
				}
				suspect = min(suspect, b.index)
			}
			return mistake(w.rules[suspect].at, "%s is not deterministic: run again in the same state, it did something else; "+
				"it must not depend on map order, clocks, random numbers or variables that change", w.rules[suspect].name)
		}
	}
	return nil
}
