package check

import (
	"maps"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// onMoves checks enabled and taken. Their argument names an action, or the receives of a message:
// of any process, of one as in p.name, or of any of a kind as in Node.name.
func onMoves(op typed.Op) callCheck {
	return func(c *checker, source *syntax.Expr, _ *typed.Type) *typed.Expr {
		word, arg := source.Args[0].Text, source.Args[1]
		switch {
		case op == typed.Enabled && c.inMapping():
			return c.fail(source.At, "a mapping cannot use enabled; make the guard a def, and use that")
		case op == typed.Enabled && !c.allowEnabled:
			return c.fail(source.At, "enabled stands only in a property, or in a def that only properties use; "+
				"to share a guard, make it a def")
		case op == typed.Taken && !c.allowTemporal:
			return c.fail(source.At, "taken stands only in a temporal property")
		case arg.Kind != syntax.Name && arg.Kind != syntax.Select:
			return c.fail(arg.At, "%s takes the name of an action without its parameters, "+
				"as in %[1]s(enter) or %[1]s(p.enter)", word)
		}
		e := node(source, op, boolType)
		e.String = arg.Word.Text
		if arg.Kind == syntax.Name || c.isImportedMessage(arg) {
			name := syntax.Span{At: arg.At, Text: pathText(arg)}
			e.String = name.Text
			if arg.Kind == syntax.Select {
				c.noteMessage(arg)
			}
			if c.movesOf(c.owner)[name.Text] {
				return c.moveOf(e, c.self(arg), name)
			}
			return c.moveOfAnyone(e, name)
		}
		kind := c.named(arg.Args[0])
		if kind == nil || kind.process == nil || kind.process.Count == nil {
			return c.moveOf(e, c.id(c.selected(arg)), arg.Word)
		}
		all := c.expr(arg.Args[0], anySet)
		l, id := c.temporary(all, kind.typ)
		some := node(source, typed.Exists, boolType, c.moveOf(e, id, arg.Word))
		some.Binders = []typed.Binder{{Local: l, In: all}}
		return some
	}
}

// moveOf confines enabled or taken to one process.
func (c *checker) moveOf(e, id *typed.Expr, name syntax.Span) *typed.Expr {
	if failed(id) || e.Op == typed.Taken && !c.stateless(id, "the process in taken") {
		return bad()
	}
	p := c.processes[id.Type.Process]
	c.noteMoves(name, []*process{p}, true)
	if moves := c.movesOf(p); !moves[name.Text] {
		return c.fail(name.At, "%s has no action or handler %s%s",
			p.Name, name.Text, c.suggest(name.Text, maps.Keys(moves)))
	}
	e.Process = p.Process
	e.Args = []*typed.Expr{id}
	return e
}

func (c *checker) moveOfAnyone(e *typed.Expr, name syntax.Span) *typed.Expr {
	c.noteMoves(name, c.everyProcess(), true)
	moves := moveNames(c.loader.decls)
	for _, p := range c.processes {
		maps.Copy(moves, c.movesOf(p))
	}
	if !moves[name.Text] {
		return c.fail(name.At, "unknown action or handler %q%s", name.Text, c.suggest(name.Text, maps.Keys(moves)))
	}
	return e
}

func (c *checker) movesOf(p *process) map[string]bool {
	if p.decl == nil {
		return nil
	}
	names := moveNames(p.decl.Decls)
	if names["else"] {
		for _, message := range c.spec.Messages {
			names[strings.TrimPrefix(message.Name, c.prefix)] = true
		}
	}
	return names
}

// moveNames returns the names of the actions among some declarations, and of the messages that their handlers name.
func moveNames(decls []syntax.Decl) map[string]bool {
	names := map[string]bool{}
	for _, decl := range decls {
		switch d := decl.(type) {
		case *syntax.Action:
			names[d.Text] = true
		case *syntax.Handler:
			if name := pathText(d.Pattern.Name); name != "recover" {
				names[name] = true
			}
		}
	}
	return names
}
