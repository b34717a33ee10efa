package check

import (
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
)

// linearized returns the object that a linearizable property names, or nil.
func (c *checker) linearized(name syntax.Span) *typed.Object {
	if e := c.top.names[name.Text]; e != nil && e.module != nil {
		c.errorf(name.At, "%s is a module, and linearizable takes an object; write refines name: %[1]s with v = e",
			name.Text)
	} else if e := c.lookup("object", name); e != nil {
		return e.object.Object
	}
	return nil
}

// refinement checks the body of a refines property.
func (c *checker) refinement(d *syntax.Refinement) *typed.Refinement {
	name, e := d.Abstract, c.top.names[d.Abstract.Text]
	switch {
	case e != nil && e.object != nil:
		c.errorf(name.At, "%s is an object, and refines takes a module; write linearizable name: %[1]s", name.Text)
		return nil
	case e == nil || e.module == nil:
		c.errorf(name.At, `unknown module %q%s; a spec is refined once it is imported, as in import "spec.mc" as %[1]s`,
			name.Text, c.suggest(name.Text, maps.Keys(c.topLevel("module"))))
		return nil
	case !c.use(e, name.At):
		return nil
	}
	inner := e.module.checker
	r := &typed.Refinement{Name: name.Text, Abstract: inner.spec}
	seen := map[string]syntax.Span{}
	for _, source := range d.Mappings {
		written := syntax.Span{At: source.Variable.At, Text: pathText(source.Variable)}
		v := c.mappedVariable(inner, name.Text, source.Variable)
		if v == nil || !c.unique(seen, "a value for", written) {
			c.expr(source.Value, invalid)
			continue
		}
		m := typed.Mapping{Name: written.Text, At: written.At, Var: v, Type: v.Type}
		if v.Owner.Count != nil {
			m.Type = arrayOf(v.Owner.ID, v.Type)
		}
		m.Value = c.mappedValue(source.Value, name.Text+"."+m.Name, m.Type)
		if v.Owner.Count != nil {
			m.Value = c.unwrap(m.Value)
		}
		r.Mappings = append(r.Mappings, m)
	}
	return r
}

// mappedVariable returns the variable of a module that v or Node.v names, or nil.
func (c *checker) mappedVariable(inner *checker, module string, source *syntax.Expr) *typed.Var {
	owner, name := inner.top, source.Word
	if source.Kind == syntax.Select && source.Args[0].Kind == syntax.Name {
		base := source.Args[0].Text
		switch e := inner.top.names[base]; {
		case e != nil && e.process != nil:
			owner = e.process
		case e == nil && base == module:
			c.errorf(source.At, "the left side is always a variable of %s; write just %s", module, name.Text)
			return nil
		case e == nil:
			c.errorf(source.Args[0].At, "%s has no process %s%s", module, base,
				spelling.Choices(base, slices.Sorted(maps.Keys(inner.topLevel("process")))))
			return nil
		}
	}
	if owner == inner.top && source.Kind != syntax.Name {
		c.errorf(source.At, "a variable is mapped whole; write v = e for a global, "+
			"or Node.v = [e for p in S] for the copies of all processes")
		return nil
	}
	switch e := owner.names[name.Text]; {
	case e == nil:
		c.errorf(name.At, "%s has no variable %s%s", module, pathText(source),
			spelling.Choices(pathText(source), variableNames(inner.spec)))
	case e.Keyword == "param":
		c.errorf(name.At, `%s is a parameter; set it in the import, as in import "..." as %s(%[1]s = ...)`, e.Text, module)
	case e.variable == nil:
		c.errorf(name.At, "%s is a %s of %s; only variables are mapped", e.Text, e.Keyword, module)
	default:
		return e.variable
	}
	return nil
}

// variableNames lists the variables of a spec as a mapping names them.
func variableNames(spec *typed.Spec) (names []string) {
	for _, v := range spec.Top.Vars {
		names = append(names, v.Name)
	}
	for _, p := range spec.Processes {
		for _, v := range p.Vars {
			names = append(names, p.Name+"."+v.Name)
		}
	}
	return names
}

// mappedValue checks the value for a variable of a module, which has the wanted type there.
func (c *checker) mappedValue(source *syntax.Expr, name string, want *typed.Type) *typed.Expr {
	if want == nil || anyPart(want, func(t *typed.Type) bool { return t == invalid }) {
		return c.expr(source, invalid)
	}
	hint := c.hintFor(want)
	e := c.expr(source, hint)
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
	hint := *t
	hint.Within, hint.Index, hint.Elem = nil, c.hintFor(t.Index), c.hintFor(t.Elem)
	hint.Cases = mapped(t.Cases, c.hintFor)
	hint.Fields = mapped(t.Fields, func(f typed.Field) typed.Field {
		return typed.Field{Name: f.Name, Type: c.hintFor(f.Type)}
	})
	if t.Kind == typed.Array {
		hint.Index = indexHint(t.Index, hint.Index)
	}
	c.hints[&hint] = true
	return &hint
}

// mappedField checks the value for one field of a struct that hintFor has made. The value may have a type
// that only stands for the field's. The struct is then returned with that type in the field's place.
func (c *checker) mappedField(source *syntax.Expr, t *typed.Type, number int) (*typed.Expr, *typed.Type) {
	want := t.Fields[number].Type
	value := c.expr(source, want)
	if c.coerce(value, want) != nil && !hasAnyNumber(want) || !standsFor(value.Type, want) {
		return c.convert(value, want), t
	}
	own := *t
	own.Fields = slices.Clone(t.Fields)
	own.Fields[number].Type = loose(value.Type)
	c.hints[&own] = true
	return value, &own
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
	return (have.Index == nil || standsFor(have.Index, want.Index)) && (have.Elem == nil || standsFor(have.Elem, want.Elem))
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
