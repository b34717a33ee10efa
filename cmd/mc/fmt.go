package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/mc/mc/model/lang"
)

type fmtFlags struct{ list, diff, write bool }

func (a *app) fmtCommand() *cobra.Command {
	var f fmtFlags
	command := &cobra.Command{
		Use:   "fmt [PATH ...]",
		Short: "Format specs",
		Long: `Fmt prints specs in the one standard style. A PATH is a file, or a folder with all
the .mc files in and below it. Without a PATH, or for "-", it reads standard input.
A file with a syntax error is left alone.

Exit status: 0 done; 1 with -d, a file is not formatted; 2 a syntax error, or a file
that cannot be read or written.`,
		Example: "  mc fmt -w lock.mc\n  mc fmt -d .\n  mc fmt < lock.mc",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return []string{"mc"}, cobra.ShellCompDirectiveFilterFileExt
		},
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"-"}
			}
			for _, path := range paths {
				for _, err := range a.formatPath(command.Context(), path, f) {
					a.status = exitBadInput
					_ = a.stdout.Flush() // it keeps its error
					a.printError(command, err)
				}
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&f.list, "list", "l", false, "print the names of the files that are not formatted")
	flags.BoolVarP(&f.diff, "diff", "d", false, "print what formatting changes, as a diff")
	flags.BoolVarP(&f.write, "write", "w", false, "replace the files that are not formatted")
	return command
}

// formatPath goes on after a file that fails, and returns the error of each.
func (a *app) formatPath(ctx context.Context, path string, f fmtFlags) (failures []error) {
	note := func(err error) {
		if err != nil {
			failures = append(failures, err)
		}
	}
	folder := filepath.Clean(strings.TrimSuffix(path, "...")) // as mc test spells it
	switch info, err := os.Stat(folder); {
	case path == "-":
		note(a.formatInput(f))
	case path != "" && err == nil && info.IsDir():
		sources, err := specsIn(ctx, folder, true)
		note(err)
		for _, found := range sources {
			note(a.formatFile(found.name, f))
		}
	default:
		note(a.formatFile(path, f))
	}
	return failures
}

func (a *app) formatFile(name string, f fmtFlags) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	text, err := readSpecText(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return a.format(name, text, f)
}

func (a *app) formatInput(f fmtFlags) error {
	if f.write {
		return errors.New("-w cannot replace standard input; name a file or a folder")
	}
	text, err := readSpecText(a.stdin)
	if err != nil {
		return err
	}
	return a.format("<standard input>", text, f)
}

// readSpecText stops at one byte too many, which is enough for the text to be refused.
func readSpecText(input io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(input, lang.MaxFileBytes+1))
}

func (a *app) format(name string, text []byte, f fmtFlags) error {
	formatted, err := lang.Format(name, text)
	switch {
	case err != nil:
		return err
	case f == fmtFlags{}:
		_, _ = a.stdout.Write(formatted) // it keeps its error
		return nil
	case bytes.Equal(formatted, text):
		return nil
	}
	if f.list {
		fmt.Fprintln(a.stdout, name)
	}
	if f.diff {
		fmt.Fprint(a.stdout, udiff.Unified(name+".orig", name, string(text), string(formatted)))
	}
	if f.write {
		return rewriteSpec(name, formatted)
	}
	if f.diff {
		a.status = max(a.status, exitViolated)
	}
	return nil
}

// rewriteSpec replaces the file that a name leads to, so that a symbolic link stays one.
func rewriteSpec(name string, text []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	// A rename would replace even a file that is protected against writing.
	if isReadOnly(target) {
		return fmt.Errorf("cannot write %s: the file is read-only", name)
	}
	return writeFile(target, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

// isReadOnly reports whether a file is protected against this user, or against all. Root could open the latter.
func isReadOnly(name string) bool {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return errors.Is(err, fs.ErrPermission) || info.Mode().Perm()&0o222 == 0
}
