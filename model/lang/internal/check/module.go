package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/spelling"
)

// modules is what a checker knows of imports with "as". Each module is checked whole, as a spec of
// its own, by a checker of its own. The importer then uses what in it needs no state and no process.
type modules struct {
	loader *loader
	// prefix is "X." in the module X, and stands before the names of its types and constants.
	prefix string
	// given holds, by name, the checks of the values that the import gives to parameters.
	given map[string]func(want *typed.Type) *typed.Expr
}

// A module is an import with "as".
type module struct {
	decl    *syntax.Import
	checker *checker // once it is resolved
}

func (c *checker) declareModule(d *syntax.Import) {
	if e := c.declareEntity(c.top, &syntax.Definition{Span: d.As, Keyword: "module"}); e != nil {
		e.module = &module{decl: d}
	}
}

func (c *checker) resolveModule(e *entity) {
	m := e.module
	inner := newChecker(c.sources)
	inner.memo = c.memo
	inner.index = c.index
	inner.strings = c.strings
	inner.plainEnums = c.plainEnums
	inner.depth = c.depth
	inner.prefix = c.prefix + e.Text + "."
	inner.given = c.moduleParameters(m.decl)
	inner.checkSpec(c.loader.modules[m.decl])
	m.checker = inner
	for _, err := range inner.errors {
		c.again(err)
	}
	for _, override := range m.decl.Overrides {
		if name := override.Name; c.find(inner.topLevel("param"), name) == nil {
			known := slices.Sorted(maps.Keys(inner.topLevel("param")))
			c.errorf(name.At, "%s has no parameter %q%s", cmp.Or(m.decl.Path, e.Text), name.Text,
				spelling.Choices(name.Text, known))
		}
	}
	c.adopt(inner, m.decl)
}

func (c *checker) moduleParameters(d *syntax.Import) map[string]func(*typed.Type) *typed.Expr {
	given, seen := map[string]func(*typed.Type) *typed.Expr{}, map[string]syntax.Span{}
	for _, override := range d.Overrides {
		c.unique(seen, "the parameter", override.Name)
		given[override.Name.Text] = func(want *typed.Type) *typed.Expr {
			return c.constant(override.Values[0], want, "a parameter")
		}
	}
	return given
}

// fixParameter makes a parameter of a module a constant, which only the import can set.
func (c *checker) fixParameter(e *entity) {
	if given := c.given[e.Text]; given != nil {
		e.constant.Value = given(e.typ)
	}
	e.constant.Param = false
	if !failed(e.constant.Value) {
		e.constant.Value = c.rangeChecked(syntax.Span{At: e.At, Text: e.constant.Name}, e.constant.Value, e.typ)
	}
}

// adopt takes over the messages of a module, and its conditions on its parameters.
func (c *checker) adopt(inner *checker, d *syntax.Import) {
	for _, message := range inner.spec.Messages {
		own := inner.top.names[strings.TrimPrefix(message.Name, inner.prefix)]
		if own == nil || inner.obstacle(own) == "" {
			c.addMessage(&typed.Message{Name: message.Name, At: message.At, Type: message.Type})
		}
	}
	for _, condition := range inner.spec.Requires {
		if !walk.Any(condition, needsProcesses) {
			// A setting that breaks it is the importer's, so it is reported at the import.
			imported := *condition
			imported.At = d.At
			imported.Text += " in the module " + d.As.Text
			c.spec.Requires = append(c.spec.Requires, &imported)
		}
	}
}

// dropIdleMessages forgets the messages of its modules if a spec neither sends nor receives any, and declares
// none. A spec without messages may then refine one that has some. A module keeps them for its own importer.
func (c *checker) dropIdleMessages() {
	usesLinks := func(p *typed.Process) bool { return len(p.Handlers) > 0 || walk.HasStmt(walk.Code(p), typed.Send) }
	isMessage := func(e *entity) bool { return e.message != nil }
	if c.prefix == "" && c.whole() && !slices.ContainsFunc(c.entities, isMessage) &&
		!slices.ContainsFunc(c.spec.Processes, usesLinks) {
		c.spec.Messages = nil
	}
}

func needsProcesses(e *typed.Expr) bool {
	isID := func(t *typed.Type) bool { return t.Kind == typed.ID }
	return e.Process != nil || anyPart(e.Type, isID)
}

// obstacle says why an importer cannot use one of the checker's names, if it cannot.
func (c *checker) obstacle(e *entity) string {
	if e.variable != nil || e.process != nil || e.proc != nil {
		return "it is a " + e.Keyword
	}
	if e.object != nil {
		return "it is an object"
	}
	seen := map[*entity]bool{}
	for pending := slices.Clone(e.uses); len(pending) > 0; pending = pending[1:] {
		used := pending[0]
		if used.variable != nil || used.process != nil {
			return "it uses the " + used.Keyword + " " + used.Text
		}
		if !seen[used] {
			seen[used] = true
			pending = append(pending, used.uses...)
		}
	}
	if e.def != nil && c.factsOf(e.def.Body).state != nil {
		return "it reads the state"
	}
	return ""
}

// moduleOf returns the checker of the module that source names, or nil if it names none.
// One that cannot be used here has no names.
func (c *checker) moduleOf(source *syntax.Expr) *checker {
	e := c.named(source)
	if e == nil || e.module == nil {
		return nil
	}
	c.index.use(source.Word, e.At)
	if !c.use(e, source.At) {
		return newChecker(nil)
	}
	return e.module.checker
}

// imported returns the declaration that X.name means, or nil. If that cannot be used, it reports
// why, and returns one that causes no further errors.
func (c *checker) imported(source *syntax.Expr) *entity {
	inner := c.moduleOf(source.Args[0])
	if inner == nil || inner.top.names[source.Word.Text] == nil {
		return nil
	}
	e := inner.top.names[source.Word.Text]
	if why := inner.obstacle(e); why != "" {
		c.refuseImported(source, why)
		return &entity{Definition: &syntax.Definition{Keyword: "type"}, owner: c.top, typ: invalid, resolved: true}
	}
	return e
}

func (c *checker) refuseImported(source *syntax.Expr, why string) {
	c.errorf(source.At, "%s cannot be used, since %s; a module lends only constants, types, defs and messages "+
		`that need no state and no process. Import the file without "as" to share everything`, source.Text, why)
}

// moduleValue checks X.name as a value.
func (c *checker) moduleValue(source *syntax.Expr, inner *checker, hint *typed.Type) *typed.Expr {
	name := source.Word
	e := c.imported(source)
	switch {
	case inner.members[name.Text] != nil && (e == nil || !outranksMember(e, hint)):
		return c.memberValue(source, c.enumOf(source, hint), nil, nil)
	case e != nil:
		return c.entityValue(source, e, nil, hint)
	}
	c.offerModule(name, inner)
	known := slices.Concat(keysOf(inner.top.names), keysOf(inner.members))
	return c.fail(name.At, "%s has no %s%s", source.Args[0].Text, name.Text, spelling.Suggest(name.Text, known))
}
