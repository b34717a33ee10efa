package lang

import (
	"github.com/mc/mc/model/lang/internal/format"
	"github.com/mc/mc/model/lang/internal/syntax"
)

// MaxFileBytes is the size of the largest file that is read as a spec.
const MaxFileBytes = syntax.MaxBytes

// Format returns the text of a spec in the style of mc fmt, as UTF-8 with LF line ends. It checks only the syntax,
// and reads no import. Its error is of the type [Errors], and calls the spec by the given name.
func Format(name string, source []byte) ([]byte, error) {
	text, err := format.File(name, source)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}
