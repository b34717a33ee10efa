// Package diagram draws a trace as a space-time diagram in SVG.
package diagram

import (
	"strconv"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// The measures of a space-time diagram, in pixels.
const (
	lineHeight  = 16
	rowPadding  = 14
	margin      = 16
	HeadsHeight = 30
	dotRadius   = 4
)

// captionCells is the width at which the text beside the lanes wraps.
const captionCells = 56

// A Diagram has time going down a lane for each process, and to the right of the
// lanes a caption for each step.
type Diagram struct {
	*wording.Description
	left, pitch   int        // of the lanes
	values        [][]string // to write on the lanes, if any
	tops          []int      // of each step, and then of the closing words
	bottoms       []int      // of each step; a marker may follow
	Width, Height int
	// hasLinks is false for a model that reports its sends, but keeps messages in variables.
	hasLinks bool
}

// LayOut measures the diagram of a trace.
func LayOut(t *trace.Trace) *Diagram {
	s := wording.Of(t)
	d := &Diagram{Description: s, left: margin + svg.Width(len(strconv.Itoa(s.Number(len(s.Steps))))) + 22}
	_, d.values = s.Configurations()
	longest := cells.Widest(lists.Map(s.Lanes, s.Label))
	for _, f := range s.Flights {
		longest = max(longest, min(cells.Width(f.Message.String()), 22, 100/len(s.Lanes)))
	}
	d.pitch = max(72, svg.Width(longest)+16)
	y, captionWidth := 0, cells.Width(s.Closing().Text)
	for i := range s.AllSteps() {
		caption := d.caption(i, s.Parts(i))
		d.hasLinks = d.hasLinks || len(s.StepInto(i).Links) > 0
		d.tops = append(d.tops, y)
		y += max(38, len(caption)*lineHeight+rowPadding)
		d.bottoms = append(d.bottoms, y)
		if s.Marker(i) != "" {
			y += lineHeight + 6
		}
		captionWidth = max(captionWidth, cells.Width(s.Marker(i)))
		for _, line := range caption {
			captionWidth = max(captionWidth, cells.Width(line.Text))
		}
	}
	d.tops = append(d.tops, y)
	d.Width = d.captionLeft() + svg.Width(captionWidth) + margin
	d.Height = y + 2*lineHeight + 8
	return d
}

func (d *Diagram) caption(i int, parts []wording.Part) []wording.Line {
	var lines []wording.Line
	add := func(text string, tone wording.Tone) {
		for _, line := range cells.Wrap(text, captionCells) {
			lines = append(lines, wording.Line{Text: line, Tone: tone})
		}
	}
	if i == 0 {
		add(d.StartWords(), wording.Strong)
	}
	for _, p := range parts {
		head := d.Label(p.Process) + "  " + p.Action
		if p.Process == system.TopLevel && p.Action != "" {
			head = p.Action
		}
		if p.Process != system.TopLevel || p.Action != "" {
			add(head, p.Tone())
		}
		for _, e := range p.Effects {
			add("  "+e.Text, e.Tone)
		}
	}
	for _, step := range d.Abstract[i] {
		add(d.AbstractName()+"  "+step.Words(), step.Tone)
	}
	return lines
}

func (d *Diagram) x(process int) int { return d.left + d.Lane(process)*d.pitch + d.pitch/2 }
func (d *Diagram) y(step int) int    { return d.tops[step] + 16 }
func (d *Diagram) end() int          { return d.tops[len(d.Steps)+1] }
func (d *Diagram) captionLeft() int  { return d.left + len(d.Lanes)*d.pitch + 8 }

// Extent returns the heights between which step i is drawn.
func (d *Diagram) Extent(i int) (top, bottom int) { return d.tops[i], d.bottoms[i] }
