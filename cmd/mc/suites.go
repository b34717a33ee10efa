package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
	"github.com/mc/mc/specs"
)

// A loadedSpec is a source with its spec, or with the reason why there is none.
type loadedSpec struct {
	source
	spec *lang.Spec
	err  error
	// named says that an argument names this very file, and not just its folder.
	named bool
}

// loadAll loads each spec that the patterns name, once. After the context has ended,
// the rest have its error. The error returned is that of the patterns that are wrong.
func loadAll(ctx context.Context, patterns []string) (all []loadedSpec, wrong error) {
	indices := map[source]int{} // into all
	for _, pattern := range patterns {
		sources, err := expand(ctx, pattern)
		if err != nil && errors.Is(err, ctx.Err()) {
			all = append(all, loadedSpec{source: source{name: pattern}, err: err})
		} else if err != nil {
			wrong = errors.Join(wrong, errors.New(report.Defuse(err.Error())))
		}
		for _, found := range sources {
			if _, seen := indices[found]; !seen {
				indices[found] = len(all)
				loaded := loadedSpec{source: found, err: ctx.Err()}
				if loaded.err == nil {
					loaded.spec, loaded.err = found.load(ctx)
				}
				all = append(all, loaded)
			}
			if found.name == filepath.Clean(pattern) {
				all[indices[found]].named = true
			}
		}
	}
	return all, wrong
}

// mayDeclareTest guesses whether a file has tests, when it does not load by itself.
var mayDeclareTest = regexp.MustCompile(`\btest\s*"`)

// withoutImports leaves out the files that have no tests and that another spec
// imports. They are judged as part of that spec, and need not make sense alone.
// A file that the user named stays if it loads, since the user asked for its verdict.
func withoutImports(all []loadedSpec) []loadedSpec {
	texts := map[string]string{} // of the imports, by absolute path
	for _, loaded := range all {
		if loaded.err == nil && loaded.embedded == "" {
			for _, imported := range loaded.spec.Sources()[1:] {
				texts[absolute(imported.Name)] = imported.Text
			}
		}
	}
	return slices.DeleteFunc(all, func(loaded loadedSpec) bool {
		text, imported := texts[absolute(loaded.name)]
		if loaded.err != nil {
			return imported && !mayDeclareTest.MatchString(text)
		}
		return imported && !loaded.named && len(loaded.spec.Tests()) == 0
	})
}

func absolute(name string) string {
	path, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	return path
}

// suitesOf returns a suite for each spec, with a blank result for each of its tests
// that run selects, and all those tests in order.
func suitesOf(ctx context.Context, all []loadedSpec, run *regexp.Regexp) (suites []*report.Suite, tests []lang.Test) {
	for _, loaded := range all {
		if stop, reason := properties.StopOf(ctx, loaded.err); stop != properties.Finished {
			suites = append(suites, &report.Suite{Name: loaded.name, NotLoaded: reason})
			continue
		} else if loaded.err != nil {
			suites = append(suites, &report.Suite{Name: loaded.name, Err: loaded.err})
			continue
		}
		suite, selected := &report.Suite{Name: loaded.name}, spectest.Tests(loaded.spec)
		if run == nil {
			suite.Expectations = loaded.spec.Expectations()
		} else {
			selected = slices.DeleteFunc(selected, func(t lang.Test) bool { return !run.MatchString(t.Name) })
		}
		if run == nil || len(selected) > 0 {
			suite.Results = make([]spectest.Result, len(selected))
			suites = append(suites, suite)
			tests = append(tests, selected...)
		}
	}
	return suites, tests
}

// expand returns the specs that one argument of mc test names.
func expand(ctx context.Context, pattern string) ([]source, error) {
	folder, deep := strings.CutSuffix(pattern, "...")
	folder = filepath.Clean(folder)
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		sources, err := specsIn(ctx, folder, deep)
		if err == nil && len(sources) == 0 && pattern != "./..." {
			err = fmt.Errorf("%s holds no .mc file", pattern)
			if !deep {
				err = fmt.Errorf("%w; %s/... looks in the folders below it too", err, filepath.ToSlash(folder))
			}
		}
		return sources, err
	} else if deep {
		return nil, fmt.Errorf("%s: there is no folder %s", pattern, folder)
	}
	found, err := findSpec(pattern)
	if err == nil {
		if found.embedded == "" {
			found.name = folder
		}
		return []source{found}, nil
	}
	var sources []source
	for _, entry := range specs.All() {
		if pattern == entry.Topic || pattern == "catalogue" {
			sources = append(sources, source{name: entry.Name, embedded: entry.Path})
		}
	}
	if sources == nil {
		return nil, err
	}
	return sources, nil
}

// specsIn finds the .mc files of a folder. Like the go command, it passes over
// names that start with a dot or an underscore, and folders named testdata.
func specsIn(ctx context.Context, folder string, deep bool) (sources []source, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		if entry.IsDir() && (hidden || !deep || name == "testdata") {
			return fs.SkipDir
		}
		if entry.IsDir() {
			return ctx.Err()
		}
		if !hidden && strings.HasSuffix(name, ".mc") {
			sources = append(sources, source{name: filepath.Join(folder, path)})
		}
		return nil
	})
	return sources, err
}
