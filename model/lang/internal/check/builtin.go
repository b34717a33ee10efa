package check

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Each function here gets a call whose arguments, source.Args[1:], are right in number.
type callCheck = func(c *checker, source *syntax.Expr, hint *typed.Type) *typed.Expr

func (c *checker) length(source *syntax.Expr, _ *typed.Type) *typed.Expr {
	if !c.isInFlight(source.Args[1]) {
		return node(source, typed.Len, intType, c.domain(source.Args[1], nil))
	}
	inFlight := &typed.InFlight{}
	inFlight.From, inFlight.To = c.link(source.Args[1])
	e := node(source, typed.Count, intType)
	e.Binders = []typed.Binder{{InFlight: inFlight}}
	return e
}

func (c *checker) head(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	s := c.ofKind(typed.Seq, source.Args[1], hint)
	return node(source, typed.Head, elemHint(s.Type), s)
}

func (c *checker) tail(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	s := c.ofKind(typed.Seq, source.Args[1], elemHint(hint))
	return node(source, typed.Tail, loose(s.Type), s)
}

func onNumbers(op typed.Op) callCheck {
	return func(c *checker, source *syntax.Expr, _ *typed.Type) *typed.Expr {
		args := mapped(source.Args[1:], func(arg *syntax.Expr) *typed.Expr { return c.exprAs(arg, intType) })
		return node(source, op, intType, args...)
	}
}

func (c *checker) sum(source *syntax.Expr, _ *typed.Type) *typed.Expr {
	return c.foldAll(source, typed.Sum, nil)
}

// extreme is min or max, of several values or of one collection.
func extreme(ofTwo, ofAll typed.Op) callCheck {
	return func(c *checker, source *syntax.Expr, hint *typed.Type) *typed.Expr {
		if len(source.Args) == 2 {
			return c.foldAll(source, ofAll, held(hint))
		}
		values := c.together(source.Args[1:], held(hint))
		t := completed(c.unifyOrdered(source.At, values))
		e := c.withFullType(values[0])
		for _, value := range values[1:] {
			e = node(source, ofTwo, t, e, c.withFullType(value))
		}
		return e
	}
}

func (c *checker) permutations(source *syntax.Expr, _ *typed.Type) *typed.Expr {
	mark := len(c.serials)
	set := c.ofKind(typed.Set, source.Args[1], nil)
	if failed(set) {
		return bad()
	}
	if !c.canIndex(set, mark) {
		return c.fail(set.At,
			"permutations needs a constant set of numbers, ids or enum members, which index its arrays")
	}
	index := within(set)
	return node(source, typed.Permutations, container(typed.Set, arrayOf(index, index)), set)
}

func (c *checker) subsets(source *syntax.Expr, hint *typed.Type) *typed.Expr {
	set := c.ofKind(typed.Set, source.Args[1], elemHint(elemHint(hint)))
	return node(source, typed.Subsets, container(typed.Set, loose(set.Type)), set)
}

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
		c.errorf(at, "this needs a process with several members, such as process Node[N]")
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
		} else if p.Symmetric && op != typed.Neighbors {
			return c.fail(source.At,
				"%s would tell the symmetric %s processes apart; only neighbors applies to them", name, p.Name)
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
