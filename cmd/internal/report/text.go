package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// WriteText writes the results, the runs that explain them, and last the verdict.
func (c *Check) WriteText(w io.Writer, s Style) {
	if len(c.Instances) == 1 {
		c.writeResults(w, s)
	} else {
		c.writeTable(w, s)
	}
	c.writeFindings(w, s)
	fmt.Fprintln(w)
	for _, n := range c.conclusion() {
		s.wrapped(w, n.color, n.topic, n.text)
	}
}

func (c *Check) writeResults(w io.Writer, s Style) {
	instance := c.Instances[0]
	report := instance.Report
	s.Heading(w, c.Name, report.Params, report.Assumptions)
	if rows := instance.verdictCells(); len(rows) > 0 {
		fmt.Fprintln(w)
		s.grid(w, "  ", rows)
	}
	for _, result := range report.Results {
		if result.Stabilization != nil {
			fmt.Fprintln(w)
			s.writeStabilization(w, result.Name, result.Stabilization)
		}
		if result.Sample != nil {
			fmt.Fprintln(w)
			s.writeSample(w, result.Name, result.Sample)
		}
	}
}

// A Row is the result of one property, in words.
type Row struct {
	Result properties.Result
	Kind   string // that of the result, or "built-in"
	Words  string // the verdict, such as "holds within bounds"
	Remark string // a figure or a reason, if there is one
}

// Rows returns the results that are worth showing.
func (i Instance) Rows() (rows []Row) {
	for _, result := range shown(i.Report) {
		row := Row{result, result.Kind, verdictWords(result.Verdict, i.Report.WithinBounds), i.remark(result)}
		if result.Kind == result.Name {
			row.Kind = "built-in"
		}
		if result.Vacuous {
			row.Words = strings.Replace(row.Words, "holds", "holds vacuously", 1)
		}
		rows = append(rows, row)
	}
	return rows
}

func (i Instance) verdictCells() (cells [][]cell) {
	for _, row := range i.Rows() {
		color := verdictColors[row.Result.Verdict]
		if row.Result.Vacuous {
			color = ansi.Yellow
		}
		cells = append(cells, []cell{
			{text: row.Kind, color: ansi.Faint},
			{text: row.Result.Name},
			{text: row.Words, color: color},
			{text: row.Remark, wraps: true},
		})
	}
	return cells
}

func verdictWords(verdict properties.Verdict, withinBounds bool) string {
	if verdict == properties.Holds && withinBounds {
		return "holds within bounds"
	}
	return verdict.String()
}

// remark gives a result's figure, or its reason unless the conclusion or the
// heading of its trace will.
func (i Instance) remark(result properties.Result) string {
	if result.Sample != nil && result.Verdict == properties.Violated && result.Trace == nil {
		return sampleWords(result.Sample) + "; " + result.Reason
	} else if result.Sample != nil {
		return sampleWords(result.Sample)
	}
	if result.Cost != nil {
		words := costWords(i.Property(result.Name), result)
		if result.Verdict == properties.Holds && result.Trace == nil && result.Reason != "" {
			words += "; " + result.Reason
		}
		return words
	}
	if result.Reason == i.Report.Stopped.Reason() || result.Trace != nil && result.Verdict == properties.Violated {
		return ""
	}
	return result.Reason
}

func costWords(property system.Property, result properties.Result) string {
	figure := result.Value
	words := figure.String()
	if figure.Fraction != nil && !figure.Fraction.IsInt() {
		words += " = " + strconv.FormatFloat(figure.Value, 'g', 6, 64)
	}
	if result.Claimed == nil || property.Cost == nil {
		return words
	}
	claimed := property.Cost.ClaimedText
	if value := result.Claimed.String(); claimed == "" {
		claimed = value
	} else if value != claimed && value != figure.String() {
		claimed += " = " + value
	}
	if result.Compare != "==" {
		claimed = result.Compare + " " + claimed
	}
	return words + ", claimed " + claimed
}

func (c *Check) writeFindings(w io.Writer, s Style) {
	several := len(c.Instances) > 1
	for _, f := range c.findings() {
		if standing(f.Result) == properties.Holds && !s.Witnesses || f.Trace == nil && !several {
			continue
		}
		fmt.Fprintln(w)
		if several {
			fmt.Fprintln(w, s.paint(ansi.Faint, "with "+f.label()+":"))
			alone := system.Assumptions{Topology: f.Report.Assumptions.Topology}
			fmt.Fprint(w, s.memberText(f.Graph, c.swept(f.Report.Params), alone))
		}
		if f.Trace != nil {
			fmt.Fprint(w, s.traceText(f.Trace))
		} else {
			fmt.Fprintln(w, s.paint(ansi.BoldRed, f.violationWords()))
		}
	}
}

// violationWords stands in for the trace of a violation that has none.
func (f finding) violationWords() string {
	return join(": ", f.Kind+" "+f.Name+" is violated", f.remark(*f.Result))
}

// TraceWords says what a run is, such as "the counterexample to agreement".
func TraceWords(trace *counterexamples.Trace) string {
	switch name := trace.Property.Name; {
	case name == "":
		return "the run"
	case trace.Witness && trace.Sampled:
		return "the extreme run of " + name
	case trace.Witness:
		return "the witness of " + name
	default:
		return "the counterexample to " + name
	}
}
