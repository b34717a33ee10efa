package viewer

import (
	"fmt"

	"github.com/mc/mc/counterexamples/internal/diagram"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/svg"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// comparisonName is what the tab of the comparison is called.
func comparisonName(run wording.Summary) string {
	if run.History != nil {
		return "Calls"
	}
	return "Refinement"
}

// comparison returns the markup that sets the run beside an abstract system or an object, or "" if there is neither.
func comparison(run wording.Summary) string {
	var c svg.Canvas
	if words := run.Chart(wording.KeptSteps); words != nil {
		chart, title := diagram.LayOutChart(words), svg.Escape(words.Title)
		c.Add(`<h2>%s</h2><p class="faint">%s</p>`, title, svg.Escape(words.Gap))
		c.Add(`<svg id="calls" class="picture" role="img" aria-label="%s" width="%d" viewBox="0 0 %[2]d %d">`,
			title, chart.Width, chart.Height)
		chart.Draw(&c)
		c.Add(`</svg>`)
	}
	for _, table := range run.Tables(wording.KeptSteps) {
		c.Add(`<h2>%s</h2><table>`, svg.Escape(table.Title))
		for _, row := range table.Rows {
			addRow(&c, row)
		}
		c.Add(`</table>`)
	}
	if run.Refinement != nil {
		c.Add(`<h2>Variables of %s</h2><table id="abstract"></table>`, svg.Escape(run.AbstractName()))
	}
	return c.String()
}

func addRow(c *svg.Canvas, row wording.Row) {
	step, span := "", ""
	if row.Step != wording.NoStep {
		step = fmt.Sprintf(` data-step="%d"`, row.Step)
	}
	if len(row.Cells) == 1 {
		span = ` colspan="4"`
	}
	c.Add(`<tr class="%s"%s>`, row.Tone, step)
	for _, cell := range row.Cells {
		c.Add(`<td%s>%s</td>`, span, svg.Escape(cell))
	}
	c.Add(`</tr>`)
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
