package check

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// An Analysis is what an editor needs of a spec, which may have errors. It has no typed tree, so nothing can run it.
type Analysis struct {
	*Index
	Files map[string]*File
	// Errors has those of syntax and imports, and then those of names and types that cannot follow from them.
	Errors diagnostic.List
	// Unresolved has all errors of names and types, even if they may follow from others.
	Unresolved diagnostic.List
}

// Analyze is Load for editors: it checks as much as could be parsed, and keeps what it has resolved.
// It fails only if the spec itself cannot be read.
func Analyze(name string, read func(name string) ([]byte, error)) (*Analysis, error) {
	l, err := loadFrom(name, read)
	if err != nil {
		return nil, err
	}
	c := newChecker(l.sources)
	c.index = newIndex()
	c.checkSpec(l)
	a := &Analysis{Index: c.index, Files: l.parsed, Unresolved: c.errors}
	shown := reporter{sources: l.sources, errors: slices.Concat(l.errors, a.trusted(l, c.errors))}
	a.Errors = shown.report()
	return a, nil
}

// trusted returns the errors of names and types that would stand if the syntax errors were mended.
func (a *Analysis) trusted(l *loader, found diagnostic.List) diagnostic.List {
	if len(l.errors) == 0 {
		return found
	}
	own := a.Files[l.own]
	// An import that failed, or an error in one, may take any name away.
	elsewhere := func(err *diagnostic.Error) bool { return err.At.File != l.own }
	if own.Damage.Widespread || l.failedImport || slices.ContainsFunc(l.errors, elsewhere) {
		return nil
	}
	var unsure []system.Position
	for d := range own.Damage.Broken {
		unsure = append(unsure, own.Extents[d].At)
	}
	for _, d := range a.doubtful {
		unsure = append(unsure, a.Files[d.Position().File].Extents[d].At)
	}
	return slices.DeleteFunc(slices.Clone(found), func(err *diagnostic.Error) bool {
		inside := func(extent system.Position) bool {
			return extent.File == err.At.File && extent.Line <= err.At.Line && err.At.Line <= extent.EndLine
		}
		return slices.ContainsFunc(unsure, inside) || own.Damage.Skipped[firstWord(err)]
	})
}

// firstWord returns the name at which an error starts, or "".
func firstWord(err *diagnostic.Error) string {
	line := []rune(err.Line)
	rest := string(line[min(max(err.At.Column-1, 0), len(line)):])
	return strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, syntax.InWord))
}
