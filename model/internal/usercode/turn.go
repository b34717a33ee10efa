package usercode

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Turn records the choices and sends of one run of an effect, and steers the next run
// to the next combination of choices. See model.Turn for what effects may call.
type Turn struct {
	forks   []Fork // the path being followed
	reached int    // how many of them this run has met
	sends   []Message
	calls   []Call
	values  []uint64 // what the calls point into
	dropped bool
	watched bool // the run is inside Attempt
	lenient bool // the forks were met in another state, so this run may offer others

	processes int
	messages  []string // the kinds that Send takes; any if there are none
}

// NewTurn returns a Turn for a model with so many processes, and these kinds of message.
func NewTurn(processes int, messages []string) Turn {
	return Turn{processes: processes, messages: messages}
}

// A Fork is one call of Choose, Random or Weighted, with the value that it returned.
type Fork struct {
	Name   string
	Taken  int
	Random bool
	Weight int64 // that of the value, if the call was of Weighted
	last   int   // the greatest value on offer
}

// A Message is one call of Send.
type Message struct {
	Kind string
	To   int
}

// The limits end an effect that could go on choosing for ever.
const (
	maxForks = 1000
	// MaxBranches is the most values of one choice, and the most successors of one state.
	MaxBranches = 1 << 20
)

// Choose is model.Turn.Choose.
func (t *Turn) Choose(name string, n int) int {
	t.refuseAfterRandom("Choose")
	if n < 0 {
		panic(fmt.Sprintf("Choose(%q, %d) has a negative number of choices", name, n))
	}
	if n == 0 {
		t.drop()
		return 0
	}
	return t.fork(name, 0, n-1, false)
}

// Random is model.Turn.Random.
func (t *Turn) Random(name string, n int) int {
	if n <= 0 {
		panic(fmt.Sprintf("Random(%q, %d) has nothing to draw from", name, n))
	}
	return t.fork(name, 0, n-1, true)
}

// Weighted is model.Turn.Weighted.
func (t *Turn) Weighted(name string, weights []int) int {
	var total int64
	for _, weight := range weights {
		total += int64(weight)
		if weight < 0 || total < 0 {
			panic(fmt.Sprintf("Weighted(%q) has a negative weight, or weights whose sum is too large", name))
		}
	}
	if total == 0 {
		panic(fmt.Sprintf("Weighted(%q) has nothing to draw with a weight above 0", name))
	}
	taken := t.fork(name, 0, len(weights)-1, true)
	if t.dropped || weights[taken] == 0 {
		// The effect runs on, so it must not see a value that cannot be drawn.
		t.dropped = true
		return slices.IndexFunc(weights, func(weight int) bool { return weight > 0 })
	}
	t.forks[t.reached-1].Weight = int64(weights[taken])
	return taken
}

// Drop is model.Turn.Drop.
func (t *Turn) Drop() {
	t.refuseAfterRandom("Drop")
	t.drop()
}

// drop ignores a call by deferred code during a panic, which would hide that panic.
// Finding out takes a slow look at the stack, so only a watched run does it. That is
// enough, since an effect that panics is run again, watched.
func (t *Turn) drop() { t.dropped = t.dropped || !t.watched || !panicking() }

// Attempt runs an effect, and turns a panic into a Problem.
func (t *Turn) Attempt(effect func()) *system.Problem {
	t.watched = true
	defer func() { t.watched = false }()
	return Attempt(effect)
}

// Send is model.Turn.Send.
func (t *Turn) Send(kind string, to int) {
	if to < 0 || to >= t.processes {
		panic(fmt.Sprintf("Send(%q, %d): no process has that ID", kind, to))
	}
	if len(t.messages) > 0 && !slices.Contains(t.messages, kind) {
		panic(fmt.Sprintf("Send(%q, %d): the model's Messages are %q", kind, to, t.messages))
	}
	t.sends = append(t.sends, Message{kind, to})
}

func (t *Turn) refuseAfterRandom(what string) {
	if t.reached > 0 && t.forks[t.reached-1].Random {
		panic(what + " after Random would let the scheduler foresee the draw; make it an action of its own")
	}
}

func (t *Turn) fork(name string, first, last int, random bool) int {
	if t.dropped {
		return first
	}
	if last-first >= MaxBranches {
		const format = "%s has %d values to choose from, and the limit is %d"
		panic(Limit(fmt.Sprintf(format, name, last-first+1, MaxBranches)))
	}
	if t.reached == len(t.forks) {
		if t.reached == maxForks {
			panic(Limit(fmt.Sprintf("one step makes more than %d choices", maxForks)))
		}
		t.forks = append(t.forks, Fork{Name: name, Taken: first, Random: random, last: last})
	} else if t.forks[t.reached].last != last {
		if !t.lenient {
			panic("the effect is not deterministic: run again, it offered other choices")
		}
		t.forks[t.reached].Taken = min(t.forks[t.reached].Taken, last)
	}
	t.reached++
	return t.forks[t.reached-1].Taken
}

// ChooseBetween returns each number from first to last. Unlike Choose it may follow Random.
func (t *Turn) ChooseBetween(name string, first, last int) int {
	return t.fork(name, first, last, false)
}

// Dropped reports whether this run was abandoned.
func (t *Turn) Dropped() bool { return t.dropped }

// Forks returns those that this run has met.
func (t *Turn) Forks() []Fork { return t.forks[:t.reached] }

// Sent returns what this run has sent.
func (t *Turn) Sent() []Message { return t.sends }

// Forked reports whether the effect has any choices, so that Advance must follow its run.
func (t *Turn) Forked() bool { return len(t.forks) > 0 }

// Reset forgets the choices of an effect whose runs were not all made.
func (t *Turn) Reset() { t.forks = t.forks[:0] }

// Rewind prepares for one run of an effect.
func (t *Turn) Rewind() {
	t.reached = 0
	t.sends = t.sends[:0]
	t.calls = t.calls[:0]
	t.dropped = false
}

// Repeat prepares for a run that makes the choices of an earlier one, as far as they are
// on offer. From then on the Turn lets runs offer other choices than they did before.
func (t *Turn) Repeat(forks []Fork) {
	t.Rewind()
	t.lenient = true
	t.forks = t.forks[:0]
	if len(forks) > 0 {
		t.forks = append(t.forks, forks...)
	}
}

// Steer leads an effect along one path. At each fork of two or more ways, choose says
// which to take, from 0. Run must rewind the Turn and run the effect; its last call is
// the one along the whole path.
func (t *Turn) Steer(choose func(ways int64) int64, run func() error) error {
	// A run takes the first way at each new fork, and so shows which fork comes next.
	t.Reset()
	err := run()
	for i := 0; i < len(t.forks) && err == nil; i++ {
		f := &t.forks[i]
		if f.Taken == f.last {
			continue
		}
		way := choose(int64(f.last-f.Taken) + 1)
		if way > 0 {
			f.Taken += int(way)
			t.forks = t.forks[:i+1]
			err = run()
		}
	}
	return err
}

// Advance moves to the next combination of choices. After the last it returns
// false, and the Turn is ready for another effect.
func (t *Turn) Advance() bool {
	for n := t.reached; n > 0; n-- {
		if f := &t.forks[n-1]; f.Taken < f.last {
			f.Taken++
			t.forks = t.forks[:n]
			return true
		}
	}
	t.forks = t.forks[:0]
	return false
}
