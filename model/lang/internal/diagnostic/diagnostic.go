// Package diagnostic holds the errors found in a spec, and shows each under its
// source line.
package diagnostic

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/mc/mc/model/system"
)

// An Error is one problem at one place.
type Error struct {
	At      system.Position
	Message string
	Line    string // the source line where At starts; empty if unknown
	// Repair is the edit that the message describes, or nil if there is none that needs no thought.
	Repair *Repair
}

// A Repair puts a text in the place of some source.
type Repair struct {
	At   system.Position
	Text string
}

// MaxErrors is how many errors are reported in one go.
const MaxErrors = 100

// Shortened returns at most MaxErrors errors, and then one without a place if there are more.
func (l List) Shortened() List {
	if len(l) <= MaxErrors {
		return l
	}
	return append(l[:MaxErrors:MaxErrors], &Error{Message: "too many errors; the rest are not shown"})
}

// A List is one error or more.
type List []*Error

// At returns a list of one error, which quotes its line if sources has the file.
func At(sources []system.Source, at system.Position, format string, args ...any) List {
	err := &Error{At: at, Message: fmt.Sprintf(format, args...)}
	for _, source := range sources {
		if source.Name == at.File {
			err.Line = lineOf(source.Text, at.Line)
		}
	}
	return List{err}
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		number--
		if number == 0 {
			return strings.TrimSuffix(line, "\n")
		}
	}
	return ""
}

func (l List) Error() string {
	parts := make([]string, len(l))
	for i, err := range l {
		parts[i] = err.Error()
	}
	return strings.Join(parts, "\n")
}

// Error gives the place and the message, then the source line, underlined.
func (e *Error) Error() string {
	switch {
	case e.At.File == "":
		return e.Message
	case e.At.Line == 0, e.Line == "" && strings.HasPrefix(e.At.File, "-"): // a whole file, or a flag
		return e.At.File + ": " + e.Message
	case strings.TrimSpace(e.Line) == "":
		return e.At.String() + ": " + e.Message
	}
	line, marks := e.excerpt()
	return fmt.Sprintf("%s: %s\n    %s\n    %s", e.At, e.Message, line, marks)
}

// reach is how many characters are quoted on each side of an error's start.
const reach = 120

func (e *Error) excerpt() (line, marks string) {
	runes := []rune(strings.TrimRight(e.Line, " \t"))
	start := min(max(e.At.Column-1, 0), len(runes))
	end := e.At.EndColumn - 1
	if e.At.EndLine > e.At.Line {
		end = len(runes)
	}
	var text, under strings.Builder
	first, last := max(start-reach, 0), min(start+reach, len(runes))
	if first > 0 {
		text.WriteString("...")
		under.WriteString("   ")
	}
	for i := first; i < last; i++ {
		shown, cells := display(runes[i])
		text.WriteString(shown)
		if i < start {
			under.WriteString(strings.Repeat(" ", cells))
		} else if i < end {
			under.WriteString(strings.Repeat("^", cells))
		}
	}
	if last < len(runes) {
		text.WriteString("...")
	}
	if !strings.HasSuffix(under.String(), "^") {
		under.WriteByte('^')
	}
	return text.String(), under.String()
}

// display returns what to print for r, and how many terminal cells that takes.
func display(r rune) (shown string, cells int) {
	switch kind := width.LookupRune(r).Kind(); {
	case r == '\t':
		return "    ", 4
	case !unicode.IsGraphic(r):
		return string(unicode.ReplacementChar), 1
	case unicode.In(r, unicode.Mn, unicode.Me):
		return string(r), 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return string(r), 2
	}
	return string(r), 1
}
