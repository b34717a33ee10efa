package analysis

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// The most that is shown of a declaration.
const (
	maxLines = 12
	maxBytes = 1200
	maxWidth = 100 // where it has one line
)

// A describer finds the declarations and comments of symbols.
type describer struct {
	*Document
	// decls has the declarations by the positions of their names.
	decls map[system.Position]syntax.Decl
}

func (d *Document) newDescriber() describer {
	decls := map[system.Position]syntax.Decl{}
	for _, file := range d.analysis.Files {
		for decl := range file.Extents {
			decls[nameOf(decl).At] = decl
		}
	}
	return describer{d, decls}
}

// nameOf returns the name of a declaration. For one without a name it returns what stands for that.
func nameOf(decl syntax.Decl) syntax.Span {
	if imported, ok := decl.(*syntax.Import); ok {
		return cmp.Or(imported.As, imported.Span)
	}
	return decl.Head()
}

// declaration returns the text that declares a symbol, without its body and with its type.
func (d describer) declaration(symbol check.Symbol) string {
	decl := d.decls[symbol.At]
	if decl == nil {
		return describePart(symbol)
	}
	header := d.analysis.Files[symbol.At.File].Headers[decl]
	text := header.Text
	if definition, ok := decl.(*syntax.Definition); ok && definition.Type == nil && definition.Value != nil {
		text = withType(text, definition.Value.Text, symbol.Type())
	}
	return shortened(text, header.At.Column-1)
}

// describePart describes a symbol that is declared inside a type or a statement.
func describePart(symbol check.Symbol) string {
	switch {
	case symbol.Keyword == "assert":
		return "assert " + symbol.Text
	case symbol.Type() == "":
		return symbol.Text
	}
	return symbol.Text + symbol.Fields() + ": " + symbol.Type()
}

// withType puts a type before the "=" of a definition that ends with some value.
func withType(definition, value, typ string) string {
	start, ends := strings.CutSuffix(definition, value)
	equals := strings.LastIndex(start, "=")
	if typ == "" || !ends || equals < 0 {
		return definition
	}
	return strings.TrimSpace(start[:equals]) + ": " + typ + " " + definition[equals:]
}

// shortened limits the size of a declaration, and takes its indentation off the lines after the first.
func shortened(text string, indent int) string {
	lines := strings.SplitN(cut(text, maxBytes), "\n", maxLines+1)
	if len(lines) > maxLines {
		lines[maxLines] = ellipsis
	}
	for i, line := range lines {
		lines[i] = line[min(indent, len(line)-len(strings.TrimLeft(line, " \t"))):]
	}
	return strings.Join(lines, "\n")
}

// oneLine returns the first line of a declaration, and marks that there are more.
func oneLine(text string) string {
	if first, _, more := strings.Cut(text, "\n"); more {
		text = first + " " + ellipsis
	}
	return cut(text, maxWidth)
}

const ellipsis = "..."

func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + ellipsis
}

// comment returns the comment above a symbol's declaration, or else the one at the end of its line.
// A comment belongs to the first thing that the line declares.
func (d describer) comment(symbol check.Symbol) string {
	file, start := d.analysis.Files[symbol.At.File], symbol.At
	if decl := d.decls[symbol.At]; decl != nil {
		start = file.Extents[decl].At
	}
	if !slices.Contains([]string{"", "let", "choose", "random", "assert"}, d.textBefore(start)) {
		return ""
	}
	end, trails := slices.BinarySearchFunc(file.Comments, start.Line, func(c syntax.Span, line int) int {
		return c.At.Line - line
	})
	first := end
	for first > 0 && file.Comments[first-1].At.Line == start.Line-(end-first)-1 &&
		d.textBefore(file.Comments[first-1].At) == "" {
		first--
	}
	above := commentText(file.Comments[first:end])
	aboutFile := first < end && file.Comments[first].At.Line == 1 && strings.Contains(above, "\n\n")
	switch {
	case above != "" && !aboutFile:
		return above
	case trails:
		return commentText(file.Comments[end : end+1])
	}
	return ""
}

// textBefore returns what stands before a position on its line, without the space around it.
func (d describer) textBefore(at system.Position) string {
	t := d.texts[at.File]
	before := bytes.TrimSpace(t.utf8[t.offset(at.Line, 1):t.offset(at.Line, at.Column)])
	return string(before[:min(len(before), maxWidth)])
}

func commentText(comments []syntax.Span) string {
	var lines []string
	for _, comment := range comments {
		lines = append(lines, strings.TrimPrefix(strings.TrimRight(comment.Text[len("//"):], " \t"), " "))
	}
	return strings.Join(lines, "\n")
}
