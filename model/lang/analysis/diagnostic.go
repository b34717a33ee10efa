package analysis

import (
	"path"
	"slices"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/system"
)

// A Diagnostic is an error, shown in the document's own file.
type Diagnostic struct {
	Range
	Message string
	// Cause is the error's own place if that is in an imported file. Range is then that of the import.
	Cause *Location
}

// Diagnostics returns the errors in the document and in what it imports, in the order of their files and places.
// Beside a syntax error it leaves out the errors of names and types that may follow from that.
func (d *Document) Diagnostics() (list []Diagnostic) {
	for _, err := range d.analysis.Errors {
		if d.concerns(err) {
			list = append(list, d.diagnostic(err))
		}
	}
	return list
}

func (d *Document) diagnostic(err *diagnostic.Error) (shown Diagnostic) {
	shown.Message = err.Message
	shown.Range, shown.Cause = d.Place(err.At)
	if shown.Cause != nil {
		at := err.At
		at.File = path.Base(at.File)
		shown.Message = (&diagnostic.Error{At: at, Message: err.Message}).Error()
	}
	return shown
}

// Place says where to show a position that the compiler gives, as in a run-time error. For one in an imported
// file it returns the range of the import, and the position's own place. An unknown one is at the file's start.
func (d *Document) Place(at system.Position) (shown Range, cause *Location) {
	switch {
	case d.texts[at.File] == nil:
		return Range{}, nil
	case at.File == d.name:
		return d.own().rangeOf(at), nil
	}
	if imported, ok := d.importOf(at.File); ok {
		shown = d.own().rangeOf(imported)
	}
	return shown, new(d.locate(at))
}

// importOf returns the document's import that leads to another file.
func (d *Document) importOf(name string) (at system.Position, found bool) {
	for file := d.analysis.Files[name]; file != nil; file = d.analysis.Files[file.ImportedAt.File] {
		if file.ImportedAt.File == d.name {
			return file.ImportedAt, true
		}
	}
	return at, false
}

// errorOf returns the error behind a diagnostic in the document's own file, or nil.
func (d *Document) errorOf(shown Diagnostic) *diagnostic.Error {
	i := slices.IndexFunc(d.analysis.Errors, func(err *diagnostic.Error) bool {
		return err.At.File == d.name && err.Message == shown.Message && d.own().rangeOf(err.At) == shown.Range
	})
	if i < 0 {
		return nil
	}
	return d.analysis.Errors[i]
}
