package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
)

// A use is the place in which a name stands. A near name is offered only if it would fit there.
type use struct {
	// called is "def" in the call of a function, "proc" in that of a statement, and otherwise empty.
	called string
	// hint is the type that the context would like, as for expr.
	hint *typed.Type
}

func (c *checker) unknown(name syntax.Span, u use) *typed.Expr {
	c.offerScope(name, u)
	if len(c.errors) > maxErrors {
		return bad()
	}
	for _, p := range c.spec.Processes {
		if e := c.processes[p].names[name.Text]; e != nil {
			return c.fail(name.At, "%s belongs to process %s; say whose, as in %s.%[1]s", name.Text, p.Name, example(p))
		}
	}
	declared, builtIn := c.namesFor(u)
	// A name of the user's own is likelier to be meant than another language's word.
	if near := spelling.Suggest(name.Text, declared); near != "" && spelling.Suggest(name.Text, builtIn) == "" {
		return c.fail(name.At, "unknown name %q%s", name.Text, near)
	}
	return c.failOrExplain(name.At, "unknown name %q%s", name.Text,
		spelling.Suggest(name.Text, slices.Concat(declared, builtIn)))
}

// namesFor returns the names in sight that would fit a place.
func (c *checker) namesFor(u use) (declared, builtIn []string) {
	for _, names := range []map[string]*entity{c.owner.names, c.top.names} {
		for name, e := range names {
			if u.admits(e) {
				declared = append(declared, name)
			}
		}
	}
	for name, enums := range c.members {
		if slices.ContainsFunc(enums, u.admitsMemberOf) {
			declared = append(declared, name)
		}
	}
	switch u.called {
	case "proc":
		return declared, nil
	case "def":
		return declared, keysOf(builtins)
	}
	for name, l := range c.locals {
		if u.admitsValue(l.Type) {
			declared = append(declared, name)
		}
	}
	for name, t := range c.builtinValues() {
		if u.admitsValue(t) {
			builtIn = append(builtIn, name)
		}
	}
	return declared, builtIn
}

// builtinValues returns the types of the built-in words that are values here.
func (c *checker) builtinValues() map[string]*typed.Type {
	values := map[string]*typed.Type{"true": boolType, "false": boolType, "none": container(typed.Optional, nil)}
	for name, t := range basicTypes {
		values[name] = container(typed.Set, t)
	}
	for name := range measures {
		values[name] = intType
	}
	for _, name := range typed.Daemons {
		values[name] = boolType
	}
	if c.owner.hasSelf() {
		values["self"] = c.owner.ID
	}
	if c.allowTemporal {
		values["terminates"] = boolType
	}
	return values
}

func (u use) admits(e *entity) bool {
	namesType := e.Keyword == "type" || e.process != nil
	switch {
	case u.called == "proc" || e.proc != nil:
		return u.called == e.Keyword
	case u.called == "def":
		builds := e.message != nil || e.Keyword == "type" && (!e.resolved || e.typ.Kind == typed.Struct)
		return (builds || e.Keyword == "def") && u.admitsValue(e.typ)
	case u.hint == anySet && e.variable != nil:
		return false
	case namesType:
		return u.admitsValue(container(typed.Set, nil)) || e.process != nil && u.admitsValue(e.typ)
	}
	return u.hint == anySet && e.message != nil || len(e.Params) == 0 && u.admitsValue(e.typ)
}

func (u use) admitsMemberOf(enum *typed.Type) bool {
	return u.admitsValue(enum) && (u.called == "" || u.called == "def" && enum.Kind == typed.TaggedUnion)
}

// admitsValue errs towards yes, since a hint is no demand.
func (u use) admitsValue(t *typed.Type) bool {
	want := held(u.hint)
	switch {
	case want == nil || t == invalid:
		return true
	case held(t) == nil:
		return u.hint.Kind == typed.Optional
	case want.Kind == typed.Set:
		return isCollection(held(t)) || held(t).Kind == typed.Map
	case want.Kind == typed.Epoch && numeric(held(t)), numeric(want) && held(t).Kind == typed.Epoch:
		return true
	}
	_, joins := join(want, t)
	return joins
}
