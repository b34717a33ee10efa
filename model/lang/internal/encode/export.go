package encode

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Export turns a known value into one for people.
func Export(e *emit.Emitter, v Value, t *typed.Type) system.Value {
	x := v.Scalar().K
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
		return Export(e, v.Part(0), t.Elem)
	case typed.Struct:
		out := system.Value{Kind: system.Record, Name: t.Name}
		for i, field := range t.Fields {
			out.Keys = append(out.Keys, system.Value{Kind: system.Symbol, Name: field.Name})
			out.Items = append(out.Items, Export(e, v.Part(i), field.Type))
		}
		return out
	case typed.Array, typed.Set, typed.Seq:
		out := system.Value{Kind: collectionKind(t)}
		list := AsList(e, v)
		for _, item := range KnownItems(e, list) {
			out.Items = append(out.Items, Export(e, item, t.Elem))
		}
		for _, key := range list.keys {
			out.Keys = append(out.Keys, Export(e, Scalar(e.Const(key)), t.Index))
		}
		return out
	}
	return system.IntValue(x)
}

// collectionKind relies on both packages listing arrays, sets and sequences in one order.
func collectionKind(t *typed.Type) system.ValueKind {
	return system.Array + system.ValueKind(t.Kind-typed.Array)
}

// Import is the reverse of Export. It refuses a value that is not of the type.
func (t Types) Import(v system.Value, typ *typed.Type) Value {
	switch typ.Kind {
	case typed.Enum:
		member := slices.Index(typ.Enum.Members, v.Name)
		t.expect(v, v.Kind == system.Symbol && member >= 0)
		return Scalar(t.e.Int(member))
	case typed.Optional:
		if v.Kind == system.None {
			return None
		}
		return Optional(core.True, t.Import(v, typ.Elem))
	case typed.Struct:
		t.expect(v, v.Kind == system.Record && len(v.Items) == len(typ.Fields))
		parts := make([]Value, len(typ.Fields))
		for i, field := range typ.Fields {
			parts[i] = t.Import(v.Items[i], field.Type)
		}
		return Record(parts)
	case typed.Array, typed.Set, typed.Seq:
		return t.importCollection(v, typ)
	}
	isScalar := v.Kind >= system.Bool && v.Kind <= system.Epoch
	t.expect(v, isScalar && (v.Kind == system.Bool) == (typ.Kind == typed.Bool))
	return Scalar(t.e.Const(v.Int))
}

func (t Types) importCollection(v system.Value, typ *typed.Type) Value {
	t.expect(v, v.Kind == collectionKind(typ))
	items := make([]Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = t.Import(item, typ.Elem)
	}
	switch typ.Kind {
	case typed.Set:
		return Set(t.e, items)
	case typed.Seq:
		return Seq(t.e, items...)
	}
	keys := t.Keys(typ)
	t.expect(v, len(items) == len(keys))
	return Array(t.e, keys, items)
}

func (t Types) expect(v system.Value, ok bool) {
	if !ok {
		t.e.Refuse("it cannot be %s", v)
	}
}
