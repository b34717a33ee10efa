package diagram

import (
	"slices"
	"strconv"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// DrawHeads draws the name of each lane, in a strip of HeadsHeight.
func (d *Diagram) DrawHeads(c *svg.Canvas) {
	for _, process := range d.Lanes {
		c.Text(d.x(process), HeadsHeight-10, "strong middle", cells.Clip(d.Label(process), cells.MaxAligned))
	}
}

// A Layer is some markup, and the heights between which it lies. The viewer draws
// only those near the screen.
type Layer struct {
	Top    int    `json:"top"`
	Bottom int    `json:"bottom"`
	Markup string `json:"markup"`
}

// layerSize is how many steps, calls or flights share a layer.
const layerSize = 32

// Layers draws the run, from back to front.
func (d *Diagram) Layers(yield func(Layer) bool) {
	var c svg.Canvas
	d.drawBackground(&c)
	if !yield(takeLayer(&c, 0, d.Height)) {
		return
	}
	for bars := range slices.Chunk(d.Bars(), layerSize) {
		top, bottom := d.drawCalls(&c, bars)
		if !yield(takeLayer(&c, top, bottom)) {
			return
		}
	}
	for flights := range slices.Chunk(d.Flights, layerSize) {
		top, bottom := d.Height, 0
		for _, f := range flights {
			from, to := d.span(f)
			top, bottom = min(top, from), max(bottom, to)
			d.drawFlight(&c, f)
		}
		if !yield(takeLayer(&c, top, bottom)) {
			return
		}
	}
	for first := 0; first <= len(d.Steps); first += layerSize {
		end := min(first+layerSize, len(d.Steps)+1)
		for i := first; i < end; i++ {
			d.drawStep(&c, i)
		}
		if !yield(takeLayer(&c, d.tops[first], d.tops[end])) {
			return
		}
	}
}

// takeLayer returns what is on a canvas, and clears it.
func takeLayer(c *svg.Canvas, top, bottom int) Layer {
	defer c.Reset()
	return Layer{top, bottom, c.String()}
}

func (d *Diagram) drawBackground(c *svg.Canvas) {
	last := len(d.Steps)
	band := func(tone wording.Tone, top, bottom int) {
		c.Add(`<rect class="band %s" y="%d" width="100%%" height="%d"/>`, tone, top, bottom-top)
	}
	if d.Repeats() {
		band(wording.Loop, d.bottoms[d.Loop], d.end())
		top := d.bottoms[d.Loop] + 12
		c.Path("loop thick", "M%d %dH6V%dh6", margin+2, d.end()-6, top)
		arrowhead(c, "loop", 0, top, margin+4, top)
	} else if d.Violates() && (d.Ending == trace.Fails || d.Ending == trace.Reaches) {
		band(wording.Harm, d.tops[last], d.bottoms[last])
	}
	d.drawPartitions(c)
	d.drawLanes(c)
	if closing := d.Closing(); closing.Text != "" && d.form == Whole {
		c.Text(d.captionLeft(), d.end()+lineHeight, "strong "+string(closing.Tone), closing.Text)
	}
}

// drawLanes draws each process's line, dotted while the process is faulty.
func (d *Diagram) drawLanes(c *svg.Canvas) {
	since, down := make([]int, len(d.Lanes)), make([]bool, len(d.Lanes))
	draw := func(lane, until int) {
		class := "rule thick"
		if down[lane] {
			class = "harm dotted"
		}
		c.Path(class, "M%d %dV%d", d.x(d.Lanes[lane]), since[lane], until)
	}
	for i, step := range d.AllSteps() {
		now := make([]bool, len(d.Lanes))
		for _, process := range step.Faulty {
			now[d.Lane(process)] = true
		}
		for lane := range now {
			if now[lane] != down[lane] {
				draw(lane, d.y(i))
				since[lane] = d.y(i)
				down[lane] = now[lane]
			}
		}
	}
	for lane := range d.Lanes {
		draw(lane, d.end()+lineHeight)
	}
}

func (d *Diagram) drawStep(c *svg.Canvas, i int) {
	y, parts := d.y(i), d.Parts(i)
	attributes := ""
	if d.StepInto(i).Bystander {
		attributes = ` class="bystander"`
	}
	if d.form == Whole {
		c.Add(`<g%s>`, attributes)
		c.Text(d.left-10, y+4, "faint end", strconv.Itoa(d.Number(i)))
	} else {
		c.Add(`<g%s data-step="%d">`, attributes, i)
	}
	if i == 0 {
		for _, process := range d.Lanes {
			c.Dot(d.x(process), y, dotRadius, "hollow faint")
		}
	}
	for _, m := range d.StepInto(i).Moves {
		if m.Kind.OfNetwork() {
			d.drawNetworkMove(c, m, y)
		}
	}
	for n, p := range parts {
		// In lock step a process makes several moves at one point, which has the label of the last.
		followed := n+1 < len(parts) && parts[n+1].Process == p.Process
		if i > 0 && !p.Move.Kind.OfNetwork() && !followed {
			d.drawMove(c, p, y)
		}
	}
	if d.values != nil {
		for process, value := range d.values[i] {
			class := "faint"
			if i > 0 && value != d.values[i-1][process] {
				class = "strong change"
			}
			c.Text(d.x(process)+10, y+4, class, value)
		}
	}
	for n, line := range d.caption(i) {
		c.Text(d.captionLeft(), y+4+n*lineHeight, string(line.Tone), line.Text)
	}
	c.Add(`</g>`)
	if marker := d.Marker(i); marker != "" && d.form == Whole {
		c.Text(d.captionLeft(), d.bottoms[i]+lineHeight, "strong loop", marker)
	}
}

// labelCells is the width at which the label of a move is cut short.
func (d *Diagram) labelCells() int {
	if d.form == Whole {
		return d.pitch * 2 / 15
	}
	return d.pitch * 3 / 20
}

// messageLabel names a message on a lane. The viewer, which has the fields in its caption, leaves them out if they
// do not fit.
func (d *Diagram) messageLabel(message system.Value) string {
	words := d.messageWords(message)
	if d.form != Whole && message.Name != "" && cells.Width(words) > d.labelCells() {
		return message.Name
	}
	return words
}

func (d *Diagram) drawMove(c *svg.Canvas, p wording.Part, y int) {
	x := d.x(p.Process)
	label, class := p.Move.Action, ""
	switch {
	case p.Move.Kind == system.Misses:
		label, class = d.messageLabel(p.Move.Received.Message), string(wording.Harm)
	case p.Move.Received != nil:
		label, class = d.messageLabel(p.Move.Received.Message), "send"
	case p.Move.Kind == system.Crashes || p.Move.Kind == system.Restarts || p.Move.Kind == system.Tampers:
		label, class = p.Action, string(p.Tone())
	}
	// A receipt's label keeps clear of the arrowhead.
	labelX, labelY, anchor := x, y-10, "middle "
	if e := p.Move.Received; e != nil {
		switch lane := d.Lane(p.Process); {
		case e.From <= p.Process && lane < len(d.Lanes)-1:
			labelX, labelY, anchor = x+7, y-5, ""
		case e.From > p.Process && lane > 0:
			labelX, labelY, anchor = x-7, y-5, "end "
		case d.form == Whole:
			labelY = y - 16
		default:
			labelY = y - 15
		}
	}
	c.Text(labelX, labelY, "halo "+anchor+class, cells.Clip(safe.Line(label), d.labelCells()))
	switch {
	case p.Crashes():
		cross(c, "harm", x, y, 6)
	case p.Move.Kind == system.Misses: // the message's arrow ends in a cross
	case p.Move.Kind == system.Restarts:
		c.Dot(x, y, dotRadius+1, "hollow")
	default:
		c.Dot(x, y, dotRadius, "")
	}
}
