// Package bdd has binary decision diagrams with complement edges, and the images and saturation that a symbolic
// search needs.
//
// # Errors
//
// An operation that is stopped or runs out of memory returns False, and so do all later ones. Check [Manager.Err]
// before drawing a conclusion from any result.
//
// # Garbage
//
// Every Node that a Manager returns is held for the caller, and stays valid until the caller releases a [Scope] that
// was opened before it was returned. So code that opens no scope cannot lose a node. Using a released node is an error.
package bdd

import (
	"errors"
	"math"
)

// A Node is a Boolean function, or the set of assignments that make it true. Two nodes of one Manager are equal
// exactly if their functions are.
type Node uint32

// The constants belong to every Manager.
const (
	False Node = 0
	True  Node = 1
)

// A Var is a variable, and its place in the order: 0 is at the root. Variables need no declaration, and unused ones
// cost nothing. For a [Relation], an even variable is a bit of the current state, and the odd one after it is that bit
// in the next state.
type Var int32

// MaxVar is the last variable.
const MaxVar Var = 1<<24 - 1

// HookInterval is the work between two calls of the hook: a millisecond or so.
const HookInterval = 1 << 14

// Options are the limits of a Manager.
type Options struct {
	// Memory holds the tables. If it is nil, they lie in the Go heap, without a limit.
	Memory Memory
	// Hook, unless nil, is called after each HookInterval of work, with the work so far. It may block. If it returns
	// an error, the Manager stops with that error. It may call only Work, Nodes, Beside and Found.
	Hook func(work int64) error
}

// Errors that show a fault in the caller.
var (
	ErrReleased = errors.New("bdd: a node or scope was used after its release")
	ErrVariable = errors.New("bdd: a variable is out of place")
)

// A Manager holds diagrams that share their nodes. It is not safe for concurrent use.
type Manager struct {
	table
	cache  []entry
	stores int64 // into the cache, so far
	holds
	lists
	sequences
	saturation

	memory    Memory
	hook      func(int64) error
	work, due int64 // the hook is called when work reaches due
	beside    int64
	err       error
}

// New returns a Manager with no diagrams. If there is no memory even for that, Err says so.
func New(options Options) (m *Manager) {
	m = &Manager{memory: options.Memory, hook: options.Hook, due: HookInterval, lists: newLists()}
	if m.memory == nil {
		m.memory = heap{}
	}
	defer m.catch()
	m.start()
	return m
}

// Close frees the tables. Later operations fail.
func (m *Manager) Close() {
	m.freeTables()
	m.err = ErrReleased
}

// Err returns what stopped the Manager: the error of the hook or of the Memory, or one of this package.
func (m *Manager) Err() error { return m.err }

// Resume clears the error, so that work can go on with the nodes that were returned before it.
func (m *Manager) Resume() {
	if m.cache != nil {
		m.err = nil
	}
}

// SetHook replaces the hook of the Options.
func (m *Manager) SetHook(hook func(work int64) error) { m.hook = hook }

// Work returns the steps taken so far. It depends only on the sequence of calls, and not on the machine or the Memory.
func (m *Manager) Work() int64 { return m.work }

// Spend counts work that the caller did itself, and calls the hook if that is due.
func (m *Manager) Spend(work int64) {
	defer m.catch()
	m.spend(work)
}

// Charge notes bytes that the caller keeps on the Go heap for as long as the Manager, so that the hook can limit them.
func (m *Manager) Charge(bytes int64) { m.beside += bytes }

// Beside returns the sum of what was charged.
func (m *Manager) Beside() int64 { return m.beside }

// Nodes returns the number of nodes in the table, with the garbage that has not been collected.
func (m *Manager) Nodes() int { return m.used }

// step counts one unit of work.
func (m *Manager) step() { m.spend(1) }

func (m *Manager) spend(work int64) {
	m.work += work
	if m.work >= m.due {
		m.callHook()
	}
}

func (m *Manager) callHook() {
	m.due = m.work + HookInterval
	if m.err != nil {
		return
	}
	m.adaptCache()
	if m.hook == nil {
		return
	}
	if err := m.hook(m.work); err != nil {
		stop(err)
	}
}

// stopped is the panic that unwinds a recursive operation. Every exported method catches it.
type stopped struct{ err error }

func stop(err error) { panic(stopped{err}) }

func (m *Manager) catch() {
	switch cause := recover().(type) {
	case nil:
	case stopped:
		if m.err == nil {
			m.err = cause.err
		}
	default:
		panic(cause)
	}
}

// begin starts an exported operation that makes nodes, and reports whether it may go on.
func (m *Manager) begin(operands ...Node) bool {
	if m.err != nil {
		return false
	}
	m.checkHeld(operands...)
	m.step()
	m.collectIfDue()
	return true
}

// leafLevel is the level of the constants, below every variable.
const leafLevel Var = math.MaxInt32

func checkVar(v Var) {
	if v < 0 || v > MaxVar {
		stop(ErrVariable)
	}
}
