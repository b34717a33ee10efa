package diagram

import (
	"io"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
)

// Write writes the diagram of a trace as an SVG file, under its heading, explanation and comparison.
func Write(w io.Writer, t *trace.Trace) error {
	d := LayOut(wording.Of(t), Whole)
	var c svg.Canvas
	full := max(d.Width, 2*margin+svg.Width(cells.Width(d.Heading())*14/12+1))
	y := margin + 12
	paragraph := func(e wording.Line) {
		for _, line := range cells.Wrap(e.Text, int(float64(full-2*margin)/svg.CharWidth)) {
			y += lineHeight
			c.Text(margin, y, string(e.Tone), line)
		}
	}
	c.Text(margin, y, "title", d.Heading())
	y += 2
	paragraph(wording.Line{Text: d.Instance(), Tone: wording.Faint})
	y += 6
	for _, e := range d.Explanation() {
		paragraph(e)
	}
	right, y := drawComparison(&c, d.Summary, y)
	full = max(full, right)
	y += 12
	c.Add(`<g transform="translate(0 %d)">`, y)
	d.DrawHeads(&c)
	c.Add(`</g><g transform="translate(0 %d)">`, y+HeadsHeight)
	above := c.String()
	c.Reset()
	c.Add(`</g>`)
	y += HeadsHeight + d.Height - lineHeight
	for _, note := range d.Notes("that are faded") {
		paragraph(wording.Line{Text: note, Tone: wording.Faint})
	}
	return svg.WriteFile(w, d.Heading(), full, y+margin, func(yield func(string) bool) {
		if !yield(above) {
			return
		}
		for layer := range d.Layers {
			if !yield(layer.Markup) {
				return
			}
		}
		yield(c.String())
	})
}
