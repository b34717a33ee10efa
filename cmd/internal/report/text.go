package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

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
	c.writeConclusion(w, s)
}

func (c *Check) writeResults(w io.Writer, s Style) {
	instance := c.Instances[0]
	report := instance.Report
	s.Heading(w, c.Name, report.Params, report.Assumptions)
	var rows [][]cell
	for _, result := range shown(report) {
		kind := result.Kind
		if kind == result.Name {
			kind = "built-in"
		}
		rows = append(rows, []cell{
			{text: kind, color: ansi.Faint},
			{text: result.Name},
			verdictCell(result, report.WithinBounds),
			{text: instance.remark(result), wraps: true},
		})
	}
	if len(rows) > 0 {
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

func verdictCell(result properties.Result, withinBounds bool) cell {
	words := verdictWords(result.Verdict, withinBounds)
	if result.Vacuous {
		return cell{text: strings.Replace(words, "holds", "holds vacuously", 1), color: ansi.Yellow}
	}
	return cell{text: words, color: verdictColors[result.Verdict]}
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
			fmt.Fprintln(w, s.paint(ansi.BoldRed, join(": ", f.Kind+" "+f.Name+" is violated", f.remark(*f.Result))))
		}
	}
}
