// Package viewer writes a trace as one HTML page, which steps through the run offline.
package viewer

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"strings"

	"github.com/mc/mc/counterexamples/internal/palette"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
)

var (
	// shell has slots such as ${heading}. It is no html/template, since that package makes the linker keep every
	// exported method of the program, which adds a megabyte to the playground's download.
	//go:embed viewer.html
	shell string
	//go:embed viewer.css
	style string
)

// Write writes the page for a trace. All of the users' text goes through svg.Escape or encoding/json.
func Write(w io.Writer, t *trace.Trace) error {
	code, err := script()
	if err != nil {
		return err
	}
	run := wording.Of(t)
	closing, verdict := run.Closing(), "shows"
	if run.Violates() {
		verdict = "violates"
	}
	slots := strings.NewReplacer(
		"${heading}", svg.Escape(run.Heading()),
		"${style}", svg.Style()+palette.Fill(style),
		"${verdict}", verdict,
		"${explanation}", explanation(run.Summary),
		"${closing}", svg.Escape(closing.Text),
		"${closing.tone}", string(closing.Tone),
		"${comparison}", comparison(run.Summary),
		"${comparison.tab}", comparisonName(run.Summary),
		"${script}", code,
	)
	before, after, _ := strings.Cut(shell, "${data}")
	out := bufio.NewWriter(w) // keeps the first error
	fmt.Fprint(out, slots.Replace(before))
	if err := writeData(out, run); err != nil {
		return err
	}
	fmt.Fprint(out, slots.Replace(after))
	return out.Flush()
}
