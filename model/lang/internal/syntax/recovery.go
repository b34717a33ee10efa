package syntax

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/diagnostic"
)

// An item is a declaration, a statement, or another line between braces. At a mistake the parser
// fails: it sees only the end of the text, so each production returns what it has read so far.
// The innermost list of items then skips the rest of the item, and reads on.
//
// Indentation means nothing in a correct spec. After a mistake it is the best sign of where an item ends.

// recovery is what the parser knows of the mistakes so far.
type recovery struct {
	errors diagnostic.List
	failed bool
	item   token // the first of the innermost item
	// failures counts the mistakes, reported or not, and failedLine is that of the last. A line gets one error.
	failures, failedLine int
	// unbalanced says that the file's braces do not pair up. Any mistake may then follow from that, so
	// after one the parser is quiet until the next declaration at the left margin.
	unbalanced, quiet bool
	// surplus counts the "{" that lack a "}", less those that have been found. Extra "}" make it negative.
	surplus int
	stopped bool
}

// A content says what a pair of braces holds.
type content uint8

const (
	statements      content = iota
	members                 // of a process or an object
	anyDeclarations         // of a module
	settings                // of a test
	otherItems              // of an enum, a struct or a match
)

// measureLayout sets the braces and the indent of each token.
func (p *parser) measureLayout() {
	indent := p.tokens[0].column
	for i := range p.tokens {
		t := &p.tokens[i]
		if t.startsLine {
			indent = t.column
		}
		t.braces, t.indent = p.surplus, indent
		switch t.text {
		case "{":
			p.surplus++
		case "}":
			p.surplus--
		}
		p.unbalanced = p.unbalanced || p.surplus < 0
	}
	p.unbalanced = p.unbalanced || p.surplus > 0
	p.file.Damage.Widespread = p.unbalanced || p.failed
}

// giveUp leaves the parser failed for good.
func (p *parser) giveUp() {
	p.stopped = true
	p.file.Damage.Widespread = true
}

// resume ends a failure, and reports whether it could.
func (p *parser) resume() bool {
	p.failed = p.stopped || p.trying
	return !p.failed
}

// skip passes over some tokens.
func (p *parser) skip(count int) {
	for range count {
		if t := p.peek(0); t.kind == nameToken {
			p.file.Damage.Skipped[t.text] = true
		}
		p.next++
	}
}

// skipItem passes over the rest of the failed item that began at token number first.
func (p *parser) skipItem(first int) {
	if !p.resume() {
		return
	}
	start := p.tokens[first]
	for p.peek(0).kind != endToken && (p.next == first || !p.atItemEnd(start)) {
		p.skip(max(p.foreignComment(), 1))
	}
}

// atItemEnd reports whether the next token is the first after the item that began with start.
func (p *parser) atItemEnd(start token) bool {
	t := p.peek(0)
	switch {
	case t.braces > start.braces:
		return p.surplus > 0 && p.atNewItem() && t.indent <= start.indent
	case t.text == "}":
		closesItem := p.surplus < 0 && t.startsLine && t.indent == start.indent // whose "{" is missing
		return !closesItem
	case !t.startsLine:
		return t.text == ";"
	}
	canStart := t.kind == nameToken || t.kind == badToken || slices.Contains(reservedStarts, t.text)
	return canStart && t.indent <= start.indent || p.atNewItem() && !slices.Contains(StatementWords, t.text)
}

// reservedStarts are the reserved words that can start an item.
var reservedStarts = []string{"let", "if", "for", "while", "self"}

// foreignComment returns how many tokens are left of a /* */ or (* *) comment that opens here, or 0.
// One that is never closed takes the rest of the text.
func (p *parser) foreignComment() int {
	if p.peek(0).text != "*" || p.peek(0).offset == 0 {
		return 0
	}
	closer := map[byte]string{'/': "*/", '(': "*)"}[p.source.Text[p.peek(0).offset-1]]
	if closer == "" {
		return 0
	}
	for i := 1; ; i++ {
		if t := p.peek(i); t.kind == endToken {
			p.file.Damage.Widespread = true
			return i
		} else if strings.HasPrefix(p.source.Text[t.offset:], closer) {
			return i + 1
		}
	}
}

// findBody is called where a header must be followed by "{". After a mistake in the header it moves
// on to the braces that end the item, if there are any, so that the body is still read.
func (p *parser) findBody() {
	if !p.at("{") {
		p.expected(`"{"`)
	}
	if !p.failed || !p.resume() {
		return
	}
	mistake, start := p.next, p.item
	for p.peek(0).kind != endToken && !p.atItemEnd(start) && p.foreignComment() == 0 {
		if t := p.peek(0); t.text == "{" && t.braces == start.braces && p.endsItem(start) {
			count := p.next - mistake
			p.next = mistake
			p.skip(count)
			return
		}
		p.next++
	}
	p.next, p.failed = mistake, true
}

// endsItem reports whether the braces that open here are the last part of an item, apart from an else.
func (p *parser) endsItem(start token) bool {
	opener := p.next
	defer func() { p.next = opener }()
	if p.peek(0).length == 1 || p.peek(1).startsLine {
		return true
	}
	p.next += p.after(0)
	return p.peek(0).text == "else" || p.peek(0).kind == endToken || p.atItemEnd(start)
}

// atLostBrace reports whether the "}" for an opener is missing here, since a declaration follows
// that is neither indented nor allowed in these braces.
func (p *parser) atLostBrace(of content, opener token) bool {
	t := p.peek(0)
	if p.surplus <= 0 || !t.startsLine || t.indent > opener.indent {
		return false
	}
	switch {
	case of == anyDeclarations,
		of == members && (t.text == "op" || slices.Contains(processWords, t.text)),
		of == settings && slices.Contains(assumptionWords, t.text),
		of == statements && slices.Contains(StatementWords, t.text):
		return false
	}
	return p.atNewItem() || t.text == "init" && p.peek(1).text == "{"
}

// unclosed reports a missing "}", and reads on as if it were there.
func (p *parser) unclosed(of content, opener token) {
	if next := p.peek(0); of == statements && next.kind != endToken {
		p.refuse(p.spanOf(next), declarationInBlock, next.text)
	} else {
		p.refuse(p.spanOf(opener), `this "{" is never closed`)
	}
	p.surplus--
	p.resume()
}

// noteLostContinuation marks a declaration as broken if the lost line after it is indented, as if it were a part.
func (p *parser) noteLostContinuation(previous Decl, first int) {
	if p.tokens[first].indent > p.file.Extents[previous].At.Column {
		p.file.Damage.Broken[previous] = true
	}
}

// keepBroken notes the damage of a declaration with a mistake, and reports whether it is still of use.
func (p *parser) keepBroken(d Decl, first int) bool {
	widespread, kept := false, d != nil && d.Head().Text != ""
	switch d := d.(type) {
	case nil:
		widespread = strings.ContainsAny(p.since(first).Text, `{"`) // it may have been a process or an import
	case *Process, *Object:
	case *Import:
		widespread = d.Body == nil
	case *Definition:
		widespread = d.Keyword == "op" // a respond is checked against every op
		p.file.Damage.Broken[d] = kept
	default: // its body can be checked even without a name
		p.file.Damage.Broken[d] = true
		widespread, kept = !kept, true
	}
	if widespread || d != nil && !kept {
		p.file.Damage.Widespread = true
	}
	return kept
}
