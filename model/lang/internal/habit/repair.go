package habit

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mc/mc/model/lang/internal/diagnostic"
)

// A repair is the text that replaces some of what a habit's pattern has matched. It may name groups as a
// message does. A part in « » gets parentheses unless it is a single operand.
type repair struct {
	replaces extent
	text     string
}

type extent uint8

const (
	nothing extent = iota
	wholeMatch
	fromError
)

// manual is for a habit whose repair needs thought.
var manual repair

// whole replaces the match, apart from any space before it.
func whole(text string) repair { return repair{wholeMatch, text} }

// rest replaces the match from the error on.
func rest(text string) repair { return repair{fromError, text} }

// found is a match in part of a line. The text may have the mark in it.
type found struct {
	pattern *regexp.Regexp
	text    string
	match   []int
	skipped int // characters of the line before the text
	mistake int // the error's offset in the text
}

var (
	grouped = regexp.MustCompile(`«.*?»`)
	operand = regexp.MustCompile(`^[\pL\pN_.]+(?:\([^()]*\)|\[[^\[\]]*\])*$`)
)

func (r repair) give(err *diagnostic.Error, f found) {
	if r.replaces == nothing {
		return
	}
	end := f.match[1]
	start := end - len(strings.TrimLeft(f.text[f.match[0]:end], "{; \t"))
	if r.replaces == fromError {
		start = f.mistake
	}
	text := string(f.pattern.ExpandString(nil, r.text, f.text, f.match))
	text = grouped.ReplaceAllStringFunc(text, func(part string) string {
		part = strings.Trim(part, "«» ")
		if operand.MatchString(part) {
			return part
		}
		return "(" + part + ")"
	})
	if text == "" || text == "!" || strings.HasSuffix(text, " ") { // no further space belongs after these
		end = len(f.text) - len(strings.TrimLeft(f.text[end:], " \t"))
	}
	column := func(offset int) int {
		return f.skipped + utf8.RuneCountInString(strings.ReplaceAll(f.text[:offset], mark, "")) + 1
	}
	at := err.At
	at.Column, at.EndLine, at.EndColumn = column(start), at.Line, column(end)
	err.Repair = &diagnostic.Repair{At: at, Text: text}
}
