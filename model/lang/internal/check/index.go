package check

import (
	"strings"
	"sync"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// An Index is what the checker has resolved. It knows a name by its position. A nil Index notes nothing.
type Index struct {
	// Symbols has the declarations, and Uses leads from every other name to its declaration.
	Symbols map[system.Position]Symbol
	Uses    map[system.Position]system.Position
	// Offers has the names that could stand in the place of syntax.Cursor.
	Offers []Offer

	// ties has the pairs of names that must be spelt alike, besides those in Uses. Examples are
	// the members of two enums that are written alike, and two asserts of one name.
	ties map[[2]system.Position]bool
	// neighbours has both kinds of pair, in both directions. It is worked out when first needed.
	neighbours func() map[system.Position][]system.Position
	// doubtful has the declarations that depend on statements elsewhere: tests, which name asserts, and
	// handlers whose senders are inferred.
	doubtful []syntax.Decl
}

// A Symbol is a declared name.
type Symbol struct {
	syntax.Span
	// Keyword is that of the declaration, or else "field", "member" or "local".
	Keyword string
	typ     *typed.Type
}

// Type spells the type of the symbol's value. It is empty if there is none, or after an error.
func (s Symbol) Type() string {
	if s.typ == nil || s.typ == invalid {
		return ""
	}
	return spell(s.typ)
}

// Fields spells those of a member of an enum, in parentheses. It is empty for any other symbol.
func (s Symbol) Fields() string {
	if s.Keyword != "member" || s.typ.Cases == nil || memberNumber(s.typ, s.Text) < 0 {
		return ""
	}
	fields := mapped(s.typ.Case(s.Text).Fields, func(f typed.Field) string { return f.Name + ": " + spell(f.Type) })
	if len(fields) == 0 {
		return ""
	}
	return "(" + strings.Join(fields, ", ") + ")"
}

func newIndex() *Index {
	x := &Index{
		Symbols: map[system.Position]Symbol{}, Uses: map[system.Position]system.Position{},
		ties: map[[2]system.Position]bool{},
	}
	x.neighbours = sync.OnceValue(x.findNeighbours)
	return x
}

func (x *Index) findNeighbours() map[system.Position][]system.Position {
	found := map[system.Position][]system.Position{}
	join := func(a, b system.Position) { found[a], found[b] = append(found[a], b), append(found[b], a) }
	for use, declaration := range x.Uses {
		join(use, declaration)
	}
	for pair := range x.ties {
		join(pair[0], pair[1])
	}
	return found
}

// Has reports whether a name is declared or resolved at a position.
func (x *Index) Has(at system.Position) bool {
	_, declared := x.Symbols[at]
	_, used := x.Uses[at]
	return declared || used
}

// Tied returns the names that must be spelt like the one at a position, beginning with that one.
func (x *Index) Tied(at system.Position) []system.Position {
	group, seen := []system.Position{at}, map[system.Position]bool{at: true}
	for i := 0; i < len(group); i++ {
		for _, other := range x.neighbours()[group[i]] {
			if !seen[other] {
				seen[other] = true
				group = append(group, other)
			}
		}
	}
	return group
}

func (x *Index) declare(keyword string, name syntax.Span, t *typed.Type) {
	if x != nil && name.Text != "" && name.Text != "_" {
		x.Symbols[name.At] = Symbol{Span: name, Keyword: keyword, typ: t}
	}
}

func (x *Index) declareEntity(e *entity) {
	switch {
	case e.Keyword == "enum": // it has no name of its own
	case e.operation != nil:
		x.declare(e.Keyword, e.Span, e.operation.Result)
	case e.constant != nil || e.variable != nil || e.def != nil:
		x.declare(e.Keyword, e.Span, e.typ)
	default:
		x.declare(e.Keyword, e.Span, nil)
	}
}

// use notes what a name stands for. A name may stand for several declarations, as in a handler that is
// checked for each kind of sender. The declaration is zero for what is built in.
func (x *Index) use(name syntax.Span, declaration system.Position) {
	if x == nil || declaration.Line == 0 || name.Text == "" {
		return
	}
	if first, known := x.Uses[name.At]; known {
		x.tie(first, declaration)
	} else {
		x.Uses[name.At] = declaration
	}
}

func (x *Index) useMember(name syntax.Span, enum *typed.Type) {
	if x == nil {
		return
	}
	if number := memberNumber(enum, name.Text); number >= 0 {
		x.use(name, enum.Enum.At[number])
	}
}

func (x *Index) tie(a, b system.Position) {
	if x != nil && a != b && a.Line != 0 && b.Line != 0 {
		x.ties[[2]system.Position{a, b}] = true
	}
}

// tieTypes is called where a value of one type stands for another. Their fields and members then go by name.
func (x *Index) tieTypes(a, b *typed.Type) {
	if x == nil {
		return
	}
	a, b = held(a), held(b)
	if a == nil || b == nil || a == b {
		return
	}
	for _, field := range a.Fields {
		for _, other := range b.Fields {
			if field.Name == other.Name {
				x.tie(field.At, other.At)
				x.tieTypes(field.Type, other.Type)
			}
		}
	}
	if a.Enum != nil && b.Enum != nil {
		x.tieMembers(a, b)
	}
	x.tieTypes(a.Index, b.Index)
	x.tieTypes(a.Elem, b.Elem)
}

func (x *Index) tieMembers(a, b *typed.Type) {
	for i, member := range a.Enum.Members {
		j := i
		if a.Enum != b.Enum {
			j = memberNumber(b, member)
		}
		if j < 0 {
			continue
		}
		x.tie(a.Enum.At[i], b.Enum.At[j])
		if a.Cases != nil && b.Cases != nil {
			x.tieTypes(a.Cases[i], b.Cases[j])
		}
	}
}

func (x *Index) doubt(d syntax.Decl) {
	if x != nil {
		x.doubtful = append(x.doubtful, d)
	}
}

// find returns the entity of some name, or nil, and notes the use.
func (c *checker) find(names map[string]*entity, name syntax.Span) *entity {
	c.offerEntities(name, names)
	e := names[name.Text]
	if e != nil {
		c.index.use(name, e.At)
	}
	return e
}

// noteMessage notes the use of a message that is known by its text, as M or X.M.
func (c *checker) noteMessage(path *syntax.Expr) {
	if c.index == nil {
		return
	}
	if path.Kind == syntax.Select {
		if inner := c.moduleOf(path.Args[0]); inner != nil {
			c.find(inner.topLevel("message"), path.Word)
		}
	} else if e := c.top.names[path.Text]; e != nil && e.message != nil {
		c.index.use(path.Span, e.At)
	}
}

// noteEnum declares the members of an enum, whose type may come from another that is written alike.
// The name is that of its type, or empty.
func (c *checker) noteEnum(source *syntax.Expr, t *typed.Type, name string) {
	if c.index == nil {
		return
	}
	if t.Kind == typed.Enum {
		t = &typed.Type{Kind: typed.Enum, Name: name, Enum: t.Enum}
	}
	for i, member := range source.Labels {
		c.index.declare("member", member, t)
		if i < len(t.Enum.At) {
			c.index.tie(member.At, t.Enum.At[i])
		}
	}
	if union := c.unions[t.Enum]; union != nil && union.Type != source {
		union.alike = append(union.alike, source)
	}
}

// noteAlikeUnions resolves the fields of the other enums that are written like e. Only an index needs them.
func (c *checker) noteAlikeUnions(e *entity) {
	for _, source := range e.alike {
		for i, member := range source.Args[:min(len(source.Args), len(e.typ.Cases))] {
			c.withoutErrors(source.At, func() { c.index.tieTypes(c.structType(fieldsOf(member)), e.typ.Cases[i]) })
		}
	}
}

// everyProcess returns each kind of process, and then the top level.
func (c *checker) everyProcess() []*process {
	return append(mapped(c.spec.Processes, func(p *typed.Process) *process { return c.processes[p] }), c.top)
}

// noteMoves notes that a name stands for the actions of that name in some processes,
// and perhaps for the message that they receive.
func (c *checker) noteMoves(name syntax.Span, among []*process, receives bool) {
	if c.index == nil {
		return
	}
	note := func(move syntax.Span) {
		if move.Text == name.Text {
			c.index.use(name, move.At)
		}
		c.offer(name, Offer{Span: move})
	}
	for _, p := range among {
		decls := c.loader.decls
		if p != c.top {
			decls = p.decl.Decls
		}
		for _, decl := range decls {
			if action, ok := decl.(*syntax.Action); ok {
				note(action.Span)
			}
		}
		if !receives {
			continue
		}
		for move := range c.movesOf(p) {
			if e := c.top.names[move]; e != nil && e.message != nil {
				note(e.Span)
			}
		}
	}
}
