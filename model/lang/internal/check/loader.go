package check

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// The limits on a spec with all that it imports. A module counts each time that it is imported.
// Parsing and checking take no context, so maxText keeps them to about a second.
const (
	maxFiles = 100
	maxText  = 2 << 20
)

// A library is what the loaders of a spec and of its modules share.
type library struct {
	readFile     func(name string) ([]byte, error)
	reading      map[string]bool // the files whose imports are being read
	files, bytes int
	sources      []system.Source
	parsed       map[string]*File
	// errors has those of syntax and of imports. With any, the trees have holes, and only editors check them.
	errors       diagnostic.List
	failedImport bool
}

// A File is a spec's file, or one that it imports.
type File struct {
	system.Source
	*syntax.File
	// ImportedAt is the path in the first import that leads to the file. It is zero for the spec's own.
	ImportedAt system.Position
}

// A loader reads the files that share one set of names: a spec or a module, with what it imports without "as".
type loader struct {
	*library
	own      string // the first file
	finished map[string]bool
	decls    []syntax.Decl // with each file in the place of its first import
	enums    []*syntax.Expr
	modules  map[*syntax.Import]*loader
}

func newLoader(shared *library) *loader {
	return &loader{library: shared, finished: map[string]bool{}, modules: map[*syntax.Import]*loader{}}
}

// loadFrom reads a spec and its imports. It fails only if the spec itself cannot be read.
func loadFrom(name string, read func(name string) ([]byte, error)) (*loader, error) {
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	l := newLoader(&library{readFile: read, reading: map[string]bool{}, parsed: map[string]*File{}, bytes: len(data)})
	l.add(l.parse(name, data, system.Position{}))
	return l, nil
}

func (l *library) read(name string) ([]byte, error) {
	data, err := l.readFile(name)
	l.bytes += len(data)
	if l.bytes > maxText {
		return nil, fmt.Errorf("%s is too large: a spec and its imports may have %d MiB in all", name, maxText>>20)
	}
	return data, err
}

// parse parses each file once, however often it is imported.
func (l *library) parse(name string, data []byte, importedAt system.Position) *File {
	if l.parsed[name] != nil {
		return l.parsed[name]
	}
	source, undecoded := syntax.Decode(name, data)
	source.Name = name
	tree, err := syntax.Parse(source)
	if list, ok := errors.AsType[diagnostic.List](cmp.Or(undecoded, err)); ok {
		l.errors = append(l.errors, list...)
	}
	l.sources = append(l.sources, source)
	l.parsed[name] = &File{Source: source, File: tree, ImportedAt: importedAt}
	return l.parsed[name]
}

func (l *loader) add(file *File) {
	name := path.Clean(file.Name)
	l.reading[name] = true
	l.include(file.Name, file.File)
	l.reading[name] = false
	l.finished[name] = true
}

// include takes the declarations of a file, or of a module that is written in one.
func (l *loader) include(name string, tree *syntax.File) {
	l.own = cmp.Or(l.own, name)
	l.files++
	l.enums = append(l.enums, tree.Enums...)
	for _, decl := range tree.Decls {
		if imported, ok := decl.(*syntax.Import); ok {
			l.follow(name, imported)
		} else {
			l.decls = append(l.decls, decl)
		}
	}
}

func (l *loader) follow(from string, imported *syntax.Import) {
	name, into := ImportedFile(from, imported), l
	if imported.As.Text != "" {
		into = newLoader(l.library)
		l.modules[imported] = into
		l.decls = append(l.decls, imported)
	}
	switch {
	case imported.Body == nil && !isRelative(imported.Path):
		l.refuse(imported, "an import is a path from this file's folder, with / between its parts")
	case into.finished[name]:
	case imported.Body == nil && l.reading[name]:
		l.refuse(imported, "import cycle: %s imports itself through this line", name)
	case l.files >= maxFiles:
		l.refuse(imported, "a spec is limited to %d files", maxFiles)
	case imported.Body != nil:
		into.include(from, imported.Body)
		l.refuseTests(imported.Body)
	default:
		if data, err := l.read(name); err != nil {
			l.refuse(imported, "cannot import: %v", err)
		} else {
			into.add(l.parse(name, data, imported.At))
		}
	}
}

// ImportedFile returns the name of the file that an import in another file stands for.
func ImportedFile(from string, imported *syntax.Import) string {
	return path.Join(path.Dir(from), imported.Path)
}

func (l *library) refuse(imported *syntax.Import, format string, args ...any) {
	l.failedImport = true
	l.report(imported.At, format, args...)
}

// refuseTests reports those of a module that is written in place. It has no file of its own to give to mc test.
func (l *library) refuseTests(module *syntax.File) {
	for _, decl := range module.Decls {
		if test, ok := decl.(*syntax.Test); ok {
			l.report(test.At, "a test in a module would never run; move the module to a file, and import that with as")
		}
	}
}

// report gives a place one error, however often its file is imported.
func (l *library) report(at system.Position, format string, args ...any) {
	known := func(err *diagnostic.Error) bool { return err.At == at }
	if len(l.errors) <= maxErrors && !slices.ContainsFunc(l.errors, known) {
		l.errors = append(l.errors, diagnostic.At(l.sources, at, format, args...)...)
	}
}

// broken reports whether a declaration has a syntax error inside.
func (l *library) broken(d syntax.Decl) bool {
	if len(l.errors) == 0 {
		return false
	}
	file := l.parsed[d.Position().File]
	return file != nil && file.Damage.Broken[d]
}

// isRelative reports whether a path in a spec means the same on every machine.
func isRelative(name string) bool {
	return name != "" && !path.IsAbs(name) && !strings.Contains(name, `\`)
}

// readOnce is read, but gives a file that is a source already the text that it had.
func (l *library) readOnce(name string) ([]byte, error) {
	for _, source := range l.sources {
		if source.Name == name {
			return []byte(source.Text), nil
		}
	}
	return l.read(name)
}
