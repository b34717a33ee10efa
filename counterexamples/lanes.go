package counterexamples

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// The widths of a lane, in cells. Where lanes cannot be wide enough for text, they
// are thin, and the text stands to their right.
const (
	widestLane    = 44
	narrowestLane = 22
	thinLane      = 3
)

// A laneView draws a run with time going down a line for each process.
type laneView struct {
	*printer
	pitch int
	down  []int // the faulty processes
}

// columns prepares the lane view, and returns what writes a step of it.
func (p *printer) columns() func(int) {
	v := laneView{printer: p, pitch: min(widestLane, (cmp.Or(p.Width, 100)-p.digits-4)/len(p.lanes))}
	if v.pitch < narrowestLane {
		v.pitch = thinLane
	}
	return v.scene
}

func (v *laneView) scene(i int) {
	gutter := v.gutter(i)
	if i == 0 {
		v.heads()
	}
	v.down = v.step(i).Faulty
	for _, part := range v.parts(i) {
		lines := slices.Concat([]effect{{part.deed, part.tone()}}, part.effects)
		if part.deed == "" {
			lines = lines[1:]
		}
		if i == 0 && part.process == system.TopLevel {
			for _, e := range lines {
				v.line(gutter + v.paint(e.tone, e.text))
				gutter = v.gutter(never)
			}
			continue
		}
		if v.pitch == thinLane {
			lines[0].text = v.label(part.process) + "  " + lines[0].text
		}
		first := true
		for _, e := range lines {
			texts := []string{e.text}
			if v.pitch != thinLane {
				texts = wrap(e.text, v.pitch-3)
			} else if !first {
				texts[0] = "  " + e.text
			}
			for _, text := range texts {
				v.row(gutter, part, first && i > 0, effect{text, e.tone})
				gutter, first = v.gutter(never), false
			}
		}
	}
	for _, c := range v.Columns {
		v.aside(strong, plain(c.Name+" = "+c.at(i)))
	}
}

func (v *laneView) heads() {
	if v.pitch != thinLane {
		names := mapped(v.lanes, func(p int) string { return pad(clip(v.label(p), v.pitch-1), v.pitch) })
		v.aside(strong, strings.TrimRight(strings.Join(names, ""), " "))
		return
	}
	for lane, process := range v.lanes {
		v.line(v.gutter(never) + v.paint(faint, strings.Repeat(pad("│", thinLane), lane)) + v.paint(strong, v.label(process)))
	}
}

// row writes one line of a part. The first of a step has the move's mark, with an
// arrow from the sender if it is a receipt.
func (v *laneView) row(gutter string, p part, marked bool, e effect) {
	own := v.lane(p.process)
	from := own
	if marked && p.move.Received != nil {
		from = v.lane(p.move.Received.From)
	}
	if from > own && v.pitch != thinLane {
		// The text is in the way of an arrow from the right, which gets a line above it.
		v.line(gutter + v.bars(p, from, marked, effect{}))
		gutter, from, marked = v.gutter(never), own, false
	}
	v.line(gutter + v.bars(p, from, marked, e))
}

func (v *laneView) bars(p part, from int, marked bool, e effect) string {
	own := v.lane(p.process)
	var b strings.Builder
	for lane, process := range v.lanes {
		bar := effect{"│", faint}
		switch {
		case lane == own && marked && p.crashes():
			bar = effect{"✕", harms}
		case lane == own && marked:
			bar = effect{"●", normal}
		case lane == from && from < own:
			bar = effect{"├", sends}
		case lane == from && from > own:
			bar = effect{"┤", sends}
		case min(from, own) < lane && lane < max(from, own):
			bar = effect{"─", sends}
		case slices.Contains(v.down, process):
			bar = effect{"┊", harms}
		}
		b.WriteString(v.paint(bar.tone, bar.text))
		shaft := strings.Repeat("─", v.pitch-2)
		switch {
		case from < own && lane == own-1:
			b.WriteString(v.paint(sends, shaft+"▶"))
		case from > own && lane == own:
			b.WriteString(v.paint(sends, "◀"+shaft))
		case min(from, own) <= lane && lane < max(from, own):
			b.WriteString(v.paint(sends, shaft+"─"))
		case lane == own && v.pitch != thinLane:
			b.WriteString(" " + v.paint(e.tone, e.text) + pad("", v.pitch-2-width(e.text)))
		default:
			b.WriteString(pad("", v.pitch-1))
		}
	}
	if v.pitch == thinLane {
		b.WriteString(v.paint(e.tone, e.text))
	}
	return b.String()
}
