// Package instance describes a spec once its parameters, topology and assumptions are chosen:
// its processes, fault budgets, actions and properties. It is data. Package prepare fills it in.
package instance

import (
	"context"
	"slices"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

// ProcessLimit is the most processes of one kind.
const ProcessLimit = 1024

// An Instance is a spec with one value for each parameter, one topology and its
// assumptions. Once it has been prepared, it does not change.
type Instance struct {
	Spec *typed.Spec
	// Assumptions has every line but the topology and reads filled in.
	Assumptions typed.Assumptions
	Params      []system.Binding
	// Overrides gives the parameters that a setting changes.
	Overrides map[*typed.Const]*typed.Expr
	// Strings lists those of the spec and of its settings, sorted.
	Strings []string
	// Chosen is the member of a family of topologies, if the spec ranges over one.
	Chosen *topology.Graph
	// Among lists all members of that family.
	Among []*topology.Graph
	// NeedsLabels says why the family has every numbering of each graph, although its processes are symmetric.
	NeedsLabels *system.Asymmetry
	Limits      *emit.Limits
	// FirstRelease says that states must be stored as the first release stored them.
	FirstRelease bool

	Kinds     map[*typed.Process]*Kind
	Top       *Process
	Processes []*Process // all but Top
	// Budgets has the faults that bear on steps, and Transient the others.
	Budgets, Transient Budgets
	// Exposed lists the variables that each kind of process could set if it were byzantine.
	Exposed map[*typed.Process][]Exposure

	Actions []Action
	// ActionAt gives the index in Actions of the action or handler declared at a position.
	ActionAt map[system.Position]int

	Properties []Property
	Atoms      []Atom
	// Omitted names the properties that a "when" leaves out.
	Omitted []string
}

// A Kind is a declared process with its copies.
type Kind struct {
	Decl    *typed.Process
	Members []*Process
	Graph   *topology.Graph
	// Late says that the layout suits any graph: it has a link for each pair, and sends are checked at run time.
	// Graph is then nil in the instance that code for a whole family is lowered from.
	Late bool
}

// A Process is one member of a kind, or the top level.
type Process struct {
	*Kind
	ID    int // within its kind
	Index int // among all processes
	Name  string
}

// An Action is an action or a handler.
type Action struct {
	system.Action
	Decl *typed.Action // nil for a handler
}

// Blank returns an instance with the same spec and choices, in which nothing is worked out yet.
func (in *Instance) Blank() *Instance {
	top := &Kind{Decl: in.Spec.Top}
	top.Members = []*Process{{Kind: top, Index: system.TopLevel, Name: "the top level"}}
	return &Instance{
		Spec: in.Spec, Assumptions: in.Assumptions, Params: in.Params, Overrides: in.Overrides, Chosen: in.Chosen,
		Strings: in.Strings, Limits: in.Limits, Kinds: map[*typed.Process]*Kind{in.Spec.Top: top}, Top: top.Members[0],
	}
}

// Emitter returns a new emitter for the instance, which folds.
func (in *Instance) Emitter() *emit.Emitter {
	e := emit.New(in.Limits)
	e.Strings = in.Strings
	return e
}

// Within returns the same instance, with its work bounded by a context and its system.Memory.
func (in *Instance) Within(ctx context.Context) *Instance {
	bound := *in
	bound.Limits = emit.LimitsOf(ctx)
	return &bound
}

// Try runs work that may refuse the spec. It returns the limit that stopped the work, or
// else the refusal as an error in the spec.
func (in *Instance) Try(work func()) error {
	problem := emit.Try(work)
	if err := in.Limits.Reached(); err != nil {
		return err
	}
	if problem != nil {
		return diagnostic.At(in.Spec.Sources, problem.At, "%s", problem.Message)
	}
	return nil
}

// AllKinds returns the top level, then the declared kinds.
func (in *Instance) AllKinds() []*Kind {
	kinds := []*Kind{in.Top.Kind}
	for _, decl := range in.Spec.Processes {
		kinds = append(kinds, in.Kinds[decl])
	}
	return kinds
}

// Simultaneous reports whether several processes may move in one step.
func (in *Instance) Simultaneous() bool { return in.Assumptions.Daemon != "central" }

// LockStep reports whether each step is a round, in which a process receives all its messages before it acts.
// Without messages, a synchronous network is just the synchronous daemon.
func (in *Instance) LockStep() bool {
	return in.Assumptions.Network.Synchronous && len(in.Spec.Messages) > 0
}

// HasTimeouts reports whether the spec declares a timeout action.
func (in *Instance) HasTimeouts() bool {
	return slices.ContainsFunc(in.Actions, func(a Action) bool { return a.Decl != nil && a.Decl.Timeout })
}

// TimesOutEarly reports whether a timeout action may fire while other moves are enabled.
func (in *Instance) TimesOutEarly() bool {
	return in.Assumptions.Timeouts == "early" && in.HasTimeouts()
}

// HasInit reports whether the spec has an init block.
func (in *Instance) HasInit() bool {
	return slices.ContainsFunc(in.AllKinds(), func(k *Kind) bool { return len(k.Decl.Inits) > 0 })
}

// Path names the process's copy of a variable, as traces show it.
func (p *Process) Path(decl *typed.Var) string {
	if p.Index == system.TopLevel {
		return decl.Name
	}
	return p.Name + "." + decl.Name
}
