package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// defaultProcess is the kind that a bare number or figure refers to: the enclosing
// one with several members, or else the only one. Failing that it reports an
// error, with a repair made from the format.
func (c *checker) defaultProcess(at system.Position, format string) *typed.Process {
	var arrays []*typed.Process
	for _, p := range c.spec.Processes {
		if p.Count != nil && (c.owner.Count == nil || p == c.owner.Process) {
			arrays = append(arrays, p)
		}
	}
	switch {
	case len(arrays) == 0:
		c.failOrExplain(at, "this needs a process with several members, such as process Node[N]")
	case len(arrays) > 1:
		c.errorf(at, "say which kind of process is meant, as in "+format, arrays[0].Name)
	case c.use(c.processes[arrays[0]].entity, at):
		return arrays[0]
	}
	return nil
}

// numbered returns the id type that the numbers in e stand for.
func (c *checker) numbered(e *typed.Expr) *typed.Type {
	p := c.defaultProcess(e.At, "%s[i]")
	if p == nil {
		return invalid
	}
	// Arithmetic on an id of another kind must not quietly name one of this kind.
	e.Walk(func(part *typed.Expr) bool {
		t := held(part.Type)
		if t != nil && isCollection(t) {
			t = held(t.Elem)
		}
		if t != nil && t.Kind == typed.ID && t.Process != p {
			c.errorf(e.At, "this is a number, which could mean a %s or a %s; say which, as in %[2]s[i]",
				p.Name, t.Process.Name)
		}
		return part.Op != typed.VarRef
	})
	return p.ID
}

// id returns e as the id of a process of any kind.
func (c *checker) id(e *typed.Expr) *typed.Expr {
	switch e.Type.Kind {
	case typed.ID, invalid.Kind:
		return e
	case typed.Int:
		if t := c.numbered(e); t != invalid {
			return c.convert(e, t)
		}
		return bad()
	}
	return c.fail(e.At, "expected a process, found %s", describe(e.Type))
}

func onTopology(op typed.Op) callCheck {
	return func(c *checker, source *syntax.Expr, _ *typed.Type) *typed.Expr {
		ids := mapped(source.Args[1:], func(arg *syntax.Expr) *typed.Expr { return c.value(arg, intType) })
		lead := max(slices.IndexFunc(ids, func(e *typed.Expr) bool { return e.Type.Kind == typed.ID }), 0)
		ids[lead] = c.id(ids[lead])
		if failed(ids...) {
			return bad()
		}
		p := ids[lead].Type.Process
		e := node(source, op, p.ID, mapped(ids, func(id *typed.Expr) *typed.Expr { return c.convert(id, p.ID) })...)
		e.Process = p
		switch op {
		case typed.Faulty:
			e.Type = boolType
			return e
		case typed.Neighbors, typed.Children:
			e.Type = container(typed.Set, p.ID)
		case typed.Parent:
			e.Type = container(typed.Optional, p.ID)
		case typed.Weight, typed.Distance:
			e.Type = intType
		}
		if name := source.Args[0].Text; p.Count == nil {
			return c.fail(source.At, "%s is a single process, so it has no %s", p.Name, name)
		} else if p.Symmetric && op != typed.Neighbors && op != typed.Weight && op != typed.Distance {
			return c.fail(source.At,
				"%s would tell the symmetric %s processes apart; only neighbors, weight and distance apply to them",
				name, p.Name)
		}
		return e
	}
}

// measureOf checks diameter(Node) and edges(Node).
func (c *checker) measureOf(source *syntax.Expr, op typed.Op) *typed.Expr {
	if len(source.Args) == 1 {
		return c.measure(source, op, c.defaultProcess(source.At, source.Args[0].Text+"(%s)"))
	}
	if !c.takes(source, 1) {
		return bad()
	}
	t := c.namedType(source.Args[1])
	if t == invalid {
		return bad()
	}
	if t == nil || t.Kind != typed.ID || t.Within != nil || t.Process.Count == nil {
		return c.fail(source.Args[1].At, "expected the name of a process with several members")
	}
	return c.measure(source, op, t.Process)
}

func (c *checker) measure(source *syntax.Expr, op typed.Op, p *typed.Process) *typed.Expr {
	if p == nil {
		return bad()
	}
	e := node(source, op, intType)
	e.Process = p
	return e
}

// connected checks connected(p, q). The two may be of different kinds.
func (c *checker) connected(source *syntax.Expr, _ *typed.Type) *typed.Expr {
	ids := mapped(source.Args[1:], func(arg *syntax.Expr) *typed.Expr { return c.id(c.value(arg, intType)) })
	if failed(ids...) {
		return bad()
	}
	return node(source, typed.Connected, boolType, ids...)
}
