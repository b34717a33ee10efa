package lsp

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/mc/mc/model/lang/analysis"
)

// A snapshot is the analysis of a document, with the files as it read them. Offsets in its answers
// refer to those texts, whatever has happened to the files since.
type snapshot struct {
	*analysis.Document
	workspace *workspace
	name      string
	files     readings
	texts     map[string]*text
	// near has the specs among which an importer was looked for, if one was.
	near []string
}

// A reading is the content of a file, or the reason why it could not be read.
type reading struct {
	content string
	err     error
}

// analyse takes a snapshot. Importers of the document are looked for among the specs.
func (w *workspace) analyse(name string, specs func() []string) (*snapshot, error) {
	s := &snapshot{workspace: w, name: name, files: readings{}, texts: map[string]*text{}}
	read := func(name string) ([]byte, error) {
		file := s.read(name)
		return []byte(file.content), file.err
	}
	var err error
	s.Document, err = analysis.Open(name, analysis.Files{Read: read, ReadOnly: w.isReadOnly, Specs: specs})
	return s, err
}

func (s *snapshot) read(name string) reading {
	file, known := s.files[name]
	if !known {
		file.content, file.err = s.workspace.read(name)
		s.files[name] = file
	}
	return file
}

// uses reports whether the analysis depends on a file, which may be one that was missing.
func (s *snapshot) uses(name string) bool {
	_, used := s.files[name]
	return used
}

// current reports whether every file still reads as it did, and no possible importer has come or gone.
func (s *snapshot) current() bool {
	for name, then := range s.files {
		content, err := s.workspace.read(name)
		if content != then.content || (err == nil) != (then.err == nil) {
			return false
		}
	}
	return s.near == nil || slices.Equal(s.near, s.workspace.specsNear(s.name))
}

// unsavedImports returns the imports for which mc check would read another text than the editor has.
func (s *snapshot) unsavedImports() []string {
	return slices.DeleteFunc(s.Files()[1:], s.workspace.isSaved)
}

func (s *snapshot) text(name string) *text {
	if s.texts[name] == nil {
		s.texts[name] = newText(s.read(name).content)
	}
	return s.texts[name]
}

// offset and rangeOf are for the document itself.
func (s *snapshot) offset(p protocol.Position) int          { return s.text(s.name).offset(p) }
func (s *snapshot) rangeOf(r analysis.Range) protocol.Range { return s.text(s.name).rangeOf(r) }

func (s *snapshot) location(l analysis.Location) protocol.Location {
	return protocol.Location{URI: s.workspace.uriOf(l.File), Range: s.text(l.File).rangeOf(l.Range)}
}

// frozen returns the files for another goroutine to read.
func (s *snapshot) frozen() fs.FS { return maps.Clone(s.files) }

// readings are files by name. As an fs.FS they offer only what loading a spec needs.
type readings map[string]reading

func (r readings) Open(name string) (fs.File, error) {
	file, known := r[name]
	if !known {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return openReading{strings.NewReader(file.content)}, file.err
}

type openReading struct{ *strings.Reader }

func (openReading) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (openReading) Close() error               { return nil }
