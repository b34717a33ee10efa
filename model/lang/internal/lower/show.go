package lower

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// export turns a known value into one for people.
func (l *lowering) export(v value, t *typed.Type) system.Value {
	x := v.scalar().K
	switch t.Kind {
	case typed.Bool:
		return system.BoolValue(x != 0)
	case typed.Epoch:
		return system.Value{Kind: system.Epoch, Int: x}
	case typed.Enum:
		return system.Value{Kind: system.Symbol, Name: t.Enum.Members[x]}
	case typed.Optional:
		if x == 0 {
			return system.Value{}
		}
		return l.export(v.part(0), t.Elem)
	case typed.Struct:
		out := system.Value{Kind: system.Record, Name: t.Name}
		for i, field := range t.Fields {
			out.Keys = append(out.Keys, system.Value{Kind: system.Symbol, Name: field.Name})
			out.Items = append(out.Items, l.export(v.part(i), field.Type))
		}
		return out
	case typed.Array, typed.Set, typed.Seq:
		out := system.Value{Kind: system.Array + system.ValueKind(t.Kind-typed.Array)}
		list := l.listed(v)
		for _, item := range l.items(list)[:list.x.K] {
			out.Items = append(out.Items, l.export(item, t.Elem))
		}
		for _, key := range list.keys {
			out.Keys = append(out.Keys, l.export(scalar(l.Const(key)), t.Index))
		}
		return out
	}
	return system.IntValue(x)
}

// imported is the reverse of export.
func (l *lowering) imported(v system.Value, t *typed.Type) value {
	expect := func(ok bool) {
		if !ok {
			l.refuse(l.at, "it cannot be %s", v)
		}
	}
	switch t.Kind {
	case typed.Enum:
		expect(v.Kind == system.Symbol && slices.Contains(t.Enum.Members, v.Name))
		return scalar(l.Int(slices.Index(t.Enum.Members, v.Name)))
	case typed.Optional:
		if v.Kind == system.None {
			return none
		}
		return optional(core.True, l.imported(v, t.Elem))
	case typed.Struct:
		expect(v.Kind == system.Record && len(v.Items) == len(t.Fields))
		parts := make([]value, len(t.Fields))
		for i, field := range t.Fields {
			parts[i] = l.imported(v.Items[i], field.Type)
		}
		return record(parts)
	case typed.Array, typed.Set, typed.Seq:
		expect(v.Kind == system.Array+system.ValueKind(t.Kind-typed.Array))
		set, items := emptySet, make([]value, len(v.Items))
		for i, item := range v.Items {
			if items[i] = l.imported(item, t.Elem); t.Kind == typed.Set {
				set = l.union(set, l.singleton(items[i]))
			}
		}
		switch t.Kind {
		case typed.Set:
			return set
		case typed.Seq:
			return l.list(typed.Seq, l.Int(len(items)), items)
		}
		expect(len(items) == len(l.keysOf(t)))
		return l.array(l.keysOf(t), items)
	}
	expect((v.Kind == system.Bool) == (t.Kind == typed.Bool) && v.Kind >= system.Bool && v.Kind <= system.Epoch)
	return scalar(l.Const(v.Int))
}

// Restore encodes a configuration. If it does not fit, the state is nil and the
// result is the index of the size that it outgrows.
func (y *Layout) Restore(shown system.Snapshot) (state system.State, size int, err error) {
	if len(shown.Variables) != len(y.ordered) || len(shown.Messages) > 0 {
		return nil, 0, errors.New("the state does not have this spec's variables, and no others")
	}
	l := y.evaluator(y, nil)
	var codes []core.Bits
	for i, v := range y.ordered {
		given := shown.Variables[i]
		if given.Process != v.owner.index || given.Name != v.decl.Name {
			return nil, 0, fmt.Errorf("the state has %s where the spec has %s", given.Name, v.path)
		}
		l.self = v.owner
		problem := try(func() {
			restored := l.imported(given.Value, v.decl.Type)
			l.admit(restored, v.shape, core.True)
			codes = append(codes, l.pack(restored, v.shape))
		})
		switch {
		case l.outgrown != nil:
			return nil, l.outgrown.index, nil
		case problem != nil:
			return nil, 0, fmt.Errorf("%s: %s", v.path, problem.Message)
		}
	}
	// Only one kind of fault has a Space, and its code is 1.
	for _, p := range y.processes {
		codes = append(codes, core.Narrow(core.Bool(slices.Contains(shown.Faulty, p.index)), y.health[p.index].width))
	}
	return known(l.Join(codes...).Resized(64 * y.Words)), 0, nil
}

// Evaluate computes an expression in a state.
func (y *Layout) Evaluate(state system.State, e *typed.Expr) (result system.Value, problem *system.Problem) {
	l := y.evaluator(y, state)
	problem = try(func() { result = l.export(l.expr(e), e.Type) })
	return result, problem
}
