package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A parameter over a set with a bit for each of some constants gets a copy of the action for each
// constant that the guard lets through. Such a copy tests one bit, and knows all fields of its member.

// memberCopyLimit is copyLimit for such parameters.
const memberCopyLimit = 128

// fixMembers is fix for such a parameter. It emits nothing if the next is not one, or would need many copies.
func (c actionCopies) fixMembers(fixed []argument, copies int64, cond *core.Expr) (emitted bool) {
	rest := c.action.Params[len(fixed):]
	// A probe is short, so it gains more from less code. In lock step, the set is not that of the source.
	if len(rest) == 0 || rest[0].InFlight != nil || c.detail.Probe || c.layout.LockStep() {
		return false
	}
	var guard *typed.Expr
	if len(rest) == 1 {
		guard = c.action.When
	}
	var set encode.Value
	// A set that can fail to be computed must do so once, and even if it has no members.
	silent := c.eval.Silently(func() { set = c.eval.Choices(rest[0], guard) })
	if _, listed := set.Candidates(); !silent || !listed {
		return false
	}
	var items []encode.Value
	encode.Unroll(c.Emitter, set, func(_ *core.Expr, item encode.Value) { items = append(items, item) })
	matchesAtRunTime := func(item encode.Value) bool {
		matches := core.False
		return !c.eval.Silently(func() { matches = c.eval.BindItem(rest[0], item) }) || matches != core.True
	}
	if int64(len(items)) > memberCopyLimit/copies || slices.ContainsFunc(items, matchesAtRunTime) {
		return false
	}
	for i, item := range items {
		c.eval.BindItem(rest[0], item)
		c.fix(append(slices.Clip(fixed), argument{item, true, c.Int(i)}), copies*int64(len(items)), cond)
	}
	return true
}

// present reports whether the arguments of a copy are in their sets.
func (a actions) present(action *typed.Action, fixed []argument) *core.Expr {
	all := core.True
	for i, arg := range fixed {
		if arg.ifMember {
			all = a.And(all, encode.Contains(a.Emitter, a.eval.Domain(action.Params[i]), arg.item))
		}
	}
	return all
}

// guardWith returns a test and then a guard, which may be nil.
func (a actions) guardWith(test *core.Expr, guard *typed.Expr) *core.Expr {
	if guard == nil {
		return test
	}
	return a.And(test, a.eval.Under(test, guard).Scalar())
}
