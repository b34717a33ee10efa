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
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// Decode turns a file's bytes into composed UTF-8 with LF line ends. They are UTF-8, unless a
// byte order mark says UTF-16.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	return lineEnds.Replace(norm.NFC.String(string(text))), nil
}
