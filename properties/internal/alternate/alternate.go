// Package alternate lets the explicit and the symbolic engine take turns at one question, until one has the answer.
//
// Turns are counted in work, never in time. The symbolic engine gets one each time that the explicit engine's work
// passes a mark, and its length depends only on that mark and on what the engines had found by then. So
// the same engine answers on any machine and with any number of threads, unless memory is too short for both.
package alternate

import (
	"context"
	"errors"
	"iter"

	"github.com/mc/mc/explorer/memory"
)

// Work is a count of an engine's own steps, weighted so that a unit takes about a nanosecond on one thread.
type Work = float64

// A Contest is one question, and two ways to answer it. Each function keeps its own answer, and frees its memory if
// it fails. They never run at the same time. One that had to make room for the other may be called again.
type Contest struct {
	// Explicit calls pace now and then, and once with all of its work before it returns nil. It must stop if pace
	// returns an error, and return that error. It may use all of Memory.
	Explicit func(pace ExplicitPace) error
	// Symbolic does the same, at points that depend only on the question. It may use the bytes that pace last gave
	// it, and so calls pace before it begins.
	Symbolic func(pace SymbolicPace) error
	// Memory is the bytes that the two may use together.
	Memory int64
	// Known, unless 0, is all the work of the explicit engine. It must not be able to end sooner.
	Known Work
	// Forecast, if set, guesses all the work of the explicit engine. What it says as that work passes a mark must
	// not depend on where the engine reports.
	Forecast func() Work
}

// An ExplicitPace takes the work so far, and the bytes in use.
type ExplicitPace func(work Work, bytes int64) error

// A SymbolicPace returns the bytes that the symbolic engine may use from now on.
type SymbolicPace func(Status) (limit int64, err error)

// A Status is how far the symbolic engine has come.
type Status struct {
	Work  Work
	Bytes int64
	// Expected is what the explicit engine would need for the states that the symbolic one has found.
	Expected Work
}

// ErrNoRoom is for an explicit engine to wrap, or return, if the disk is full. Want of memory is known by
// memory.Shortage.
var ErrNoRoom = errors.New("there is no room for the states")

// ErrGaveUp is for an explicit engine to return if a state has more steps than it can list. Diagrams need no list.
var ErrGaveUp = errors.New("a state has too many steps")

var errNotNeeded = errors.New("the other engine goes on alone")

var errTrialOver = errors.New("the symbolic engine has had its trial")

// Run reports whether the outcome is that of the symbolic engine, and returns that engine's error. A symbolic
// engine that fails leaves the question to the explicit one, and an explicit one that runs out of room leaves it
// to the symbolic one. If both fail, the outcome is the explicit one's, unless that
// one has given up its states and there is no time to begin again.
func (c Contest) Run() (symbolic bool, err error) {
	r := &referee{Contest: c, mark: firstMark}
	r.resume, r.abandon = iter.Pull(r.runSymbolic)
	defer r.abandon()
	err = r.start()
	if err == nil {
		err = c.Explicit(r.paceExplicit)
	}
	return r.after(err)
}

// after goes on once the explicit engine has returned err.
func (r *referee) after(err error) (symbolic bool, _ error) {
	madeRoom := errors.Is(err, errNotNeeded)
	if errors.Is(err, ErrGaveUp) {
		r.trial = lastTrialWork
	} else if !madeRoom && !errors.Is(err, ErrNoRoom) && memory.Shortage(err) == nil {
		return false, err
	}
	symbolicErr := r.finishSymbolic()
	switch {
	case symbolicErr == nil:
		return true, nil
	case madeRoom && (errors.Is(symbolicErr, context.Canceled) || errors.Is(symbolicErr, context.DeadlineExceeded)):
		return true, symbolicErr
	case madeRoom:
		err = r.Explicit(func(Work, int64) error { return nil })
		if errors.Is(symbolicErr, errTrialOver) {
			r.trial, r.crowded = 0, true
			return r.after(err)
		}
	}
	return false, err
}

// A referee gives the symbolic engine its turns. That engine runs as a coroutine.
type referee struct {
	Contest
	resume  func() (struct{}, bool)
	abandon func()

	mark          Work // of the explicit engine's work, at which the next turn is due
	forecast      Work // as of that mark
	explicitBytes int64
	alone         bool // the explicit engine has ended

	status Status
	ended  bool // the symbolic engine has returned err
	err    error
	// crowded says that it ended, or is about to, for want of the memory that the explicit engine has.
	crowded bool
	// trial, unless 0, says that it has all the memory, but only so much work to show that the explicit engine
	// is hopeless.
	trial Work
}

// start lets the symbolic engine go first if the other is known to take long.
func (r *referee) start() error {
	if r.Known < firstMark {
		return nil
	}
	return r.paceExplicit(firstMark, 0)
}

func (r *referee) paceExplicit(work Work, bytes int64) error {
	r.explicitBytes = bytes
	for !r.ended && work >= r.mark {
		if r.Forecast != nil {
			r.forecast = r.Forecast()
		}
		r.resume()
		if r.ended && r.err == nil || r.needsRoom() {
			return errNotNeeded
		}
		r.mark *= markGrowth
	}
	if !r.ended && r.status.Bytes > r.limit() {
		if r.isHopeless() {
			return errNotNeeded
		}
		r.abandon()
		r.crowded = true
	}
	if r.crowded && r.deservesTrial() {
		r.trial = trialWork
		return errNotNeeded
	}
	return nil
}

func (r *referee) runSymbolic(yield func(struct{}) bool) {
	r.err = r.Symbolic(func(status Status) (int64, error) {
		r.status = status
		if r.trial > 0 && status.Work > r.trial && !r.isHopeless() {
			return 0, errTrialOver
		}
		for !r.alone && (status.Work > r.allowance() || r.needsRoom()) {
			if !yield(struct{}{}) {
				return 0, errNotNeeded
			}
		}
		return r.limit(), nil
	})
	r.ended = true
	r.crowded = memory.Shortage(r.err) != nil && !r.alone && r.explicitBytes > 0
}

// finishSymbolic lets the symbolic engine go on, or begin again, with all the memory.
func (r *referee) finishSymbolic() error {
	r.alone = true
	if r.crowded {
		r.runSymbolic(nil)
	}
	r.resume()
	return r.err
}

// limit leaves the explicit engine room to grow until it next reports.
func (r *referee) limit() int64 {
	if r.alone {
		return r.Memory
	}
	return max(r.Memory-r.explicitBytes-r.explicitBytes/2, 1)
}

// needsRoom says that the explicit engine should give up its memory, before the diagrams next double.
func (r *referee) needsRoom() bool {
	return !r.ended && r.explicitBytes > 0 && r.status.Bytes > r.limit()/2 && r.isHopeless()
}
