package syntax

import (
	"slices"

	"github.com/mc/mc/model/spelling"
)

// StatementWords start a statement, unless they are being assigned to.
var StatementWords = []string{"assert", "choose", "random", "require", "send"}

// block = "{" lines of statement "}"
func (p *parser) block() (body []*Stmt) {
	p.braces(func() { body = append(body, p.statement()) })
	return body
}

func (p *parser) statement() *Stmt {
	first := p.next
	s := &Stmt{}
	if p.at("let", "if", "for", "while") || p.at(StatementWords...) && !p.atAssignment() {
		s.Keyword = p.take().Text
	}
	switch s.Keyword {
	case "let":
		s.Name = p.name("a name")
		s.Type = p.annotation()
		p.expect("=")
		s.Value = p.expr()
	case "if", "while", "require":
		s.Value = p.expr()
	case "for", "choose", "random":
		s.Binders = p.binders()
		s.Value = p.filter()
		for i := range s.Binders {
			s.Binders[i].AfterFor = s.Keyword == "for"
		}
	case "send":
		s.Value = p.expr()
		p.expect("to")
		s.Target = p.expr()
	case "assert":
		if p.atLabel() {
			s.Name = p.take()
			p.take()
		}
		s.Value = p.expr()
	default:
		p.simpleStatement(s)
	}
	s.Span = p.since(first)
	if s.Keyword == "if" || s.Keyword == "for" || s.Keyword == "while" {
		s.Body = p.block()
	}
	if s.Keyword == "if" && p.at("else") {
		p.take()
		if p.at("if") {
			defer p.restore(p.deepen())
			s.Else = []*Stmt{p.statement()}
		} else {
			s.Else = p.block()
		}
	}
	return s
}

func (p *parser) atAssignment() bool {
	return slices.Contains([]string{"=", "+=", "-=", ".", "["}, p.peek(1).text)
}

// simpleStatement = postfix ("=" | "+=" | "-=") expr | call
func (p *parser) simpleStatement(s *Stmt) {
	if p.peek(0).kind != nameToken && !p.at("self", "(") {
		p.expected("a statement")
	}
	left := p.postfix()
	switch {
	case p.continues("=", "+=", "-="):
		s.Keyword = p.take().Text
		s.Target = left
		s.Value = p.expr()
	case left.Kind == Call:
		s.Keyword, s.Value = "call", left
	case left.Text == "var" || left.Text == "const":
		p.failAt(left.Span, "a local name is declared with let")
	case slices.Contains(DeclarationWords, left.Text) && p.peek(0).kind == nameToken:
		p.failAt(left.Span, `expected a statement, found %q; is a "}" missing above?`, left.Text)
	case left.Kind == Name && p.peek(0).kind == nameToken:
		words := append([]string{"let", "for", "while"}, StatementWords...)
		p.failAt(left.Span, "expected a statement, found %q%s", left.Text, spelling.Suggest(left.Text, words))
	default:
		p.failAt(left.Span, `expected "=", "+=" or "-=" after this, or "()" to call a proc`)
	}
}
