package rewrite

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/system"
)

// IncludeImports returns the first source with each imported file in the place of its import.
// The sources are those of a spec without errors.
func IncludeImports(sources []system.Source) (string, error) {
	return includer{sources, map[string]bool{}}.include(sources[0], true)
}

// An includer joins the files that share one set of names.
type includer struct {
	sources  []system.Source
	included map[string]bool // a file that is imported twice counts once
}

func (in includer) include(source system.Source, keepTests bool) (string, error) {
	d, err := newDraft(source)
	if err != nil {
		return "", err
	}
	if err := in.edit(d, d.file.Decls, keepTests); err != nil {
		return "", err
	}
	return d.result()
}

func (in includer) edit(d *draft, decls []syntax.Decl, keepTests bool) (err error) {
	for _, decl := range decls {
		switch decl := decl.(type) {
		case *syntax.Test:
			if !keepTests { // they are about their own file alone
				d.removeItem(d.whole(decl))
			}
		case *syntax.Import:
			err = in.replaceImport(d, decl)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in includer) replaceImport(d *draft, decl *syntax.Import) error {
	isModule := decl.As.Text != ""
	if isModule {
		in.included = map[string]bool{}
	}
	if decl.Body != nil {
		return in.edit(d, decl.Body.Decls, true)
	}
	whole, name := d.whole(decl), path.Join(path.Dir(d.Name), decl.Path)
	if in.included[name] {
		d.removeItem(whole)
		return nil
	}
	in.included[name] = true
	i := slices.IndexFunc(in.sources, func(source system.Source) bool { return source.Name == name })
	text, err := in.include(in.sources[i], false)
	if err != nil {
		return err
	}
	text = strings.TrimSpace(text)
	if isModule {
		heading := d.textOf(stretch{d.tokens.First(decl.As), whole.last})
		d.replace(whole, fmt.Sprintf("\nmodule %s {\n%s\n}\n", heading, text))
	} else {
		d.replace(whole, fmt.Sprintf("\n// ---- from %[1]s ----\n\n%s\n\n// ---- end of %[1]s ----\n", decl.Path, text))
	}
	return nil
}
