package inspect

import (
	"iter"
	"slices"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// mostFaultySets is the most ways for processes to be faulty that are listed.
const mostFaultySets = 1 << 16

// DeclaredStates returns the space of a system.Declarer. If its states do not fit, it returns just
// the index of the size that they outgrow.
func DeclaredStates(y *layout.Layout) (space *system.Space, size int, err error) {
	e := emitterAt(y, system.Inductive)
	space = &system.Space{}
	err = y.Try(func() {
		refuseUndeclared(e, y.Instance)
		refuseCalls(e, y.Instance, system.Inductive)
		for faulty := range faultySets(y) {
			if len(space.Bases) == mostFaultySets {
				e.Refuse("inductive cannot range over more than %d sets of faulty processes; allow fewer faults",
					mostFaultySets)
			}
			base := make(system.State, y.Words)
			setFaulty(y, base, faulty)
			space.Bases = append(space.Bases, base)
		}
		for _, v := range y.Variables {
			if !v.Encoding.Finite {
				emit.Refuse(v.Decl.At, "inductive ranges over every value of %s, so it needs a finite type; "+
					"give it a range", v.Decl.Name)
			}
		}
		for _, v := range y.Variables {
			e.At = v.Decl.At
			space.Digits = appendDigits(e, system.Inductive, space.Digits, v.Offset, v.Encoding)
		}
	})
	if e.Outgrown != nil {
		return nil, e.Outgrown.Index, nil
	}
	return space, 0, err
}

// refuseUndeclared refuses the parts of a state that no declaration gives a finite type, or that
// a trace cannot start from.
func refuseUndeclared(e *emit.Emitter, in *instance.Instance) {
	if len(in.Spec.Messages) > 0 {
		e.Refuse("inductive cannot range over the contents of links, which may hold any number of %s; "+
			"keep the messages in a variable that is a set", in.Spec.Messages[0].Name)
	}
	if in.Budgets.Disconnect() {
		e.Refuse("inductive cannot be used with the faults partition and link; keep what is cut in a variable")
	}
	for _, p := range in.Processes {
		if budgets := budgetsOf(in, p); len(budgets) > 1 {
			e.Refuse("inductive allows each process one kind of fault, but %s has both %s and %s; leave one out",
				p.Name, budgets[0].Fault, budgets[1].Fault)
		}
	}
}

// budgetsOf returns the budgets of the faults that may strike one process.
func budgetsOf(in *instance.Instance, p *instance.Process) (budgets instance.Budgets) {
	for fault := range instance.Fault(instance.MaxHealthCode) {
		if b := in.BudgetFor(p.Decl, fault); b != nil {
			budgets = append(budgets, b)
		}
	}
	return budgets
}

// faultySets yields each set of processes that the budgets allow to be faulty at once, the empty one first.
func faultySets(y *layout.Layout) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for queue := [][]int{nil}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			faulty, first := queue[0], 0
			if len(faulty) > 0 {
				first = faulty[len(faulty)-1] + 1
			}
			for next := first; next < len(y.Processes) && len(queue) <= mostFaultySets; next++ {
				if more := append(slices.Clip(faulty), next); affordable(y, more) {
					queue = append(queue, more)
				}
			}
		}
	}
}

// affordable reports whether some processes can all be faulty, each by the first fault that may strike it.
func affordable(y *layout.Layout, faulty []int) bool {
	spent := map[*instance.Budget]int{}
	for _, index := range faulty {
		if index < 0 || index >= len(y.Processes) {
			return false
		}
		budgets := budgetsOf(y.Instance, y.Processes[index])
		if len(budgets) == 0 || spent[budgets[0]] == budgets[0].Count {
			return false
		}
		spent[budgets[0]]++
	}
	return true
}

// setFaulty marks some affordable processes as faulty, in a state that has none. The budgets have paid for
// just these. No condition can read a budget, and a state that has spent more only has fewer steps.
func setFaulty(y *layout.Layout, state system.State, faulty []int) {
	set := func(f layout.Field, code int) {
		for i := range f.Width {
			state[(f.Offset+i)/64] |= uint64(code>>i&1) << ((f.Offset + i) % 64)
		}
	}
	spent := map[*instance.Budget]int{}
	for _, index := range faulty {
		b := budgetsOf(y.Instance, y.Processes[index])[0]
		set(y.Health[index], y.Budgets.HealthCode(b.Fault))
		spent[b]++
	}
	for b, count := range spent {
		if counter, counted := y.Spent(b); counted {
			set(counter, count)
		}
	}
}
