package analysis

import (
	"bytes"
	"path"
	"slices"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
)

// maxTries limits the importers in which a file is checked when it is opened, which happens at every keystroke.
const maxTries = 4

// inBestImporter returns the document as part of the importer in which it has the fewest errors, or else itself.
func (d *Document) inBestImporter() *Document {
	isTest := func(decl syntax.Decl) bool { _, ok := decl.(*syntax.Test); return ok }
	if d.unresolved() == 0 || slices.ContainsFunc(d.analysis.Files[d.name].Decls, isTest) {
		return d
	}
	best, importers := d, d.newSpecs().importers(d.name)
	for _, root := range importers[:min(len(importers), maxTries)] {
		hosted, err := open(d.name, root, Files{Read: d.read})
		if err != nil || hosted.analysis.Files[d.name] == nil || hosted.unresolved() >= best.unresolved() {
			continue
		}
		hosted.files = d.files
		best = hosted
		if best.unresolved() == 0 {
			break
		}
	}
	return best
}

// unresolved counts the errors of names and types in the document and in what it imports.
func (d *Document) unresolved() (count int) {
	for _, err := range d.analysis.Unresolved {
		if d.concerns(err) {
			count++
		}
	}
	return count
}

// concerns reports whether an error is in the document or in what it imports, and not in its importer.
func (d *Document) concerns(err *diagnostic.Error) bool {
	_, imported := d.importOf(err.At.File)
	return d.root == d.name || err.At.File == d.name || imported
}

// specs has the texts of Files.Specs, and of the files that a document was read with.
type specs struct {
	names []string // sorted
	data  map[string][]byte
}

func (d *Document) newSpecs() specs {
	s := specs{data: map[string][]byte{}}
	for name := range d.analysis.Files {
		s.names = append(s.names, name)
	}
	if d.files.Specs != nil {
		for _, name := range d.files.Specs() {
			s.names = append(s.names, path.Clean(name))
		}
	}
	slices.Sort(s.names)
	s.names = slices.Compact(s.names)
	for _, name := range s.names {
		if data, err := d.read(name); err == nil {
			s.data[name] = data
		}
	}
	return s
}

// importers returns the specs that import a file, directly or not. Those that nothing imports come first.
func (s specs) importers(name string) []string {
	var outermost, inner []string
	found, seen := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(found); i++ {
		imported := false
		for _, other := range s.names {
			if !s.imports(other, found[i]) {
				continue
			}
			imported = true
			if !seen[other] {
				seen[other] = true
				found = append(found, other)
			}
		}
		if i > 0 && imported {
			inner = append(inner, found[i])
		} else if i > 0 {
			outermost = append(outermost, found[i])
		}
	}
	return append(outermost, inner...)
}

func (s specs) imports(importer, name string) bool {
	// Most files are ruled out without parsing. Decoding may change any text that is not ASCII.
	data, base := s.data[importer], path.Base(name)
	if isASCII([]byte(base)) && !bytes.Contains(data, []byte(base)) && !newText(data).utf16 {
		return false
	}
	source, err := syntax.Decode(importer, data)
	if err != nil {
		return false
	}
	file, _ := syntax.Parse(source) // a file with errors still has imports
	for decl := range file.Extents {
		if imported, ok := decl.(*syntax.Import); ok && check.ImportedFile(importer, imported) == name {
			return true
		}
	}
	return false
}

func isASCII(data []byte) bool {
	return !slices.ContainsFunc(data, func(b byte) bool { return b >= 0x80 })
}
