package syntax

import (
	"slices"
	"unicode"
)

// Cursor is a name that nobody writes. To complete a word, an editor puts Cursor in its place. The
// parser then notes the keywords that it looks for there, and the checker the names.
const Cursor = "_ǂcursorǂ"

// Keywords lists the words that start a declaration, a statement or a type, and the reserved ones.
func Keywords() []string {
	return slices.Concat(Reserved, DeclarationWords, statementStarts, []string{"op", "enum", "struct"})
}

// offer notes the words among some tokens that could stand at the Cursor.
func (p *parser) offer(texts []string) {
	for _, text := range texts {
		if !p.offered && text != "" && unicode.IsLetter(rune(text[0])) && !slices.Contains(p.file.Expected, text) {
			p.file.Expected = append(p.file.Expected, text)
		}
	}
}

// offerOnly is offer if the Cursor is next. It leaves out what the parser looks for afterwards.
func (p *parser) offerOnly(words []string) {
	if p.peek(0).text == Cursor {
		p.offer(words)
		p.offered = true
	}
}

func (p *parser) offerOperators() {
	p.offer([]string{"in", "is"})
	if p.temporal {
		p.offer([]string{"until", "leadsto"})
	}
}
