// Package model builds a model in Go: a struct for the state, and functions for its start
// states, actions and properties. Start with [New]; docs/go-api.md is the manual.
package model

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/mc/mc/model/internal/gosystem"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A Builder collects a model whose state is the Go struct S. Mistakes in the
// declarations are kept, and reported together by System.
//
// The functions given to a Builder run many times, on several goroutines at
// once. They must depend on nothing but their arguments and values that never
// change, and only effects may write to the state.
type Builder[S comparable] struct {
	declared gosystem.Declarations[S]
	mistakes []error

	conditions map[*Formula]bool // the results of Condition
	initial    []*Formula        // the results of Initially
}

// New begins a model. S may hold booleans, integers, arrays, structs, Queues and
// BitSets: values whose bytes identify them.
func New[S comparable](name string) *Builder[S] {
	b := &Builder[S]{conditions: map[*Formula]bool{}}
	b.declared.Info.Name = name
	b.declared.Info.Assumptions = system.Assumptions{Daemon: string(Central), Fairness: string(WeakFairness)}
	b.declared.StepInvariants = map[int]func(before, after *S) bool{}
	b.declared.Refinements = map[int]gosystem.Refinement[S]{}
	b.declared.Objects = map[int]gosystem.AnyObject{}
	return b
}

// System returns the model as declared so far, or all the mistakes in it. It runs
// the model on a sample of its states, to see how much room the fields need, and
// returns the context's error if that ends meanwhile.
func (b *Builder[S]) System(ctx context.Context) (System, error) {
	return gosystem.New(ctx, &b.declared, b.allMistakes())
}

func (b *Builder[S]) allMistakes() error {
	return errors.Join(slices.Concat(b.mistakes, b.unknownActions())...)
}

// The search is generic, so it is compiled in the package that names the state type. The
// compiler inlines a function of an internal package there only if it has also done so
// here. Without this instance, the search of a Go model takes a quarter longer.
var _ = gosystem.New[struct{ _ [2]int }]

// Param records a value that the model was built for, to be shown in reports.
func (b *Builder[S]) Param(name string, value int) {
	sameName := func(other system.Binding) bool { return other.Name == name }
	if slices.ContainsFunc(b.declared.Info.Params, sameName) {
		b.refuse(caller(), "there is already a parameter %s", name)
	}
	param := system.Binding{Name: name, Value: system.IntValue(int64(value))}
	b.declared.Info.Params = append(b.declared.Info.Params, param)
}

// Messages declares kinds of message. In a model that declares any, to Send
// another kind is a run-time error.
func (b *Builder[S]) Messages(kinds ...string) {
	b.declared.Messages = append(b.declared.Messages, kinds...)
}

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
	if daemon == "locally_central" {
		b.refuse(caller(), "the daemon locally_central needs a topology, which only a spec has; "+
			"use Central, Distributed or Synchronous")
	} else if daemon != Central && daemon != Distributed && daemon != Synchronous {
		b.refuse(caller(), "unknown daemon %q; use Central, Distributed or Synchronous", daemon)
	}
	b.declared.Info.Assumptions.Daemon = string(daemon)
}

// Fairness says which runs count for properties about the long run.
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
	b.declared.Info.Assumptions.Fairness = string(fairness)
}

// Start adds the start states that setUp makes of the zero S, one for each
// outcome of its choices. A model without Start starts from the zero S.
func (b *Builder[S]) Start(setUp func(*S, *Turn)) {
	at := caller()
	if setUp == nil {
		b.refuse(at, "Start needs a function")
	}
	b.declared.Starts = append(b.declared.Starts, gosystem.Start(asEffect(setUp), at))
}

// StartAnywhere makes each field that has a Domain start from all its values,
// whatever Start left in it.
func (b *Builder[S]) StartAnywhere() { b.declared.StartAnywhere = true }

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
	for _, other := range b.declared.Info.Processes {
		if other == name {
			b.refuse(at, "there is already a process %s", name)
		}
	}
	b.declared.Info.Processes = append(b.declared.Info.Processes, name)
	b.declared.ProcessKinds = append(b.declared.ProcessKinds, kind)
	return Process[S]{len(b.declared.ProcessKinds) - 1, b}
}

// A Rule is one instance of an action. Its methods refine it, and return it.
type Rule[S comparable] struct{ declared gosystem.Rule[S] }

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

func (b *Builder[S]) rule(
	process int, name string, when func(*S) bool, do func(*S, *Turn), at system.Position,
) *Rule[S] {
	if when == nil {
		when = func(*S) bool { return true }
	}
	if do == nil {
		do = func(*S, *Turn) {}
	}
	rule := &Rule[S]{gosystem.Rule[S]{Guard: when, Effect: asEffect(do)}}
	rule.declared.At = at
	rule.declared.Mover = system.Mover{Process: process, Action: name, Kind: system.Acts}
	b.declared.Rules = append(b.declared.Rules, &rule.declared)
	return rule
}

// With names a parameter of this instance. Declare an action in a loop, and
// tell the instances apart by With.
func (r *Rule[S]) With(name string, value int) *Rule[S] {
	r.declared.Args = append(r.declared.Args, system.Binding{Name: name, Value: system.IntValue(int64(value))})
	return r
}

// Optional says that the action may never happen, whatever the fairness.
func (r *Rule[S]) Optional() *Rule[S] {
	r.declared.Mover.Optional = true
	return r
}

// Strong makes the action strongly fair, whatever the fairness.
func (r *Rule[S]) Strong() *Rule[S] {
	r.declared.Strong = true
	return r
}

func (b *Builder[S]) refuse(at system.Position, format string, args ...any) {
	b.mistakes = append(b.mistakes, usercode.ErrorAt(at, format, args...))
}

// caller returns where the function that calls it was called.
func caller() system.Position {
	_, file, line, _ := runtime.Caller(2)
	return system.Position{File: filepath.Base(file), Line: line}
}
