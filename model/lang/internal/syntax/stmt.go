package syntax

import (
	"slices"
)

// StatementWords start a statement, unless they are being assigned to.
var StatementWords = []string{"assert", "choose", "random", "require", "send"}

// JumpWords start a statement that leaves a loop or a body, unless they are being assigned to or called.
var JumpWords = []string{"break", "continue", "return"}

var statementStarts = slices.Concat(
	[]string{"let", "if", "for", "while", "match", "invoke", "respond"}, StatementWords, JumpWords)

// block = "{" lines of statement "}"
func (p *parser) block() (body []*Stmt) {
	p.braces(statements, func() { body = append(body, p.statement()) })
	return body
}

func (p *parser) statement() *Stmt {
	first := p.next
	s := &Stmt{}
	p.offerOnly(statementStarts)
	if p.at("let", "if", "for", "while") || p.at(StatementWords...) && !p.atAssignment() ||
		p.atJump() || p.atMatch() || p.atInvoke() || p.atRespond() {
		s.Keyword = p.take().Text
	}
	switch s.Keyword {
	case "let":
		s.Pattern = p.pattern("a name")
		s.Type = p.annotation()
		p.expect("=")
		s.Value = p.expr()
	case "if", "while", "require", "match", "invoke":
		s.Value = p.expr()
	case "break", "continue":
	case "return", "respond":
		if !p.endsStatement(0) {
			s.Value = p.expr()
		}
	case "for", "choose", "random":
		s.Binders = p.binders()
		s.Value = p.filter()
		if p.continues("weight") {
			word := p.take()
			if s.Keyword != "random" {
				p.refuse(word, "only random takes a weight")
			}
			s.Weight = p.expr()
		}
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
	if s.Keyword == "match" {
		s.Arms = p.arms(func(arm *Arm) { arm.Body = p.armBody() })
	}
	if s.Keyword == "if" && p.at("else") && p.peek(1).text != "=>" {
		p.take()
		switch {
		case p.at("if"):
			defer p.restore(p.deepen())
			s.Else = []*Stmt{p.statement()}
		case p.at("{"):
			s.Else = p.block()
		default: // the rest is skipped whole, since it may have a further else
			p.expected(`"{"`)
		}
	}
	return s
}

// armBody = block | statement
func (p *parser) armBody() []*Stmt {
	if p.at("{") {
		return p.block()
	}
	return []*Stmt{p.statement()}
}

// atJump takes "return (a, b)" and "return [x]" for jumps only in a def, where nothing else can be meant.
func (p *parser) atJump() bool {
	next := p.peek(1)
	if p.function && p.at("return") {
		return next.text != "="
	}
	return p.at(JumpWords...) && (next.startsLine || !p.atAssignment() && next.text != "(")
}

func (p *parser) atAssignment() bool {
	return slices.Contains([]string{"=", "+=", "-=", ".", "["}, p.peek(1).text)
}

const declarationInBlock = `expected a statement, found %q; is a "}" missing above?`

// simpleStatement = postfix ("=" | "+=" | "-=") expr | call
func (p *parser) simpleStatement(s *Stmt) {
	if p.peek(0).kind != nameToken && !p.at("self", "(") {
		p.expected("a statement")
	}
	if word := p.peek(0); p.peek(1).kind == nameToken && slices.Contains(DeclarationWords, word.text) {
		p.failAt(p.spanOf(word), declarationInBlock, word.text)
	}
	first := p.next
	left := p.postfix()
	s.Keyword, s.Value = "bad", left
	switch {
	case p.continues("=", "+=", "-="):
		s.Keyword = p.take().Text
		s.Target = left
		s.Value = p.expr()
	case left.Kind == Call:
		s.Keyword = "call"
	case left.Kind == Name && p.peek(0).kind == nameToken:
		suggestion := p.nearWord(first, statementStarts, func(p *parser) { p.statement() })
		p.failAt(left.Span, "expected a statement, found %q%s", left.Text, suggestion)
	default:
		p.failAt(left.Span, `expected "=", "+=" or "-=" after this, or "()" to call a proc`)
	}
}
