package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mc/mc/model/lang/internal/check"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

func comparePositions(a, b system.Position) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

func (d *Document) sortedNames() map[string][]system.Position {
	all := slices.AppendSeq(slices.Collect(maps.Keys(d.analysis.Symbols)), maps.Keys(d.analysis.Uses))
	slices.SortFunc(all, comparePositions)
	byFile := map[string][]system.Position{}
	for _, at := range slices.Compact(all) {
		byFile[at.File] = append(byFile[at.File], at)
	}
	return byFile
}

// nameAt returns the name that touches an offset, and its declaration.
func (d *Document) nameAt(offset int) (at system.Position, symbol check.Symbol, found bool) {
	at, found = d.own().touching(d.names()[d.name], offset)
	if !found {
		return at, symbol, false
	}
	symbol, found = d.analysis.Symbols[cmp.Or(d.analysis.Uses[at], at)]
	return at, symbol, found
}

// Definition returns the declaration of the name at an offset. On the path of an import it
// returns the start of that file.
func (d *Document) Definition(offset int) (Location, bool) {
	if _, symbol, found := d.nameAt(offset); found {
		return d.locate(symbol.At), true
	}
	for decl := range d.analysis.Files[d.name].Extents {
		imported, ok := decl.(*syntax.Import)
		if !ok || imported.Body != nil {
			continue
		}
		name := check.ImportedFile(d.name, imported)
		if _, on := d.own().touching([]system.Position{imported.At}, offset); on && d.texts[name] != nil {
			return Location{File: name}, true
		}
	}
	return Location{}, false
}

// References returns the declaration of the name at an offset, and then its uses, also in those of
// Files.Specs that share a file with it. Declarations that must be spelt alike count as one, such as a
// member of two enums that are written alike.
func (d *Document) References(offset int) []Location {
	at, symbol, found := d.nameAt(offset)
	if !found {
		return nil
	}
	declaration := d.locate(symbol.At)
	others := slices.DeleteFunc(d.search(at).locations(), func(l Location) bool { return l == declaration })
	return append([]Location{declaration}, others...)
}

// A search finds a name in every spec that has it. An imported file is part of several specs, and
// each may tie the name to further ones.
type search struct {
	from  *Document
	specs specs
	// opened has the specs by name, with nil for one that cannot be read.
	opened map[string]*Document
	found  map[system.Position]Location
	// files has those in which the name was found.
	files map[string]bool
}

func (d *Document) search(at system.Position) *search {
	s := &search{
		from: d, specs: d.newSpecs(), opened: map[string]*Document{d.root: d},
		found: map[system.Position]Location{at: d.locate(at)}, files: map[string]bool{},
	}
	for known := 0; known < len(s.found); {
		known = len(s.found)
		for _, at := range slices.Collect(maps.Keys(s.found)) {
			s.openAround(at.File)
		}
		for _, spec := range s.documents() {
			s.extend(spec)
		}
	}
	return s
}

// openAround opens a file and its importers. The file itself is opened for its tests, which importers skip.
func (s *search) openAround(name string) {
	if s.files[name] {
		return
	}
	s.files[name] = true
	for _, root := range append(s.specs.importers(name), name) {
		if _, tried := s.opened[root]; !tried {
			s.opened[root], _ = open(root, root, Files{Read: s.from.read})
		}
	}
}

// extend adds the names that one spec ties to those found.
func (s *search) extend(spec *Document) {
	done := map[system.Position]bool{}
	for _, at := range slices.Collect(maps.Keys(s.found)) {
		if done[at] || !spec.analysis.Has(at) {
			continue
		}
		for _, tied := range spec.analysis.Tied(at) {
			done[tied] = true
			s.found[tied] = spec.locate(tied)
		}
	}
}

func (s *search) documents() (list []*Document) {
	for _, root := range slices.Sorted(maps.Keys(s.opened)) {
		if s.opened[root] != nil {
			list = append(list, s.opened[root])
		}
	}
	return list
}

// locations returns what was found, in order.
func (s *search) locations() (list []Location) {
	for _, at := range slices.SortedFunc(maps.Keys(s.found), comparePositions) {
		list = append(list, s.found[at])
	}
	return list
}
