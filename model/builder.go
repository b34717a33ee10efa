// Package model builds a model in Go: a struct for the state, and functions for its start
// states, actions and properties. Start with [New]; docs/go-api.md is the manual.
package model

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Builder collects a model whose state is the Go struct S. Mistakes in the
// declarations are kept, and reported together by System.
//
// The functions given to a Builder run many times, on several goroutines at
// once. They must depend on nothing but their arguments and values that never
// change, and only effects may write to the state.
type Builder[S comparable] struct {
	info     system.Info
	kinds    []string // of each process: "Node" for "Node[1]"
	starts   []*Rule[S]
	rules    []*Rule[S]
	anywhere bool
	messages []string
	domains  []domain
	claims[S]
	mistakes []error
}

// New begins a model. S may hold booleans, integers, arrays, structs, Queues and
// BitSets: values whose bytes identify them.
func New[S comparable](name string) *Builder[S] {
	return &Builder[S]{info: system.Info{
		Name:        name,
		Assumptions: system.Assumptions{Daemon: string(Central), Fairness: string(WeakFairness)},
	}}
}

// Param records a value that the model was built for, to be shown in reports.
func (b *Builder[S]) Param(name string, value int) {
	if slices.ContainsFunc(b.info.Params, func(other system.Binding) bool { return other.Name == name }) {
		b.refuse(caller(), "there is already a parameter %s", name)
	}
	b.info.Params = append(b.info.Params, system.Binding{Name: name, Value: system.IntValue(int64(value))})
}

// Messages declares kinds of message. In a model that declares any, to Send
// another kind is a run-time error.
func (b *Builder[S]) Messages(kinds ...string) { b.messages = append(b.messages, kinds...) }

// A Daemon says which processes move in one step.
type Daemon string

// The daemons. Where several processes move, each sees the old state and its own
// changes. It is a run-time error if one changes a field, Queue or BitSet and
// another changes it too, or would overwrite that change.
const (
	Central     Daemon = "central"     // one process; the default
	Distributed Daemon = "distributed" // any non-empty set
	Synchronous Daemon = "synchronous" // all that must, and any that may
)

// Daemon sets the daemon.
func (b *Builder[S]) Daemon(daemon Daemon) {
	if daemon != Central && daemon != Distributed && daemon != Synchronous {
		b.refuse(caller(), "unknown daemon %q; use Central, Distributed or Synchronous", daemon)
	}
	b.info.Assumptions.Daemon = string(daemon)
}

// Fairness says which runs count for claims about the long run.
type Fairness string

// The kinds of fairness. Each speaks of every process and every action.
const (
	WeakFairness   Fairness = "weak"   // none stays enabled for ever untaken; the default
	StrongFairness Fairness = "strong" // none is enabled infinitely often untaken
	NoFairness     Fairness = "none"
)

// Fairness sets the fairness assumption.
func (b *Builder[S]) Fairness(fairness Fairness) {
	if fairness != WeakFairness && fairness != StrongFairness && fairness != NoFairness {
		b.refuse(caller(), "unknown fairness %q; use WeakFairness, StrongFairness or NoFairness", fairness)
	}
	b.info.Assumptions.Fairness = string(fairness)
}

// Start adds the start states that setUp makes of the zero S, one for each
// outcome of its choices. A model without Start starts from the zero S.
func (b *Builder[S]) Start(setUp func(*S, *Turn)) {
	at := caller()
	if setUp == nil {
		b.refuse(at, "Start needs a function")
	}
	b.starts = append(b.starts, startRule(setUp, at))
}

func startRule[S comparable](setUp func(*S, *Turn), at system.Position) *Rule[S] {
	return &Rule[S]{effect: setUp, at: at, mover: system.Mover{Process: system.TopLevel, Action: "init", Kind: system.Starts}}
}

// StartAnywhere makes each field that has a Domain start from all its values,
// whatever Start left in it.
func (b *Builder[S]) StartAnywhere() { b.anywhere = true }

// A Process owns actions. Fairness, daemons and traces speak of processes.
type Process[S comparable] struct {
	// ID counts the model's processes from 0, in order of declaration.
	ID      int
	builder *Builder[S]
}

// Process declares a single process. If S has a struct field of that name,
// traces show its fields as the process's variables.
func (b *Builder[S]) Process(name string) Process[S] { return b.process(name, name, caller()) }

// Processes declares name[0] to name[n-1]. If S has an array of structs of that
// name, traces show its elements as the processes' variables.
func (b *Builder[S]) Processes(name string, n int) []Process[S] {
	at := caller()
	if n < 0 {
		b.refuse(at, "there cannot be %d processes %s", n, name)
	}
	var all []Process[S]
	for i := range n {
		all = append(all, b.process(name, fmt.Sprintf("%s[%d]", name, i), at))
	}
	return all
}

func (b *Builder[S]) process(kind, name string, at system.Position) Process[S] {
	for _, other := range b.info.Processes {
		if other == name {
			b.refuse(at, "there is already a process %s", name)
		}
	}
	b.info.Processes = append(b.info.Processes, name)
	b.kinds = append(b.kinds, kind)
	return Process[S]{len(b.kinds) - 1, b}
}

// A Rule is one instance of an action. Its methods refine it, and return it.
type Rule[S comparable] struct {
	guard  func(*S) bool
	effect func(*S, *Turn)
	mover  system.Mover
	args   []system.Binding
	strong bool
	at     system.Position

	// Set by System.
	name   string // such as "Node[0].ask(q: 1)"
	action int    // an index into Info.Actions
}

// Action declares an atomic step of the process, enabled where when is true. A
// nil when is always true, and a nil do changes nothing.
func (p Process[S]) Action(name string, when func(*S) bool, do func(*S, *Turn)) *Rule[S] {
	return p.builder.rule(p.ID, name, when, do, caller())
}

// Action declares a step as Process.Action does. The actions declared here form
// one more process.
func (b *Builder[S]) Action(name string, when func(*S) bool, do func(*S, *Turn)) *Rule[S] {
	return b.rule(system.TopLevel, name, when, do, caller())
}

func (b *Builder[S]) rule(process int, name string, when func(*S) bool, do func(*S, *Turn), at system.Position) *Rule[S] {
	if when == nil {
		when = func(*S) bool { return true }
	}
	if do == nil {
		do = func(*S, *Turn) {}
	}
	rule := &Rule[S]{guard: when, effect: do, at: at, mover: system.Mover{Process: process, Action: name, Kind: system.Acts}}
	b.rules = append(b.rules, rule)
	return rule
}

// With names a parameter of this instance. Declare an action in a loop, and
// tell the instances apart by With.
func (r *Rule[S]) With(name string, value int) *Rule[S] {
	r.args = append(r.args, system.Binding{Name: name, Value: system.IntValue(int64(value))})
	return r
}

// Optional says that the action may never happen, whatever the fairness.
func (r *Rule[S]) Optional() *Rule[S] {
	r.mover.Optional = true
	return r
}

// Strong makes the action strongly fair, whatever the fairness.
func (r *Rule[S]) Strong() *Rule[S] {
	r.strong = true
	return r
}

func (b *Builder[S]) refuse(at system.Position, format string, args ...any) {
	b.mistakes = append(b.mistakes, mistake(at, format, args...))
}

func mistake(at system.Position, format string, args ...any) error {
	return fmt.Errorf("%v: %s", at, fmt.Sprintf(format, args...))
}

// caller returns where the function that calls it was called.
func caller() system.Position {
	_, file, line, _ := runtime.Caller(2)
	return system.Position{File: filepath.Base(file), Line: line}
}
