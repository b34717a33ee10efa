package prepare

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// partitionLimit is the most processes that a partition may split. Each way to split them is a step of its own.
const partitionLimit = 16

// readBudgets evaluates the faults line.
func readBudgets(ev *eval.Evaluator) {
	in := ev.Instance
	for _, written := range in.Assumptions.Faults.Budgets {
		at, count := written.Count.At, ev.ConstantInt(written.Count)
		if count < 0 || count > instance.ProcessLimit {
			emit.Refuse(at, "the number of faults must be from 0 to %d, but is %d", instance.ProcessLimit, count)
		}
		fault := instance.Fault(slices.Index(typed.FaultWords, written.Fault))
		// A transient fault changes what stabilizes ranges over, even with a count of 0.
		if count == 0 && !fault.Transient() {
			continue
		}
		b := &instance.Budget{Fault: fault, Count: int(count), Of: written.Of, Processes: in.Processes}
		if b.Of != nil {
			b.Processes = in.Kinds[b.Of].Members
		}
		admitBudget(b, at)
		if fault.Transient() {
			admitTransient(in.Spec, b, at)
			in.Transient = append(in.Transient, b)
		} else {
			in.Budgets = append(in.Budgets, b)
		}
	}
	slices.SortFunc(in.Budgets, func(a, b *instance.Budget) int {
		return cmp.Or(cmp.Compare(a.Fault, b.Fault), cmp.Compare(a.Processes[0].Index, b.Processes[0].Index))
	})
}

// admitBudget refuses a budget under which nothing could fail, since a pass would then say more than was checked.
func admitBudget(b *instance.Budget, at system.Position) {
	processes := "processes"
	if b.Of != nil {
		processes = b.Of.Name + " processes"
	}
	switch {
	case len(b.Processes) == 0:
		emit.Refuse(at, "only a process can fail, and there is none for these faults to strike; "+
			`put the variables and actions in a process, or assume "faults none"`)
	case b.Fault.OfNetwork() && !hasPair(b):
		emit.Refuse(at, "the fault %s parts two %s, and there are no two that it could part; "+
			"add a process, or leave %[1]s out", b.Fault, processes)
	case b.Fault == instance.Partition && len(b.Processes) > partitionLimit:
		emit.Refuse(at, "a partition can split at most %d processes, and there are %d; "+
			`use fewer, or confine it to one kind with "of"`, partitionLimit, len(b.Processes))
	}
}

// admitTransient refuses a transient fault that would change nothing.
func admitTransient(spec *typed.Spec, b *instance.Budget, at system.Position) {
	stabilizes := func(p *typed.Property) bool { return p.Kind == system.Stabilizes }
	switch {
	case b.Fault == instance.Corrupt && !slices.ContainsFunc(spec.Properties, stabilizes):
		emit.Refuse(at, "the fault corrupt starts from the legitimate configurations, so the spec must say which "+
			`those are; add "stabilizes name: condition", or leave corrupt out`)
	case b.Fault == instance.Garbage && len(spec.Messages) == 0:
		emit.Refuse(at, "the fault garbage puts messages on links, and the spec has no messages; leave garbage out")
	}
}

func hasPair(b *instance.Budget) bool {
	for range b.Pairs {
		return true
	}
	return false
}
