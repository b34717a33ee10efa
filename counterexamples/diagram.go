package counterexamples

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/model/system"
)

// The measures of a space-time diagram, in pixels.
const (
	lineHeight  = 16
	rowPadding  = 14
	margin      = 16
	headsHeight = 30
	dotRadius   = 4
)

// captionCells is the width at which the text beside the lanes wraps.
const captionCells = 56

// A diagram has time going down a lane for each process, and to the right of the
// lanes a caption for each step.
type diagram struct {
	*story
	left, pitch   int        // of the lanes
	values        [][]string // to write on the lanes, if any
	tops          []int      // of each scene, and then of the closing words
	bottoms       []int      // of each scene; a marker may follow
	width, height int
}

func layOut(s *story) *diagram {
	d := &diagram{story: s, left: margin + svg.Width(len(strconv.Itoa(s.number(len(s.Steps))))) + 22}
	_, d.values = s.configurations()
	longest := widest(mapped(s.lanes, s.label))
	for _, f := range s.flights {
		longest = max(longest, min(width(f.Message.String()), 22, 100/len(s.lanes)))
	}
	d.pitch = max(72, svg.Width(longest)+16)
	y, cells := 0, width(s.closing().text)
	for i := range s.all() {
		caption := d.caption(i, s.parts(i))
		d.tops = append(d.tops, y)
		y += max(38, len(caption)*lineHeight+rowPadding)
		d.bottoms = append(d.bottoms, y)
		if s.marker(i) != "" {
			y += lineHeight + 6
		}
		cells = max(cells, width(s.marker(i)))
		for _, line := range caption {
			cells = max(cells, width(line.text))
		}
	}
	d.tops = append(d.tops, y)
	d.width, d.height = d.captionLeft()+svg.Width(cells)+margin, y+2*lineHeight+8
	return d
}

func (d *diagram) caption(i int, parts []part) []effect {
	var lines []effect
	add := func(text string, tone tone) {
		for _, line := range wrap(text, captionCells) {
			lines = append(lines, effect{line, tone})
		}
	}
	if i == 0 {
		add(d.startWords(), strong)
	}
	for _, p := range parts {
		head := d.label(p.process) + "  " + p.deed
		if p.process == system.TopLevel && p.deed != "" {
			head = p.deed
		}
		add(head, p.tone())
		for _, e := range p.effects {
			add("  "+e.text, e.tone)
		}
	}
	return lines
}

func (d *diagram) x(process int) int { return d.left + d.lane(process)*d.pitch + d.pitch/2 }
func (d *diagram) y(step int) int    { return d.tops[step] + 16 }
func (d *diagram) end() int          { return d.tops[len(d.Steps)+1] }
func (d *diagram) captionLeft() int  { return d.left + len(d.lanes)*d.pitch + 8 }

func writeSVG(w io.Writer, t *Trace) error {
	d := layOut(tell(t))
	var c svg.Canvas
	full := max(d.width, 2*margin+svg.Width(width(t.heading())*14/12+1))
	y := margin + 12
	paragraph := func(e effect) {
		for _, line := range wrap(e.text, int(float64(full-2*margin)/svg.CharWidth)) {
			y += lineHeight
			c.Text(margin, y, string(e.tone), line)
		}
	}
	c.Text(margin, y, "title", t.heading())
	y += 2
	paragraph(effect{t.instance(), faint})
	y += 6
	for _, e := range t.explanation() {
		paragraph(e)
	}
	y += 12
	c.Add(`<g transform="translate(0 %d)">`, y)
	d.drawHeads(&c)
	c.Add(`</g><g transform="translate(0 %d)">`, y+headsHeight)
	above := c.String()
	c.Reset()
	c.Add(`</g>`)
	y += headsHeight + d.height - lineHeight
	for _, note := range d.notes("that are faded") {
		paragraph(effect{note, faint})
	}
	return svg.WriteFile(w, t.heading(), full, y+margin, func(yield func(string) bool) {
		if !yield(above) {
			return
		}
		for layer := range d.layers {
			if !yield(layer.Markup) {
				return
			}
		}
		yield(c.String())
	})
}

func (d *diagram) drawHeads(c *svg.Canvas) {
	for _, process := range d.lanes {
		c.Text(d.x(process), headsHeight-10, "strong middle", clip(d.label(process), maxAligned))
	}
}

// A layer is some markup, and the heights between which it lies. The viewer draws
// only those near the screen.
type layer struct {
	Top    int    `json:"top"`
	Bottom int    `json:"bottom"`
	Markup string `json:"markup"`
}

// layerSize is how many scenes or flights share a layer.
const layerSize = 32

// layers draws the run, from back to front.
func (d *diagram) layers(yield func(layer) bool) {
	var c svg.Canvas
	finish := func(top, bottom int) bool {
		defer c.Reset()
		return yield(layer{top, bottom, c.String()})
	}
	d.drawBackground(&c)
	if !finish(0, d.height) {
		return
	}
	hasMail := d.hasMail()
	for flights := range slices.Chunk(d.flights, layerSize) {
		top, bottom := d.height, 0
		for _, f := range flights {
			from, to := d.span(f, hasMail)
			top, bottom = min(top, from), max(bottom, to)
			d.drawFlight(&c, f, hasMail)
		}
		if !finish(top, bottom) {
			return
		}
	}
	for first := 0; first <= len(d.Steps); first += layerSize {
		end := min(first+layerSize, len(d.Steps)+1)
		for i := first; i < end; i++ {
			d.drawScene(&c, i)
		}
		if !finish(d.tops[first], d.tops[end]) {
			return
		}
	}
}

func (d *diagram) drawBackground(c *svg.Canvas) {
	last := len(d.Steps)
	band := func(tone tone, top, bottom int) {
		c.Add(`<rect class="band %s" y="%d" width="100%%" height="%d"/>`, tone, top, bottom-top)
	}
	if d.repeats() {
		band(loops, d.bottoms[d.Loop], d.end())
		top := d.bottoms[d.Loop] + 12
		c.Path("loop thick", "M%d %dH6V%dh6", margin+2, d.end()-6, top)
		arrowhead(c, "loop", 0, top, margin+4, top)
	} else if d.violates() && (d.Ending == Fails || d.Ending == Reaches) {
		band(harms, d.tops[last], d.bottoms[last])
	}
	d.drawLanes(c)
	if closing := d.closing(); closing.text != "" {
		c.Text(d.captionLeft(), d.end()+lineHeight, "strong "+string(closing.tone), closing.text)
	}
}

// drawLanes draws each process's line, dotted while the process is faulty.
func (d *diagram) drawLanes(c *svg.Canvas) {
	since, down := make([]int, len(d.lanes)), make([]bool, len(d.lanes))
	draw := func(lane, until int) {
		class := "rule thick"
		if down[lane] {
			class = "harm dotted"
		}
		c.Path(class, "M%d %dV%d", d.x(d.lanes[lane]), since[lane], until)
	}
	for i, step := range d.all() {
		now := make([]bool, len(d.lanes))
		for _, process := range step.Faulty {
			now[d.lane(process)] = true
		}
		for lane := range now {
			if now[lane] != down[lane] {
				draw(lane, d.y(i))
				since[lane], down[lane] = d.y(i), now[lane]
			}
		}
	}
	for lane := range d.lanes {
		draw(lane, d.end()+lineHeight)
	}
}

// stopsShort reports whether a flight is drawn as a stub, since nothing more is
// known of it than its send.
func (f flight) stopsShort(hasMail bool) bool {
	return f.ended == f.sent || f.ended == never && !hasMail
}

// span returns the heights at which a flight begins and ends.
func (d *diagram) span(f flight, hasMail bool) (from, to int) {
	const drop = 14
	switch {
	case f.sent == never:
		return d.y(f.ended) - drop, d.y(f.ended)
	case f.stopsShort(hasMail):
		return d.y(f.sent), d.y(f.sent) + drop
	case f.ended == never:
		return d.y(f.sent), d.end() + lineHeight
	}
	return d.y(f.sent), d.y(f.ended)
}

func (d *diagram) drawFlight(c *svg.Canvas, f flight, hasMail bool) {
	x1, x2 := d.x(f.From), d.x(f.To)
	y1, y2 := d.span(f, hasMail)
	if f.stopsShort(hasMail) {
		x2 += cmp.Or(cmp.Compare(x1, x2), 1) * d.pitch / 3
	}
	class := "send"
	switch {
	case f.Fate == system.Unsent:
		return
	case f.Fate == system.Kept:
		class = "send dashed"
	case f.Fate != system.Normal:
		class = "harm dashed"
	case f.ended == never && hasMail:
		class = "send dashed bystander"
	}
	if f.received() && d.step(f.ended).Bystander {
		class += " bystander"
	}
	c.Add(`<g class="%s"><title>%s</title>`, class, svg.Escape(f.Message.String()+" from "+d.name(f.From)+" to "+d.name(f.To)))
	// A message to oneself bows out to the left.
	bowX, bowY := x1, y1
	if x1 == x2 {
		bowX, bowY = x1-d.pitch/2, (y1+y2)/2
	} else if sag := d.sag(x1, y1, x2, y2); sag != 0 {
		bowX, bowY = (x1+x2)/2, (y1+y2)/2+sag
	}
	c.Path("", "M%d %dQ%d %d %d %d", x1, y1, bowX, bowY, x2, y2)
	if f.received() || f.ended == never {
		arrowhead(c, "", bowX, bowY, x2, y2)
	} else {
		cross(c, "", x2, y2, 4)
	}
	c.Add(`</g>`)
}

// sag returns how far to bend an arrow so that it passes through no other move,
// which would look like a relay.
func (d *diagram) sag(x1, y1, x2, y2 int) int {
	const clearance = 20
	hits := func(sag int) bool {
		for x := min(x1, x2) + d.pitch; x < max(x1, x2); x += d.pitch {
			t := float64(x-x1) / float64(x2-x1)
			y := y1 + int(t*float64(y2-y1)+2*t*(1-t)*float64(sag))
			after, _ := slices.BinarySearch(d.tops, y+clearance/2)
			i := min(max(after-1, 0), len(d.Steps))
			inLane := func(m system.Move) bool { return d.x(m.Process) == x }
			if max(y-d.y(i), d.y(i)-y) < clearance && slices.ContainsFunc(d.step(i).Moves, inLane) {
				return true
			}
		}
		return false
	}
	for _, sag := range []int{0, 48, -48, 80, -80} {
		if 2*max(sag, -sag) <= y2-y1 && !hits(sag) {
			return sag
		}
	}
	return 0
}

// arrowhead ends a line at a dot's edge.
func arrowhead(c *svg.Canvas, class string, fromX, fromY, x, y int) {
	degrees := math.Atan2(float64(y-fromY), float64(x-fromX)) * 180 / math.Pi
	c.Add(`<path class="solid %s" stroke-dasharray="none" transform="translate(%d %d) rotate(%.0f)" d="M-5 0l-7 -3v6z"/>`, class, x, y, degrees)
}

func cross(c *svg.Canvas, class string, x, y, arm int) {
	c.Add(`<path class="thick %s" stroke-dasharray="none" d="M%d %dl%d %[4]dm0 -%[4]dl-%[4]d %[4]d"/>`, class, x-arm, y-arm, 2*arm)
}

func (d *diagram) drawScene(c *svg.Canvas, i int) {
	y, parts := d.y(i), d.parts(i)
	if d.step(i).Bystander {
		c.Add(`<g class="bystander">`)
	} else {
		c.Add(`<g>`)
	}
	c.Text(d.left-10, y+4, "faint end", strconv.Itoa(d.number(i)))
	if i == 0 {
		for _, process := range d.lanes {
			c.Dot(d.x(process), y, dotRadius, "hollow faint")
		}
	}
	for _, p := range parts {
		if i > 0 {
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
	for n, line := range d.caption(i, parts) {
		c.Text(d.captionLeft(), y+4+n*lineHeight, string(line.tone), line.text)
	}
	c.Add(`</g>`)
	if marker := d.marker(i); marker != "" {
		c.Text(d.captionLeft(), d.bottoms[i]+lineHeight, "strong loop", marker)
	}
}

func (d *diagram) drawMove(c *svg.Canvas, p part, y int) {
	x := d.x(p.process)
	label, class := p.move.Action, ""
	switch {
	case p.move.Kind == system.Misses:
		label, class = p.move.Received.Message.String(), string(harms)
	case p.move.Received != nil:
		label, class = p.move.Received.Message.String(), "send"
	case p.move.Kind == system.Crashes || p.move.Kind == system.Restarts || p.move.Kind == system.Tampers:
		label, class = p.deed, string(p.tone())
	}
	// A receipt's label keeps clear of the arrowhead.
	labelX, labelY, anchor := x, y-10, "middle "
	if e := p.move.Received; e != nil {
		switch lane := d.lane(p.process); {
		case e.From <= p.process && lane < len(d.lanes)-1:
			labelX, labelY, anchor = x+7, y-5, ""
		case e.From > p.process && lane > 0:
			labelX, labelY, anchor = x-7, y-5, "end "
		default:
			labelY = y - 16
		}
	}
	c.Text(labelX, labelY, "halo "+anchor+class, clip(plain(label), d.pitch*2/15))
	switch {
	case p.crashes():
		cross(c, "harm", x, y, 6)
	case p.move.Kind == system.Misses: // the message's arrow ends in a cross
	case p.move.Kind == system.Restarts:
		c.Dot(x, y, dotRadius+1, "hollow")
	default:
		c.Dot(x, y, dotRadius, "")
	}
}
