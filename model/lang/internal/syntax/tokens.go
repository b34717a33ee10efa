package syntax

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Token is a word, number, string or symbol, for tools that rewrite a source.
type Token struct {
	Span
	Offset int // in bytes
	// Closer is the index of the bracket that closes this one. For any other token it is its own index.
	Closer int
}

// End returns the offset that follows the token.
func (t Token) End() int { return t.Offset + len(t.Text) }

// Tokens are all those of one source, in order. Comments are not among them.
type Tokens []Token

// Tokenize returns the tokens of a source that Parse has accepted.
func Tokenize(source system.Source) Tokens {
	p := newParser(source)
	tokens := make(Tokens, len(p.tokens)-1)
	for i := range tokens {
		t := p.tokens[i]
		tokens[i] = Token{Span: p.spanOf(t), Offset: t.offset, Closer: i + t.length - 1}
	}
	return tokens
}

// First returns the index of the token with which a node's span begins.
func (t Tokens) First(n Node) int { return t.from(n.Position().Line, n.Position().Column) }

// Last returns the index of the token with which a node's span ends.
func (t Tokens) Last(n Node) int { return t.from(n.Position().EndLine, n.Position().EndColumn) - 1 }

// from returns the index of the first token that does not begin before a place.
func (t Tokens) from(line, column int) int {
	i, _ := slices.BinarySearchFunc(t, line, func(token Token, line int) int {
		return cmp.Or(token.At.Line-line, token.At.Column-column)
	})
	return i
}

// Text returns that of a token, or "" for an index before the first or after the last.
func (t Tokens) Text(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i].Text
}

// Binding says how tightly a binary operator binds. A tighter one has a higher number.
func Binding(operator string) int { return levels[operator] }
