// Package typed is a spec after name resolution and type checking: sugar is
// gone, conversions are explicit, and nothing is recursive. It does not depend
// on the values of parameters, so one tree serves every instance.
package typed

import (
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

// A Spec is a file with all that it imports. Lists are in source order.
type Spec struct {
	Sources     []system.Source
	Consts      []*Const // parameters and top-level constants
	Requires    []*Expr
	Assumptions Assumptions
	Messages    []*Message
	// Top holds the globals, and the top-level init blocks and actions.
	Top        *Process
	Processes  []*Process
	Properties []*Property
	Bounds     []*Property
	// Operations are those of all objects.
	Operations []*Operation
	// Asserts names the assertions; those without a name share "assert".
	Asserts []string
	Tests   []*Test
	// Strings has every string that is written in the spec, once each.
	Strings []string
	// DeadlockAllowed switches the built-in deadlock property off.
	DeadlockAllowed bool
	// Weighted says that some random has a weight.
	Weighted bool
}

// A Const is a parameter or a derived constant. One inside a process may use self.
type Const struct {
	Name  string
	At    system.Position
	Param bool
	Owner *Process // nil at top level
	Type  *Type
	Value *Expr
}

// A Message is a message type. Its Type is a Struct of the same name.
type Message struct {
	Name  string
	At    system.Position
	Index int // in Spec.Messages
	Type  *Type
}

// A Process is a kind of process, or the top level.
type Process struct {
	Name      string // empty for the top level
	At        system.Position
	Count     *Expr // nil for a single process, whose id is 0
	Symmetric bool
	Topology  *Topology // nil if none is written
	ID        *Type
	Vars      []*Var
	Inits     []*Init
	Actions   []*Action
	Handlers  []*Handler
	Recover   []*Stmt
	RecoverAt system.Position
	// OpenCall is the last of Vars if the code invokes or responds, and otherwise nil. No expression reads it.
	OpenCall *Var
}

// A Topology is a name such as "ring" with what follows it, or else a file.
type Topology struct {
	Name  string
	At    system.Position
	Edges []Edge  // of a graph or digraph
	Sides []*Expr // the rows and columns of a grid or torus, which are constant
	// Graph is what File describes. It is nil for any other topology.
	Graph *topology.Graph
	File  system.Source
}

// An Edge joins two nodes. The expressions are constant; Weight may be nil.
type Edge struct{ From, To, Weight *Expr }

// A Var is a global or a per-process variable.
type Var struct {
	Name    string
	At      system.Position
	Owner   *Process // Spec.Top for a global
	Type    *Type
	Durable bool
	// Start is nil for "any". It may read other variables, without a cycle.
	Start *Expr
	// Assigned says that an action or handler, or a proc called from one, may
	// write the variable.
	Assigned bool
}

// An Init is an init block. All variables get their start values first; then the
// blocks run by ascending Order, one in a process for each id in turn.
type Init struct {
	At    system.Position
	Order int
	Body  []*Stmt
}

// An Action has one instance for each value of its parameters, whose sets may
// depend on the state.
type Action struct {
	Name                      string
	At                        system.Position
	Optional, Strong, Timeout bool
	Params                    []Binder
	When                      *Expr // may be nil
	Body                      []*Stmt
}

// A Handler receives one type of message. One that is written "from q" stands
// here once for each kind of process that sends the type, with the same At.
type Handler struct {
	At      system.Position
	Message *Message // nil for "on else"
	Fields  []*Local // one for each field, nil where ignored; or none at all
	Senders *Process // nil for any kind
	Sender  *Local   // nil if not bound
	// Inferred says that Senders was not written.
	Inferred bool
	When     *Expr // may be nil
	Body     []*Stmt
}

// A Def is a pure function, and a Proc is shared statements. Those with an Owner
// run as one process of that kind.
type Def struct {
	Name   string
	Owner  *Process // nil at top level
	Params []*Local
	Body   *Expr
}

// A Proc is described with Def.
type Proc struct {
	Name   string
	Owner  *Process
	Params []*Local
	Body   []*Stmt
}

// A Local is a parameter or a bound name.
type Local struct {
	Name string
	At   system.Position
	Type *Type
	// Declared says that Type was written, so that each value gets a range check.
	Declared bool
	// Assigned says that it is a let that a later statement writes to.
	Assigned bool
}

// A Property is a declared property or bound. An Invariant that uses old has the
// kind StepInvariant.
type Property struct {
	Name       string
	At         system.Position
	Text       string // after the colon
	Kind       system.PropertyKind
	When       *Expr // a constant; an instance in which it is false lacks the property. May be nil.
	Body       *Expr // nil if one of the next three is there
	Cost       *Cost
	Refinement *Refinement
	Object     *Object // of a linearizable property
	// AtStart is what a StepInvariant asks of a start state: its conjuncts without
	// old. It is nil if there are none.
	AtStart *Expr
}

// A Cost is the body of a cost or a probability, as in system.Cost.
type Cost struct {
	Aggregate   system.Aggregate
	Counter     system.Counter
	Only        string
	From, Until *Expr // may be nil
	// While and Steps, a constant, are those of the system.Event of a probability. They may be nil.
	While, Steps *Expr
	Compare      string
	Claimed      *Expr // constant; nil for "unbounded" or with no comparison
}

// A Setting overrides parameters and assumptions.
type Setting struct {
	Params      []Override
	Assumptions Assumptions
	// Strings has those in the overrides that Spec.Strings lacks.
	Strings []string
}

// An Override gives a parameter each of some values in turn. A value is constant
// and has the parameter's type, or is a Range of integers to sweep.
type Override struct {
	Param  *Const
	Values []*Expr
}

// A Test is a setting with the verdicts expected of it.
type Test struct {
	Name         string
	At           system.Position
	Setting      Setting
	Fails, Holds []string
}
