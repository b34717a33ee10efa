// Package check resolves the names and checks the types of a spec, which gives
// its typed tree. It evaluates nothing.
package check

import (
	"sync"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
)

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
	l, err := loadFrom(name, read)
	if err != nil {
		return nil, err
	}
	if len(l.errors) > 0 {
		return nil, (&reporter{sources: l.sources, errors: l.errors}).report()
	}
	c := newChecker(l.sources)
	c.checkSpec(l)
	if len(c.errors) > 0 {
		return nil, c.report()
	}
	c.spec.Sources = l.sources // now with the files of topologies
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
	child.allowEnabled = true
	e := child.withFullType(child.expr(parsed, nil))
	child.refuseNewStrings()
	if len(child.errors) > 0 {
		return nil, child.report()
	}
	return e, nil
}
