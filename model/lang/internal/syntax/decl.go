package syntax

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/spelling"
)

var (
	assumptionWords = []string{"network", "faults", "daemon", "fairness", "topology", "timeouts", "reads"}
	definitionWords = []string{"param", "const", "var", "type", "def", "proc", "message"}
	propertyWords   = []string{
		"invariant", "reachable", "final", "temporal", "almost_surely", "stabilizes", "cost", "bound",
		"always_reachable", "probability", "refines", "linearizable", "inductive",
	}
	actionWords = []string{"action", "optional", "strong", "timeout"}
	testWords   = append([]string{"fails", "holds"}, assumptionWords...)
)

// DeclarationWords start a declaration, and are ordinary names elsewhere.
var DeclarationWords = slices.Concat(assumptionWords, definitionWords, propertyWords, actionWords,
	[]string{"import", "require", "durable", "process", "init", "on", "test", "deadlock", "object", "module"})

// The words that start a declaration in a process, and in an object.
var (
	processWords = slices.Concat(actionWords, []string{"var", "durable", "const", "type", "def", "proc", "init", "on"})
	objectWords  = []string{"op", "var", "const", "type", "def", "proc", "init"}
)

// topLevel = lines of declaration
func (p *parser) topLevel() {
	for {
		p.lines(func() bool { return false }, func() {
			if t := p.peek(0); t.column == 1 && slices.Contains(DeclarationWords, t.text) {
				p.quiet = false
			}
			p.offerOnly(DeclarationWords)
			p.addDeclaration(&p.file.Decls, p.declaration)
		})
		if !p.at("}") {
			return
		}
		first := p.next
		p.failAt(p.spanOf(p.peek(0)), `unexpected "}"`)
		p.skipItem(first)
	}
}

// addDeclaration reads one line of a list of declarations, and notes its extent and its damage.
func (p *parser) addDeclaration(list *[]Decl, production func() Decl) {
	first, before := p.next, p.failures
	defer func(outer int) { p.body = outer }(p.body)
	p.body = 0
	d := production()
	p.endLine(first)
	if d == nil && len(*list) > 0 {
		p.noteLostContinuation((*list)[len(*list)-1], first)
	}
	if p.failures > before && !p.keepBroken(d, first) {
		return
	}
	*list = append(*list, d)
	p.file.Extents[d] = p.since(first)
	p.file.Headers[d] = p.between(p.tokens[first], p.tokens[cmp.Or(p.body, p.next)-1])
}

// declaration returns nil if none begins here.
func (p *parser) declaration() Decl {
	switch {
	case p.at(definitionWords...):
		return p.definition()
	case p.at(actionWords...):
		return p.action()
	case p.at(propertyWords...):
		return p.property()
	case p.at(assumptionWords...):
		return p.assumption(p.take().Text)
	case p.accept("durable"):
		if !p.at("var") {
			p.expected(`"var"`)
		}
		d := p.definition()
		d.Durable = true
		return d
	case p.accept("import"):
		return p.importation()
	case p.accept("module"):
		return p.module()
	case p.accept("deadlock"):
		first := p.next - 1
		p.expect("allowed")
		return &DeadlockAllowed{p.since(first)}
	case p.at("require"):
		return &Require{p.take(), p.expr()}
	case p.at("init"):
		return &Init{p.take(), p.block()}
	case p.accept("process"):
		return p.process()
	case p.accept("object"):
		return p.object()
	case p.at("op"):
		p.refuse(p.take(), "an op stands inside an object; a process has actions, and calls an op with invoke")
		return nil
	case p.at("on"):
		return p.handler()
	case p.accept("test"):
		return p.test()
	}
	suggestion := p.nearWord(p.next, DeclarationWords, func(p *parser) { p.declaration() })
	p.failAt(p.spanOf(p.peek(0)), "expected a declaration, found %s%s", p.found(), suggestion)
	return nil
}

// importation = string ["as" instantiation]
func (p *parser) importation() *Import {
	d := &Import{}
	d.Span, d.Path = p.quoted("a file name")
	if !p.continues("as") {
		return d
	}
	p.take()
	p.instantiation(d)
	return d
}

// module = instantiation "{" lines of declaration "}"
func (p *parser) module() *Import {
	d := &Import{Body: &File{}}
	p.instantiation(d)
	d.Span = d.As
	earlier := len(p.file.Enums)
	p.declarations(anyDeclarations, func() {
		p.offerOnly(DeclarationWords)
		p.addDeclaration(&d.Body.Decls, p.declaration)
	})
	d.Body.Enums = slices.Clone(p.file.Enums[earlier:])
	p.file.Enums = p.file.Enums[:earlier]
	return d
}

// instantiation = name ["(" list of name "=" expr ")"]
func (p *parser) instantiation(d *Import) {
	d.As = p.name("a name for the module")
	if p.continues("(") {
		p.brackets("(", func() {
			p.list(func() {
				name := p.name("a parameter's name")
				p.expect("=")
				d.Overrides = append(d.Overrides, Override{Name: name, Values: []*Expr{p.expr()}})
			})
		})
	}
}

// definition = ("param" | "const" | "var") name annotation "=" expr | "type" name "=" type
// | "def" name parameters annotation ("=" expr | block) | "proc" name parameters block
// | "message" name parameters
func (p *parser) definition() *Definition {
	d := &Definition{Keyword: p.take().Text, Span: p.name("a name")}
	switch d.Keyword {
	case "type":
		p.expect("=")
		d.Type = p.typ()
		return d
	case "message":
		d.Params = p.parameters()
		return d
	case "proc":
		d.Params = p.parameters()
		d.Body = p.block()
		return d
	case "def":
		d.Params = p.parameters()
	}
	d.Type = p.annotation()
	if d.Keyword == "def" && p.at("{") {
		p.function = true
		d.Body = p.block()
		p.function = false
		return d
	}
	if !p.accept("=") {
		p.missingValue(d)
	}
	if d.Keyword == "var" && p.at("any") {
		p.take()
	} else {
		d.Value = p.expr()
	}
	return d
}

func (p *parser) missingValue(d *Definition) {
	at, repair := p.spanOf(p.peek(0)), ""
	if p.peek(0).startsLine || p.at(";", "}") {
		at = d.Span
	}
	if d.Keyword == "var" && at == d.Span {
		repair = "; = any starts it with every value of a finite type"
	}
	end := p.gap()
	reported := p.failAt(at, `expected "=" and a value for %s %s, found %s%s`, d.Keyword, d.Text, p.found(), repair)
	if reported && repair != "" && d.Type != nil {
		p.lastError().Repair = &diagnostic.Repair{At: end.At, Text: " = any"}
	}
}

// process = name ["[" expr "]"] { "symmetric" | "on" topology } "{" declarations "}"
func (p *parser) process() *Process {
	d := &Process{Span: p.name("the process's name")}
	if p.at("[") {
		p.brackets("[", func() { d.Count = p.expr() })
	}
	d.Symmetric = p.accept("symmetric")
	if p.accept("on") {
		d.Topology = p.assumption("topology")
	}
	if !d.Symmetric {
		d.Symmetric = p.accept("symmetric")
	}
	earlier := len(p.file.Enums)
	p.declarations(members, func() {
		p.offerOnly(processWords)
		p.addDeclaration(&d.Decls, p.declaration)
	})
	d.Enums = slices.Clone(p.file.Enums[earlier:])
	return d
}

// declarations reads the braces of a process, an object or a module.
func (p *parser) declarations(of content, item func()) {
	if p.failed || !p.at("{") {
		p.file.Damage.Widespread = true
	}
	p.braces(of, item)
}

// action = { "optional" | "strong" | "timeout" } "action" name ["(" [binders] ")"] ["when" expr] block
func (p *parser) action() *Action {
	d := &Action{}
	modifiers := map[string]*bool{"optional": &d.Optional, "strong": &d.Strong, "timeout": &d.Timeout}
	for !p.accept("action") {
		given := modifiers[p.peek(0).text]
		if given == nil || *given {
			p.expected(`"action"`)
			break
		}
		*given = true
		p.take()
	}
	d.Span = p.name("the action's name")
	if p.at("(") {
		p.brackets("(", func() {
			if !p.at(")") {
				d.Params = p.binders()
			}
		})
	}
	d.When = p.exprAfter("when")
	d.Body = p.block()
	return d
}

// handler = "on" (pattern | "else") ["from" name ["in" name]] ["when" expr] block
func (p *parser) handler() *Handler {
	first := p.next
	p.take()
	d := &Handler{}
	if p.at("else") {
		d.Pattern = p.word()
	} else {
		d.Pattern = p.pattern("a message's name")
	}
	d.Span = p.since(first)
	if p.accept("from") {
		d.Sender = p.name("a name for the sender")
		if p.accept("in") {
			d.Senders = p.name("a process's name")
		}
	}
	d.When = p.exprAfter("when")
	d.Body = p.block()
	return d
}

// property = keyword name ["when" expr] ":" (expr | cost | probability | refinement | linearization)
func (p *parser) property() *Property {
	d := &Property{Keyword: p.take().Text}
	conditional := d.Keyword != "bound" && p.peek(0).kind == nameToken && p.peek(1).text == "when"
	if !conditional && !p.atLabel() {
		p.failAt(p.spanOf(p.peek(0)), `expected a name and ":" after %s, as in %[1]s name: ...`, d.Keyword)
	}
	d.Span = p.take()
	d.When = p.exprAfter("when")
	p.expect(":")
	switch d.Keyword {
	case "cost":
		d.Cost = p.cost()
	case "probability":
		d.Cost = p.probability()
	case "refines":
		d.Refinement = p.refinement()
	case "linearizable":
		d.Refinement = p.linearization()
	default:
		p.temporal = d.Keyword == "temporal" || d.Keyword == "almost_surely"
		d.Body = p.expr()
		p.temporal = false
	}
	return d
}

// cost = name "(" name ["(" name ")"] ["from" expr] ["until" expr] ")" [comparison range]
func (p *parser) cost() *Cost {
	first := p.next
	c := &Cost{Aggregate: p.name("max, min, mean, max_mean or min_mean")}
	p.brackets("(", func() {
		c.Counter = p.name("what to count, such as sent or steps")
		if p.at("(") {
			p.brackets("(", func() { c.OnlyPath = p.path("a message's or action's name") })
			c.Only = c.OnlyPath.Span
		}
		if p.accept("from") {
			c.From = p.exprBefore("until")
		}
		c.Until = p.exprAfter("until")
	})
	return p.claim(first, c)
}

// probability = name "(" expr ["within" expr "steps"] ")" [comparison range]
func (p *parser) probability() *Cost {
	first := p.next
	c := &Cost{Aggregate: p.name("max, min or mean")}
	if !p.at("(") {
		p.expected(`"(", as in max(eventually P)`)
	}
	p.brackets("(", func() {
		c.Event = p.expr()
		c.Steps = p.exprAfter("within")
		if c.Steps != nil {
			p.expect("steps")
		}
	})
	return p.claim(first, c)
}

// claim reads the comparison that may end a figure.
func (p *parser) claim(first int, c *Cost) *Cost {
	if p.continues("==", "!=", "<", "<=", ">", ">=") {
		c.Compare = p.take().Text
		c.Claimed = p.binary(levelRange)
	}
	c.Span = p.since(first)
	return c
}

// test = string "{" lines of (overrides | assumption | ("fails" | "holds") commas of name) "}"
func (p *parser) test() *Test {
	d := &Test{}
	d.Span, d.Name = p.quoted("the test's name")
	verdicts := map[string]*[]Span{"fails": &d.Fails, "holds": &d.Holds}
	p.braces(settings, func() {
		p.offerOnly(testWords)
		switch names := verdicts[p.peek(0).text]; {
		case p.peek(1).text == "=":
			d.Overrides = append(d.Overrides, p.overrides()...)
		case p.at(assumptionWords...):
			d.Assumptions = append(d.Assumptions, p.assumption(p.take().Text))
		case names != nil:
			p.take()
			p.commas(func() { *names = append(*names, p.name("a property's name")) })
		default:
			if p.peek(0).text == Cursor { // so that the checker offers the parameters
				d.Overrides = append(d.Overrides, Override{Name: p.spanOf(p.peek(0))})
			}
			p.failAt(p.spanOf(p.peek(0)), `expected "Name = value", an assumption, "fails" or "holds", found %s%s`,
				p.found(), spelling.Suggest(p.peek(0).text, testWords))
		}
	})
	return d
}

// overrides = commas of (name "=" commas of expr)
func (p *parser) overrides() (overrides []Override) {
	p.commas(func() {
		if overrides == nil || p.peek(1).text == "=" {
			overrides = append(overrides, Override{Name: p.name("a parameter's name")})
			p.expect("=")
		}
		last := &overrides[len(overrides)-1]
		last.Values = append(last.Values, p.expr())
	})
	return overrides
}
