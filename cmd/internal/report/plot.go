package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples/plot"
	"github.com/mc/mc/model/system"
)

// HasFigure reports whether a property comes to a number that can be plotted.
func HasFigure(property system.Property) bool {
	return property.Cost != nil || property.Kind == system.Stabilizes
}

// Plot sets the figures against the integer parameter with an index. A family is
// drawn by its extreme member: the least for a minimum, and otherwise the greatest.
func (c *Check) Plot(param int) plot.Plot {
	first := c.Instances[0]
	p := plot.Plot{Title: c.Name, Parameter: first.Report.Params[param].Name}
	families := c.families()
	for _, name := range c.names() {
		// A property may apply to just some instances.
		applies := slices.IndexFunc(c.Instances, func(i Instance) bool { return i.Report.Result(name) != nil })
		property := c.Instances[applies].Property(name)
		if !HasFigure(property) {
			continue
		}
		if c.simulation() != nil {
			p.Series = append(p.Series, c.sampledSeries(param, property)...)
			continue
		}
		series := plot.Series{Name: name}
		if property.Cost != nil {
			series.Formula = property.Cost.ClaimedText
		}
		for _, family := range families {
			series.Points = append(series.Points, extreme(family, param, property))
		}
		p.Series = append(p.Series, series)
	}
	return p
}

func extreme(family []Instance, param int, property system.Property) plot.Point {
	var points []plot.Point
	for _, instance := range family {
		point := plot.Point{X: float64(instance.Report.Params[param].Value.Int), Y: math.NaN()}
		switch result := instance.Report.Result(property.Name); {
		case result != nil && result.Cost != nil:
			point.Y = result.Value.Value
			if result.Claimed != nil {
				point.Claimed = &result.Claimed.Value
			}
		case result != nil && result.Stabilization != nil && result.Stabilization.Worst != nil:
			point.Y = result.Stabilization.Worst.Value
		default:
			return point // one unknown member leaves the extreme unknown
		}
		points = append(points, point)
	}
	byValue := func(a, b plot.Point) int { return cmp.Compare(a.Y, b.Y) }
	if cost := property.Cost; cost != nil && (cost.Aggregate == system.Min || cost.Aggregate == system.MinMean) {
		return slices.MinFunc(points, byValue)
	}
	return slices.MaxFunc(points, byValue)
}
