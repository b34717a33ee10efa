// Package diagram draws a trace as a space-time diagram in SVG.
package diagram

import (
	"strconv"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// The measures of a space-time diagram, in pixels.
const (
	lineHeight  = 16
	rowPadding  = 14
	margin      = 16
	HeadsHeight = 30
	dotRadius   = 4
)

// A Form says what a diagram has beside its lanes.
type Form int

const (
	// Whole stands alone, as in an SVG file.
	Whole Form = iota
	// Captioned is for the viewer, which writes the numbers of the steps and the words between them itself.
	Captioned
	// Compact is Captioned without the captions, so that it fits a small window.
	Compact
)

// captionCells is the width at which the text beside the lanes wraps.
var captionCells = map[Form]int{Whole: 56, Captioned: 48}

// A Diagram has time going down a lane for each process, and to the right of the
// lanes a caption for each step.
type Diagram struct {
	*wording.Description
	form          Form
	left, pitch   int        // of the lanes
	values        [][]string // to write on the lanes, if any
	tops          []int      // of each step, and then of the closing words
	bottoms       []int      // of each step; a marker may follow
	Width, Height int
	// hasLinks is false for a model that reports its sends, but keeps messages in variables.
	hasLinks bool
	// hidesEpochs is set if the diagram has to serve for every lap of a loop in which epochs rise.
	hidesEpochs bool
}

// LayOut measures the diagram of a run.
func LayOut(s *wording.Description, form Form) *Diagram {
	d := &Diagram{Description: s, form: form, hidesEpochs: form == Compact && s.EpochRise() != 0}
	if !d.hidesEpochs {
		_, d.values = s.Configurations()
	}
	d.layOutLanes()
	y, captionWidth := 0, 0
	for i := range s.AllSteps() {
		caption := d.caption(i)
		d.hasLinks = d.hasLinks || len(s.StepInto(i).Links) > 0
		d.tops = append(d.tops, y)
		y += max(d.leastRow(), len(caption)*lineHeight+rowPadding+d.headroom())
		d.bottoms = append(d.bottoms, y)
		if s.Marker(i) != "" {
			y += lineHeight + 6
		}
		for _, line := range caption {
			captionWidth = max(captionWidth, cells.Width(line.Text))
		}
		if form == Whole {
			captionWidth = max(captionWidth, cells.Width(s.Marker(i)))
		}
	}
	d.tops = append(d.tops, y)
	d.Width, d.Height = d.captionLeft()+svg.Width(captionWidth), y+lineHeight+4
	if form == Whole {
		d.Width = max(d.Width, d.captionLeft()+svg.Width(cells.Width(s.Closing().Text))) + margin
		d.Height = y + 2*lineHeight + 8
	}
	return d
}

// layOutLanes makes the lanes wide enough for their names, and for their labels as far as there is room.
func (d *Diagram) layOutLanes() {
	longest := cells.Widest(lists.Map(d.Lanes, d.Label))
	if d.form == Whole {
		for _, f := range d.Flights {
			longest = max(longest, min(cells.Width(f.Message.String()), 22, 100/len(d.Lanes)))
		}
		d.left = margin + svg.Width(len(strconv.Itoa(d.Number(len(d.Steps))))) + 22
		d.pitch = max(72, svg.Width(longest)+16)
		return
	}
	if d.Repeats() {
		d.left = margin + 4
	}
	// In the viewer a lane grows for the name of an action or a message, but not for the message's fields.
	most := min(16, max(8, 60/len(d.Lanes)))
	for _, step := range d.Steps {
		for _, m := range step.Moves {
			longest = max(longest, min(cells.Width(m.Action), most))
		}
	}
	between := min(max(72/len(d.Lanes), 6), 14)
	d.pitch = max(64, min(104, 300/len(d.Lanes)), svg.Width(longest)+between)
}

// leastRow is the height of a row with a short caption or none.
func (d *Diagram) leastRow() int {
	if d.form == Compact && d.Assumptions.LockStep() {
		return 72 // all the arrows of a round cross here
	}
	return 38 + d.headroom()/2
}

// headroom is the extra space at the top of a row. It keeps a move's label inside the row that the viewer marks.
func (d *Diagram) headroom() int {
	if d.form == Whole {
		return 0
	}
	return 8
}

func (d *Diagram) caption(i int) []wording.Line {
	var paragraphs []wording.Paragraph
	switch d.form {
	case Whole:
		paragraphs = d.Caption(i, d.Parts(i))
	case Captioned:
		paragraphs = d.BriefCaption(i)
	}
	var lines []wording.Line
	add := func(text string, tone wording.Tone) {
		for _, line := range cells.Wrap(text, captionCells[d.form]) {
			lines = append(lines, wording.Line{Text: line, Tone: tone})
		}
	}
	for _, p := range paragraphs {
		if p.Head.Text != "" {
			add(p.Head.Text, p.Head.Tone)
		}
		for _, e := range p.Effects {
			add("  "+e.Text, e.Tone)
		}
	}
	return lines
}

func (d *Diagram) x(process int) int { return d.left + d.Lane(process)*d.pitch + d.pitch/2 }
func (d *Diagram) y(step int) int    { return d.tops[step] + 16 + d.headroom() }
func (d *Diagram) end() int          { return d.tops[len(d.Steps)+1] }
func (d *Diagram) captionLeft() int  { return d.left + len(d.Lanes)*d.pitch + 8 }

// Rows returns the heights at which each step begins and ends.
func (d *Diagram) Rows() (tops, bottoms []int) { return d.tops[:len(d.bottoms)], d.bottoms }

// Columns returns where the first lane's column begins, and the width of each.
func (d *Diagram) Columns() (left, pitch int) { return d.left, d.pitch }
