package model

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Turn is what an effect can do beside changing the state. The effect runs
// once for each combination of its choices.
type Turn struct {
	forks   []fork // the path being followed
	reached int    // how many of them this run has met
	sends   []send
	dropped bool
	// watched: a panic is being looked for. lenient: the state is not the one in which
	// the forks were met, so they may differ.
	watched, lenient bool

	processes int
	messages  []string // the kinds that Send takes; any if there are none
}

// A fork is one call of Choose or Random.
type fork struct {
	name        string
	taken, last int
	random      bool
}

type send struct {
	kind string
	to   int
}

// The limits end an effect that could go on choosing for ever.
const (
	maxForks    = 1000
	maxBranches = 1 << 20
)

// limit is what code panics with when something outgrows what can be stored.
type limit string

// Choose returns a number from 0 to n-1, and every one is explored. If there is
// none, it drops the branch and returns 0. Traces show the choice under name.
func (t *Turn) Choose(name string, n int) int {
	t.decide("Choose")
	if n <= 0 {
		t.drop()
		return 0
	}
	return t.fork(name, 0, n-1, false)
}

// Random is like Choose, but each of the numbers is equally likely, so an outcome
// that two of them lead to counts twice. The scheduler cannot foresee a draw, so
// Choose and Drop may not follow it.
func (t *Turn) Random(name string, n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("Random(%q, %d) has nothing to draw from", name, n))
	}
	return t.fork(name, 0, n-1, true)
}

// Drop abandons this branch, with all that the effect does before and after.
// An action whose branches are all dropped is not enabled. A panic before the
// Drop is still an error.
func (t *Turn) Drop() {
	t.decide("Drop")
	t.drop()
}

// drop does not let deferred code take back a panic that came first. That takes a
// slow look at the stack, which can wait: an effect that panics is run again, watched.
func (t *Turn) drop() { t.dropped = t.dropped || !t.watched || !panicking() }

// attempt runs an effect, and turns a panic into a Problem.
func (t *Turn) attempt(effect func()) *system.Problem {
	t.watched = true
	defer func() { t.watched = false }()
	return attempt(effect)
}

// Send counts a message to the process with that ID, for costs and traces. It
// delivers nothing: the effect puts the message in the state, say in a Queue.
func (t *Turn) Send(kind string, to int) {
	if to < 0 || to >= t.processes {
		panic(fmt.Sprintf("Send(%q, %d): no process has that ID", kind, to))
	}
	if len(t.messages) > 0 && !slices.Contains(t.messages, kind) {
		panic(fmt.Sprintf("Send(%q, %d): the model's Messages are %q", kind, to, t.messages))
	}
	t.sends = append(t.sends, send{kind, to})
}

func (t *Turn) decide(what string) {
	if t.reached > 0 && t.forks[t.reached-1].random {
		panic(what + " after Random would let the scheduler foresee the draw; make it an action of its own")
	}
}

func (t *Turn) fork(name string, first, last int, random bool) int {
	if t.dropped {
		return first
	}
	if last-first >= maxBranches {
		panic(limit(fmt.Sprintf("%s has %d values to choose from, and the limit is %d", name, last-first+1, maxBranches)))
	}
	if t.reached == len(t.forks) {
		if t.reached == maxForks {
			panic(limit(fmt.Sprintf("one step makes more than %d choices", maxForks)))
		}
		t.forks = append(t.forks, fork{name, first, last, random})
	} else if t.forks[t.reached].last != last {
		if !t.lenient {
			panic("the effect is not deterministic: run again, it offered other choices")
		}
		t.forks[t.reached].taken = min(t.forks[t.reached].taken, last)
	}
	t.reached++
	return t.forks[t.reached-1].taken
}

// rewind prepares for one run of an effect.
func (t *Turn) rewind() { t.reached, t.sends, t.dropped = 0, t.sends[:0], false }

// repeat prepares for a run that makes the choices of an earlier one.
func (t *Turn) repeat(forks []fork) {
	t.rewind()
	t.forks = append(t.forks[:0], forks...)
}

// advance moves to the next combination of choices. After the last it returns
// false, and the Turn is ready for another effect.
func (t *Turn) advance() bool {
	for n := t.reached; n > 0; n-- {
		if f := &t.forks[n-1]; f.taken < f.last {
			f.taken++
			t.forks = t.forks[:n]
			return true
		}
	}
	t.forks = t.forks[:0]
	return false
}
