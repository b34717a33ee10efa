package viewer

import (
	"html/template"

	"github.com/mc/mc/counterexamples/internal/diagram"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// A comparison is the part of the page that sets the run beside an abstract system or an object.
type comparison struct {
	Abstract    string
	Chart       *diagram.Chart
	ChartMarkup template.HTML // the canvas has escaped its text
	Tables      []wording.Table
}

// comparisonOf returns nil if the run is compared with nothing.
func comparisonOf(run wording.Summary) *comparison {
	c := &comparison{Tables: run.Tables(wording.KeptSteps)}
	if c.Tables == nil {
		return nil
	}
	for _, table := range c.Tables {
		for i, row := range table.Rows {
			table.Rows[i].Cells = lists.Map(row.Cells, safe.InOrder)
		}
	}
	if run.Refinement != nil {
		c.Abstract = run.AbstractName()
	}
	if chart := run.Chart(wording.KeptSteps); chart != nil {
		var canvas svg.Canvas
		c.Chart = diagram.LayOutChart(chart)
		c.Chart.Draw(&canvas)
		c.ChartMarkup = template.HTML(canvas.String())
	}
	return c
}

// An abstractChange is the AbstractChange of script/data.js.
type abstractChange struct {
	Step  int    `json:"step"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

func abstractChanges(run wording.Summary) []abstractChange {
	changes := []abstractChange{}
	for _, step := range run.AbstractSteps() {
		for _, b := range step.Changed {
			changes = append(changes, abstractChange{step.Step, safe.Line(b.Name), spelled(b.Value)})
		}
	}
	return changes
}
