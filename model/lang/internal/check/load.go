// Package check resolves the names and checks the types of a spec, which gives
// its typed tree. It evaluates nothing.
package check

import (
	"path"
	"strings"
	"sync"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// maxFiles limits a spec with all that it imports.
const maxFiles = 100

// Checked is a spec without errors. Its methods are safe for concurrent use.
type Checked struct {
	Spec *typed.Spec

	mutex   sync.Mutex
	checker *checker
}

// Load checks the spec in the named file. Imports are slash-separated paths from
// the importing file's folder. The error is read's if the spec itself cannot be
// read, and otherwise a diagnostic.List.
func Load(name string, read func(name string) ([]byte, error)) (*Checked, error) {
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	l := &loader{read: read, finished: map[string]bool{}}
	if err := l.add(name, data); err != nil {
		return nil, err
	}
	c := newChecker(l.sources)
	c.checkSpec(l)
	if len(c.errors) > 0 {
		return nil, c.report()
	}
	return &Checked{Spec: c.spec, checker: c}, nil
}

// Expression checks text as a top-level expression over one state.
func (c *Checked) Expression(text string) (*typed.Expr, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	source, err := syntax.Decode("expression", []byte(text))
	if err != nil {
		return nil, err
	}
	parsed, err := syntax.ParseExpr(source)
	if err != nil {
		return nil, err
	}
	child := c.checker.forText(source)
	e := child.withFullType(child.expr(parsed, nil))
	if len(child.errors) > 0 {
		return nil, child.report()
	}
	return e, nil
}

type loader struct {
	read     func(name string) ([]byte, error)
	finished map[string]bool // false while a file's imports are being read
	sources  []system.Source
	decls    []syntax.Decl // with each file in the place of its first import
	enums    []*syntax.Expr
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
	l.sources = append(l.sources, source)
	l.enums = append(l.enums, file.Enums...)
	l.finished[path.Clean(name)] = false
	for _, decl := range file.Decls {
		if imported, ok := decl.(*syntax.Import); !ok {
			l.decls = append(l.decls, decl)
		} else if err := l.follow(name, imported); err != nil {
			return err
		}
	}
	l.finished[path.Clean(name)] = true
	return nil
}

func (l *loader) follow(from string, imported *syntax.Import) error {
	name := path.Join(path.Dir(from), imported.Path)
	finished, seen := l.finished[name]
	switch {
	case imported.Path == "" || path.IsAbs(imported.Path) || strings.Contains(imported.Path, `\`):
		return diagnostic.At(l.sources, imported.At,
			"an import is a path from this file's folder, with / between its parts")
	case finished:
		return nil
	case seen:
		return diagnostic.At(l.sources, imported.At, "import cycle: %s imports itself through this line", name)
	case len(l.sources) == maxFiles:
		return diagnostic.At(l.sources, imported.At, "a spec is limited to %d files", maxFiles)
	}
	data, err := l.read(name)
	if err != nil {
		return diagnostic.At(l.sources, imported.At, "cannot import: %v", err)
	}
	return l.add(name, data)
}
