package check

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

// behaviour checks the init blocks, actions and handlers among decls. The init
// blocks are numbered from *order.
func (c *checker) behaviour(p *process, decls []syntax.Decl, order *int) {
	actions := map[string]syntax.Span{}
	for _, decl := range decls {
		leave := c.enter(&scope{owner: p, effects: &effects{}})
		switch d := decl.(type) {
		case *syntax.Process:
			if e := p.names[d.Text]; e != nil && e.process != nil && e.process.decl == d {
				c.behaviour(e.process, d.Decls, order)
			}
		case *syntax.Init:
			p.Inits = append(p.Inits, &typed.Init{At: d.At, Order: *order, Body: c.block(d.Body)})
			*order++
		case *syntax.Action:
			c.unique(actions, "action", d.Span)
			c.actions[d.Text] = true
			c.index.declare("action", d.Span, nil)
			p.Actions = append(p.Actions, c.action(d))
			c.effects.markWrites()
		case *syntax.Handler:
			c.handler(d)
			c.effects.markWrites()
		}
		leave()
	}
}

func (c *checker) action(d *syntax.Action) *typed.Action {
	if d.Optional && d.Strong {
		c.errorf(d.At, "an action is optional or strong, not both: one may never happen, and the other must")
	}
	return &typed.Action{
		Name: d.Text, At: d.At, Optional: d.Optional, Strong: d.Strong, Timeout: d.Timeout,
		Params: c.ranges(d.Params), When: c.condition(d.When), Body: c.block(d.Body),
	}
}

func (c *checker) handler(d *syntax.Handler) {
	p := c.owner
	switch {
	case p == c.top:
		c.errorf(d.At, "only a process has handlers; move this inside one")
	case d.Pattern.Name != nil && d.Pattern.Name.Text == "recover":
		if d.Pattern.Fields != nil || d.Sender.Text != "" || d.When != nil {
			c.errorf(d.At, "on recover takes no fields, from or when")
		} else if e := c.top.names["recover"]; e != nil && e.message != nil {
			c.errorf(d.At, "on recover runs after a restart, so the message needs another name")
		} else if p.RecoverAt.Line != 0 {
			c.errorf(d.At, "on recover is given twice; the first is at %s", p.RecoverAt)
		}
		p.RecoverAt = d.At
		p.Recover = c.block(d.Body)
	default:
		kinds, named := c.senders(d)
		defer func() { c.note = "" }()
		for _, kind := range kinds {
			if len(kinds) > 1 {
				c.note = fmt.Sprintf(` (when %s is a %s; "from %[1]s in Kind" takes one kind of sender)`,
					d.Sender.Text, kind.Name)
			}
			if len(kinds) > 1 && len(c.exprFacts)+len(c.serials) > maxSize {
				c.errorf(d.At,
					"with each handler written out for each kind of sender, the spec has more than %d parts", maxSize)
				return
			}
			c.effects.drawn = false
			p.Handlers = append(p.Handlers, c.receive(d, kind, named))
		}
	}
}

// senders returns the kinds of sender to check a handler for, where nil is any
// kind, and whether the handler has a name for the sender.
func (c *checker) senders(d *syntax.Handler) (kinds []*typed.Process, named bool) {
	if d.Senders.Text != "" {
		if e := c.lookup("process", d.Senders); e != nil {
			return []*typed.Process{e.process.Process}, true
		}
		return []*typed.Process{nil}, true
	}
	if e := c.top.names[d.Sender.Text]; e != nil && e.process != nil {
		c.index.use(d.Sender, e.At)
		return []*typed.Process{e.process.Process}, false
	}
	if d.Sender.Text == "" || d.Sender.Text == "_" {
		return []*typed.Process{nil}, false
	}
	c.offerTopLevel(d.Sender, "process")
	if len(c.spec.Processes) > 1 {
		c.index.doubt(d)
	}
	for _, p := range c.spec.Processes {
		sends := c.processes[p].sends
		if sends[pathText(d.Pattern.Name)] || sends[anyMessage] || d.Pattern.Text == "else" && len(sends) > 0 {
			kinds = append(kinds, p)
		}
	}
	if kinds == nil {
		kinds = []*typed.Process{c.owner.Process}
	}
	return kinds, true
}

func (c *checker) receive(d *syntax.Handler, senders *typed.Process, named bool) *typed.Handler {
	defer c.unbind(len(c.bound))
	h := &typed.Handler{At: d.At, Senders: senders, Inferred: named && d.Senders.Text == ""}
	inner := &matcher{checker: c}
	if d.Pattern.Text == "_" {
		c.errorf(d.Pattern.At, `write "on else" to receive what no other handler accepts`)
		c.mend(d.Pattern.At, "else")
	} else if d.Pattern.Text != "else" {
		h.Message, h.Fields = inner.message(d.Pattern)
	}
	if named && senders != nil {
		h.Sender = c.bindNew(d.Sender, senders.ID)
	} else if named {
		c.bind(d.Sender, invalid)
	}
	h.When = inner.Matches
	if d.When != nil {
		h.When = both(inner.Matches, lets(inner.Parts, c.condition(d.When)))
	}
	h.Body = append(binds(d.Span, inner.Parts), c.block(d.Body)...)
	return h
}

// pathText spells a name such as X.Token without spaces. It is empty for nil.
func pathText(path *syntax.Expr) string {
	if path == nil {
		return ""
	}
	return strings.Join(strings.Fields(path.Text), "")
}

func (c *checker) isImportedMessage(name *syntax.Expr) bool {
	e := c.named(name)
	return e != nil && e.message != nil
}

// anyMessage stands for a send whose message is computed, and may be any.
const anyMessage = "*"

// findSends notes which messages a process sends. It goes by the text alone, since
// the types in a handler depend on the answer.
func (c *checker) findSends(p *process) {
	p.sends = map[string]bool{}
	var pending [][]*syntax.Stmt
	for _, decl := range p.decl.Decls {
		switch d := decl.(type) {
		case *syntax.Init:
			pending = append(pending, d.Body)
		case *syntax.Action:
			pending = append(pending, d.Body)
		case *syntax.Handler:
			pending = append(pending, d.Body)
		}
	}
	followed := map[*entity]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, s := range pending[0] {
			pending = append(pending, s.Body, s.Else)
			for _, arm := range s.Arms {
				pending = append(pending, arm.Body)
			}
			if s.Keyword != "send" && s.Keyword != "call" {
				continue
			}
			name := s.Value
			if name.Kind == syntax.Call {
				name = name.Args[0]
			}
			switch e := cmp.Or(p.names[name.Word.Text], c.top.names[name.Word.Text]); {
			case s.Keyword == "send" && name.Kind == syntax.Name && e != nil && e.message != nil:
				p.sends[e.Text] = true
			case s.Keyword == "send" && c.isImportedMessage(name):
				p.sends[pathText(name)] = true
			case s.Keyword == "send":
				p.sends[anyMessage] = true
			case e != nil && !followed[e]:
				followed[e] = true
				pending = append(pending, e.Body)
			}
		}
	}
}
