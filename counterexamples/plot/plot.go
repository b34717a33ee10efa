// Package plot draws the figures of a sweep against its parameter, as SVG.
package plot

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/mc/mc/counterexamples/internal/svg"
)

// A Plot has a panel for each Series, since costs differ in unit and in scale.
type Plot struct {
	Title     string
	Parameter string // the name of X
	Series    []Series
}

// A Series is one cost.
type Series struct {
	Name    string
	Formula string // what is claimed, as written, if anything
	Points  []Point
}

// A Point is one instance's figure. Several may share an X, as the members of a
// family do. Y and Claimed are +Inf for unbounded, and Y is NaN if undecided.
type Point struct {
	X, Y    float64
	Claimed *float64
	// Below and Above say how far an error bar reaches from Y, if there is one.
	Below, Above float64
}

// The measures of a panel, in pixels.
const (
	width, panelHeight = 680, 330
	left, right        = 84, width - 40
	top, bottom        = 70, panelHeight - 50 // of the finite range
	unboundedY         = top - 20
)

// Write draws the plot: figures as dots on a line, claimed figures as rings on a dashed one.
func Write(w io.Writer, p Plot) error {
	var c svg.Canvas
	c.Text(16, 28, "title", p.Title)
	height, full := 40, max(width, 32+textWidth(p.Title)*14/12)
	for _, s := range p.Series {
		if len(s.Points) == 0 {
			continue
		}
		if slices.ContainsFunc(s.Points, func(p Point) bool { return !finite(p.X) }) {
			return errors.New("a parameter to plot against is not a finite number")
		}
		c.Add(`<g transform="translate(0 %d)">`, height)
		full = max(full, legend(&c, s))
		panel(&c, p.Parameter, s)
		c.Add(`</g>`)
		height += panelHeight
	}
	if height < panelHeight {
		return errors.New("there are no figures to plot")
	}
	return svg.WriteFile(w, p.Title, full, height, slices.Values([]string{c.String()}))
}

func textWidth(text string) int { return svg.Width(utf8.RuneCountInString(text)) }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// legend returns the width that it needs.
func legend(c *svg.Canvas, s Series) int {
	c.Dot(left+4, 20, 4, "send")
	c.Text(left+16, 24, "strong", s.Name)
	x := left + 16 + textWidth(s.Name) + 32
	if s.Formula != "" {
		text := "claimed: " + s.Formula
		c.Dot(x, 20, 7, "hollow warm")
		c.Text(x+14, 24, "warm", text)
		x += 30 + textWidth(text)
	}
	return x
}

func panel(c *svg.Canvas, parameter string, s Series) {
	figures := slices.SortedStableFunc(slices.Values(s.Points), func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	var claimed []Point
	values, unbounded := []float64{0}, false
	for _, p := range figures {
		if p.Claimed != nil {
			claimed = append(claimed, Point{X: p.X, Y: *p.Claimed})
		}
	}
	for _, p := range slices.Concat(figures, claimed) {
		if finite(p.Y) {
			values = append(values, p.Y-p.Below, p.Y+p.Above)
		}
		unbounded = unbounded || math.IsInf(p.Y, 1)
	}
	xs := newAxis(figures[0].X, figures[len(figures)-1].X, 10, left+20, right-20)
	ys := newAxis(slices.Min(values), slices.Max(values), 6, bottom, top)
	grid := func(y int, class, label string) {
		c.Path("rule "+class, "M%d %dH%d", left, y, right)
		c.Text(left-8, y+4, "faint end", label)
	}
	for _, tick := range ys.ticks {
		grid(ys.at(tick), "", number(tick))
	}
	if unbounded {
		grid(unboundedY, "dashed", "unbounded")
	}
	for _, tick := range xs.ticks {
		c.Path("rule", "M%d %dv5", xs.at(tick), bottom)
		c.Text(xs.at(tick), bottom+19, "faint middle", number(tick))
	}
	c.Text((left+right)/2, bottom+38, "strong middle", parameter)

	y := func(p Point) int {
		if finite(p.Y) {
			return ys.at(p.Y)
		}
		return unboundedY
	}
	// With several figures at one X, the line follows the greatest.
	line := func(class string, points []Point) {
		peaks := peaks(points)
		for i := 1; i < len(peaks); i++ {
			if a, b := peaks[i-1], peaks[i]; finite(a.Y) && finite(b.Y) {
				c.Path(class, "M%d %dL%d %d", xs.at(a.X), y(a), xs.at(b.X), y(b))
			}
		}
	}
	line("send", figures)
	line("warm dashed", claimed)
	for _, p := range distinct(claimed) {
		c.Dot(xs.at(p.X), y(p), 7, "hollow warm")
	}
	for _, p := range distinct(figures) {
		if finite(p.Y) && p.Below+p.Above > 0 {
			c.Path("send", "M%d %dh10m-5 0V%dm-5 0h10", xs.at(p.X)-5, ys.at(p.Y-p.Below), ys.at(p.Y+p.Above))
		}
		c.Dot(xs.at(p.X), y(p), 4, "send")
	}
	labelled := peaks(figures)
	for _, p := range labelled {
		if math.IsNaN(p.Y) {
			c.Text(xs.at(p.X), bottom-8, "halo middle harm", "undecided")
		} else if finite(p.Y) && len(labelled) <= maxLabels {
			offset := -12
			if p.Claimed != nil && *p.Claimed > p.Y && y(p) < bottom-24 {
				offset = 20 // away from the claimed figure's ring
			}
			c.Text(xs.at(p.X), y(p)+offset, "halo middle send", number(p.Y))
		}
	}
}

// maxLabels is how many figures have room to be written out.
const maxLabels = 14

// peaks returns the greatest of sorted points at each X: NaN if any is undecided.
func peaks(points []Point) []Point {
	var peaks []Point
	for _, p := range points {
		if last := len(peaks) - 1; last >= 0 && peaks[last].X == p.X {
			peaks[last].Y = max(peaks[last].Y, p.Y)
		} else {
			peaks = append(peaks, p)
		}
	}
	return peaks
}

// distinct returns the decided points, each once.
func distinct(points []Point) []Point {
	seen := map[Point]bool{}
	return slices.DeleteFunc(slices.Clone(points), func(p Point) bool {
		p.Claimed = nil
		drop := seen[p] || math.IsNaN(p.Y)
		seen[p] = true
		return drop
	})
}

func number(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e9 {
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatFloat(v, 'g', 5, 64)
}

// An axis maps a range that ends on round, whole numbers to pixels.
type axis struct {
	ticks    []float64
	from, to int
}

func newAxis(least, most float64, intervals, from, to int) axis {
	step := 1.0
	for i := 0; most/step-least/step > float64(intervals); i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	a := axis{from: from, to: to}
	first := math.Floor(least / step)
	for i := range max(1, int(math.Ceil(most/step)-first)) + 1 {
		a.ticks = append(a.ticks, (first+float64(i))*step)
	}
	return a
}

func (a axis) at(v float64) int {
	least, most := a.ticks[0], a.ticks[len(a.ticks)-1]
	return a.from + int(math.Round((v-least)/max(most-least, 1)*float64(a.to-a.from)))
}
