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
	case typed.TaggedUnion:
		member := max(slices.IndexFunc(v.parts, func(part Value) bool { return part.x == core.True }), 0)
		out := Export(e, v.Fields(member), t.Cases[member])
		out.Kind, out.Name = system.Member, t.Enum.Members[member]
		return out
	case typed.Map:
		out := system.Value{Kind: system.Map}
		for _, entry := range KnownItems(e, AsList(e, v)) {
			out.Keys = append(out.Keys, Export(e, entry.Part(0), t.Index))
			out.Items = append(out.Items, Export(e, entry.Part(1), t.Elem))
		}
		return out
	case typed.Optional:
		if x == 0 {
			return system.Value{}
		}
		return Export(e, v.Part(0), t.Elem)
	case typed.Struct:
		var fields []system.Value
		for i, field := range t.Fields {
			fields = append(fields, Export(e, v.Part(i), field.Type))
		}
		return exportStruct(fields, t)
	case typed.Array, typed.Set, typed.Seq:
		out := system.Value{Kind: collectionKind(t)}
		list := AsList(e, v)
		for _, item := range KnownItems(e, list) {
			out.Items = append(out.Items, Export(e, item, t.Elem))
		}
		for _, key := range list.keys {
			out.Keys = append(out.Keys, Export(e, key.Value(e), t.Index))
		}
		return out
	}
	return exportScalar(e, x, t)
}

func exportScalar(e *emit.Emitter, x int64, t *typed.Type) system.Value {
	switch t.Kind {
	case typed.Bool:
		return system.BoolValue(x != 0)
	case typed.Epoch:
		return system.Value{Kind: system.Epoch, Int: x}
	case typed.Enum:
		return system.Value{Kind: system.Symbol, Name: t.Enum.Members[x]}
	case typed.String:
		return system.Value{Kind: system.String, Name: e.Strings[x]}
	}
	return system.IntValue(x)
}

func exportStruct(fields []system.Value, t *typed.Type) system.Value {
	if t.Tuple {
		return system.Value{Kind: system.Tuple, Items: fields}
	}
	out := system.Value{Kind: system.Record, Name: t.Name, Items: fields}
	out.Keys = slices.Grow(out.Keys, len(fields))
	for _, field := range t.Fields {
		out.Keys = append(out.Keys, system.Value{Kind: system.Symbol, Name: field.Name})
	}
	return out
}

// collectionKind relies on both packages listing arrays, sets and sequences in one order.
func collectionKind(t *typed.Type) system.ValueKind {
	return system.Array + system.ValueKind(t.Kind-typed.Array)
}

// FailWith makes a run-time error where cond is true. Its message is some text and then a value.
func FailWith(e *emit.Emitter, cond *core.Expr, text string, v Value, t *typed.Type) {
	switch {
	case cond == core.False:
	case e.Folding():
		e.Fail(cond, emit.Verbatim(text+Export(e, v, t).String()))
	case v.form == NoForm: // an earlier error has ended the run
	default:
		c, folder := EncodingOf(e, v), e.Folder()
		describe := func(numbers []int64) string {
			words := make([]uint64, len(numbers))
			for i, n := range numbers {
				words[i] = uint64(n)
			}
			f := folder()
			return text + Export(f, c.UnpackWords(f, words), t).String()
		}
		e.FailAs(cond, describe, c.Pack(e, v).Words)
	}
}
