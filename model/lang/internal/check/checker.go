package check

import (
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// A checker gives the declarations of one spec or module their types.
type checker struct {
	spec *typed.Spec
	*scope

	reporter

	entities   []*entity // in source order
	top        *process
	processes  map[*typed.Process]*process
	messages   map[string]*typed.Message // by the names of their types
	objects    []*object
	operations []*entity // as in typed.Spec
	enumerations
	strings *stringSet
	modules
	verdicts map[string]syntax.Span // the names that a test can judge
	actions  map[string]bool        // of all processes
	asserts  []syntax.Span
	// terminates says that the property being checked uses the word.
	terminates bool

	// index is nil unless an editor has asked.
	index *Index

	memo
	depth int // of the checker's own recursion
}

func newChecker(sources []system.Source) *checker {
	top := &process{Process: &typed.Process{}, names: map[string]*entity{}}
	return &checker{
		spec:         &typed.Spec{Sources: sources, Top: top.Process},
		scope:        &scope{owner: top},
		reporter:     reporter{sources: sources},
		top:          top,
		processes:    map[*typed.Process]*process{},
		messages:     map[string]*typed.Message{},
		enumerations: newEnumerations(),
		strings:      &stringSet{},
		verdicts:     map[string]syntax.Span{},
		actions:      map[string]bool{},
		memo:         newMemo(),
	}
}

// forText returns a checker for text from outside the finished spec, such as a flag's.
func (c *checker) forText(source system.Source) *checker {
	child := *c
	child.scope = &scope{owner: c.top}
	child.sources = []system.Source{source}
	child.memo = newMemo()
	child.strings = &stringSet{outer: c.strings}
	return &child
}
