package model

import (
	"fmt"
	"runtime/debug"
)

// A runner runs work that calls the model's code on a goroutine of its own. Nothing
// can stop runtime.Goexit, and a search would wait for ever for a goroutine so ended.
type runner struct {
	work chan func() error // nil while there is no goroutine
	done chan workResult
}

type workResult struct {
	err   error
	ended bool // the goroutine is gone
}

// run keeps the goroutine for the next call, since a new one must grow its stack.
func (r *runner) run(work func() error) error {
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

func (r *runner) close() {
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
			done <- workResult{mistake(panicSite(), "the model ended its goroutine, as t.Fatal, t.Skip and "+
				"runtime.Goexit do; panic instead, which is reported with the run that leads there"), true}
		}
	}()
	for work := range works {
		working = true
		done <- workResult{err: work()}
		working = false
	}
}

// isolate runs one piece of work on a runner.
func isolate(work func() error) error {
	var r runner
	defer r.close()
	return r.run(work)
}
