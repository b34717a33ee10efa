// Package safe keeps text from specs and trace files from acting on what shows it.
package safe

import (
	"fmt"
	"strings"
	"unicode"
)

// Line makes user text safe on one line of a terminal or of XML: line ends and
// tabs become spaces, and other control characters are spelled out.
func Line(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n':
			b.WriteByte(' ')
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
