package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// stopsShort reports whether a flight is drawn as a stub, since nothing more is
// known of it than its send.
func (d *Diagram) stopsShort(f trace.Flight) bool {
	return f.Ended == f.Sent || f.Ended == trace.Never && !d.hasLinks
}

// span returns the heights at which a flight begins and ends.
func (d *Diagram) span(f trace.Flight) (from, to int) {
	const drop = 14
	switch {
	case f.Sent == trace.Never:
		return d.y(f.Ended) - drop, d.y(f.Ended)
	case d.stopsShort(f):
		return d.y(f.Sent), d.y(f.Sent) + drop
	case f.Ended == trace.Never:
		return d.y(f.Sent), d.end() + lineHeight
	}
	return d.y(f.Sent), d.y(f.Ended)
}

func (d *Diagram) drawFlight(c *svg.Canvas, f trace.Flight) {
	x1, x2 := d.x(f.From), d.x(f.To)
	y1, y2 := d.span(f)
	if d.stopsShort(f) || f.Stranded {
		x2 += cmp.Or(cmp.Compare(x1, x2), 1) * d.pitch / 3
	}
	class := "send"
	switch {
	case f.Delivery == system.Unsent:
		return
	case f.Delivery == system.Kept:
		class = "send dashed"
	case f.Delivery != system.Normal:
		class = "harm dashed"
	case f.Ended == trace.Never && d.hasLinks:
		class = "send dashed bystander"
	}
	if f.Received() && d.StepInto(f.Ended).Bystander {
		class += " bystander"
	}
	title := d.messageWords(f.Message) + " from " + d.ProcessName(f.From) + " to " + d.ProcessName(f.To)
	c.Add(`<g class="%s"><title>%s</title>`, class, svg.Escape(title))
	// A message to oneself bows out to the left.
	bowX, bowY := x1, y1
	if x1 == x2 {
		bowX, bowY = x1-d.pitch/2, (y1+y2)/2
	} else if sag := d.sag(x1, y1, x2, y2); sag != 0 {
		bowX, bowY = (x1+x2)/2, (y1+y2)/2+sag
	}
	c.Path("", "M%d %dQ%d %d %d %d", x1, y1, bowX, bowY, x2, y2)
	if f.Received() || f.Ended == trace.Never {
		arrowhead(c, "", bowX, bowY, x2, y2)
	} else {
		cross(c, "", x2, y2, 4)
	}
	c.Add(`</g>`)
}

// messageWords spells a message, or just its type if the rest is true of only one lap of the loop.
func (d *Diagram) messageWords(message system.Value) string {
	if d.hidesEpochs && message.Dated() {
		return message.Name
	}
	return message.String()
}

// sag returns how far to bend an arrow so that it passes through no other move,
// which would look like a relay.
func (d *Diagram) sag(x1, y1, x2, y2 int) int {
	const clearance = 20
	hits := func(sag int) bool {
		for x := min(x1, x2) + d.pitch; x < max(x1, x2); x += d.pitch {
			t := float64(x-x1) / float64(x2-x1)
			y := y1 + int(t*float64(y2-y1)+2*t*(1-t)*float64(sag))
			after, _ := slices.BinarySearch(d.tops, y+clearance/2)
			i := min(max(after-1, 0), len(d.Steps))
			inLane := func(m system.Move) bool { return d.x(m.Process) == x && !m.Kind.OfNetwork() }
			if max(y-d.y(i), d.y(i)-y) < clearance && slices.ContainsFunc(d.StepInto(i).Moves, inLane) {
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
	transform := fmt.Sprintf("translate(%d %d) rotate(%.0f)", x, y, degrees)
	c.Add(`<path class="solid %s" stroke-dasharray="none" transform="%s" d="M-5 0l-7 -3v6z"/>`, class, transform)
}

func cross(c *svg.Canvas, class string, x, y, arm int) {
	path := fmt.Sprintf("M%d %dl%d %[3]dm0 -%[3]dl-%[3]d %[3]d", x-arm, y-arm, 2*arm)
	c.Add(`<path class="thick %s" stroke-dasharray="none" d="%s"/>`, class, path)
}
