package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/model/lang/analysis"
)

// A text converts between byte offsets and the protocol's positions. There a line ends with
// LF, CRLF or CR, and a column counts UTF-16 code units.
type text struct {
	content    string
	lineStarts []int
	// wide has the characters outside ASCII, so that a column is found without a walk along its line.
	wide []wideCharacter
}

// A wideCharacter ends at a byte offset, and after so many code units of the whole text.
type wideCharacter struct{ end, units int }

func newText(content string) *text {
	t := &text{content: content, lineStarts: []int{0}}
	for end, units := 0, 0; end < len(content); {
		r, size := utf8.DecodeRuneInString(content[end:])
		end += size
		units += utf16.RuneLen(r)
		if size > 1 {
			t.wide = append(t.wide, wideCharacter{end, units})
		} else if r == '\n' || r == '\r' && !strings.HasPrefix(content[end:], "\n") {
			t.lineStarts = append(t.lineStarts, end)
		}
	}
	return t
}

// units counts the code units before an offset at which a character starts.
func (t *text) units(offset int) int {
	before := sort.Search(len(t.wide), func(i int) bool { return t.wide[i].end > offset })
	if before == 0 {
		return offset
	}
	last := t.wide[before-1]
	return last.units + offset - last.end
}

func (t *text) position(offset int) protocol.Position {
	offset = min(max(offset, 0), len(t.content))
	line := sort.SearchInts(t.lineStarts, offset+1) - 1
	return protocol.Position{Line: uint32(line), Character: uint32(t.units(offset) - t.units(t.lineStarts[line]))}
}

func (t *text) rangeOf(r analysis.Range) protocol.Range {
	return protocol.Range{Start: t.position(r.Start), End: t.position(r.End)}
}

// offset takes a position past the end of its line, or of the text, for that end.
func (t *text) offset(p protocol.Position) int {
	if p.Line >= uint32(len(t.lineStarts)) {
		return len(t.content)
	}
	start := t.lineStarts[p.Line]
	units := uint32(0)
	for i, r := range t.content[start:] {
		units += uint32(utf16.RuneLen(r))
		if units > p.Character || r == '\r' || r == '\n' {
			return start + i
		}
	}
	return len(t.content)
}

// lineEnd returns the end of the first line, or LF if there is none.
func (t *text) lineEnd() string {
	if len(t.lineStarts) == 1 {
		return "\n"
	}
	first := t.content[:t.lineStarts[1]]
	return first[strings.IndexAny(first, "\r\n"):]
}
