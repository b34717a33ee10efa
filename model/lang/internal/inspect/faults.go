package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// spellFaults spells the budgets so that the flag reads them back.
func spellFaults(in *instance.Instance) string {
	budgets := slices.Concat(in.Budgets, in.Transient)
	if budgets.None() {
		return "none"
	}
	first := budgets[0]
	// One closing "of" is easy to miss, and it matters most where it confines a fault of the network.
	shared := !slices.ContainsFunc(budgets, func(b *instance.Budget) bool {
		return b.Of != first.Of || b.Fault == instance.Partition || b.Fault == instance.LinkFailure
	})
	// Those for any kind come last, since a lone closing "of" would cover them.
	var confined, free []string
	for _, b := range budgets {
		words := fmt.Sprintf("%s=%d", b.Fault, b.Count)
		if b.Of == nil || shared {
			free = append(free, words)
		} else {
			confined = append(confined, words+" of "+b.Of.Name)
		}
	}
	words := strings.Join(append(confined, free...), ",")
	if shared && first.Of != nil {
		words += " of " + first.Of.Name
	}
	return words
}

// widensFaults reports whether a budget strikes any kind although the line has a lone "of".
func widensFaults(in *instance.Instance) bool {
	strikesAny := func(b *instance.Budget) bool { return b.Of == nil }
	return in.Assumptions.Faults.Widened && slices.ContainsFunc(in.Budgets, strikesAny)
}

// networkFaults returns the partitions and the failed links of a state.
func networkFaults(y *layout.Layout, state system.State) (partitions, failedLinks []system.Sides) {
	apart := func(p, q *instance.Process, fault instance.Fault) bool {
		f := y.Apart(p, q, fault)
		return f.Width > 0 && state[f.Offset/64]>>(f.Offset%64)&1 != 0
	}
	for _, b := range y.Budgets.Of(instance.Partition) {
		var sides system.Sides
		for _, p := range b.Processes {
			if apart(b.Processes[0], p, instance.Partition) {
				sides[1] = append(sides[1], p.Index)
			} else {
				sides[0] = append(sides[0], p.Index)
			}
		}
		if len(sides[1]) > 0 {
			partitions = append(partitions, sides)
		}
	}
	for _, b := range y.Budgets.Of(instance.LinkFailure) {
		for p, q := range b.Pairs {
			if apart(p, q, instance.LinkFailure) {
				failedLinks = append(failedLinks, system.Sides{{p.Index}, {q.Index}})
			}
		}
	}
	return partitions, failedLinks
}
