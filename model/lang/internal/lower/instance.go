package lower

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/topology"
)

const (
	processLimit = 1024
	// sweepLimit is the most instances that one setting may stand for.
	sweepLimit = 100_000
)

// An Instance is a spec with one value for each parameter, one topology and its
// assumptions. Once Prepare has returned, it does not change.
type Instance struct {
	Spec *typed.Spec
	// Assumptions has every line but the topology filled in.
	Assumptions typed.Assumptions
	Params      []system.Binding

	limits    *limits
	overrides map[*typed.Const]*typed.Expr
	member    *topology.Graph // of the family, if there is one
	kinds     map[*typed.Process]*kind
	top       *process
	processes []*process
	budgets   [faultKinds]int
	exposed   map[*typed.Process][]exposure

	Actions     []system.Action
	declared    []*typed.Action // for each of Actions; nil for a handler
	actionIndex map[system.Position]int

	omitted    []string
	Properties []system.Property
	Atoms      []system.Atom
	properties []*typed.Property // for each claim; nil for those built in
	claimAtoms [][]system.AtomID
	atoms      []atom
}

// A kind is a declared process with its copies.
type kind struct {
	decl    *typed.Process
	members []*process
	graph   *topology.Graph
}

// A process is one member of a kind, or the top level.
type process struct {
	*kind
	id    int
	index int // among all processes
	name  string
}

// Simultaneous reports whether several processes may move in one step.
func (in *Instance) Simultaneous() bool { return in.Assumptions.Daemon != "central" }

// hasTimeouts reports whether the spec declares a timeout action.
func (in *Instance) hasTimeouts() bool {
	return slices.ContainsFunc(in.declared, func(action *typed.Action) bool { return action != nil && action.Timeout })
}

// timesOutEarly reports whether a timeout action may fire while other moves are enabled.
func (in *Instance) timesOutEarly() bool {
	return in.Assumptions.Timeouts == "early" && in.hasTimeouts()
}

// Member names the instance's member of a family of topologies, if there is one.
func (in *Instance) Member() string {
	if in.member == nil {
		return ""
	}
	return in.member.String()
}

// Instances returns what a spec stands for under some settings, of which later
// ones prevail: one instance for each value of a sweep and each member of a family.
func Instances(ctx context.Context, spec *typed.Spec, settings ...typed.Setting) (instances []*Instance, err error) {
	assumed := typed.Assumptions{
		Network: &typed.Network{}, Faults: &typed.Faults{}, Daemon: "central", Fairness: "weak", Timeouts: "accurate",
	}
	var overrides []typed.Override
	for _, s := range append([]typed.Setting{{Assumptions: spec.Assumptions}}, settings...) {
		given := s.Assumptions
		assumed = typed.Assumptions{
			Network: given.Network.Over(assumed.Network), Faults: cmp.Or(given.Faults, assumed.Faults),
			Daemon: cmp.Or(given.Daemon, assumed.Daemon), Fairness: cmp.Or(given.Fairness, assumed.Fairness),
			Topology: cmp.Or(given.Topology, assumed.Topology), Timeouts: cmp.Or(given.Timeouts, assumed.Timeouts),
		}
		for _, override := range s.Params {
			overrides = append(slices.DeleteFunc(overrides, func(o typed.Override) bool { return o.Param == override.Param }), override)
		}
	}
	// A sweep may depend on the parameters that have one value.
	slices.SortStableFunc(overrides, func(a, b typed.Override) int { return cmp.Compare(sweeps(a), sweeps(b)) })
	base := (&Instance{Spec: spec, Assumptions: assumed, limits: limitsOf(ctx)}).with(map[*typed.Const]*typed.Expr{}, nil)
	err = base.run(func() {
		base.sweep(overrides, func(in *Instance) {
			if instances = append(instances, in); len(instances) > sweepLimit {
				in.evaluator(nil, nil).refuse(system.Position{}, "that is more than %d instances; sweep fewer values", sweepLimit)
			}
		})
	})
	return instances, err
}

func sweeps(o typed.Override) int {
	if len(o.Values) > 1 || isSweep(o.Param, o.Values[0]) {
		return 1
	}
	return 0
}

func isSweep(param *typed.Const, e *typed.Expr) bool {
	return e.Op == typed.Range && param.Type.Kind != typed.Set
}

func (in *Instance) with(overrides map[*typed.Const]*typed.Expr, member *topology.Graph) *Instance {
	top := &kind{decl: in.Spec.Top}
	top.members = []*process{{kind: top, index: system.TopLevel, name: "the top level"}}
	return &Instance{
		Spec: in.Spec, Assumptions: in.Assumptions, limits: in.limits, overrides: overrides, member: member,
		kinds: map[*typed.Process]*kind{in.Spec.Top: top}, top: top.members[0],
	}
}

func (in *Instance) sweep(rest []typed.Override, yield func(*Instance)) {
	if len(rest) == 0 {
		in.family(yield)
		return
	}
	param := rest[0].Param
	set := func(e *typed.Expr) {
		overrides := maps.Clone(in.overrides)
		overrides[param] = e
		in.with(overrides, nil).sweep(rest[1:], yield)
	}
	for _, e := range rest[0].Values {
		if !isSweep(param, e) {
			set(e)
			continue
		}
		l := in.evaluator(nil, nil)
		lo, hi := l.constantInt(e.Args[0]), l.constantInt(e.Args[1])
		if lo > hi || uint64(hi-lo) >= sweepLimit {
			l.refuse(e.At, "%s = %d..%d must have from 1 to %d values; write the lesser end first", param.Name, lo, hi, sweepLimit)
		}
		for i := range hi - lo + 1 {
			literal := &typed.Expr{Op: typed.Literal, Type: intType, Int: lo + i, At: e.At}
			if param.Type.Kind == typed.Optional {
				literal = &typed.Expr{Op: typed.Wrap, Type: param.Type, Args: []*typed.Expr{literal}, At: e.At}
			}
			set(literal)
		}
	}
}

// family checks the parameters, and yields the instance for each member of its
// family of topologies, or else itself.
func (in *Instance) family(yield func(*Instance)) {
	l := in.evaluator(nil, nil)
	for _, decl := range in.Spec.Consts {
		if decl.Param {
			in.Params = append(in.Params, system.Binding{Name: decl.Name, Value: l.export(l.named(decl), decl.Type)})
		}
	}
	for _, e := range in.Spec.Requires {
		// What depends on the member is left for Prepare.
		holds := true
		if try(func() { holds = l.constantInt(e) != 0 }); !holds {
			l.refuseParams(e)
		}
	}
	members := []*topology.Graph{nil}
	for _, decl := range in.Spec.Processes {
		if name := in.topologyOf(decl).Name; topology.IsFamily(name) {
			if members[0] != nil {
				l.refuse(decl.At, "only one kind of process may range over a family of topologies")
			}
			var err error
			if members, err = topology.Family(name, len(l.kindOf(decl).members)); err != nil {
				l.refuse(decl.At, "%v", err)
			}
		}
	}
	for _, member := range members {
		chosen := in.with(in.overrides, member)
		chosen.Params = in.Params
		yield(chosen)
	}
}

func (l *lowering) refuseParams(requirement *typed.Expr) {
	given := ""
	for _, param := range l.Params {
		given += fmt.Sprintf(" %s=%s", param.Name, param.Value)
	}
	l.refuse(requirement.At, "the spec requires %s, which is false for%s", requirement.Text, cmp.Or(given, " it"))
}

// kindOf returns the processes of a declaration. It makes them on first use, since
// their number is a constant like any other.
func (l *lowering) kindOf(decl *typed.Process) *kind {
	if k := l.kinds[decl]; k != nil {
		return k
	}
	k, count := &kind{decl: decl}, int64(1)
	if decl.Count != nil {
		if count = l.constantInt(decl.Count); count < 0 || count > processLimit {
			l.refuse(decl.Count.At, "the number of processes must be from 0 to %d, but is %d", processLimit, count)
		}
	}
	for id := range int(count) {
		p := &process{kind: k, id: id, name: decl.Name}
		if decl.Count != nil {
			p.name = fmt.Sprintf("%s[%d]", decl.Name, id)
		}
		k.members = append(k.members, p)
	}
	l.kinds[decl] = k
	return k
}

// allKinds returns the top level, then the declared kinds.
func (in *Instance) allKinds() []*kind {
	kinds := []*kind{in.top.kind}
	for _, decl := range in.Spec.Processes {
		kinds = append(kinds, in.kinds[decl])
	}
	return kinds
}

// Prepare returns a copy of the instance with its processes, actions and claims
// worked out, ready to be laid out.
func (in *Instance) Prepare() (*Instance, error) {
	ready := in.with(in.overrides, in.member)
	ready.Params = in.Params
	return ready, ready.run(func() {
		l := ready.evaluator(nil, nil)
		if spec := in.Spec; len(spec.Processes)+len(spec.Top.Vars)+len(spec.Top.Actions)+len(spec.Top.Inits)+len(spec.Properties) == 0 {
			l.refuse(system.Position{File: spec.Sources[0].Name, Line: 1, Column: 1}, "there is nothing to check; declare a variable, process, action or property")
		}
		for _, e := range in.Spec.Requires {
			if l.constantInt(e) == 0 {
				l.refuseParams(e)
			}
		}
		for _, decl := range in.Spec.Processes {
			k := l.kindOf(decl)
			for _, p := range k.members {
				p.index, ready.processes = len(ready.processes), append(ready.processes, p)
				l.graphOf(k)
			}
		}
		l.readBudgets()
		ready.findExposures()
		ready.listActions()
		l.listClaims()
	})
}

func (in *Instance) listActions() {
	in.actionIndex = map[system.Position]int{}
	for _, k := range in.allKinds() {
		add := func(name string, at system.Position, guard *typed.Expr, action *typed.Action) {
			if k != in.top.kind {
				name = k.decl.Name + "." + name
			}
			if _, known := in.actionIndex[at]; !known {
				listed := system.Action{Name: name, At: at, SwitchedOff: in.switchesOff(k, guard)}
				in.actionIndex[at] = len(in.Actions)
				in.Actions, in.declared = append(in.Actions, listed), append(in.declared, action)
			}
		}
		for _, action := range k.decl.Actions {
			add(action.Name, action.At, action.When, action)
		}
		for _, handler := range k.decl.Handlers {
			if handler.Message == nil {
				add("on else", handler.At, handler.When, nil)
			} else {
				add("on "+handler.Message.Name, handler.At, handler.When, nil)
			}
		}
	}
}
