// Package usercode calls the functions of a Go model. It runs an effect once for each
// combination of its choices, and turns panics and runtime.Goexit into errors that
// name the model's own line.
package usercode

import (
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/mc/mc/model/system"
)

// A Limit is what code panics with when something outgrows what can be stored.
type Limit string

// Attempt runs the model's code, and turns a panic into a Problem.
func Attempt(code func()) (problem *system.Problem) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Limit:
			problem = &system.Problem{Property: system.LimitReached, Message: string(cause), At: panicSite()}
		default:
			message := fmt.Sprint("panic: ", cause)
			problem = &system.Problem{Property: system.RunTimeError, Message: message, At: panicSite()}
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
		wanted := yield(frame)
		if !wanted || !more {
			return
		}
	}
}

// ModelPackage is the import path of package model.
var ModelPackage = strings.TrimSuffix(reflect.TypeFor[Limit]().PkgPath(), "/internal/usercode")

// panicSite returns the innermost call outside the checker, testing and the runtime.
func panicSite() system.Position {
	for frame := range callers {
		within := func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }
		checker := within(ModelPackage+".") || within(ModelPackage+"/internal/")
		if !checker && !within("runtime.") && !within("testing.") {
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

// ErrorAt returns an error about the model's code at a position.
func ErrorAt(at system.Position, format string, args ...any) error {
	return fmt.Errorf("%v: %s", at, fmt.Sprintf(format, args...))
}
