// Package format prints a spec in the one style of mc fmt.
//
// It prints the source's own tokens and comments in their order, and decides only what stands between them.
// So it cannot lose any. The syntax tree tells it the role of each token, such as whether a "-" is a sign.
package format

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// File formats the bytes of a file. Its error is a diagnostic.List.
func File(name string, data []byte) (string, error) {
	source, err := syntax.Decode(name, data)
	if err != nil {
		return "", err
	}
	before, err := read(source)
	if err != nil {
		return "", err
	}
	if !utf8.Valid(data) {
		// The parser lets such bytes pass in a comment, but decoding has lost them.
		for _, comment := range before.file.Comments {
			if strings.ContainsRune(comment.Text, utf8.RuneError) {
				return "", diagnostic.At([]system.Source{source}, comment.At,
					"this is not UTF-8 text; save the file as UTF-8")
			}
		}
	}
	text, fits := render(layOut(before), syntax.MaxBytes)
	if !fits {
		return "", diagnostic.At(nil, system.Position{File: name},
			"formatted, the file would pass the limit of %d MiB; move a part of it to an import", syntax.MaxBytes>>20)
	}
	// Line ends have a meaning, and the result may replace the only copy of a spec.
	if text != source.Text {
		after, err := read(system.Source{Name: name, Text: text})
		if err != nil || !slices.Equal(before.shape, after.shape) {
			return "", diagnostic.At(nil, system.Position{File: name},
				"formatting would change the meaning of the file; rename anything that is named like a keyword")
		}
	}
	return text, nil
}
