package prepare

import (
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Complete returns a copy of an instance with its processes, faults, actions and properties
// worked out, ready to be laid out.
func Complete(chosen *instance.Instance) (*instance.Instance, error) {
	in := chosen.Blank()
	return in, in.Try(func() {
		refuseEmpty(in.Spec)
		complete(in)
	})
}

func complete(in *instance.Instance) {
	ev := eval.New(in)
	for _, e := range in.Spec.Requires {
		if ev.ConstantInt(e) == 0 {
			refuseParams(in, e)
		}
	}
	listProcesses(ev)
	readBudgets(ev)
	in.Exposed = findExposures(in)
	listActions(in)
	listProperties(ev)
	admitLockStep(in)
}

func refuseEmpty(spec *typed.Spec) {
	top := spec.Top
	if len(spec.Processes)+len(top.Vars)+len(top.Actions)+len(top.Inits)+len(spec.Properties) == 0 {
		start := system.Position{File: spec.Sources[0].Name, Line: 1, Column: 1}
		emit.Refuse(start, "there is nothing to check; declare a variable, process, action or property")
	}
}

func listProcesses(ev *eval.Evaluator) {
	in := ev.Instance
	for _, decl := range in.Spec.Processes {
		k := ev.Processes.Kind(decl)
		for _, p := range k.Members {
			p.Index = len(in.Processes)
			in.Processes = append(in.Processes, p)
		}
		if len(k.Members) > 0 {
			ev.Processes.Graph(k)
		}
	}
}

func listActions(in *instance.Instance) {
	in.ActionAt = map[system.Position]int{}
	for _, k := range in.AllKinds() {
		add := func(name string, at system.Position, guard *typed.Expr, decl *typed.Action) {
			if _, known := in.ActionAt[at]; known {
				return
			}
			if k != in.Top.Kind {
				name = k.Decl.Name + "." + name
			}
			listed := system.Action{Name: name, At: at, SwitchedOff: switchedOff(in, k, guard)}
			in.ActionAt[at] = len(in.Actions)
			in.Actions = append(in.Actions, instance.Action{Action: listed, Decl: decl})
		}
		for _, action := range k.Decl.Actions {
			add(action.Name, action.At, action.When, action)
		}
		for _, handler := range k.Decl.Handlers {
			name := "on else"
			if handler.Message != nil {
				name = "on " + handler.Message.Name
			}
			add(name, handler.At, handler.When, nil)
		}
	}
}

// switchedOff reports whether the parameters make a guard false for every member
// of a kind, whatever the state.
func switchedOff(in *instance.Instance, k *instance.Kind, guard *typed.Expr) bool {
	return guard != nil && guard.Op != typed.Literal && len(in.Params) > 0 && eval.NeverHolds(in, guard, k.Members)
}
