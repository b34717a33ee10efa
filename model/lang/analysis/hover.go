package analysis

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/syntax"
)

// A Hover says what a name is.
type Hover struct {
	Range
	// Declaration is in the spec language, without any body. It has the type, even if that is not written.
	Declaration string
	// Comment is the one above the declaration or else at the end of its line, without the slashes.
	Comment string
}

// Hover describes the declared or built-in name at an offset.
func (d *Document) Hover(offset int) (Hover, bool) {
	if at, symbol, found := d.nameAt(offset); found {
		describer := d.newDescriber()
		return Hover{d.own().rangeOf(at), describer.declaration(symbol), describer.comment(symbol)}, true
	}
	word := d.own().wordAt(offset)
	doc, builtIn := builtins[d.own().at(word)]
	if !builtIn || !d.isCode(word) {
		return Hover{}, false
	}
	return Hover{word, doc.form, doc.meaning}, true
}

// isCode reports whether a word stands outside comments and strings. It must stand outside assumptions
// and tests too, where words such as link have another meaning.
func (d *Document) isCode(word Range) bool {
	file := d.analysis.Files[d.name]
	for decl, extent := range file.Extents {
		switch decl.(type) {
		case *syntax.Assumption, *syntax.Test:
			if r := d.own().rangeOf(extent.At); r.Start <= word.Start && word.End <= r.End {
				return false
			}
		}
	}
	isWord := func(name syntax.Span) bool { return d.own().rangeOf(name.At) == word }
	return slices.ContainsFunc(syntax.Names(file.Source), isWord)
}
