// Package prepare works out the instances of a spec. Instances chooses the parameters and
// topologies, and Complete evaluates all else that is fixed before there is a state.
package prepare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

const (
	// sweepLimit is the most instances that one setting may stand for.
	sweepLimit = 100_000
	// instanceBytes is roughly the memory of one instance, with its job and its report.
	instanceBytes = 2 << 10
)

// Instances returns what a spec stands for under some settings, of which later ones prevail:
// one instance for each value of a sweep and each member of a family of topologies.
// Each needs Complete before it can be laid out.
func Instances(ctx context.Context, spec *typed.Spec, settings ...typed.Setting) ([]*instance.Instance, error) {
	assumed, overrides := Combine(spec, settings...)
	base := &instance.Instance{
		Spec: spec, Assumptions: assumed, Overrides: map[*typed.Const]*typed.Expr{}, Limits: emit.LimitsOf(ctx),
		Strings: sortedStrings(spec, settings),
	}
	var instances []*instance.Instance
	err := base.Try(func() {
		sweep(base.Blank(), overrides, func(in *instance.Instance) {
			instances = append(instances, in)
			if len(instances) > sweepLimit {
				emit.Refuse(system.Position{}, "that is more than %d instances; sweep fewer values", sweepLimit)
			}
			if int64(len(instances))*instanceBytes > base.Limits.Memory() {
				base.Limits.Halt(system.Position{}, &system.MemoryError{What: "listing the instances"})
			}
		})
	})
	return instances, err
}

func sortedStrings(spec *typed.Spec, settings []typed.Setting) []string {
	all := slices.Clone(spec.Strings)
	for _, s := range settings {
		all = append(all, s.Strings...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Combine lays settings over the defaults and the spec's own assumptions, and over one another.
func Combine(spec *typed.Spec, settings ...typed.Setting) (assumed typed.Assumptions, overrides []typed.Override) {
	assumed = typed.Assumptions{
		Network: &typed.Network{}, Faults: &typed.Faults{}, Fairness: "weak", Timeouts: "accurate",
	}
	for _, s := range append([]typed.Setting{{Assumptions: spec.Assumptions}}, settings...) {
		given := s.Assumptions
		if given.Network != nil && given.Network.Synchronous {
			assumed.Daemon = "" // lock step overrides the daemon of an earlier setting
		}
		assumed = typed.Assumptions{
			Network: given.Network.Over(assumed.Network), Faults: cmp.Or(given.Faults, assumed.Faults),
			Daemon: cmp.Or(given.Daemon, assumed.Daemon), Fairness: cmp.Or(given.Fairness, assumed.Fairness),
			Topology: cmp.Or(given.Topology, assumed.Topology), Timeouts: cmp.Or(given.Timeouts, assumed.Timeouts),
			Reads: cmp.Or(given.Reads, assumed.Reads),
		}
		for _, override := range s.Params {
			overrides = slices.DeleteFunc(overrides, func(o typed.Override) bool { return o.Param == override.Param })
			overrides = append(overrides, override)
		}
	}
	if assumed.Network.Synchronous {
		assumed.Daemon = cmp.Or(assumed.Daemon, "synchronous")
	}
	assumed.Daemon = cmp.Or(assumed.Daemon, "central")
	// A sweep may depend on the parameters that have one value, so those come first.
	rank := func(o typed.Override) int {
		if len(o.Values) > 1 || isSweep(o.Param, o.Values[0]) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(overrides, func(a, b typed.Override) int { return cmp.Compare(rank(a), rank(b)) })
	return assumed, overrides
}

func isSweep(param *typed.Const, e *typed.Expr) bool {
	return e.Op == typed.Range && param.Type.Kind != typed.Set
}

// sweep yields the instances for each way to give the rest of the overrides a value.
func sweep(in *instance.Instance, rest []typed.Override, yield func(*instance.Instance)) {
	if len(rest) == 0 {
		eachTopology(in, yield)
		return
	}
	for _, e := range rest[0].Values {
		for _, value := range valuesOf(in, rest[0].Param, e) {
			next := in.Blank()
			next.Overrides = maps.Clone(in.Overrides)
			next.Overrides[rest[0].Param] = value
			sweep(next, rest[1:], yield)
		}
	}
}

// valuesOf returns a literal for each value of a sweep, or else the expression itself.
func valuesOf(in *instance.Instance, param *typed.Const, e *typed.Expr) (values []*typed.Expr) {
	if !isSweep(param, e) {
		return []*typed.Expr{e}
	}
	ev := eval.New(in)
	lo, hi := ev.ConstantInt(e.Args[0]), ev.ConstantInt(e.Args[1])
	if lo > hi || uint64(hi-lo) >= sweepLimit {
		emit.Refuse(e.At, "%s = %d..%d must have from 1 to %d values; write the lesser end first",
			param.Name, lo, hi, sweepLimit)
	}
	intType := &typed.Type{Kind: typed.Int}
	for i := range hi - lo + 1 {
		literal := &typed.Expr{Op: typed.Literal, Type: intType, Int: lo + i, At: e.At}
		if param.Type.Kind == typed.Optional {
			literal = &typed.Expr{Op: typed.Wrap, Type: param.Type, Args: []*typed.Expr{literal}, At: e.At}
		}
		values = append(values, literal)
	}
	return values
}

// eachTopology checks the parameters, and yields the instance for each member of its
// family of topologies, or else itself.
func eachTopology(in *instance.Instance, yield func(*instance.Instance)) {
	ev := eval.New(in)
	for _, decl := range in.Spec.Consts {
		if decl.Param {
			value := encode.Export(ev.Emitter, ev.Named(decl), decl.Type)
			in.Params = append(in.Params, system.Binding{Name: decl.Name, Value: value})
		}
	}
	for _, e := range in.Spec.Requires {
		// What depends on the member is left for Complete.
		holds, decided := ev.Decided(e)
		if decided && !holds {
			refuseParams(in, e)
		}
	}
	members, needsLabels := familyMembers(ev)
	for _, member := range members {
		chosen := in.Blank()
		chosen.Chosen, chosen.Among, chosen.NeedsLabels = member, members, needsLabels
		yield(chosen)
	}
}

func refuseParams(in *instance.Instance, requirement *typed.Expr) {
	given := ""
	for _, param := range in.Params {
		given += fmt.Sprintf(" %s=%s", param.Name, param.Value)
	}
	emit.Refuse(requirement.At, "the spec requires %s, which is false for%s", requirement.Text, cmp.Or(given, " it"))
}
