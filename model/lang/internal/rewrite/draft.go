// Package rewrite makes other texts of a spec: one with its imports included, and one with a switch folded away.
// It edits the source, so that comments and line breaks stay, and has package format print the result.
package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/format"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// A draft is a parsed source, and the edits that are to be made to it. They must not overlap.
type draft struct {
	system.Source
	file   *syntax.File
	tokens syntax.Tokens
	edits  []edit
}

// An edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	text       string
}

// A stretch is the tokens from first to last, both included.
type stretch struct{ first, last int }

func newDraft(source system.Source) (*draft, error) {
	file, err := syntax.Parse(source)
	if err != nil {
		return nil, err
	}
	return &draft{Source: source, file: file, tokens: syntax.Tokenize(source)}, nil
}

// result makes the edits, and formats the text.
func (d *draft) result() (string, error) {
	slices.SortFunc(d.edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text strings.Builder
	done := 0
	for _, e := range d.edits {
		text.WriteString(d.Text[done:e.start] + e.text)
		done = e.end
	}
	return format.File(d.Name, []byte(text.String()+d.Text[done:]))
}

// whole returns all the tokens of a node. Its span may have fewer, such as only its name.
func (d *draft) whole(n syntax.Node) stretch {
	switch n := n.(type) {
	case *syntax.Stmt:
		if !slices.Contains([]string{"if", "for", "while", "match"}, n.Keyword) {
			return d.whole(n.Span)
		}
		last := d.body(n).last
		if otherwise, ok := d.elsePart(n); ok {
			last = otherwise.last
		}
		return stretch{d.tokens.First(n), last}
	case syntax.Decl:
		// An expression is a Decl too, by the methods of its span.
		if extent, isDeclaration := d.file.Extents[n]; isDeclaration {
			return stretch{d.tokens.First(extent), d.tokens.Last(extent)}
		}
	}
	return stretch{d.tokens.First(n), d.tokens.Last(n)}
}

// block returns the braces that open at a token, with what is in them.
func (d *draft) block(brace int) stretch { return stretch{brace, d.tokens[brace].Closer} }

// body returns the first block of a statement that has one.
func (d *draft) body(s *syntax.Stmt) stretch { return d.block(d.tokens.Last(s) + 1) }

// elsePart returns the block or the if that follows a statement's else.
func (d *draft) elsePart(s *syntax.Stmt) (part stretch, exists bool) {
	word := d.body(s).last + 1
	switch {
	case s.Keyword != "if" || d.tokens.Text(word) != "else" || d.tokens.Text(word+1) == "=>":
		return part, false
	case d.tokens.Text(word+1) == "{":
		return d.block(word + 1), true
	}
	return d.whole(s.Else[0]), true
}

func (d *draft) textOf(s stretch) string {
	return d.Text[d.tokens[s.first].Offset:d.tokens[s.last].End()]
}

func (d *draft) replace(s stretch, text string) {
	d.edits = append(d.edits, edit{d.tokens[s.first].Offset, d.tokens[s.last].End(), text})
}

// removeClause removes tokens with the space before them, which may be a line end.
func (d *draft) removeClause(s stretch) {
	d.edits = append(d.edits, edit{start: d.tokens[s.first-1].End(), end: d.tokens[s.last].End()})
}

// removeItem removes a declaration or a statement. If it has its lines to itself, they go too, and so does
// the comment just above them, unless that opens the file.
func (d *draft) removeItem(s stretch) {
	start, end, alone := d.linesOf(s)
	if !alone {
		d.replace(s, "")
		return
	}
	above := start
	for above > 0 && isComment(d.Text[d.lineStart(above-1):above]) {
		above = d.lineStart(above - 1)
	}
	if above > 0 {
		start = above
	}
	d.edits = append(d.edits, edit{start: start, end: end})
}

// linesOf returns the offsets of the whole lines that tokens stand on, and whether no other token does.
func (d *draft) linesOf(s stretch) (start, end int, alone bool) {
	first, last := d.tokens[s.first], d.tokens[s.last]
	rest, _, _ := strings.Cut(d.Text[last.End():], "\n")
	start, end = d.lineStart(first.Offset), min(last.End()+len(rest)+1, len(d.Text))
	startsLine := strings.TrimSpace(d.Text[start:first.Offset]) == ""
	return start, end, startsLine && (strings.TrimSpace(rest) == "" || isComment(rest))
}

func (d *draft) lineStart(offset int) int { return strings.LastIndexByte(d.Text[:offset], '\n') + 1 }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "//") }
