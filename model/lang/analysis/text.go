package analysis

import (
	"bytes"
	"cmp"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mc/mc/model/internal/plaintext"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// A text translates between the offsets in a file and the compiler's positions. Those count lines and
// characters after decoding, which drops a byte order mark, unifies line ends and composes accents.
type text struct {
	data []byte
	// utf8 is data, unless that is UTF-16.
	utf8  []byte
	utf16 bool
	// lines has the offset of each decoded character of each line, and then that of the line's end.
	lines func() [][]int32
}

func newText(data []byte) *text {
	t := &text{data: data, utf8: data}
	t.utf16 = bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	if t.utf16 {
		decoded, _ := plaintext.Decode(data) // the checker reports the error
		t.utf8 = []byte(decoded)
	}
	t.lines = sync.OnceValue(t.measure)
	return t
}

func (t *text) measure() (lines [][]int32) {
	data := t.utf8
	offsets := make([]int32, 0, len(data)+1)
	start := 0
	for i := len(data) - len(bytes.TrimPrefix(data, []byte("\ufeff"))); i < len(data); {
		offsets = append(offsets, int32(i))
		if size := plaintext.LineEnd(data[i:]); size > 0 {
			lines = append(lines, offsets[start:])
			start = len(offsets)
			i += size
			continue
		}
		if data[i] < utf8.RuneSelf && (i+1 == len(data) || data[i+1] < utf8.RuneSelf) {
			i++
			continue
		}
		// A letter with its accents may decode to several characters. They all get its offset.
		size := max(norm.NFC.NextBoundary(data[i:], true), 1)
		for range utf8.RuneCount(norm.NFC.Bytes(data[i:i+size])) - 1 {
			offsets = append(offsets, int32(i))
		}
		i += size
	}
	return append(lines, append(offsets, int32(len(data)))[start:])
}

func (t *text) offset(line, column int) int {
	lines := t.lines()
	offsets := lines[min(max(line, 1), len(lines))-1]
	return int(offsets[min(max(column, 1), len(offsets))-1])
}

func (t *text) rangeOf(at system.Position) Range {
	start := t.offset(at.Line, at.Column)
	return Range{start, max(start, t.offset(at.EndLine, at.EndColumn))}
}

func (t *text) clamp(offset int) int { return min(max(offset, 0), len(t.utf8)) }

// touching returns the position among some, which are in order, that has an offset inside it or at its end.
func (t *text) touching(positions []system.Position, offset int) (at system.Position, found bool) {
	offset = t.clamp(offset)
	next, _ := slices.BinarySearchFunc(positions, offset+1, func(at system.Position, offset int) int {
		return cmp.Compare(t.rangeOf(at).Start, offset)
	})
	if next == 0 || t.rangeOf(positions[next-1]).End < offset {
		return at, false
	}
	return positions[next-1], true
}

// wordAt returns the name or number that has an offset inside it or at an end. It may be empty.
func (t *text) wordAt(offset int) Range {
	offset = t.clamp(offset)
	for offset > 0 && offset < len(t.utf8) && !utf8.RuneStart(t.utf8[offset]) {
		offset--
	}
	return Range{
		len(bytes.TrimRightFunc(t.utf8[:offset], syntax.InWord)),
		len(t.utf8) - len(bytes.TrimLeftFunc(t.utf8[offset:], syntax.InWord)),
	}
}

func (t *text) at(r Range) string { return string(t.utf8[r.Start:r.End]) }

// apply returns the text after those edits that are for a file of some name.
func (t *text) apply(name string, edits []Edit) (result []byte) {
	done := 0
	for _, e := range edits {
		if e.File == name {
			result = append(append(result, t.utf8[done:e.Start]...), e.Text...)
			done = e.End
		}
	}
	return append(result, t.utf8[done:]...)
}
