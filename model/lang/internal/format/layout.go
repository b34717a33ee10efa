package format

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mc/mc/model/lang/internal/syntax"
)

// A layout divides a document into lines, and indents them.
type layout struct {
	*document
	lines []line
	// open has the forms that the next token stands in, the innermost last.
	open []form
	// previous is the last token that was printed, or -1.
	previous int
	// sourceLine is that of the last token or comment that was printed.
	sourceLine int
	// pending has the comments that are not printed yet.
	pending []syntax.Span
}

// A form is a stretch of tokens whose further lines stand one level deeper than its first.
type form struct {
	indent int // of its first line
	last   int // its last token, or endOfItem
	// bracket says that last is a closing bracket. The file as a whole counts as one.
	bracket bool
	// block says that the brackets hold items, and tall that they stand on different lines.
	block, tall bool
}

func layOut(d *document) []line {
	file := form{indent: -1, last: len(d.tokens), bracket: true}
	l := &layout{document: d, previous: -1, pending: d.file.Comments, open: []form{file}}
	for i := range d.tokens {
		if d.tokens[i].Text != ";" || l.needsSemicolon(i) {
			l.place(i)
		}
	}
	l.placeComments(len(l.pending), 0)
	return l.lines
}

// needsSemicolon reports whether two items would run together without it.
func (l *layout) needsSemicolon(i int) bool {
	next, last := l.tokens.Text(i+1), l.tokens.Text(l.previous)
	if next == ";" || next == "}" || next == "" || last == "{" || last == "" {
		return false
	}
	// As names, these words may end or start an item. As keywords, they reach over a line end.
	reachesOver := last == "symmetric" || next == "where" || next == "of"
	return reachesOver || l.tokens[l.previous].At.Line == l.tokens[i+1].At.Line
}

func (l *layout) place(i int) {
	token, role := l.tokens[i], l.roles[i]
	closes := l.leaveForms(i)
	inner := l.innermost()
	indent, commentIndent := inner.indent+1, inner.indent+1
	if closes {
		indent = inner.indent
	} else if role.continuesIf || l.opensBlock(i) {
		indent, commentIndent = inner.indent, inner.indent
	}
	comments := 0
	for comments < len(l.pending) && l.pending[comments].At.Line < token.At.Line {
		comments++
	}
	// The brace of a tall block ends its line, so it can go before a comment that ends the heading.
	passesComment := comments == 1 && l.pending[0].At.Line == l.sourceLine && l.opensTallBlock(i)
	l.placeComments(comments, commentIndent)
	if comments > 0 && !passesComment || l.startsLine(i, closes) {
		l.newLine(token.At.Line, indent)
	} else if l.spaced(i, closes) {
		l.write(" ")
	}
	l.write(token.Text)
	l.previous, l.sourceLine = i, token.At.Line
	if closes {
		l.open = l.open[:len(l.open)-1]
	}
	l.enterForms(i)
}

func (l *layout) innermost() form { return l.open[len(l.open)-1] }

// leaveForms drops the forms that end before a token, and reports whether it is a closing bracket.
func (l *layout) leaveForms(i int) (closes bool) {
	closes = slices.Contains([]string{")", "]", "}"}, l.tokens[i].Text)
	endsItem := closes || l.roles[i].startsItem
	for !l.innermost().bracket && (endsItem || l.innermost().last < i) {
		l.open = l.open[:len(l.open)-1]
	}
	return closes
}

func (l *layout) enterForms(i int) {
	indent := l.lines[len(l.lines)-1].indent
	if l.roles[i].startsItem {
		l.open = append(l.open, form{indent: indent, last: endOfItem})
	}
	if last := l.roles[i].indentsUntil; last > 0 {
		l.open = append(l.open, form{indent: indent, last: last})
	}
	switch closer := l.tokens[i].Closer; {
	case l.opensBlock(i):
		// However many lines its heading takes, a block is indented from the first.
		block := form{indent: l.innermost().indent, last: closer, bracket: true, block: true, tall: l.opensTallBlock(i)}
		l.open = append(l.open, block)
	case closer > i:
		l.open = append(l.open, form{indent: indent, last: closer, bracket: true})
	}
}

func (l *layout) opensBlock(i int) bool { return l.tokens.Text(i) == "{" && !l.roles[i].startsOperand }

func (l *layout) opensTallBlock(i int) bool {
	return l.opensBlock(i) && l.tokens[i].At.Line < l.tokens[l.tokens[i].Closer].At.Line
}

// startsLine keeps the author's line breaks, except around the braces of a block.
func (l *layout) startsLine(i int, closes bool) bool {
	switch {
	case l.previous < 0, l.innermost().tall && (closes || l.opensBlock(l.previous)):
		return true
	case l.opensTallBlock(i) && l.lines[len(l.lines)-1].indent > l.innermost().indent:
		// A brace on its own line is all that parts an indented heading from the body, so it may stay there.
	case l.opensBlock(i), l.roles[l.previous].continuesIf:
		return false
	case l.roles[i].continuesIf && len(l.lines[len(l.lines)-1].code) == len("}"):
		return false
	}
	return l.tokens[i].At.Line > l.sourceLine
}

// spaced reports whether a space parts a token from the one before it on its line.
func (l *layout) spaced(i int, closes bool) bool {
	left, right := l.roles[l.previous], l.roles[i]
	switch {
	case right.spaceBefore:
		return true
	case left.tightAfter || right.tightBefore:
		return false
	case closes:
		return l.innermost().block && !l.opensBlock(l.previous)
	}
	switch l.tokens[l.previous].Text {
	case "(", "[", ".", "..", "!":
		return false
	case "-", "{":
		if left.startsOperand {
			return false
		}
	}
	switch l.tokens[i].Text {
	case ",", ";", ":", ".", "..", "?":
		return false
	case "(", "[":
		return right.startsOperand
	}
	return true
}

// placeComments prints some pending comments, each at the end of the line that it ended, or else on its own.
func (l *layout) placeComments(count, indent int) {
	for _, comment := range l.pending[:count] {
		if comment.At.Line > l.sourceLine || l.lines[len(l.lines)-1].comment != "" {
			l.newLine(comment.At.Line, indent)
		}
		l.lines[len(l.lines)-1].comment = strings.TrimRightFunc(comment.Text, unicode.IsSpace)
		l.sourceLine = comment.At.Line
	}
	l.pending = l.pending[count:]
}

// newLine starts a line for what stood on a line of the source. Empty lines before it become one.
func (l *layout) newLine(sourceLine, indent int) {
	if len(l.lines) > 0 && sourceLine > l.sourceLine+1 {
		l.lines = append(l.lines, line{})
	}
	l.lines = append(l.lines, line{indent: indent})
}

func (l *layout) write(text string) {
	last := &l.lines[len(l.lines)-1]
	last.code = append(last.code, text...)
}
