package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// longestFamily is the most members of a family that get a row each in text.
const longestFamily = 16

// open stands in text for an inconclusive result, whose word would widen every column.
const open = "?"

// families groups the instances that share their parameters.
func (c *Check) families() [][]Instance {
	var families [][]Instance
	last := ""
	for i, instance := range c.Instances {
		if params := Label(instance.Report.Params, ""); i == 0 || params != last {
			families = append(families, nil)
			last = params
		}
		families[len(families)-1] = append(families[len(families)-1], instance)
	}
	return families
}

// rows groups the instances by their row in text.
func (c *Check) rows() [][]Instance {
	families := c.families()
	if slices.ContainsFunc(families, func(f []Instance) bool { return len(f) > longestFamily }) {
		return families
	}
	return slices.Collect(slices.Chunk(c.Instances, 1))
}

// varies reports whether the instances differ in the parameter with an index.
func (c *Check) varies(param int) bool {
	value := c.Instances[0].Report.Params[param].Value.String()
	return slices.ContainsFunc(c.Instances, func(i Instance) bool {
		return i.Report.Params[param].Value.String() != value
	})
}

// swept returns those of an instance's parameters in which the instances differ.
func (c *Check) swept(params []system.Binding) (swept []system.Binding) {
	for i, param := range params {
		if c.varies(i) {
			swept = append(swept, param)
		}
	}
	return swept
}

// A sweepTable has a row for each instance or family, under its head.
type sweepTable struct {
	// What all instances have in common.
	fixed       properties.Params
	assumptions system.Assumptions

	rows [][]cell
	// The columns of the named properties begin at firstProperty.
	names         []string
	firstProperty int
}

func (c *Check) sweepTable() sweepTable {
	first := c.Instances[0]
	names, own := c.names(), []string{"topology", c.sizeColumn(), "verdict"}
	var fixed properties.Params
	var swept []int
	var head []cell
	for i, param := range first.Report.Params {
		if !c.varies(i) {
			fixed = append(fixed, param)
			continue
		}
		swept = append(swept, i)
		name := columnName("param", param.Name, slices.Concat(names, own))
		head = append(head, cell{text: name, color: ansi.Bold, right: true})
	}
	assumptions := first.Report.Assumptions
	if first.Member != "" {
		assumptions.Topology = ""
		head = append(head, cell{text: "topology", color: ansi.Bold})
	}
	firstProperty := len(head)
	for _, name := range names {
		head = append(head, cell{text: columnName("property", name, own), color: ansi.Bold})
	}
	head = append(head, cell{text: own[1], color: ansi.Bold, right: true}, cell{text: "verdict", color: ansi.Bold})
	rows := [][]cell{head}
	for _, group := range c.rows() {
		rows = append(rows, c.row(group, swept, names))
	}
	return sweepTable{fixed, assumptions, rows, names, firstProperty}
}

func (c *Check) writeTable(w io.Writer, s Style) {
	t := c.sweepTable()
	var dropped []string
	if s.Width > 0 && gridWidth("  ", t.rows) > s.Width {
		dropped = dropHoldingColumns(t.rows, t.firstProperty, t.names)
	}
	s.Heading(w, c.Name, t.fixed, t.assumptions)
	fmt.Fprintln(w)
	s.grid(w, "  ", t.rows)
	if len(dropped) > 0 {
		fmt.Fprintf(w, "\n  %s %s\n", s.paint(ansi.Green, "holds in every row:"), strings.Join(dropped, ", "))
	}
	c.writeUnlistedOrigins(w)
}

func (c *Check) sizeColumn() string {
	if slices.ContainsFunc(c.Instances, func(i Instance) bool { return i.Report.Simulation != nil }) {
		return "runs"
	}
	return "states"
}

// row returns the cells for a group of instances: the swept parameters, the topology, the
// named properties, the states and the verdict.
func (c *Check) row(group []Instance, swept []int, names []string) []cell {
	var row []cell
	for _, i := range swept {
		row = append(row, cell{text: group[0].Report.Params[i].Value.String(), right: true})
	}
	if len(group) > 1 {
		row = append(row, cell{text: Count(len(group), "graph")})
	} else if c.Instances[0].Member != "" {
		row = append(row, cell{text: group[0].Member})
	}
	for _, name := range names {
		result := resultCell(group, name, properties.Figure.String)
		if sampled, is := sampleCell(group, name); is {
			result = sampled
		} else if result.text == properties.Inconclusive.String() {
			result.text = open
		}
		row = append(row, markVacuous(result, group, name))
	}
	verdict, size := verdictOf(group), commas(totalOf(group).States)
	if simulation := (&Check{Instances: group}).simulation(); simulation != nil {
		size = humanize.Comma(simulation.Runs)
	}
	return append(row,
		cell{text: size, right: true},
		cell{text: verdictWords(verdict, withinBounds(group)), color: verdictColors[verdict]})
}

// dropHoldingColumns narrows a table by the properties that hold in every row, and returns
// their names. The columns of the named properties begin at index first.
func dropHoldingColumns(rows [][]cell, first int, names []string) (dropped []string) {
	for i, name := range slices.Backward(names) {
		column := first + i
		differs := func(row []cell) bool { return row[column].text != properties.Holds.String() }
		if slices.ContainsFunc(rows[1:], differs) {
			continue
		}
		dropped = slices.Insert(dropped, 0, name)
		for r := range rows {
			rows[r] = slices.Delete(rows[r], column, column+1)
		}
	}
	return dropped
}

// columnName puts the kind before a name that another column has. No name in a spec
// has a dot, so the result is unique.
func columnName(kind, name string, taken []string) string {
	if slices.Contains(taken, name) {
		return kind + "." + name
	}
	return name
}

func (i Instance) isVacuous(name string) bool {
	result := i.Report.Result(name)
	return result != nil && result.Vacuous
}

// markVacuous adds to a cell that says "holds" on how much of its row that is vacuous.
func markVacuous(result cell, group []Instance, name string) cell {
	var vacuous int64
	for _, instance := range group {
		if instance.isVacuous(name) {
			vacuous++
		}
	}
	switch {
	case vacuous == 0 || result.text != properties.Holds.String():
		return result
	case vacuous < int64(len(group)):
		return cell{text: "holds, vacuously on " + humanize.Comma(vacuous), color: ansi.Yellow}
	}
	return cell{text: "holds vacuously", color: ansi.Yellow}
}

// Figures gives the range of a property's figures over some instances, such as "6..9".
func Figures(group []Instance, name string) string {
	return resultCell(group, name, properties.Figure.String).text
}

// resultCell gives a property's verdict, or the range of its figures, over a row.
func resultCell(group []Instance, name string, spell func(properties.Figure) string) cell {
	verdict, violated, present := properties.Holds, 0, false
	var figures []properties.Figure
	for _, instance := range group {
		result := instance.Report.Result(name)
		if result == nil {
			if instance.Info == nil {
				verdict = verdict.And(properties.Inconclusive)
			}
			continue
		}
		present = true
		verdict = verdict.And(result.Verdict)
		if result.Verdict == properties.Violated {
			violated++
		}
		if result.Cost != nil {
			figures = append(figures, result.Value)
		}
	}
	if !present {
		return cell{text: "-", color: ansi.Faint}
	}
	words := verdict.String()
	if violated > 0 && len(group) > 1 {
		words += " on " + humanize.Comma(int64(violated))
	}
	if len(figures) < len(group) {
		return cell{text: words, color: verdictColors[verdict]}
	}
	slices.SortFunc(figures, func(a, b properties.Figure) int { return cmp.Compare(a.Value, b.Value) })
	span := strings.Join(slices.Compact([]string{spell(figures[0]), spell(figures[len(figures)-1])}), "..")
	if verdict == properties.Holds {
		return cell{text: span}
	}
	return cell{text: span + " (" + words + ")", color: verdictColors[verdict]}
}
