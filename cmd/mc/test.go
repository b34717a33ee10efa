package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/mc/internal/report"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
	"github.com/mc/mc/specs"
)

type testFlags struct {
	run     *regexp.Regexp
	verbose bool
	junit   string
	github  bool
	means   meansFlags
	reduce  reduceFlags
	style   report.Style
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use:   "test [PATH ...]",
		Short: "Run the tests that specs declare",
		Long: `Test runs each test of each spec, on every instance of its setting.

A PATH is a spec, a folder, FOLDER/... for a folder and all below it, a topic of
the catalogue, or "catalogue" for all of it. The default is ./...

Exit status: 0 all passed, 1 a test failed or none was found, 2 bad spec or usage,
3 a test was inconclusive.`,
		Example: `  mc test ./...
  mc test chang-roberts -v
  mc test specs/... --run 'small|lossy' --junit results.xml`,
		ValidArgsFunction: func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completeSpec(command, nil, typed)
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.test(args, &f) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(parsed[*regexp.Regexp]{&f.run, regexp.Compile}, "run", "run just the tests whose names match this `REGEXP`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the tests that pass, too")
	flags.Var(parsed[string]{&f.junit, parseOutput}, "junit", "write the results as JUnit XML to a `FILE`")
	flags.BoolVar(&f.github, "github", os.Getenv("GITHUB_ACTIONS") == "true", "print GitHub annotations, as it does by itself in GitHub Actions")
	f.means.declare(command)
	f.means.declareMemory(command)
	f.reduce.declare(command)
	declareView(command, &f.style)
	return command
}

func (a *app) test(patterns []string, f *testFlags) (err error) {
	began := time.Now()
	options := spectest.Options{Budget: f.means.Budget}
	if options.NoSymmetry, options.NoOrder, err = f.reduce.forbidden(); err != nil {
		return err
	}
	suites, tests, err := loadSuites(patterns, f.run, f.junit)
	if err != nil {
		return err
	}
	a.warnIfInterpreted()
	ctx, cancel := f.means.context()
	defer cancel()
	meter := a.meter(len(tests))
	defer meter.Stop()
	options.Progress = func(test int, p properties.Progress) {
		meter.Update(fmt.Sprintf("%s %q", specName(tests[test].At.File), tests[test].Name), p)
	}

	style := a.styled(f.style)
	var tally report.Tally
	next, stop := iter.Pull2(spectest.Run(ctx, tests, options))
	defer stop()
	for _, suite := range suites {
		for i := range suite.Results {
			_, suite.Results[i], _ = next()
			meter.Finished()
		}
		tally.Add(suite)
		meter.Aside(func() {
			suite.WriteText(a.stdout, style, f.verbose)
			if f.github {
				suite.WriteAnnotations(a.stdout)
			}
			err = a.stdout.Flush()
		})
	}
	meter.Stop()
	tally.WriteText(a.stdout, style, time.Since(began))
	switch {
	case tally.Broken > 0:
		a.status = exitBadInput
	case tally.Failed > 0 || len(tests) == 0:
		a.status = exitViolated
	case tally.Inconclusive > 0:
		a.status = exitInconclusive
	}
	if f.junit != "" {
		err = errors.Join(err, writeFile(f.junit, func(w io.Writer) error { return report.WriteJUnit(w, suites) }))
	}
	return err
}

// loadSuites returns a suite for each spec, with a blank result for each of its
// tests that run selects, and all those tests in order. No spec may be the output.
func loadSuites(patterns []string, run *regexp.Regexp, output string) (suites []*report.Suite, tests []lang.Test, err error) {
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	seen := map[source]bool{}
	fragments := map[string]bool{}
	mayDeclareTest := regexp.MustCompile(`\btest\s*"`)
	for _, pattern := range patterns {
		sources, err := expand(pattern)
		if err != nil {
			return nil, nil, err
		}
		for _, found := range sources {
			if seen[found] {
				continue
			}
			seen[found] = true
			spec, err := found.load()
			suite := &report.Suite{Name: found.name, Err: err}
			if err == nil {
				if err := spare(spec, output); err != nil {
					return nil, nil, err
				}
				for _, imported := range spec.Sources()[1:] {
					fragments[filepath.Clean(imported.Name)] = !mayDeclareTest.MatchString(imported.Text)
				}
				selected := slices.DeleteFunc(slices.Clone(spec.Tests()), func(t lang.Test) bool { return run != nil && !run.MatchString(t.Name) })
				suite.Results, tests = make([]spectest.Result, len(selected)), append(tests, selected...)
				if run != nil && len(selected) == 0 {
					continue
				}
			}
			suites = append(suites, suite)
		}
	}
	// A file that only serves as an import may use its importer's names, and so need
	// not make sense alone.
	return slices.DeleteFunc(suites, func(u *report.Suite) bool { return fragments[u.Name] && len(u.Results) == 0 }), tests, nil
}

// expand returns the specs that one argument of mc test names.
func expand(pattern string) ([]source, error) {
	folder, deep := strings.CutSuffix(pattern, "...")
	folder = filepath.Clean(folder)
	if info, err := os.Stat(folder); err == nil && info.IsDir() {
		sources, err := specsIn(folder, deep)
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
func specsIn(folder string, deep bool) (sources []source, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		hidden := strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
		if entry.IsDir() && (hidden || !deep || name == "testdata") {
			return fs.SkipDir
		}
		if !entry.IsDir() && !hidden && strings.HasSuffix(name, ".mc") {
			sources = append(sources, source{name: filepath.Join(folder, path)})
		}
		return nil
	})
	return sources, err
}
