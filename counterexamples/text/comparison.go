package text

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// The measures of a comparison, in cells.
const (
	comparisonIndent = "    "
	narrowestRoom    = 24 // a narrower terminal has to break the lines itself
	fewestBarCells   = 24 // with less room beside the names of the calls, each bar goes under its name
)

// A comparisonView writes how a run compares with the system that does not allow it.
type comparisonView struct {
	*printer
	room int // the width after the indent
}

func writeComparison(p *printer, run wording.Summary, options Options) {
	v := comparisonView{p, max(narrowestRoom, cmp.Or(options.Width, defaultWidth)-len(comparisonIndent))}
	most := wording.KeptSteps
	if options.All {
		most = wording.Every
	}
	if chart := run.Chart(most); chart != nil {
		v.writeChart(chart)
	}
	for _, table := range run.Tables(most) {
		v.writeTitle(table.Title)
		columns := table.Columns(v.room)
		for _, row := range table.Rows {
			v.write(row.Tone, row.Lines(columns, v.room)...)
		}
	}
}

func (v comparisonView) writeTitle(title string) {
	v.line("")
	for _, line := range cells.Wrap(title+":", v.room) {
		v.line("  " + v.paint(wording.Strong, line))
	}
}

func (v comparisonView) write(tone wording.Tone, lines ...string) {
	for _, line := range lines {
		v.line(comparisonIndent + v.paint(tone, strings.TrimRight(line, " ")))
	}
}

// A barLayout says where the parts of a chart's rows stand.
type barLayout struct {
	*wording.Chart
	// whoWidth, whatWidth and noteWidth include a gap. They are 0 if the bars go under the names.
	whoWidth, whatWidth, noteWidth int
	pitch                          int // the cells from one step to the next
}

// writeChart draws each call as a bar. An axis that is too long is broken into panels, like lines of music.
func (v comparisonView) writeChart(chart *wording.Chart) {
	widest := func(text func(wording.Bar) string) int {
		most := 0
		for _, b := range chart.Bars {
			most = max(most, cells.Width(text(b)))
		}
		return most + 2
	}
	l := barLayout{
		Chart:     chart,
		whoWidth:  widest(func(b wording.Bar) string { return b.Who }),
		whatWidth: widest(func(b wording.Bar) string { return b.What }),
		noteWidth: widest(wording.Bar.Note),
		pitch:     len(strconv.Itoa(chart.Steps[len(chart.Steps)-1])) + 2,
	}
	room := v.room - l.whoWidth - l.whatWidth - l.noteWidth
	if room < min(fewestBarCells, l.pitch*len(chart.Steps)) {
		l.whoWidth, l.whatWidth, l.noteWidth = 0, 0, 0
		room = v.room - len(axisName)
	}
	v.writeTitle(chart.Title)
	if chart.Gap != "" {
		v.write(wording.Faint, cells.Wrap(chart.Gap, v.room)...)
	}
	columns := max(1, room/l.pitch)
	for first := 0; first < len(chart.Steps); first += columns {
		if first > 0 {
			v.line("")
		}
		v.writePanel(l, first, min(first+columns, len(chart.Steps)))
	}
}

const axisName = "step  "

// writePanel draws the columns from first to before end, with the bars that reach into them.
func (v comparisonView) writePanel(l barLayout, first, end int) {
	left := max(l.whoWidth+l.whatWidth, len(axisName))
	axis := lists.Map(l.Steps[first:end], func(step int) string { return cells.Pad(strconv.Itoa(step), l.pitch) })
	v.write(wording.Faint, spaces(left-len(axisName))+axisName+strings.Join(axis, ""))
	for _, b := range l.Bars {
		from, to := l.Span(b)
		if to < first || from >= end {
			continue
		}
		bar := l.bar(from-first, to-first, end-first)
		if l.noteWidth == 0 {
			v.write(b.Tone(), cells.Wrap(b.Who+" "+b.What+" ("+b.Note()+")", v.room)...)
			v.write(b.Tone(), spaces(left)+bar)
			continue
		}
		name := cells.Pad(cells.Pad(b.Who, l.whoWidth)+b.What, left)
		v.write(b.Tone(), name+cells.Pad(bar, l.pitch*(end-first)+1)+b.Note())
	}
}

// bar draws a bar between two columns of a panel that has so many. An end outside the panel is an ellipsis.
func (l barLayout) bar(from, to, columns int) string {
	if from == to {
		return spaces(from*l.pitch) + "│"
	}
	begin, opening := from*l.pitch, "├"
	if from < 0 {
		begin, opening = 0, "…"
	}
	end, closing := to*l.pitch, "┤"
	if to >= columns {
		end, closing = columns*l.pitch-1, "…"
	}
	if end == begin {
		return closing
	}
	return spaces(begin) + opening + strings.Repeat("─", end-begin-1) + closing
}
