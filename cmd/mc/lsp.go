package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/cmd/internal/lsp"
	"github.com/mc/mc/cmd/internal/lsp/quickcheck"
)

// exitNoShutdown is the status that the protocol prescribes for lsp.ErrNoShutdown.
const exitNoShutdown exitStatus = 1

func (a *app) lspCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor as a language server",
		Long: `Lsp speaks the Language Server Protocol on standard input and output. An editor
starts it, and gets diagnostics, quick fixes, hover, completion, definitions,
references, renaming, an outline and formatting. Saving a spec checks it for up
to two seconds, and marks each property with its verdict.`,
		Args:              arguments(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			err := lsp.Serve(command.Context(), lsp.Stream(a.stdin, a.console), lsp.Options{
				Files: disk{}, Check: quickcheck.OnSaving.Check, Version: versionText(),
			})
			if errors.Is(err, lsp.ErrNoShutdown) {
				a.status = exitNoShutdown
				return nil
			}
			return err
		},
	}
	command.Flags().Bool("stdio", false, "ignored; some editors always pass it")
	return command
}

// A disk is the whole file system. Unlike an os.DirFS, it covers all the drives of Windows.
type disk struct{}

func (d disk) Open(name string) (fs.File, error)     { return os.Open(d.path(name)) }
func (d disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.path(name)) }

func (disk) path(name string) string {
	if runtime.GOOS != "windows" {
		return "/" + name
	}
	drive, rest, _ := strings.Cut(name, "/")
	return filepath.FromSlash(drive + "/" + rest) // a bare "c:" would be the working folder
}
