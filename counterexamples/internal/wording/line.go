// Package wording puts a trace into words, which each renderer lays out in its own way.
// Users' text in a Line, a Part or a heading has been through safe.Line.
package wording

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/model/system"
)

// A Line is some text, and how to set it.
type Line struct {
	Text string
	Tone Tone
}

// Texts returns the text of each line.
func Texts(lines []Line) []string {
	return lists.Map(lines, func(line Line) string { return line.Text })
}

// A Tone is a kind of text. Its value is a class in style sheets.
type Tone string

// The tones.
const (
	Normal   Tone = ""
	Strong   Tone = "strong"
	Faint    Tone = "faint"
	Change   Tone = "change" // of a variable
	Send     Tone = "send"
	Harm     Tone = "harm" // a fault or a violation
	Loop     Tone = "loop"
	Call     Tone = "call"     // of an object
	Abstract Tone = "abstract" // what the abstract system of a refinement does
)

// FileLine spells a position as "lock.mc:12", or returns "" if there is none.
func FileLine(at system.Position) string {
	if at.Line == 0 {
		return ""
	}
	return safe.Line(fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line))
}

var stringOrSpace = regexp.MustCompile(`"[^"\n]*"|[\s\v\x{85}\pZ]+`)

// oneLine puts a part of a spec on one line, and spells the strings in it as values are spelled.
func oneLine(source string) string {
	return stringOrSpace.ReplaceAllStringFunc(strings.TrimSpace(source), func(match string) string {
		if match[0] != '"' {
			return " "
		}
		return system.StringValue(strings.Trim(match, `"`)).String()
	})
}

// Count spells a number of things: "1 step", "2 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
