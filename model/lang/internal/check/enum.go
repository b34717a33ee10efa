package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// enumerations holds the enums of a spec. Their members are global names.
type enumerations struct {
	plainEnums map[string]*typed.Type // by their members, joined; modules share them
	enumAt     map[*syntax.Expr]*typed.Type
	members    map[string][]*typed.Type // the enums that have each name
	// unions has a declaration for each enum with fields, whose types are resolved on first use.
	unions map[*typed.EnumDecl]*entity
}

func newEnumerations() enumerations {
	return enumerations{
		plainEnums: map[string]*typed.Type{}, enumAt: map[*syntax.Expr]*typed.Type{},
		members: map[string][]*typed.Type{}, unions: map[*typed.EnumDecl]*entity{},
	}
}

// declareEnums makes enums that are written alike one type.
func (c *checker) declareEnums(sources []*syntax.Expr) {
	owners, names := map[*syntax.Expr]*process{}, map[*syntax.Expr]string{}
	for _, e := range c.entities {
		if e.process != nil {
			for _, source := range e.process.decl.Enums {
				owners[source] = e.process
			}
		} else if e.object != nil {
			for _, source := range e.object.decl.Enums {
				owners[source] = e.object.owner
			}
		} else if e.Keyword == "type" {
			names[e.Type] = c.prefix + e.Text
		}
	}
	type key struct {
		members string
		owner   *process // of an enum with fields, whose types may be names in it
	}
	declared := map[key]*typed.Type{}
	for _, source := range sources {
		written := mapped(source.Args, func(member *syntax.Expr) string {
			return strings.TrimSuffix(strings.Join(strings.Fields(member.Text), ""), "()")
		})
		k := key{members: strings.Join(written, ",")}
		if slices.ContainsFunc(source.Args, func(member *syntax.Expr) bool { return len(member.Args) > 0 }) {
			k.owner = cmp.Or(owners[source], c.top)
		}
		if declared[k] == nil && k.owner == nil {
			declared[k] = c.declarePlainEnum(source, k.members)
		} else if declared[k] == nil {
			declared[k] = c.declareUnion(source, names[source], k.owner)
		}
		c.enumAt[source] = declared[k]
		c.noteEnum(source, declared[k], names[source])
	}
}

func enumDecl(source *syntax.Expr) *typed.EnumDecl {
	return &typed.EnumDecl{Members: texts(source.Labels), At: mapped(source.Labels, syntax.Span.Position)}
}

func (c *checker) declarePlainEnum(source *syntax.Expr, key string) *typed.Type {
	if c.plainEnums[key] == nil {
		c.plainEnums[key] = &typed.Type{Kind: typed.Enum, Enum: enumDecl(source)}
	}
	c.declareMembers(source, c.plainEnums[key])
	return c.plainEnums[key]
}

func (c *checker) declareUnion(source *syntax.Expr, name string, owner *process) *typed.Type {
	t := &typed.Type{Kind: typed.TaggedUnion, Name: name, Enum: enumDecl(source)}
	span := syntax.Span{At: source.At, Text: cmp.Or(name, "with "+source.Labels[0].Text)}
	c.unions[t.Enum] = &entity{
		Definition: &syntax.Definition{Span: span, Keyword: "enum", Type: source}, owner: owner, typ: t,
	}
	c.declareMembers(source, t)
	return t
}

func (c *checker) declareMembers(source *syntax.Expr, t *typed.Type) {
	if len(source.Labels) == 0 || len(source.Labels) > maxTypeSize {
		c.errorf(source.At, "an enum has from 1 to %d members", maxTypeSize)
	}
	seen := map[string]syntax.Span{}
	for _, member := range source.Labels {
		if c.unique(seen, "member", member) {
			c.members[member.Text] = append(c.members[member.Text], t)
		}
	}
}

func (c *checker) resolveUnion(e *entity) {
	var cases []*typed.Type
	for i, member := range e.Type.Args {
		fields := c.structType(fieldsOf(member))
		fields.Name = e.Type.Labels[i].Text
		if c.factsOfType(fields).self {
			c.errorf(member.At, "the fields of a member cannot depend on self")
		}
		cases = append(cases, fields)
	}
	e.typ.Cases = cases
	c.noteAlikeUnions(e)
	e.typ = c.limitType(e.typ, e.At)
}

// usableEnum returns an enum with the types of its fields resolved, or else invalid.
func (c *checker) usableEnum(t *typed.Type, at system.Position) *typed.Type {
	if t == nil {
		return invalid
	}
	e := c.unions[t.Enum]
	if e != nil && (!c.use(e, at) || e.typ == invalid) {
		return invalid
	}
	return t
}

// memberNumber returns the position of a name among the members of an enum, and -1 for any other name or type.
func memberNumber(t *typed.Type, name string) int {
	if t == nil || t.Enum == nil {
		return -1
	}
	return slices.Index(t.Enum.Members, name)
}

// enumOf returns the enum of which source names a member: as Member, Type.Member or Module.Member.
// It returns nil if source is none of those. The context may name a member of a module's enum.
func (c *checker) enumOf(source *syntax.Expr, hint *typed.Type) *typed.Type {
	name, home := source.Word.Text, c
	switch source.Kind {
	case syntax.Name:
	case syntax.Select:
		home = c.moduleOf(source.Args[0])
		if home == nil {
			return c.enumBeforeDot(source)
		}
	default:
		return nil
	}
	enums, wanted := home.members[name], held(hint)
	switch {
	case memberNumber(wanted, name) >= 0 && (enums != nil || home == c):
		return loose(wanted)
	case enums == nil:
		return nil
	case hint == invalid:
		return invalid
	case len(enums) > 1 && (wanted == nil || wanted.Enum == nil):
		c.errorf(source.At, "%s is a member of both %s and %s; name the type and write Type.%[1]s",
			name, describe(enums[0]), describe(enums[1]))
		return invalid
	}
	if union := home.unions[enums[0].Enum]; home != c && union != nil && home.obstacle(union) != "" {
		c.refuseImported(source, home.obstacle(union))
		return invalid
	}
	return home.usableEnum(enums[0], source.At)
}

// enumBeforeDot is enumOf for Type.Member.
func (c *checker) enumBeforeDot(source *syntax.Expr) *typed.Type {
	base, name := source.Args[0], source.Word
	if named := c.named(base); named != nil && named.process != nil {
		return nil
	}
	t := c.namedType(base)
	switch {
	case t == nil || t.Enum == nil:
		return nil
	case memberNumber(t, name.Text) < 0:
		c.offerMembers(name, t)
		c.errorf(name.At, "%s has no member %s%s", base.Text, name.Text, spelling.Choices(name.Text, t.Enum.Members))
		return invalid
	}
	return loose(t)
}

// memberValue checks a member of an enum, which source names or calls, with the values of its fields.
func (c *checker) memberValue(
	source *syntax.Expr, t *typed.Type, labels []syntax.Span, args []*syntax.Expr,
) *typed.Expr {
	name := source.Word
	if source.Kind == syntax.Call {
		name = source.Args[0].Word
	}
	number := memberNumber(t, name.Text)
	c.index.useMember(name, t)
	switch {
	case t == invalid:
		c.skip(args)
		return bad()
	case t.Kind == typed.Enum && source.Kind == syntax.Call:
		c.errorf(name.At, "%s has no fields; write it without parentheses", name.Text)
		return c.mend(source.At, source.Args[0].Text)
	case t.Kind == typed.Enum:
		return scalar(source, t, int64(number))
	case source.Kind != syntax.Call && len(t.Cases[number].Fields) > 0:
		return c.fail(source.At, "%s has fields; write %[1]s(...) for a value, or x is %[1]s to test for the member",
			source.Text)
	}
	fields := c.construct(source, t.Cases[number], labels, args)
	if failed(fields) {
		return bad()
	}
	return makeCase(t, number, fields)
}
