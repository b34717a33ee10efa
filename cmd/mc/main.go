// Command mc checks specs of distributed algorithms. It parses the command line,
// calls the libraries and prints; docs/cli.md is its manual.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// version is stamped on a release. Other builds use what the Go tool recorded.
var version string

// An exitStatus is what the process tells its caller.
type exitStatus int

const (
	exitHolds exitStatus = iota
	exitViolated
	exitBadInput
	exitInconclusive
)

func statusOf(verdict properties.Verdict) exitStatus {
	switch verdict {
	case properties.Holds:
		return exitHolds
	case properties.Violated:
		return exitViolated
	}
	return exitInconclusive
}

// An app is one run of the program.
type app struct {
	stdin io.Reader
	// stdout keeps its first error, which run looks at last of all.
	stdout *bufio.Writer
	stderr io.Writer
	// console is stdout as it was given, which may be a terminal.
	console io.Writer
	color   choice
	ranks   *ranks
	// status is the exit status, unless the command fails.
	status exitStatus
}

func main() {
	// States live outside the Go heap, so collecting rarely costs little memory, and
	// speeds compiling up.
	debug.SetGCPercent(400)
	os.Exit(int(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

func runAs(ranks *ranks, args []string, stdin io.Reader, stdout, stderr io.Writer) exitStatus {
	a := &app{stdin: stdin, stdout: bufio.NewWriter(stdout), stderr: stderr, console: stdout, ranks: ranks}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	command, err := root.ExecuteC()
	if failed := a.stdout.Flush(); failed != nil && !errors.Is(err, failed) {
		err = errors.Join(err, failed)
	}
	err = ranks.leave(err)
	if err == nil {
		return a.status
	}
	a.printError(command, err)
	return exitBadInput
}

func (a *app) printError(command *cobra.Command, err error) {
	// An error in a spec starts with its position, which editors can jump to.
	if list, ok := errors.AsType[lang.Errors](err); ok && list[0].At.File != "" && err.Error() == list.Error() {
		fmt.Fprintln(a.stderr, err)
	} else {
		fmt.Fprintf(a.stderr, "%s: %v\n", command.CommandPath(), err)
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "mc COMMAND",
		Long: `mc checks a distributed algorithm on every run that it can take.

A SPEC is a .mc file, or a name from the catalogue that "mc list" prints.
Exit status: 0 holds, 1 violated, 2 bad spec or usage, 3 inconclusive.`,
		Example: `  mc check chang-roberts
  mc check lock.mc -p N=2..5
  mc test ./...`,
		Version:           versionText(),
		PersistentPreRunE: a.ranks.admit,
		SilenceErrors:     true,
		SilenceUsage:      true,
		Args: func(root *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(root, args[0])
			}
			return nil
		},
		RunE: func(root *cobra.Command, _ []string) error {
			// A script that lost its arguments must not seem to have passed.
			a.status = exitBadInput
			root.SetOut(a.stderr)
			return root.Help()
		},
		// The flags of a mistyped command must not hide the mistake.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	cobra.EnableCommandSorting = false
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	root.SetUsageFunc(writeUsage)
	root.SetHelpCommand(helpCommand())
	a.color.declare(root, root.PersistentFlags(), "color", "colour the output", "auto", "always", "never")
	root.AddCommand(
		a.checkCommand(), a.testCommand(), a.listCommand(), a.showCommand(), a.replayCommand(), a.stepCommand(),
		a.simulateCommand(), a.validateCommand(), a.graphCommand(), a.fmtCommand(), a.lspCommand(),
		a.completionCommand(),
		&cobra.Command{
			Use: "version", Short: "Print the version", Args: arguments(), ValidArgsFunction: cobra.NoFileCompletions,
			Run: func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, root.Version) },
		},
	)
	return root
}

func versionText() string {
	stamp := version
	if info, ok := debug.ReadBuildInfo(); ok && stamp == "" {
		stamp = info.Main.Version
	}
	return fmt.Sprintf("mc %s %s/%s", stamp, runtime.GOOS, runtime.GOARCH)
}

// warnIfInterpreted is called once, by each command that runs a spec.
func (a *app) warnIfInterpreted() {
	if lang.Interpreted() {
		fmt.Fprintf(a.stderr, "mc: there is no compiler for this %s/%s machine, so specs are interpreted: "+
			"the same results, much more slowly\n", runtime.GOOS, runtime.GOARCH)
	}
}
