package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// maxFiles limits a spec with all that it imports. A module counts each time that it is imported.
const maxFiles = 100

// A library is what the loaders of a spec and of its modules share.
type library struct {
	read    func(name string) ([]byte, error)
	reading map[string]bool // the files whose imports are being read
	files   int
	sources []system.Source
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

func (l *loader) add(name string, data []byte) error {
	source, err := syntax.Decode(name, data)
	if err != nil {
		return err
	}
	file, err := syntax.Parse(source)
	if err != nil {
		return err
	}
	l.own = cmp.Or(l.own, name)
	l.files++
	if !slices.Contains(l.sources, source) {
		l.sources = append(l.sources, source)
	}
	l.enums = append(l.enums, file.Enums...)
	l.reading[path.Clean(name)] = true
	for _, decl := range file.Decls {
		if imported, ok := decl.(*syntax.Import); !ok {
			l.decls = append(l.decls, decl)
		} else if err := l.follow(name, imported); err != nil {
			return err
		}
	}
	l.reading[path.Clean(name)] = false
	l.finished[path.Clean(name)] = true
	return nil
}

func (l *loader) follow(from string, imported *syntax.Import) error {
	name, into := path.Join(path.Dir(from), imported.Path), l
	if imported.As.Text != "" {
		into = newLoader(l.library)
		l.modules[imported] = into
		l.decls = append(l.decls, imported)
	}
	switch {
	case !isRelative(imported.Path):
		return diagnostic.At(l.sources, imported.At,
			"an import is a path from this file's folder, with / between its parts")
	case into.finished[name]:
		return nil
	case l.reading[name]:
		return diagnostic.At(l.sources, imported.At, "import cycle: %s imports itself through this line", name)
	case l.files == maxFiles:
		return diagnostic.At(l.sources, imported.At, "a spec is limited to %d files", maxFiles)
	}
	data, err := l.read(name)
	if err != nil {
		return diagnostic.At(l.sources, imported.At, "cannot import: %v", err)
	}
	return into.add(name, data)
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
