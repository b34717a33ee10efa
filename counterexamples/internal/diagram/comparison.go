package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// The measures of a chart of calls, in pixels.
const (
	barPitch    = 26
	barHeight   = 18
	placeRadius = 8
	placePitch  = 22
	stepGap     = 20
)

// The widths in cells at which the name of a call is cut short, and at which a table wraps.
const (
	callCells  = 44
	tableCells = 110
)

// A Chart has time going to the right, a bar for each call, and on the bars the moments of the longest order.
type Chart struct {
	*wording.Chart
	lefts         []int // of each step's column, and then of what follows the last
	moments       []int // by bar: where its call takes effect, if it does
	ordered       []int // the bars in the order
	Width, Height int
}

// LayOutChart measures a chart. A step's column has room for all the calls that take effect in it.
func LayOutChart(chart *wording.Chart) *Chart {
	c := &Chart{Chart: chart, moments: make([]int, len(chart.Bars))}
	for i, b := range c.Bars {
		if b.Place > 0 {
			c.ordered = append(c.ordered, i)
		}
	}
	slices.SortFunc(c.ordered, func(i, j int) int { return cmp.Compare(c.Bars[i].Place, c.Bars[j].Place) })
	x, next := margin+svg.Width(cells.Widest(lists.Map(c.Bars, callName)))+margin, 0
	for _, step := range c.Steps {
		c.lefts = append(c.lefts, x)
		width := 0
		for ; next < len(c.ordered) && c.Bars[c.ordered[next]].Moment == step; next++ {
			pitch := max(placePitch, placeWidth(c.Bars[c.ordered[next]])+4)
			c.moments[c.ordered[next]] = x + width + pitch/2
			width += pitch
		}
		x += max(width, placePitch, svg.Width(len(strconv.Itoa(step)))) + stepGap
	}
	c.lefts = append(c.lefts, x)
	c.Width = x + margin + svg.Width(cells.Widest(lists.Map(c.Bars, wording.Bar.Note))) + margin
	c.Height = c.y(len(c.Bars)) - barPitch/2
	return c
}

func callName(b wording.Bar) string { return cells.Clip(b.Who+" "+b.What, callCells) }
func placeWidth(b wording.Bar) int {
	return max(2*placeRadius, svg.Width(len(strconv.Itoa(b.Place)))+4)
}
func (c *Chart) y(bar int) int { return lineHeight + 4 + bar*barPitch + barPitch/2 }

// Draw draws the chart. The column of a step has that step as its data-step.
func (c *Chart) Draw(canvas *svg.Canvas) {
	canvas.Text(c.lefts[0]-margin, lineHeight-3, "faint end", "step")
	for i, step := range c.Steps {
		width := c.lefts[i+1] - c.lefts[i] - stepGap
		canvas.Add(`<rect class="band faint" data-step="%d" x="%d" width="%d" height="%d"/>`,
			step, c.lefts[i], width, c.Height)
		canvas.Text(c.lefts[i]+width/2, lineHeight-3, "faint middle", strconv.Itoa(step))
	}
	for i := range c.Bars {
		c.drawBar(canvas, i)
	}
	for n := 1; n < len(c.ordered); n++ {
		from, to := c.ordered[n-1], c.ordered[n]
		canvas.Path("change", "M%d %dL%d %d", c.moments[from], c.y(from), c.moments[to], c.y(to))
	}
	for _, i := range c.ordered {
		width := placeWidth(c.Bars[i])
		canvas.Add(`<rect class="hollow change" x="%d" y="%d" width="%d" height="%d" rx="%d"/>`,
			c.moments[i]-width/2, c.y(i)-placeRadius, width, 2*placeRadius, placeRadius)
		canvas.Text(c.moments[i], c.y(i)+4, "strong middle change", strconv.Itoa(c.Bars[i].Place))
	}
}

func (c *Chart) drawBar(canvas *svg.Canvas, i int) {
	b, y := c.Bars[i], c.y(i)
	first, last := c.Span(b)
	right := c.lefts[len(c.Steps)]
	if !b.IsOpen() {
		right = c.lefts[last+1] - stepGap
	}
	canvas.Add(`<g class="%s"><title>%s</title>`, b.Tone(), svg.Escape(b.Who+" "+b.What))
	canvas.Text(margin, y+4, "", callName(b))
	drawCall(canvas, b, c.lefts[first], y-barHeight/2, right-c.lefts[first], barHeight)
	canvas.Text(c.lefts[len(c.Steps)]+margin, y+4, "", b.Note())
	canvas.Add(`</g>`)
}

// drawCall draws the box of a call, dashed if it is still open.
func drawCall(c *svg.Canvas, b wording.Bar, x, y, width, height int) {
	class := fmt.Sprint("bar ", b.Tone())
	if b.IsOpen() {
		class += " dashed"
	}
	c.Add(`<rect class="%s" x="%d" y="%d" width="%d" height="%d" rx="4"/>`, class, x, y, width, height)
}

// callSpan returns the heights between which a call lies on its process's lane.
func (d *Diagram) callSpan(b wording.Bar) (top, bottom int) {
	const overhang = 8
	if b.IsOpen() {
		return d.y(b.Invoked) - overhang, d.end() + lineHeight
	}
	return d.y(b.Invoked) - overhang, d.y(b.Responded) + overhang
}

// drawCalls draws some calls on their lanes, and returns the heights between which they lie.
func (d *Diagram) drawCalls(c *svg.Canvas, bars []wording.Bar) (top, bottom int) {
	const width = 14
	top = d.Height
	for _, b := range bars {
		from, to := d.callSpan(b)
		top, bottom = min(top, from), max(bottom, to)
		c.Add(`<g><title>%s</title>`, svg.Escape(b.What))
		drawCall(c, b, d.x(b.Process)-width/2, from, width, to-from)
		c.Add(`</g>`)
	}
	return top, bottom
}

// drawComparison draws the chart and the tables of a run, if it has any, below a height.
// It returns where they end, on the right and at the bottom.
func drawComparison(c *svg.Canvas, run wording.Summary, y int) (right, bottom int) {
	write := func(tone wording.Tone, lines ...string) {
		for _, line := range lines {
			y += lineHeight
			c.Text(margin, y, string(tone), line)
			right = max(right, 2*margin+svg.Width(cells.Width(line)))
		}
	}
	title := func(text string) {
		y += 12
		write(wording.Strong, cells.Wrap(text, tableCells)...)
		y += 2
	}
	if words := run.Chart(wording.KeptSteps); words != nil {
		title(words.Title)
		if words.Gap != "" {
			write(wording.Faint, words.Gap)
		}
		chart := LayOutChart(words)
		c.Add(`<g transform="translate(0 %d)">`, y+6)
		chart.Draw(c)
		c.Add(`</g>`)
		right, y = max(right, chart.Width), y+6+chart.Height
	}
	tables := run.Tables(wording.KeptSteps)
	for _, table := range tables {
		title(table.Title)
		columns := table.Columns(tableCells)
		for _, row := range table.Rows {
			write(row.Tone, row.Lines(columns, tableCells)...)
		}
	}
	if tables != nil {
		title("The run")
		y -= 12
	}
	return right, y
}
