// Package plaintext reads text as editors save it.
package plaintext

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Every line end becomes LF, or a comment could swallow what an editor shows as
// the next line.
var (
	otherLineEnds = []string{"\r\n", "\r", "\u0085", "\u2028", "\u2029"}
	lineEnds      = newLineEnds()
)

func newLineEnds() *strings.Replacer {
	var pairs []string
	for _, end := range otherLineEnds {
		pairs = append(pairs, end, "\n")
	}
	return strings.NewReplacer(pairs...)
}

// LineEnd returns the size of the line end with which some UTF-8 begins, or 0.
func LineEnd(data []byte) int {
	if len(data) > 0 && data[0] == '\n' {
		return 1
	}
	for _, end := range otherLineEnds {
		if len(data) >= len(end) && string(data[:len(end)]) == end {
			return len(end)
		}
	}
	return 0
}

// Decode turns a file's bytes into composed UTF-8 with LF line ends. They are UTF-8, unless a
// byte order mark says UTF-16.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	return lineEnds.Replace(norm.NFC.String(string(text))), nil
}
