// Package habit recognises what people write from habit, when they know Python, Go, C, TLA+ or
// Promela, and gives this language's way to write it. It is asked only where there is an error.
package habit

import (
	"strings"
	"unicode/utf8"

	"github.com/mc/mc/model/lang/internal/diagnostic"
)

// A habit is a pattern of text, with the message for it. The message may name groups, as in ${1}.
//
// HERE in a pattern is where the error must be. Without it the error may be anywhere in the match or
// right after it, which suits only a pattern that is a mistake wherever it stands.
type habit struct {
	pattern, message string
	repair           repair
}

// mark is put into the text at the error, for the patterns that look for it.
const mark = "\x00"

// abbreviations may stand in a pattern. The first four are groups.
var abbreviations = strings.NewReplacer(
	"NAME", `([\pL_][\pL\pN_]*)`,
	"PATH", `([\pL_][\pL\pN_]*(?:\.[\pL\pN_]+|\[[^\[\]]*\])*)`,
	"ARGS", `((?:[^()]|\([^()]*\))*)`, // what stands between two parentheses
	"REST", `([^;{}]*[^;{}\s])`, // of a statement
	"FIRST", `(?:^|[{;])\s*`, // the start of a statement or declaration
	"START", `(?:^|[{;])\s*`+mark, // the same, with the error there
	"HERE", `\s*`+mark,
)

// reach is how many characters are looked at on each side of an error.
const reach = 300

// Explain rewrites an error that starts inside a habit or right after one, and reports whether it did.
func Explain(err *diagnostic.Error) bool {
	line := []rune(err.Line)
	column := min(max(err.At.Column-1, 0), len(line))
	first := max(column-reach, 0)
	text := string(line[first:min(column+reach, len(line))])
	at := len(string(line[first:column]))
	if comment := strings.Index(text[at:], "//"); comment >= 0 {
		text = text[:at+comment]
	}
	marked := text[:at] + mark + text[at:]
	for i, m := range matchers() {
		if !m.mayMatch(text) {
			continue
		}
		pattern := m.pattern()
		if strings.Contains(pattern.String(), mark) {
			if match := pattern.FindStringSubmatchIndex(marked); match != nil {
				err.Message = string(pattern.ExpandString(nil, table[i].message, marked, match))
				table[i].repair.give(err, found{pattern, marked, match, first, at})
				return true
			}
			continue
		}
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			start, end := match[0], match[1]
			if at < start || at > end && strings.TrimSpace(text[end:at]) != "" {
				continue
			}
			err.Message = string(pattern.ExpandString(nil, table[i].message, text, match))
			table[i].repair.give(err, found{pattern, text, match, first, at})
			err.At.Column = first + utf8.RuneCountInString(text[:start]) + 1
			err.At.EndLine = err.At.Line
			err.At.EndColumn = first + utf8.RuneCountInString(text[:end]) + 1
			return true
		}
	}
	return false
}
