package format

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	indentWidth = 4
	// maxPadding keeps one long line from pushing the comments of its neighbours far from their code.
	maxPadding = 32
)

// A line of the result may have code, a comment, both or neither.
type line struct {
	indent  int
	code    []byte
	comment string
}

// render joins the lines, unless that takes more than limit bytes.
func render(lines []line, limit int) (text string, fits bool) {
	var out strings.Builder
	for len(lines) > 0 {
		count, column := alignedRun(lines)
		for _, l := range lines[:count] {
			out.WriteString(strings.Repeat(" ", l.indent*indentWidth))
			out.Write(l.code)
			if l.endsInComment() {
				out.WriteString(strings.Repeat(" ", column-l.width()+1))
			}
			out.WriteString(l.comment + "\n")
			if out.Len() > limit {
				return "", false
			}
		}
		lines = lines[count:]
	}
	return out.String(), true
}

// alignedRun counts the first lines whose comments share a column, at least one. It also returns their widest code.
func alignedRun(lines []line) (count, widest int) {
	if !lines[0].endsInComment() {
		return 1, 0
	}
	narrowest := lines[0].width()
	for _, l := range lines {
		if !l.endsInComment() || l.indent != lines[0].indent {
			break
		}
		width := l.width()
		if max(widest, width)-min(narrowest, width) > maxPadding {
			break
		}
		count, narrowest, widest = count+1, min(narrowest, width), max(widest, width)
	}
	return count, widest
}

func (l line) endsInComment() bool { return len(l.code) > 0 && l.comment != "" }

// width counts the columns of the code. A new Condition does not depend on the locale.
func (l line) width() int { return new(runewidth.Condition).StringWidth(string(l.code)) }
