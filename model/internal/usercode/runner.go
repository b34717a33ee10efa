package usercode

import (
	"fmt"
	"runtime/debug"
)

// A Runner runs work that calls the model's code on a goroutine of its own. Nothing
// can stop runtime.Goexit, and a search would wait for ever for a goroutine so ended.
type Runner struct {
	work chan func() error // nil while there is no goroutine
	done chan workResult
}

type workResult struct {
	err   error
	ended bool // the goroutine is gone
}

// Run returns the error of the work. It keeps the goroutine for the next call,
// since a new one must grow its stack.
func (r *Runner) Run(work func() error) error {
	if r.work == nil {
		r.work, r.done = make(chan func() error), make(chan workResult, 1)
		go serve(r.work, r.done)
	}
	r.work <- work
	result := <-r.done
	if result.ended {
		r.work = nil
	}
	return result.err
}

// Close ends the goroutine. The Runner can be used again.
func (r *Runner) Close() {
	if r.work != nil {
		close(r.work)
		r.work = nil
	}
}

func serve(works <-chan func() error, done chan<- workResult) {
	working := false
	defer func() {
		if cause := recover(); cause != nil {
			done <- workResult{fmt.Errorf("internal error: %v\n%s", cause, debug.Stack()), true}
		} else if working {
			done <- workResult{ErrorAt(panicSite(), "the model ended its goroutine, as t.Fatal, t.Skip and "+
				"runtime.Goexit do; panic instead, which is reported with the run that leads there"), true}
		}
	}()
	for work := range works {
		working = true
		done <- workResult{err: work()}
		working = false
	}
}

// Isolate runs one piece of work on a Runner.
func Isolate(work func() error) error {
	var r Runner
	defer r.Close()
	return r.Run(work)
}
