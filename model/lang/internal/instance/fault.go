package instance

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// A Fault is a way for a process or the network to fail.
type Fault int

// The faults, in the order of typed.FaultWords. Health codes, and so stored states, depend on it.
const (
	Dead       Fault = iota // from the start
	Crashed                 // for good
	Recovering              // crashed, and will restart
	Byzantine
	Partition
	LinkFailure
	Corrupt // the variables of some processes, in the configurations that stabilizes ranges over
	Garbage // messages that are in flight from the start
)

// MaxHealthCode is the number of faults that strike a single process. They come first.
const MaxHealthCode = int(Partition)

// String returns the fault's word in a faults line.
func (f Fault) String() string { return typed.FaultWords[f] }

// OfNetwork reports whether the fault parts two processes, rather than striking one.
func (f Fault) OfNetwork() bool { return f == Partition || f == LinkFailure }

// Transient reports whether the fault only says where runs begin, and leaves their steps alone.
func (f Fault) Transient() bool { return f == Corrupt || f == Garbage }

// A Budget says how often one fault may happen in a run. That is at least once, unless the fault is transient.
type Budget struct {
	Fault Fault
	Count int
	// Of is the only kind that it strikes, or nil for all. Processes lists those that it covers, by index.
	Of        *typed.Process
	Processes []*Process
}

// MayPart reports whether a fault of the network can come between two processes.
func (b *Budget) MayPart(p, q *Process) bool {
	covered := p != q && (b.Of == nil || b.Of == p.Decl && b.Of == q.Decl)
	return covered && (b.Fault == Partition || b.Fault == LinkFailure && p.Adjacent(q))
}

// Pairs yields each two processes that the fault may part, once, with the lesser index first.
func (b *Budget) Pairs(yield func(p, q *Process) bool) {
	for i, p := range b.Processes {
		for _, q := range b.Processes[i+1:] {
			if b.MayPart(p, q) && !yield(p, q) {
				return
			}
		}
	}
}

// Budgets are those of an instance, by fault and then by kind. No two cover one process for the same fault.
type Budgets []*Budget

// Of returns the budgets of one fault.
func (bs Budgets) Of(f Fault) Budgets {
	return slices.DeleteFunc(slices.Clone(bs), func(b *Budget) bool { return b.Fault != f })
}

// Allow reports whether a fault may happen.
func (bs Budgets) Allow(f Fault) bool {
	return slices.ContainsFunc(bs, func(b *Budget) bool { return b.Fault == f })
}

// None reports that no fault may happen.
func (bs Budgets) None() bool { return len(bs) == 0 }

// Crashes reports whether a process may go down during a run.
func (bs Budgets) Crashes() bool { return bs.Allow(Crashed) || bs.Allow(Recovering) }

// Disconnect reports whether the network may part two processes.
func (bs Budgets) Disconnect() bool { return bs.Allow(Partition) || bs.Allow(LinkFailure) }

// HealthCode returns what a process's health field holds under a fault. It is 0
// for a process that is up, and the faults with no budget have no code.
func (bs Budgets) HealthCode(f Fault) (code int) {
	for earlier := range f + 1 {
		if bs.Allow(earlier) {
			code++
		}
	}
	return code
}

// HealthCodes counts the faults that may strike single processes. That is also the greatest health code.
func (bs Budgets) HealthCodes() int { return bs.HealthCode(Fault(MaxHealthCode - 1)) }

// BudgetFor returns the budget that pays for a fault of a kind of process, or nil if there is none.
func (in *Instance) BudgetFor(decl *typed.Process, f Fault) *Budget {
	for _, b := range in.Budgets {
		if b.Fault == f && decl != in.Spec.Top && (b.Of == nil || b.Of == decl) {
			return b
		}
	}
	return nil
}

// GarbageTo returns the most arbitrary messages that the link from one process to another starts with.
func (in *Instance) GarbageTo(from, to *Process) int {
	for _, b := range in.Transient.Of(Garbage) {
		if from != to && (b.Of == nil || b.Of == to.Decl) {
			return b.Count
		}
	}
	return 0
}

// CanSuffer reports whether one of some faults may strike a kind of process.
func (in *Instance) CanSuffer(decl *typed.Process, faults ...Fault) bool {
	return slices.ContainsFunc(faults, func(f Fault) bool { return in.BudgetFor(decl, f) != nil })
}

// CanFail reports whether a kind of process may be faulty.
func (in *Instance) CanFail(decl *typed.Process) bool {
	return in.CanSuffer(decl, Dead, Crashed, Recovering, Byzantine)
}

// CanPart reports whether a fault of the network may come between two processes.
func (in *Instance) CanPart(p, q *Process, f Fault) bool {
	b := in.BudgetFor(p.Decl, f)
	return b != nil && b.MayPart(p, q)
}

// CrashesDuring reports whether a crash can interrupt a body that a kind of process runs.
func (in *Instance) CrashesDuring(decl *typed.Process, body []*typed.Stmt) bool {
	return in.CanSuffer(decl, Crashed, Recovering) && walk.HasStmt(body, typed.Send)
}

// An Exposure is a variable through which a byzantine process could mislead others.
type Exposure struct {
	Decl *typed.Var
	// Target is the part that the process may set, as its own code would name it.
	Target *typed.Expr
	// These say whether others read it in their moves, and before the first state.
	ToMoves, ToStart bool
}
