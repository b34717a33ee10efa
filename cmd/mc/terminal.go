package main

import (
	"io"
	"os"

	"github.com/mattn/go-colorable"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mc/mc/cmd/internal/progress"
	"github.com/mc/mc/cmd/internal/report"
)

// columns returns the width of the terminal behind w, or 0 if there is none that
// can be drawn on.
func columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	colorable.EnableColorsStdout(nil) // a Windows console must be asked to obey escape sequences
	return width
}

// declareView declares the flags that say how runs are shown.
func declareView(command *cobra.Command, style *report.Style) {
	command.Flags().BoolVar(&style.Lanes, "lanes", false, "show runs with a column for each process")
	command.Flags().BoolVar(&style.All, "all-steps", false, "show every step of a long run")
}

// styled fits a style to standard output.
func (a *app) styled(style report.Style) report.Style {
	style.Width = columns(a.console)
	style.Color = a.color.value == "always" || a.color.value == "auto" && style.Width > 0 && os.Getenv("NO_COLOR") == ""
	return style
}

// meter starts to show progress on standard error.
func (a *app) meter(jobs int) *progress.Meter {
	if columns(a.stderr) == 0 {
		return progress.Start(a.stderr, nil, jobs)
	}
	return progress.Start(a.stderr, func() int { return columns(a.stderr) }, jobs)
}
