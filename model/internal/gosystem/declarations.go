// Package gosystem presents a model that is written in Go as a system.System.
//
// A worker runs the rules in a state. Each run of an effect is a branch, which is one
// process's move. The daemon joins branches into steps, and an edgeWriter judges and
// labels those. A plain safety search needs none of that, and takes the short way in block.go.
package gosystem

import (
	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// Declarations are what a model.Builder has collected.
type Declarations[S comparable] struct {
	Info         system.Info // without the actions and the layout
	ProcessKinds []string    // for each process: "Node" for "Node[1]"
	Messages     []string    // the declared kinds

	Starts        []Rule[S]
	StartAnywhere bool
	Rules         []*Rule[S]
	Domains       []packing.Domain

	Atoms           []func(*S) bool                     // by system.AtomID
	StepInvariants  map[int]func(before, after *S) bool // by property
	Refinements     map[int]Refinement[S]               // by property
	Objects         map[int]AnyObject                   // by property
	Bounds          []system.AtomID
	DeadlockAllowed bool
}

// A Rule is one instance of an action, or one start function.
type Rule[S comparable] struct {
	Guard  func(*S) bool
	Effect func(*S, *usercode.Turn)
	RuleInfo
}

// RuleInfo is all of a Rule but its code.
type RuleInfo struct {
	Mover  system.Mover
	Args   []system.Binding
	Strong bool
	At     system.Position

	name   string // such as "Node[0].ask(q: 1)"
	action int    // an index into Info.Actions
}

// Start returns the rule of a start function.
func Start[S comparable](setUp func(*S, *usercode.Turn), at system.Position) Rule[S] {
	mover := system.Mover{Process: system.TopLevel, Action: "init", Kind: system.Starts}
	return Rule[S]{Effect: setUp, RuleInfo: RuleInfo{Mover: mover, At: at}}
}
