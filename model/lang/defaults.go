package lang

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/prepare"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A Param is a parameter of a spec.
type Param struct {
	Name string
	// Default is the value as it is written, such as "3" or "N + 1".
	Default string
	// Values lists all values of a bool or an enum, and is otherwise nil.
	Values []string
}

// Defaults returns the parameters and the assumptions that the test has unless a setting overrides them. Nothing is
// evaluated, so this is quick for any instance. An assumption is empty where the spec has no use for it, and so is a
// topology that only single processes declare.
func (t Test) Defaults() (params []Param, assumptions Setting) {
	spec := t.spec.checked.Spec
	assumed, overrides := prepare.Combine(spec, t.setting)
	for _, decl := range spec.Consts {
		if decl.Param {
			params = append(params, paramOf(decl, overrides))
		}
	}
	assumptions = Setting{
		Faults: faultsText(assumed.Faults), Daemon: assumed.Daemon, Fairness: assumed.Fairness,
		Topology: topologyText(assumed.Topology), Reads: cmp.Or(assumed.Reads, "any"),
	}
	if len(spec.Messages) > 0 {
		assumptions.Network = inspect.SpellNetwork(assumed.Network)
	}
	timesOut := func(p *typed.Process) bool {
		return slices.ContainsFunc(p.Actions, func(a *typed.Action) bool { return a.Timeout })
	}
	if timesOut(spec.Top) || slices.ContainsFunc(spec.Processes, timesOut) {
		assumptions.Timeouts = assumed.Timeouts
	}
	return params, assumptions
}

func paramOf(decl *typed.Const, overrides []typed.Override) Param {
	param := Param{Name: decl.Name, Default: decl.Value.Text}
	for _, override := range overrides {
		if override.Param == decl {
			param.Default = exprsText(override.Values)
		}
	}
	switch decl.Type.Kind {
	case typed.Bool:
		param.Values = []string{"false", "true"}
	case typed.Enum:
		param.Values = slices.Clone(decl.Type.Enum.Members)
	}
	return param
}

func exprsText(exprs []*typed.Expr) string {
	var texts []string
	for _, e := range exprs {
		texts = append(texts, e.Text)
	}
	return strings.Join(texts, ", ")
}

func faultsText(faults *typed.Faults) string {
	// Those for any kind come last, since a lone closing "of" would cover them.
	var confined, free []string
	for _, budget := range faults.Budgets {
		text := budget.Fault + "=" + budget.Count.Text
		if budget.Of == nil {
			free = append(free, text)
		} else {
			confined = append(confined, text+" of "+budget.Of.Name)
		}
	}
	return cmp.Or(strings.Join(append(confined, free...), ","), "none")
}

func topologyText(t *typed.Topology) string {
	switch {
	case t == nil:
		return ""
	case t.Graph != nil:
		return t.File.Name
	case len(t.Sides) > 0:
		return fmt.Sprintf("%s(%s)", t.Name, exprsText(t.Sides))
	case len(t.Edges) > 0:
		return t.Name + "(...)"
	}
	return t.Name
}
