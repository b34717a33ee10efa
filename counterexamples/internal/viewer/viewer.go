// Package viewer writes a trace as one HTML page, which steps through the run offline.
package viewer

import (
	_ "embed"
	"html/template"
	"io"
	"iter"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/palette"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
)

var (
	//go:embed viewer.html
	pageTemplate string
	//go:embed viewer.css
	style string
)

// A page is what viewer.html is filled with.
type page struct {
	Heading, Instance, Notes string
	Statements               []statement
	Closing                  wording.Line
	Violates                 bool
	Comparison               *comparison
	Style                    template.CSS
	Script                   template.JS
	Run                      runData
	Steps                    iter.Seq2[int, stepData] // the start first
	Drawings                 []drawing
}

// A statement is one point of the explanation in the page's header.
type statement struct {
	wording.Line
	Details string
	Place   *place
	Decides bool
}

// Write writes the page for a trace.
func Write(w io.Writer, t *trace.Trace) error {
	filler, err := template.New("viewer").Parse(pageTemplate)
	if err != nil {
		return err
	}
	code, err := script()
	if err != nil {
		return err
	}
	run := wording.Of(t)
	return filler.Execute(w, page{
		Heading:  run.Heading(),
		Instance: safe.InOrder(run.Instance()),
		Notes:    strings.Join(run.Notes("that are faded"), " "),
		Statements: lists.Map(run.Statements(), func(s wording.Statement) statement {
			s.Text = safe.InOrder(s.Text)
			return statement{s.Line, safe.InOrder(strings.Join(s.Details, ", ")), placeOf(t, s.At), s.Decides}
		}),
		Closing:    run.Closing(),
		Violates:   run.Violates(),
		Comparison: comparisonOf(run.Summary),
		Style:      template.CSS(svg.Style() + palette.Fill(style)),
		Script:     code,
		Run:        runDataOf(run),
		Steps:      stepsOf(withEpochsMarked(run)),
		Drawings:   drawingsOf(run),
	})
}
