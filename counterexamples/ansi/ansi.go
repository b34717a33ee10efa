// Package ansi colours text for a terminal.
package ansi

import (
	"strings"
)

// A Color is the parameter of an escape sequence: a colour, a weight or both.
type Color string

// The colours in use.
const (
	Plain   Color = ""
	Bold    Color = "1"
	Faint   Color = "2"
	Red     Color = "31"
	BoldRed Color = "1;31"
	Green   Color = "32"
	Yellow  Color = "33"
	Magenta Color = "35"
	Cyan    Color = "36"
)

// Paint returns text in the colour. Blank text stays bare, so that it can still be trimmed.
func (c Color) Paint(text string) string {
	if c == Plain || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
