package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/spectest"
)

type testFlags struct {
	run     *regexp.Regexp
	verbose bool
	junit   string
	github  bool
	limits  limitFlags
	engine  engineFlag
	reduce  reduceFlags
	style   report.Style
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use:   "test [PATH ...]",
		Short: "Run the tests that specs declare",
		Long: `Test runs each test of each spec, on every instance of its setting. A spec
without tests is checked at its defaults, unless another spec of the run imports it.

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
	flags.Var(parsed[*regexp.Regexp]{&f.run, regexp.Compile}, "run",
		"run just the tests whose names match this `REGEXP`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the tests that pass, too")
	flags.Var(parsed[string]{&f.junit, parseOutput}, "junit", "write the results as JUnit XML to a `FILE`")
	flags.BoolVar(&f.github, "github", os.Getenv("GITHUB_ACTIONS") == "true",
		"print GitHub annotations, as it does by itself in GitHub Actions")
	f.limits.declare(command)
	f.limits.declareMemory(command)
	f.engine.declare(command)
	f.reduce.declare(command)
	declareView(command, &f.style)
	return command
}

func (a *app) test(patterns []string, f *testFlags) (err error) {
	began := time.Now()
	options := spectest.Options{Budget: f.limits.Budget, Engine: f.engine.engine()}
	options.NoSymmetry, options.NoOrder, options.NoSlicing, err = f.reduce.forbidden()
	if err != nil {
		return err
	}
	ctx, cancel := f.limits.context()
	defer cancel()
	if f.junit != "" {
		signal.Ignore(syscall.SIGPIPE) // the file must be written even if standard output closes
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	loaded, wrong := loadAll(ctx, patterns)
	if err := refuseOverwriteOfAny(loaded, f.junit); err != nil {
		return err
	}
	if wrong != nil {
		// The report of an earlier run must not stay behind, to be taken for that of this one.
		return errors.Join(wrong, f.writeJUnit([]*report.Suite{{Name: "mc", Err: wrong}}))
	}
	suites, tests := suitesOf(ctx, withoutImports(loaded), f.run)
	a.warnIfInterpreted()
	meter := a.meter(len(tests))
	defer meter.Stop()
	options.Progress = func(test int, p properties.Progress) {
		meter.Update(report.Defuse(fmt.Sprintf("%s %q", specName(tests[test].At.File), tests[test].Name)), p)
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
	case tally.Failed > 0 || tally == report.Tally{}:
		a.status = exitViolated
	case tally.Inconclusive > 0:
		a.status = exitInconclusive
	}
	return errors.Join(err, f.writeJUnit(suites))
}

func (f *testFlags) writeJUnit(suites []*report.Suite) error {
	if f.junit == "" {
		return nil
	}
	return writeFile(f.junit, func(w io.Writer) error { return report.WriteJUnit(w, suites) })
}
