package syntax

import (
	"slices"
	"strconv"

	"github.com/mc/mc/model/system"
)

// Parse reads a whole spec. Its error is a diagnostic.List of the first mistake.
func Parse(source system.Source) (*File, error) {
	return parseAll(source, func(p *parser) *File {
		p.lines(func() { p.file.Decls = append(p.file.Decls, p.declaration()) })
		return p.file
	})
}

// ParseExpr reads a source that is one expression.
func ParseExpr(source system.Source) (*Expr, error) { return parseAll(source, (*parser).expr) }

// ParseOverrides reads a source such as "N=2..6" or "N=2,4, bug=NoAck".
func ParseOverrides(source system.Source) ([]Override, error) {
	return parseAll(source, (*parser).overrides)
}

// ParseAssumption reads a source that is what follows keyword in an assumption.
func ParseAssumption(keyword string, source system.Source) (*Assumption, error) {
	return parseAll(source, func(p *parser) *Assumption { return p.assumption(keyword) })
}

type parser struct {
	source system.Source
	file   *File
	tokens []token
	next   int
	depth  int
	// temporal says that a temporal property is being read, where "initially" is an operator.
	temporal bool
	// function says that the body of a def or an op is being read, where "return" is a keyword.
	function bool
	// trying says that the parser only finds out whether a suggestion would fit.
	trying bool
	mode
}

// A mode says what ends an expression. Each bracket starts a fresh one.
type mode struct {
	bracketed bool   // the end of a line does not end the expression
	stop      string // an operator that ends it, because it belongs to an enclosing form
}

func parseAll[T any](source system.Source, production func(*parser) T) (result T, err error) {
	p := &parser{source: source, file: &File{}}
	err = attempt(func() {
		p.scan()
		parsed := production(p)
		if p.peek(0).kind != endToken {
			p.failAt(p.spanOf(p.peek(0)), "unexpected %s", p.found())
		}
		result = parsed
	})
	return result, err
}

func (p *parser) peek(ahead int) token { return p.tokens[min(p.next+ahead, len(p.tokens)-1)] }

func (p *parser) at(texts ...string) bool { return slices.Contains(texts, p.peek(0).text) }

// continues is at, for a token that may not start a line outside brackets.
func (p *parser) continues(texts ...string) bool {
	return p.at(texts...) && (p.bracketed || !p.peek(0).startsLine)
}

func (p *parser) take() Span {
	p.next++
	return p.spanOf(p.tokens[p.next-1])
}

// accept takes the next token if it is text. As in most recursive-descent parsers,
// it is called in conditions.
func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.next++
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

func (p *parser) name(what string) Span {
	if slices.Contains(Reserved, p.peek(0).text) {
		p.failAt(p.take(), "expected %s, found the reserved word %q", what, p.peek(-1).text)
	}
	if p.peek(0).kind != nameToken {
		p.expected(what)
	}
	return p.take()
}

func (p *parser) quoted(what string) (Span, string) {
	if p.peek(0).kind != stringToken {
		p.expected(what + " in quotes")
	}
	span := p.take()
	return span, span.Text[1 : len(span.Text)-1]
}

func (p *parser) spanOf(t token) Span { return p.between(t, t) }

// since spans from token number first to the last one taken.
func (p *parser) since(first int) Span { return p.between(p.tokens[first], p.tokens[p.next-1]) }

func (p *parser) between(first, last token) Span {
	return Span{
		At: system.Position{
			File: p.source.Name, Line: first.line, Column: first.column, EndLine: last.line, EndColumn: last.endColumn,
		},
		Text: p.source.Text[first.offset : last.offset+len(last.text)],
	}
}

// deepen counts one more level and returns the old depth, for restore.
func (p *parser) deepen() int {
	p.depth++
	if p.depth > maxNesting {
		p.refuse(p.spanOf(p.peek(0)),
			"this nests or chains more than %d levels deep; split it into defs or procs", maxNesting)
	}
	return p.depth - 1
}

func (p *parser) restore(depth int) { p.depth = depth }

func (p *parser) within(m mode, parse func()) {
	outer := p.mode
	p.mode = m
	parse()
	p.mode = outer
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (p *parser) enclosed(open string, m mode, parse func()) {
	p.expect(open)
	opener := p.peek(-1)
	p.within(m, parse)
	if p.peek(0).kind == endToken {
		p.refuse(p.spanOf(opener), "this %q is never closed", open)
	}
	p.expect(closers[open])
}

func (p *parser) brackets(open string, parse func()) { p.enclosed(open, mode{bracketed: true}, parse) }

// braces = "{" lines "}"
func (p *parser) braces(item func()) {
	defer p.restore(p.deepen())
	p.enclosed("{", mode{}, func() { p.lines(item) })
}

// lines = { item (newline | ";") }
func (p *parser) lines(item func()) {
	for !p.at("}", "") {
		if p.accept(";") {
			continue
		}
		item()
		if !p.at(";", "}") && !p.peek(0).startsLine {
			p.expected("the end of the line")
		}
	}
}

// list = [ item { "," item } [","] ], up to a closing bracket
func (p *parser) list(item func()) {
	for !p.at(")", "]", "}", "") {
		item()
		if !p.accept(",") {
			return
		}
	}
}

// commas = item { "," item }
func (p *parser) commas(item func()) {
	item()
	for p.accept(",") {
		item()
	}
}
