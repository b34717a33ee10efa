package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// An entity is a declared name. It is resolved when first used, so that the order
// of declarations does not matter.
type entity struct {
	*syntax.Definition
	owner               *process
	resolving, resolved bool
	uses                []*entity // for a var, those of its start value too

	typ       *typed.Type // the type of its value, or the type that it names
	constant  *typed.Const
	variable  *typed.Var
	def       *typed.Def // of a def; for a const in a process, a def through which other processes read it
	proc      *typed.Proc
	effects   *effects // of a proc
	underOld  currency // the parameters of a def that it uses inside old
	message   *typed.Message
	process   *process
	module    *module
	object    *object
	operation *typed.Operation
	alike     []*syntax.Expr // of an enum with fields: the other places that write it, if there is an index
}

// A process is a kind of process, an object or the top level, with the names declared in it.
type process struct {
	*typed.Process
	decl   *syntax.Process
	entity *entity
	names  map[string]*entity
	sends  map[string]bool // by message name
	object *object         // instead of decl and entity
}

// hasSelf reports whether its code runs as one of some processes.
func (p *process) hasSelf() bool { return p.decl != nil }

// A scope is the surroundings of the code being checked.
type scope struct {
	owner   *process
	user    *entity  // the declaration that this is part of, if any
	effects *effects // nil outside statements
	locals  map[string]*local
	bound   []*local // in order of binding

	// result is the type that a return gives, in the body of a def.
	result    *typed.Type
	operation *typed.Operation // in whose body this is, if any
	loop      *loop            // around the statement, if any

	inStart, allowOld, allowEnabled, allowTemporal bool
	mappingScope
}

type local struct {
	*typed.Local
	assignable bool
	current    currency
	underOld   bool // it has been used as a value inside old
	hidden     *local
}

func (c *checker) enter(s *scope) (leave func()) {
	outer := c.scope
	c.scope = s
	return func() { c.scope = outer }
}

// bind brings a new local into scope, until unbind is given an earlier len(c.bound).
func (c *checker) bind(name syntax.Span, t *typed.Type) *local {
	l := &local{Local: c.newLocal(name, t)}
	if name.Text != "_" {
		c.index.declare("local", name, t)
		c.rebind(l)
	}
	return l
}

// rebind is bind for a local that exists.
func (c *checker) rebind(l *local) {
	if c.locals == nil {
		c.locals = map[string]*local{}
	}
	l.hidden = c.locals[l.Name]
	c.locals[l.Name] = l
	c.bound = append(c.bound, l)
}

func (c *checker) unbind(count int) {
	for _, l := range slices.Backward(c.bound[count:]) {
		c.locals[l.Name] = l.hidden
		if l.hidden == nil {
			delete(c.locals, l.Name)
		}
	}
	c.bound = c.bound[:count]
}

// declared finds a name among the declarations in sight, whatever locals hide it.
func (c *checker) declared(name string) *entity {
	return cmp.Or(c.owner.names[name], c.top.names[name])
}

// named returns the declaration that e is the name of, bare or in a module, or nil.
func (c *checker) named(e *syntax.Expr) *entity {
	if e.Kind == syntax.Select {
		return c.imported(e)
	}
	if e.Kind != syntax.Name || c.locals[e.Text] != nil {
		return nil
	}
	return c.declared(e.Text)
}

// isBuiltin reports whether e is the given name, with nothing to shadow it.
func (c *checker) isBuiltin(e *syntax.Expr, name string) bool {
	if e.Kind != syntax.Name || e.Text != name {
		return false
	}
	return c.locals[name] == nil && c.declared(name) == nil && c.members[name] == nil
}

// lookup finds a top-level message, process or object.
func (c *checker) lookup(keyword string, name syntax.Span) *entity {
	if found := c.top.names[name.Text]; found != nil && found.Keyword == keyword {
		c.index.use(name, found.At)
		return found
	}
	c.offerTopLevel(name, keyword)
	c.errorf(name.At, "unknown %s %q%s", keyword, name.Text, c.suggest(name.Text, maps.Keys(c.topLevel(keyword))))
	return nil
}

func (c *checker) topLevel(keyword string) map[string]*entity {
	found := maps.Clone(c.top.names)
	maps.DeleteFunc(found, func(_ string, e *entity) bool { return e.Keyword != keyword })
	return found
}

// example shows how to name one process of a kind.
func example(p *typed.Process) string {
	if p.Count == nil {
		return p.Name
	}
	return p.Name + "[i]"
}
