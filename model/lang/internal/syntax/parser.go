package syntax

import (
	"slices"
	"strconv"

	"github.com/mc/mc/model/system"
)

// Parse reads a whole spec. Its error is a diagnostic.List of the syntax errors.
// The file is never nil: with an error it holds what could be read, for editors.
func Parse(source system.Source) (*File, error) {
	p := newParser(source)
	p.topLevel()
	return p.file, p.err()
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
	// body is the number of the token that opens the block of the current declaration, or 0 before that.
	body int
	// temporal says that a temporal property is being read, where "initially" is an operator.
	temporal bool
	// function says that the body of a def or an op is being read, where "return" is a keyword.
	function bool
	// trying says that the parser only finds out whether a suggestion would fit.
	trying bool
	// offered says that File.Expected is complete.
	offered bool
	mode
	recovery
}

// A mode says what ends an expression. Each bracket starts a fresh one.
type mode struct {
	bracketed bool   // the end of a line does not end the expression
	stop      string // an operator that ends it, because it belongs to an enclosing form
}

func newParser(source system.Source) *parser {
	p := &parser{source: source, file: newFile()}
	p.scan()
	return p
}

func newFile() *File {
	return &File{
		Extents: map[Decl]Span{}, Headers: map[Decl]Span{},
		Damage: Damage{Broken: map[Decl]bool{}, Skipped: map[string]bool{}},
	}
}

func parseAll[T any](source system.Source, production func(*parser) T) (result T, err error) {
	p := newParser(source)
	parsed := production(p)
	if p.peek(0).kind != endToken {
		p.failAt(p.spanOf(p.peek(0)), "unexpected %s", p.found())
	}
	if err := p.err(); err != nil {
		return result, err
	}
	return parsed, nil
}

// peek sees only the end of the text once the parser has failed.
func (p *parser) peek(ahead int) token {
	if p.failed {
		return p.tokens[len(p.tokens)-1]
	}
	return p.tokens[min(p.next+ahead, len(p.tokens)-1)]
}

func (p *parser) at(texts ...string) bool {
	next := p.peek(0).text
	if next == Cursor {
		p.offer(texts)
	}
	return slices.Contains(texts, next)
}

// continues is at, for a token that may not start a line outside brackets.
func (p *parser) continues(texts ...string) bool {
	return (p.bracketed || !p.peek(0).startsLine) && p.at(texts...)
}

func (p *parser) take() Span {
	if p.failed {
		return p.gap()
	}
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
	if p.peek(0).kind != nameToken || p.atNewItem() {
		p.expected(what)
	}
	return p.take()
}

func (p *parser) quoted(what string) (Span, string) {
	if p.peek(0).kind != stringToken {
		p.expected(what + " in quotes")
		return p.gap(), ""
	}
	span := p.take()
	return span, span.Text[1 : len(span.Text)-1]
}

// spanOf has the token's own text, which differs from the source while fits tries a word.
func (p *parser) spanOf(t token) Span { return Span{At: p.between(t, t).At, Text: t.text} }

// since spans from token number first to the last one taken.
func (p *parser) since(first int) Span {
	if p.next == first {
		return p.gap()
	}
	return p.between(p.tokens[first], p.tokens[p.next-1])
}

// gap is the empty span after the last token taken.
func (p *parser) gap() Span {
	last := p.tokens[max(p.next-1, 0)]
	last.column, last.text = last.endColumn, ""
	return p.spanOf(last)
}

func (p *parser) between(first, last token) Span {
	return Span{
		At: system.Position{
			File: p.source.Name, Line: first.line, Column: first.column, EndLine: last.line, EndColumn: last.endColumn,
		},
		Text: p.source.Text[first.offset:min(last.offset+len(last.text), len(p.source.Text))], // fits may lengthen last
	}
}

// deepen counts one more level and returns the old depth, for restore.
func (p *parser) deepen() int {
	p.depth++
	if p.depth > maxNesting {
		p.refuse(p.spanOf(p.peek(0)),
			"this nests or chains more than %d levels deep; split it into defs or procs", maxNesting)
		p.giveUp()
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

func (p *parser) brackets(open string, parse func()) {
	p.expect(open)
	opener := p.tokens[max(p.next-1, 0)]
	p.within(mode{bracketed: true}, parse)
	if p.peek(0).kind == endToken {
		p.refuse(p.spanOf(opener), "this %q is never closed", open)
	}
	p.expect(closers[open])
}

// braces = "{" lines "}"
func (p *parser) braces(of content, item func()) {
	defer p.restore(p.deepen())
	if of != otherItems {
		p.findBody()
	}
	p.expect("{")
	if p.failed {
		return
	}
	opener := p.peek(-1)
	if of != otherItems && p.body == 0 {
		p.body = p.next - 1
	}
	p.within(mode{}, func() {
		p.lines(func() bool { return p.atLostBrace(of, opener) }, item)
	})
	if !p.accept("}") {
		p.unclosed(of, opener)
	}
}

// lines = { item (newline | ";") }. It ends early if ended says so, and reads on after an item that fails.
func (p *parser) lines(ended func() bool, item func()) {
	outer := p.item
	defer func() { p.item = outer }()
	for !p.at("}", "") && !ended() {
		if p.accept(";") {
			continue
		}
		first := p.next
		p.item = p.peek(0)
		item()
		p.endLine(first)
	}
}

// endLine ends the item that began at token number first. Calling it again does nothing.
func (p *parser) endLine(first int) {
	if !p.at(";", "}") && !p.peek(0).startsLine {
		p.expected("the end of the line")
	}
	if p.failed {
		p.skipItem(first)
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
