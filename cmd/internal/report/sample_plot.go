package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/mc/mc/counterexamples/plot"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// sampledSeries returns a figure's sampled means, with their intervals. If the figure is a maximum or a minimum,
// the extreme runs follow. A claim is drawn beside whichever it is about.
func (c *Check) sampledSeries(param int, property system.Property) []plot.Series {
	aggregate, formula := system.Max, ""
	if property.Cost != nil {
		aggregate, formula = property.Cost.Aggregate, property.Cost.ClaimedText
	}
	series := func(title string, isClaimed bool, place func(*plot.Point, *properties.Sample)) plot.Series {
		s := plot.Series{Name: property.Name + ": " + title}
		if isClaimed {
			s.Formula = formula
		}
		for _, family := range c.families() {
			var points []plot.Point
			for _, instance := range family {
				point := plot.Point{X: float64(instance.Report.Params[param].Value.Int), Y: math.NaN()}
				if result := instance.Report.Result(property.Name); result != nil && result.Sample != nil {
					place(&point, result.Sample)
					if isClaimed && result.Sample.Claimed != nil {
						point.Claimed = &result.Sample.Claimed.Value
					}
				}
				points = append(points, point)
			}
			// NaN sorts first. One unknown member leaves the extreme unknown.
			slices.SortFunc(points, func(a, b plot.Point) int { return cmp.Compare(a.Y, b.Y) })
			if aggregate != system.Min && !math.IsNaN(points[0].Y) {
				slices.Reverse(points)
			}
			s.Points = append(s.Points, points[0])
		}
		return s
	}
	means := series("sampled mean", aggregate == system.Mean, placeMean)
	if property.Kind == system.Probability {
		means.Name = property.Name + ": sampled probability"
	}
	switch aggregate {
	case system.Max:
		return []plot.Series{means, series("costliest run", true, placeMax)}
	case system.Min:
		return []plot.Series{means, series("cheapest run", true, placeMin)}
	}
	return []plot.Series{means}
}

func placeMean(p *plot.Point, s *properties.Sample) {
	estimate := cmp.Or(s.Mean, s.Probability)
	if estimate == nil {
		return
	}
	p.Y = *estimate
	if s.Interval != nil {
		p.Below, p.Above = p.Y-s.Interval.Low, s.Interval.High-p.Y
	}
}

// placeMax leaves the point undecided if a run was cut, since that one may be the costliest.
func placeMax(p *plot.Point, s *properties.Sample) {
	switch {
	case s.Missed > 0:
		p.Y = math.Inf(1)
	case s.Mean != nil:
		p.Y = float64(*s.Max)
	}
}

func placeMin(p *plot.Point, s *properties.Sample) {
	if s.Min != nil {
		p.Y = float64(*s.Min)
	}
}
