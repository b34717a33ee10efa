package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A mapped value keeps the importer's types, and only has to have the form of the module's variable.
// That variable's type is still the hint, so that literals such as [a, b], none or a bare member can stand there.

// A mappingScope is what the checker knows inside a mapping.
type mappingScope struct {
	// hints has the types that stand in for those of the module, and settled the fields of those that have had a value.
	hints   map[*typed.Type]bool
	settled map[*typed.Field]bool
}

func (s mappingScope) inMapping() bool { return s.hints != nil }

func newMappingScope() mappingScope {
	return mappingScope{hints: map[*typed.Type]bool{}, settled: map[*typed.Field]bool{}}
}

// mappedValue checks the value for a variable of a module, which has the wanted type there.
func (c *checker) mappedValue(source *syntax.Expr, name string, want *typed.Type) *typed.Expr {
	if want == nil || anyPart(want, func(t *typed.Type) bool { return t == invalid }) {
		return c.expr(source, invalid)
	}
	hint := c.hintFor(want)
	e := c.expr(source, hint)
	c.index.tieTypes(e.Type, want)
	switch {
	case anyPart(want, isEpoch) || anyPart(e.Type, isEpoch):
		return c.fail(source.At, "an epoch cannot be mapped, since each spec keeps only the differences of its own; "+
			"leave the variable hidden, or use an int")
	case !standsFor(e.Type, want):
		return c.fail(source.At, "%s is %s, but this is %s%s", name, describe(want), describe(e.Type),
			mappingAdvice(e, want))
	}
	return c.convert(e, filledFrom(e.Type, hint))
}

// filledFrom returns a type in which what a bare none, {}, [] or [:] leaves open is as in a hint of the same form.
func filledFrom(t, hint *typed.Type) *typed.Type {
	switch {
	case t == nil:
		return hint
	case !incomplete(t):
		return t
	}
	filled, hint := *t, held(hint)
	switch t.Kind {
	case typed.Optional:
		filled.Elem = filledFrom(t.Elem, hint)
	case typed.Struct:
		filled.Fields = mapped(t.Fields, func(f typed.Field) typed.Field {
			return typed.Field{Name: f.Name, Type: filledFrom(f.Type, hint.Field(f.Name))}
		})
	case typed.Map:
		filled.Index, filled.Elem = filledFrom(t.Index, hint.Index), filledFrom(t.Elem, hint.Elem)
	case typed.TaggedUnion:
	default:
		filled.Elem = filledFrom(t.Elem, hint.Elem)
	}
	return &filled
}

func mappingAdvice(e *typed.Expr, want *typed.Type) string {
	have, wanted := held(e.Type), held(want)
	switch {
	case have == nil:
		return ""
	case have.Enum != nil && wanted.Enum != nil:
		return "; members are matched by name, so translate others with match"
	case wanted.Kind == typed.Array && wanted.Index.Kind == typed.ID && have.Kind != typed.Array:
		return "; give each process its value, as in [e for p in S] over a constant set"
	}
	return advice(have, wanted)
}

// anyNumber stands in a hint for the ids or symmetric values of a module, which the importer cannot name.
var anyNumber = &typed.Type{Kind: typed.Int}

func hasAnyNumber(t *typed.Type) bool {
	return anyPart(t, func(part *typed.Type) bool { return part == anyNumber })
}

// hintFor returns a type of a module as a hint for the importer's expressions. It has no ranges but
// those of indices, since a value that the module cannot hold is for the property to judge.
func (c *checker) hintFor(t *typed.Type) *typed.Type {
	if t == nil {
		return nil
	}
	if t.Kind == typed.ID || t.Kind == typed.Symmetric {
		return anyNumber
	}
	if own := c.ownEnum(t); own != nil {
		return own
	}
	hint := *t
	hint.Within, hint.Index, hint.Elem = nil, c.hintFor(t.Index), c.hintFor(t.Elem)
	hint.Cases = mapped(t.Cases, c.hintFor)
	hint.Fields = mapped(t.Fields, func(f typed.Field) typed.Field {
		f.Type = c.hintFor(f.Type)
		return f
	})
	if t.Kind == typed.Array {
		hint.Index = indexHint(t.Index, hint.Index)
	}
	c.hints[&hint] = true
	return &hint
}

// ownEnum returns an enum of the importer that has all the members of a module's type, or nil.
func (c *checker) ownEnum(t *typed.Type) *typed.Type {
	if t.Enum == nil || len(t.Enum.Members) == 0 {
		return nil
	}
	for _, own := range c.members[t.Enum.Members[0]] {
		lacks := func(member string) bool { return memberNumber(own, member) < 0 }
		if !slices.ContainsFunc(t.Enum.Members, lacks) && own.Kind == t.Kind && standsFor(own, t) {
			return own
		}
	}
	return nil
}

// mergeEnums gives values of several enums without fields, in place, one enum that has the members of all.
// So a mapping can say "if lost then Aborted else state", where only the module has the member Aborted.
func (c *checker) mergeEnums(list []*typed.Expr) {
	merged := &typed.Type{Kind: typed.Enum, Enum: &typed.EnumDecl{}}
	differ, ofModule := false, false
	for _, e := range list {
		if e.Type.Kind != typed.Enum {
			return
		}
		differ = differ || e.Type.Enum != list[0].Type.Enum
		ofModule = ofModule || c.hints[e.Type]
		for i, member := range e.Type.Enum.Members {
			if memberNumber(merged, member) < 0 {
				merged.Enum.Members = append(merged.Enum.Members, member)
				merged.Enum.At = append(merged.Enum.At, e.Type.Enum.At[i])
			}
		}
	}
	if !differ || !ofModule {
		return
	}
	c.hints[merged] = true
	for i, e := range list {
		c.index.tieTypes(e.Type, merged)
		table := derive(e, typed.MakeArray, arrayOf(loose(e.Type), merged))
		for _, member := range e.Type.Enum.Members {
			table.Args = append(table.Args, literal(e, merged, int64(memberNumber(merged, member))))
		}
		list[i] = derive(e, typed.Index, merged, table, e)
	}
}

// mappedField checks the value for a field of a struct or member that hintFor has made. The first value
// that the field gets settles its type, so that all values of the struct or enum have the same one.
func (c *checker) mappedField(source *syntax.Expr, field *typed.Field) *typed.Expr {
	value := c.expr(source, field.Type)
	if field.Type.Kind != typed.Optional {
		value = c.unwrap(value)
	}
	bare := value.Type.Elem == nil && incomplete(value.Type) && value.Type.Kind != typed.Struct
	if !c.settled[field] && !bare && !failed(value) {
		c.settled[field] = true
		differs := hasAnyNumber(field.Type) || c.coerce(value, field.Type) == nil
		if differs && standsFor(value.Type, field.Type) {
			own := loose(filledFrom(value.Type, field.Type))
			if field.Type.Kind == typed.Optional && own.Kind != typed.Optional {
				own = container(typed.Optional, own)
			}
			field.Type = own
		}
	}
	return c.convert(value, field.Type)
}

// indexHint returns the indices that a literal [a, b] has in the place of a module's array.
func indexHint(index, hint *typed.Type) *typed.Type {
	var count *typed.Expr
	switch {
	case !hasAnyNumber(hint):
		return index
	case index.Kind == typed.ID:
		count = index.Process.Count
	case index.Kind == typed.Symmetric:
		count = index.Values.Count
	}
	if count == nil {
		return hint
	}
	return indicesBelow(count)
}

// standsFor reports whether values of the importer's type have the form of a module's type. Whether the
// module can hold a given one is found out when the property is checked.
func standsFor(have, want *typed.Type) bool {
	isNumber := func(t *typed.Type) bool {
		return t.Kind == typed.Int || t.Kind == typed.ID || t.Kind == typed.Symmetric
	}
	switch {
	case have == invalid || have == nil:
		return true
	case have.Kind == typed.Optional || want.Kind == typed.Optional:
		return (held(have) != nil || want.Kind == typed.Optional) && standsFor(held(have), held(want))
	case isNumber(have) && isNumber(want):
		return true
	case have.Enum != nil && want.Enum != nil:
		return membersStandFor(have, want)
	case have.Kind != want.Kind:
		return false
	case have.Kind == typed.Struct:
		return len(have.Fields) == len(want.Fields) && !slices.ContainsFunc(have.Fields, func(f typed.Field) bool {
			return !standsForField(f, want)
		})
	}
	return (have.Index == nil || standsFor(have.Index, want.Index)) &&
		(have.Elem == nil || standsFor(have.Elem, want.Elem))
}

func standsForField(f typed.Field, want *typed.Type) bool {
	wanted := want.Field(f.Name)
	return wanted != nil && standsFor(f.Type, wanted)
}

// membersStandFor asks for some members of one name, and that those have the same fields.
func membersStandFor(have, want *typed.Type) (shared bool) {
	for _, name := range have.Enum.Members {
		if wanted := want.Case(name); wanted != nil {
			if !standsFor(have.Case(name), wanted) {
				return false
			}
			shared = true
		}
	}
	return shared
}
