package report

import (
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/properties"
)

// A Page has what WriteText writes of a check, in parts that a browser can lay out.
type Page struct {
	Verdict properties.Verdict `json:"verdict"`
	Heading string             `json:"heading"`
	Assumes string             `json:"assumes"`
	// Tables has the verdicts, and then the figures of each stabilizes property.
	Tables     []Table `json:"tables"`
	Notes      []Note  `json:"notes"`
	Conclusion Note    `json:"conclusion"`
}

// A Table has rows of one length. Its title and its head may be empty.
type Table struct {
	Title string   `json:"title"`
	Head  []Cell   `json:"head"`
	Rows  [][]Cell `json:"rows"`
}

// A Cell is a part of a row. Right says that it is a number.
type Cell struct {
	Text  string `json:"text"`
	Tone  Tone   `json:"tone"`
	Right bool   `json:"right"`
}

// A Note is a line of the form "topic: text". The tone is that of the topic.
type Note struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
	Tone  Tone   `json:"tone"`
}

// A Tone is the meaning of a colour: "good", "bad", "warning", "faint" or "plain".
type Tone string

var tones = map[ansi.Color]Tone{
	ansi.Green: "good", ansi.BoldRed: "bad", ansi.Yellow: "warning", ansi.Faint: "faint",
	ansi.Plain: "plain", ansi.Bold: "plain",
}

// Page returns the results and the conclusion. The runs that explain them are in Findings.
func (c *Check) Page() Page {
	page := Page{Verdict: c.Verdict()}
	first := c.Instances[0]
	params, assumptions := first.Report.Params, first.Report.Assumptions
	if len(c.Instances) == 1 {
		page.Tables = first.tables()
	} else {
		t := c.sweepTable()
		params, assumptions = t.fixed, t.assumptions
		page.Tables = []Table{newTable("", t.rows[0], t.rows[1:])}
	}
	page.Heading, page.Assumes = join(" ", c.Name, Label(params, "")), assumptionWords(assumptions)
	for _, n := range c.conclusion() {
		page.Notes = append(page.Notes, Note{n.topic, n.text, tones[n.color]})
	}
	last := len(page.Notes) - 1
	page.Notes, page.Conclusion = page.Notes[:last], page.Notes[last]
	return page
}

func (i Instance) tables() []Table {
	tables := []Table{newTable("", nil, i.verdictCells())}
	for _, result := range i.Report.Results {
		figures := result.Stabilization
		if figures == nil {
			continue
		}
		title := result.Name + ": " + configurationWords(figures)
		tables = append(tables, newTable(title, nil, stabilizationCells(figures)))
		if len(figures.Histogram) > 1 {
			rows := histogram(figures.Exact().Histogram)
			tables = append(tables, newTable("", rows[0], rows[1:]))
		}
	}
	return tables
}

func newTable(title string, head []cell, rows [][]cell) Table {
	table := Table{Title: title, Head: pageCells(head)}
	for _, row := range rows {
		table.Rows = append(table.Rows, pageCells(row))
	}
	return table
}

func pageCells(row []cell) (cells []Cell) {
	for _, c := range row {
		cells = append(cells, Cell{c.text, tones[c.color], c.right})
	}
	return cells
}

// A Finding is a violation or a witness.
type Finding struct {
	Property string `json:"property"`
	Title    string `json:"title"`
	// Instance is the label of the instance, if the check has several.
	Instance string `json:"instance"`
	Witness  bool   `json:"witness"`
	// Trace is nil for some violations, such as a state that cannot be reached.
	Trace *counterexamples.Trace `json:"-"`
}

// Findings returns at most one finding for each property, counterexamples first.
func (c *Check) Findings() (findings []Finding) {
	for _, f := range c.findings() {
		found := Finding{Property: f.Name, Witness: standing(f.Result) == properties.Holds, Trace: f.Trace}
		if f.Trace == nil {
			found.Title = f.violationWords()
		} else {
			found.Title = TraceWords(f.Trace)
		}
		if len(c.Instances) > 1 {
			found.Instance = f.label()
		}
		findings = append(findings, found)
	}
	return findings
}
