package report

import (
	"math"
	"strings"
	"testing"

	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// member is an instance with two invariants and two costs that come to figure.
// With a negative figure, the costs and one invariant are inconclusive.
func member(n int64, graph string, figure float64) Instance {
	info := &system.Info{Properties: []system.Property{
		{Name: "most", Kind: system.CostProperty, Cost: &system.Cost{Aggregate: system.Max}},
		{Name: "least", Kind: system.CostProperty, Cost: &system.Cost{Aggregate: system.Min}},
	}}
	verdict, cost := properties.Holds, &properties.Cost{Value: properties.Figure{Value: figure}}
	if figure < 0 {
		verdict, cost = properties.Inconclusive, nil
	}
	return Instance{Member: graph, Outcome: sweep.Outcome{Info: info, Report: &properties.Report{
		Verdict: verdict,
		Params:  properties.Params{{Name: "N", Value: system.IntValue(n)}},
		Results: []properties.Result{
			{Name: "always_decided", Verdict: properties.Holds},
			{Name: "sometimes_open", Verdict: verdict},
			{Name: "most", Verdict: verdict, Cost: cost},
			{Name: "least", Verdict: verdict, Cost: cost},
		},
	}}}
}

func TestANarrowTerminalFoldsOnlyWhatHoldsInEveryRow(t *testing.T) {
	check := Check{Name: "spec", Instances: []Instance{member(1, "", 4), member(2, "", -1)}}
	var style Style
	style.Width = 60
	var out strings.Builder
	check.writeTable(&out, style)
	const want = `spec

  N  sometimes_open  most  least  states  verdict
  1  holds           4     4           0  holds
  2  ?               ?     ?           0  inconclusive

  holds in every row: always_decided
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", out.String(), want)
	}
}

func TestAFamilyIsPlottedByItsExtremeMember(t *testing.T) {
	check := Check{Instances: []Instance{
		member(1, "a", 5), member(1, "b", 7), member(1, "c", 3), member(2, "a", 9), member(2, "b", -1),
	}}
	series := check.Plot(0).Series
	for i, want := range []float64{7, 3} {
		if points := series[i].Points; points[0].X != 1 || points[0].Y != want || !math.IsNaN(points[1].Y) {
			t.Errorf("%s: %+v, want %v and then an unknown figure", series[i].Name, points, want)
		}
	}
}
