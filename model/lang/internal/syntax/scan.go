package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mc/mc/model/internal/plaintext"
	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/system"
)

// The limits on what is read.
const (
	MaxBytes      = 1 << 20 // of one file
	maxNesting    = 500     // of brackets, blocks and chained operators
	maxNameLength = 200
)

// Reserved lists the words that cannot be names.
var Reserved = []string{
	"always", "else", "eventually", "exists", "false", "for", "forall", "if", "in",
	"leadsto", "let", "none", "self", "then", "true", "until", "while",
}

// A longer symbol comes before its prefixes.
var symbols = strings.Fields("== != <= >= && || -> => += -= .. + - * / % & ! < > = ( ) [ ] { } , ; : . ?")

// Decode turns a file's bytes into composed UTF-8 with LF line ends.
func Decode(name string, data []byte) (system.Source, error) {
	if len(data) > MaxBytes {
		return system.Source{}, diagnostic.At(nil, system.Position{File: name},
			"the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return system.Source{}, diagnostic.At(nil, system.Position{File: name}, "%v; save the file as UTF-8", err)
	}
	return system.Source{Name: name, Text: text}, nil
}

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	fixedToken // a reserved word or a symbol
	commentToken
	// No form accepts a badToken. Its problem is reported when the parser gets there, so that
	// a mistake before it comes first.
	badToken
)

type token struct {
	problem                 string // of a badToken
	text                    string
	offset                  int
	line, column, endColumn int
	// length counts this token and, if it opens a bracket, all up to and with the closing one.
	length int
	// braces counts those that are open before this token, and indent is the column at which its line starts.
	braces, indent int
	kind           tokenKind
	startsLine     bool
}

// scan fills p.tokens, which end with an endToken, and the file's comments.
func (p *parser) scan() {
	text := p.source.Text
	p.tokens = make([]token, 0, len(text)/4) // enough for most specs
	next := token{line: 1, column: 1}
	last := next
	last.endColumn = 1
	for next.offset < len(text) {
		r, size := utf8.DecodeRuneInString(text[next.offset:])
		if unicode.IsSpace(r) {
			next.offset += size
			next.column++
			if r == '\n' {
				next.line = next.line + 1
				next.column = 1
				next.startsLine = true
			}
			continue
		}
		next.kind, next.text, next.problem = lexeme(text[next.offset:])
		if next.kind == numberToken && last.text == "." {
			next.problem = "" // t.0.1 has two fields of tuples, and no fraction
		}
		next.endColumn = next.column + utf8.RuneCountInString(next.text)
		if next.text == "\x00" { // as in UTF-16 without a byte order mark, where all that came before is misread too
			p.refuse(p.spanOf(next), "%s", next.problem)
			p.tokens = nil
			break
		}
		if next.problem != "" {
			next.kind = badToken
		}
		if next.kind == commentToken {
			p.file.Comments = append(p.file.Comments, p.spanOf(next))
		} else {
			p.tokens = append(p.tokens, next)
			last = next
		}
		next.offset = next.offset + len(next.text)
		next.column = next.endColumn
		next.startsLine = false
	}
	end := token{offset: len(text), line: last.line, column: last.endColumn, endColumn: last.endColumn}
	end.startsLine = true
	p.tokens = append(p.tokens, end)
	p.pairBrackets()
	p.measureLayout()
}

// lexeme returns the token at the start of rest, and what is wrong with it.
func lexeme(rest string) (kind tokenKind, text, problem string) {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "//"):
		text, _, _ = strings.Cut(rest, "\n")
		return commentToken, text, ""
	case r == '"':
		end := strings.IndexAny(rest[1:], "\"\n") + 1
		if end == 0 || rest[end] != '"' {
			return stringToken, rest[:1], "this quote is not closed on its line"
		}
		return stringToken, rest[:end+1], ""
	case r >= '0' && r <= '9':
		text = word(rest)
		if after := rest[len(text):]; len(after) > 1 && after[0] == '.' && after[1] >= '0' && after[1] <= '9' {
			problem = "numbers are whole; in a cost or a probability, write a fraction such as 11 / 2"
		}
		return numberToken, text, problem
	case r == '_' || unicode.IsLetter(r):
		text = word(rest)
		if slices.Contains(Reserved, text) {
			return fixedToken, text, ""
		}
		if utf8.RuneCountInString(text) > maxNameLength {
			problem = fmt.Sprintf("this name is longer than the limit of %d characters", maxNameLength)
		}
		return nameToken, text, problem
	case r == 0 || r == utf8.RuneError:
		return fixedToken, rest[:size], "this is not UTF-8 text; save the file as UTF-8"
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(rest, symbol) {
			return fixedToken, symbol, ""
		}
	}
	return fixedToken, rest[:size], fmt.Sprintf("unexpected character %#U", r)
}

// IsName reports whether a text is one name, which a reserved word is not.
func IsName(text string) bool {
	kind, name, problem := lexeme(text)
	return kind == nameToken && name == text && problem == ""
}

// InWord reports whether a character can be part of a name or a number.
func InWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

// Names returns every name in a source, whatever its syntax errors. Keywords that are not reserved count as names.
func Names(source system.Source) (names []Span) {
	p := newParser(source)
	for _, t := range p.tokens {
		if t.kind == nameToken {
			names = append(names, p.spanOf(t))
		}
	}
	return names
}

func word(rest string) string {
	end := strings.IndexFunc(rest, func(r rune) bool { return !InWord(r) })
	if end < 0 {
		return rest
	}
	return rest[:end]
}
