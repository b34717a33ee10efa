package lang

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/rewrite"
	"github.com/mc/mc/model/system"
)

// Text returns the spec as one formatted file, with what it imports included. It fails for a spec that one
// file cannot express: one that overrides an imported assumption, or reads a topology from a file.
func (s *Spec) Text() (string, error) {
	return s.standalone(rewrite.IncludeImports(s.Sources()))
}

// FoldedText is Text without a parameter that switches between variants, and whose type is an enum without fields.
// What is left is the variant of one member, or of the default if member is empty, and the tests that use it.
// A spec without the parameter has only a default.
//
// A condition that the member decides is dropped whole, with any run-time error that its other operands could meet.
func (s *Spec) FoldedText(param, member string) (string, error) {
	text, err := s.Text()
	if err != nil {
		return "", err
	}
	source := system.Source{Name: s.Sources()[0].Name, Text: text}
	return s.standalone(rewrite.Fold(source, rewrite.Switch{Param: param, Member: member}))
}

// standalone passes on a rewritten text only if that is a spec by itself.
func (s *Spec) standalone(text string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	if _, err := Parse(s.Sources()[0].Name, text); err != nil {
		return "", fmt.Errorf("the spec does not stand alone as one file: %w", err)
	}
	return text, nil
}
