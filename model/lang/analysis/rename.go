package analysis

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// Renamable returns the range of the name at an offset, or the reason why it cannot be renamed.
func (d *Document) Renamable(offset int) (Range, error) {
	at, symbol, found := d.nameAt(offset)
	if !found {
		return Range{}, errors.New("only a name that the spec declares can be renamed")
	}
	return d.own().rangeOf(at), d.refuseReadOnly(symbol.Text, symbol.At.File)
}

func (d *Document) refuseReadOnly(name, file string) error {
	if d.files.ReadOnly != nil && d.files.ReadOnly(file) {
		return fmt.Errorf("%s stands in %s, which is read-only; copy that file to change it", name, path.Base(file))
	}
	return nil
}

// Rename returns the edits that give the name at an offset another spelling, at all its References.
// They are in order, and do not overlap. Comments are left alone.
//
// It refuses a keyword, a read-only file, a use that an error keeps it from resolving, and a name with
// which any spec would have a new error or another meaning. The error is a sentence for the user.
func (d *Document) Rename(offset int, name string) ([]Edit, error) {
	if _, err := d.Renamable(offset); err != nil {
		return nil, err
	}
	at, symbol, _ := d.nameAt(offset)
	name = norm.NFC.String(name)
	switch {
	case name == symbol.Text:
		return nil, nil
	case slices.Contains(syntax.Keywords(), name):
		return nil, fmt.Errorf("%s is a keyword; pick another name", name)
	case !syntax.IsName(name) || name == "_":
		return nil, fmt.Errorf("%q is no name; use letters, digits and _, and start with no digit", name)
	}
	s := d.search(at)
	if err := s.refuseUnsafe(symbol.Text); err != nil {
		return nil, err
	}
	var edits []Edit
	for _, location := range s.locations() {
		edits = append(edits, Edit{location, name})
	}
	for _, spec := range s.documents() {
		if err := spec.refuseChange(edits); err != nil {
			return nil, fmt.Errorf("%s cannot become %s: %w", symbol.Text, name, err)
		}
	}
	return edits, nil
}

// refuseUnsafe refuses a file that cannot be edited, and a name that may be a use although it was not resolved.
func (s *search) refuseUnsafe(name string) error {
	specs := s.documents()
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		if err := s.from.refuseReadOnly(name, file); err != nil {
			return err
		}
		if newText(s.specs.data[file]).utf16 {
			return fmt.Errorf("%s stands in %s, which is UTF-16; save that file as UTF-8", name, path.Base(file))
		}
	}
	for _, spec := range specs {
		if len(spec.analysis.Errors) == 0 {
			continue
		}
		for _, file := range slices.Sorted(maps.Keys(spec.analysis.Files)) {
			for _, word := range syntax.Names(spec.analysis.Files[file].Source) {
				if word.Text == name && !s.resolved(word.At) {
					return fmt.Errorf("an error hides what %s means at %s; mend it first", name, short(word.At))
				}
			}
		}
	}
	return nil
}

// resolved reports whether some spec knows what a word is: it has resolved the word, or has checked its
// file without errors. A file's tests are checked only in that file itself.
func (s *search) resolved(at system.Position) bool {
	if own := s.opened[at.File]; own != nil && len(own.analysis.Errors) == 0 {
		return true
	}
	for _, spec := range s.opened {
		if spec != nil && spec.analysis.Has(at) {
			return true
		}
	}
	return false
}

// refuseChange checks the spec again after a rename. It must have no new error, and its names must
// be tied as before. So no name is captured, and no two types become one.
func (d *Document) refuseChange(edits []Edit) error {
	after, err := d.edited(edits)
	if err != nil {
		return err
	}
	if added := newError(d.analysis.Errors, after.analysis.Errors); added != nil {
		return fmt.Errorf("that would be an error at %s: %s", short(added.At), added.Message)
	}
	was, is := d.meanings(), after.meanings()
	for i := range was {
		if i == len(is) || was[i].meaning != is[i].meaning {
			return fmt.Errorf("%s at %s would then mean something else", was[i].Text, short(was[i].At))
		}
	}
	return nil
}

// newError returns an error that a rename has added, or nil. A rename keeps every line where it is.
func newError(before, after diagnostic.List) *diagnostic.Error {
	lineOf := func(err *diagnostic.Error) system.Position {
		return system.Position{File: err.At.File, Line: err.At.Line}
	}
	known := map[system.Position]int{}
	for _, err := range before {
		known[lineOf(err)]++
	}
	for _, err := range after {
		known[lineOf(err)]--
		if known[lineOf(err)] < 0 {
			return err
		}
	}
	return nil
}

// A word is a name or a keyword in a spec's text.
type word struct {
	syntax.Span
	meaning
}

// A meaning refers to words by their numbers from 1, which a rename keeps. It is zero for a word that is
// not resolved, such as a keyword or a built-in name.
type meaning struct{ declaration, firstTied int }

// meanings returns the words of all files, in order.
func (d *Document) meanings() (words []word) {
	numbers := map[system.Position]int{}
	for _, file := range slices.Sorted(maps.Keys(d.analysis.Files)) {
		for _, name := range syntax.Names(d.analysis.Files[file].Source) {
			words = append(words, word{Span: name})
			numbers[name.At] = len(words)
		}
	}
	for i := range words {
		at := words[i].At
		words[i].declaration = numbers[d.analysis.Uses[at]]
		if words[i].firstTied == 0 && d.analysis.Has(at) {
			for _, tied := range d.analysis.Tied(at) {
				if number := numbers[tied]; number > 0 {
					words[number-1].firstTied = i + 1
				}
			}
		}
	}
	return words
}

// short gives a position without the folder of its file.
func short(at system.Position) string {
	at.File = path.Base(at.File)
	return at.String()
}
