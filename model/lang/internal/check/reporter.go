package check

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/mc/mc/model/lang/internal/diagnostic"
	"github.com/mc/mc/model/lang/internal/habit"
	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

const maxErrors = diagnostic.MaxErrors

// A reporter collects the errors in some sources.
type reporter struct {
	sources []system.Source
	errors  diagnostic.List
	note    string // added to each error
	// last is what the latest errorf has noted, or nil.
	last *diagnostic.Error
}

// errorf notes an error once, though a handler is checked for each kind of sender.
func (r *reporter) errorf(at system.Position, format string, args ...any) {
	r.last = nil
	if len(r.errors) > maxErrors {
		return
	}
	err := diagnostic.At(r.sources, at, format, args...)[0]
	if !slices.ContainsFunc(r.errors, func(old *diagnostic.Error) bool { return old.At == at }) {
		err.Message += r.note
		r.errors = append(r.errors, err)
		r.last = err
	}
}

// again notes an error that was made elsewhere.
func (r *reporter) again(err *diagnostic.Error) {
	r.errorf(err.At, "%s", err.Message)
	if err.Repair != nil {
		r.mend(err.Repair.At, err.Repair.Text)
	}
}

// mend gives the error that was just noted its repair. It returns what fail does.
func (r *reporter) mend(at system.Position, text string) *typed.Expr {
	if r.last != nil {
		r.last.Repair = &diagnostic.Repair{At: at, Text: text}
	}
	return bad()
}

// failWithRepair is fail for a message that ends with the text to write instead.
func (r *reporter) failWithRepair(at system.Position, problem, text string) *typed.Expr {
	r.errorf(at, "%s; write %s", problem, text)
	return r.mend(at, text)
}

// fail notes an error and returns an expression that causes no further ones.
func (r *reporter) fail(at system.Position, format string, args ...any) *typed.Expr {
	r.errorf(at, format, args...)
	return bad()
}

// suggest names the nearest of some known names. Past maxErrors it saves the search, as the error is not shown.
func (r *reporter) suggest(name string, known iter.Seq[string]) string {
	if len(r.errors) > maxErrors {
		return ""
	}
	return spelling.Suggest(name, slices.Collect(known))
}

func keysOf[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

func (r *reporter) report() diagnostic.List {
	slices.SortStableFunc(r.errors, func(a, b *diagnostic.Error) int { return r.compare(a.At, b.At) })
	return r.errors.Shortened()
}

func (r *reporter) compare(a, b system.Position) int {
	file := func(at system.Position) int {
		return slices.IndexFunc(r.sources, func(s system.Source) bool { return s.Name == at.File })
	}
	return cmp.Or(file(a)-file(b), a.Line-b.Line, a.Column-b.Column)
}

// unique adds name to seen, or reports that it is there.
func (r *reporter) unique(seen map[string]syntax.Span, what string, name syntax.Span) bool {
	if first, ok := seen[name.Text]; ok {
		r.errorf(name.At, "%s %s is given twice; the first is at %s", what, name.Text, first.At)
		return false
	}
	seen[name.Text] = name
	return true
}

// plural is "1 field" or "2 fields".
func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// failOrExplain is fail for a mistake that may be a habit from another language.
func (r *reporter) failOrExplain(at system.Position, format string, args ...any) *typed.Expr {
	if len(r.errors) > maxErrors {
		return bad()
	}
	err := diagnostic.At(r.sources, at, format, args...)[0]
	habit.Explain(err)
	r.again(err)
	return bad()
}

// choice returns the index of word among choices, or reports it and returns 0.
func (c *checker) choice(what string, word syntax.Span, choices []string) int {
	c.offerWords(word, choices)
	i := slices.Index(choices, word.Text)
	if i < 0 {
		c.errorf(word.At, "unknown %s %q%s", what, word.Text, spelling.Choices(word.Text, choices))
	}
	return max(i, 0)
}
