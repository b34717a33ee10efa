package syntax

import "slices"

// A Refinement is the body of a refines property, or of a linearizable one, which has no mappings.
type Refinement struct {
	Span
	Abstract Span // the module or the object
	Mappings []Mapping
}

// A Mapping gives a value to a variable of a module. Variable is v, or Node.v if it is well formed.
type Mapping struct{ Variable, Value *Expr }

// An Object spans its name. Its operations are Definitions with the keyword "op".
type Object struct {
	Span
	Decls []Decl
	Enums []*Expr // those of File.Enums that stand in the object
}

// refinement = name "with" commas of (postfix "=" expr)
func (p *parser) refinement() *Refinement {
	first := p.next
	r := &Refinement{Abstract: p.name("the name of a module")}
	if !p.accept("with") {
		p.failAt(p.spanOf(p.peek(0)),
			`expected "with" and values for variables of %s, as in %[1]s with v = e; found %s`,
			r.Abstract.Text, p.found())
	}
	p.commas(func() {
		if p.peek(0).kind != nameToken {
			p.expected("a variable of " + r.Abstract.Text)
		}
		variable := p.postfix()
		if !p.accept("=") {
			p.failAt(p.spanOf(p.peek(0)), `expected "=" and a value for %s, found %s`, variable.Text, p.found())
		}
		r.Mappings = append(r.Mappings, Mapping{variable, p.expr()})
	})
	r.Span = p.since(first)
	return r
}

// linearization = name
func (p *parser) linearization() *Refinement {
	name := p.name("the name of an object")
	return &Refinement{Span: name, Abstract: name}
}

// object = name "{" lines of (operation | declaration) "}"
func (p *parser) object() *Object {
	d := &Object{Span: p.name("the object's name")}
	earlier := len(p.file.Enums)
	p.declarations(members, func() {
		p.offerOnly(objectWords)
		p.addDeclaration(&d.Decls, func() Decl {
			if p.accept("op") {
				return p.operation()
			}
			return p.declaration()
		})
	})
	d.Enums = slices.Clone(p.file.Enums[earlier:])
	return d
}

// operation = name parameters annotation block
func (p *parser) operation() *Definition {
	d := &Definition{Keyword: "op", Span: p.name("the op's name")}
	d.Params = p.parameters()
	d.Type = p.annotation()
	p.function = true
	d.Body = p.block()
	p.function = false
	return d
}

// atInvoke tells the statement from a use of a name. Only the statement has a name after the word.
func (p *parser) atInvoke() bool {
	return p.at("invoke") && p.peek(1).kind == nameToken && !p.peek(1).startsLine
}

// atRespond tells the statement from an assignment or a call that begins with a name. So it leaves
// "respond (a, b)" to the type checker, which knows whether there is such a proc.
func (p *parser) atRespond() bool {
	if !p.at("respond") {
		return false
	}
	end, calls := 1, false
	for !p.peek(end).startsLine && slices.Contains([]string{".", "[", "("}, p.peek(end).text) {
		calls = p.peek(end).text == "("
		if p.peek(end).text == "." {
			end++
		}
		end = p.after(end)
	}
	assigns := slices.Contains([]string{"=", "+=", "-="}, p.peek(end).text)
	return !assigns && (!calls || !p.endsStatement(end))
}

// endsStatement reports whether a statement ends before the token at a position.
func (p *parser) endsStatement(i int) bool {
	return p.peek(i).startsLine || slices.Contains([]string{";", ",", "}"}, p.peek(i).text)
}
