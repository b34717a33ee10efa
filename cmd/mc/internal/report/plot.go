package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples/plot"
	"github.com/mc/mc/model/system"
)

// HasFigure reports whether a claim comes to a number that can be plotted.
func HasFigure(claim system.Property) bool {
	return claim.Kind == system.CostProperty || claim.Kind == system.Stabilizes
}

// Plot sets the figures against the integer parameter with an index. A family is
// drawn by its extreme member: the least for a minimum, and otherwise the greatest.
func (c *Check) Plot(param int) plot.Plot {
	first := c.Instances[0]
	p := plot.Plot{Title: c.Name, Parameter: first.Report.Params[param].Name}
	families := c.families()
	for _, name := range c.names() {
		// A claim may apply to just some instances.
		claim := c.Instances[slices.IndexFunc(c.Instances, func(i Instance) bool { return i.Report.Result(name) != nil })].Property(name)
		if !HasFigure(claim) {
			continue
		}
		series := plot.Series{Name: name}
		if claim.Cost != nil {
			series.Formula = claim.Cost.ClaimedText
		}
		for _, family := range families {
			series.Points = append(series.Points, extreme(family, param, claim))
		}
		p.Series = append(p.Series, series)
	}
	return p
}

func extreme(family []Instance, param int, claim system.Property) plot.Point {
	var points []plot.Point
	for _, instance := range family {
		point := plot.Point{X: float64(instance.Report.Params[param].Value.Int), Y: math.NaN()}
		switch result := instance.Report.Result(claim.Name); {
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
	if claim.Cost != nil && claim.Cost.Aggregate == system.Min {
		return slices.MinFunc(points, byValue)
	}
	return slices.MaxFunc(points, byValue)
}
