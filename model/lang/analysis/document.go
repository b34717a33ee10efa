// Package analysis answers an editor's questions about a spec: what is wrong with it, what a
// name means, where it is used and what may be typed next. The spec may have errors, and be half typed.
//
// It knows no protocol and no file system. The caller supplies the files, and places are
// offsets in their bytes.
package analysis

import (
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/system"
)

// Files is the caller's view of the files. Their names are clean, slash-separated paths.
type Files struct {
	// Read returns a file as the user sees it, with any unsaved changes.
	Read func(name string) ([]byte, error)
	// ReadOnly reports whether Rename must leave a file alone. It may be nil.
	ReadOnly func(name string) bool
	// Specs lists the specs among which to look for those that import a file. It may be nil.
	Specs func() []string
}

// A Range is a stretch of the bytes that Files.Read returned, with any byte order mark and carriage
// returns. The end is exclusive. In a UTF-16 file it counts the bytes of the text as UTF-8.
type Range struct{ Start, End int }

// A Location is a range in a file.
type Location struct {
	File string
	Range
}

// An Edit puts a text in the place of a range.
type Edit struct {
	Location
	Text string
}

// A Document is a file as it was when it was opened, with what it imports. It is safe for concurrent
// use if its Files are. Its methods take an offset outside the file for the nearest one inside.
type Document struct {
	name  string
	files Files
	// root is the spec that was checked: this file, or an importer whose names it needs.
	root     string
	analysis *check.Analysis
	// texts has every file that was asked for. One that could not be read is nil.
	texts map[string]*text
	// names has the positions of all that the checker resolved, by file and in order.
	names func() map[string][]system.Position
}

// Open reads a file and what it imports, and checks them. It fails only if the file itself cannot be read.
//
// A file that is written to be imported may use the names of its importer. If a file without tests has
// errors of names or types, and fewer as part of one of Files.Specs, it is read as part of that.
func Open(name string, files Files) (*Document, error) {
	name = path.Clean(name)
	alone, err := open(name, name, files)
	if err != nil {
		return nil, err
	}
	return alone.inBestImporter(), nil
}

func open(name, root string, files Files) (*Document, error) {
	d := &Document{name: name, root: root, files: files, texts: map[string]*text{}}
	var err error
	d.analysis, err = check.Analyze(root, func(name string) ([]byte, error) {
		if known := d.texts[name]; known != nil {
			return known.data, nil
		}
		data, err := files.Read(name)
		d.texts[name] = nil
		if err == nil {
			d.texts[name] = newText(data)
		}
		return data, err
	})
	if err != nil {
		return nil, err
	}
	d.names = sync.OnceValue(d.sortedNames)
	return d, nil
}

// Files returns the document's name, and then those of the other files that were read for it, or that
// could not be. A change to any of them outdates the document.
func (d *Document) Files() []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(d.texts)), func(name string) bool { return name == d.name })
	return append([]string{d.name}, others...)
}

// read is Files.Read, but gives the document's own files as they were when it was opened.
func (d *Document) read(name string) ([]byte, error) {
	if known := d.texts[name]; known != nil {
		return known.data, nil
	}
	return d.files.Read(name)
}

// edited returns the document as it would be after some edits, which are in order and do not overlap.
func (d *Document) edited(edits []Edit) (*Document, error) {
	return open(d.name, d.root, Files{Read: func(name string) ([]byte, error) {
		data, err := d.read(name)
		if err != nil || !slices.ContainsFunc(edits, func(e Edit) bool { return e.File == name }) {
			return data, err
		}
		return newText(data).apply(name, edits), nil
	}})
}

func (d *Document) own() *text { return d.texts[d.name] }

func (d *Document) locate(at system.Position) Location {
	return Location{at.File, d.texts[at.File].rangeOf(at)}
}
