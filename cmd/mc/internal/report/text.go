package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/internal/ansi"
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
	if result.Cost != nil {
		return costWords(i.Property(result.Name), result)
	}
	if result.Reason == i.Report.Stopped.Reason() || result.Trace != nil && result.Verdict == properties.Violated {
		return ""
	}
	return result.Reason
}

func costWords(claim system.Property, result properties.Result) string {
	figure := result.Value
	words := figure.String()
	if figure.Fraction != nil && !figure.Fraction.IsInt() {
		words += " = " + strconv.FormatFloat(figure.Value, 'g', 6, 64)
	}
	if result.Claimed == nil || claim.Cost == nil {
		return words
	}
	claimed := claim.Cost.ClaimedText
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

const (
	histogramRows = 12
	histogramBar  = 32
)

func (s Style) writeStabilization(w io.Writer, name string, figures *properties.Stabilization) {
	fmt.Fprintf(w, "%s: %s, %s legitimate\n", s.paint(ansi.Bold, name),
		Count(figures.Configurations, "configuration"), humanize.Comma(figures.Legitimate))
	rows := [][]cell{
		{{text: "closure"}, {text: figures.Closure.String(), color: verdictColors[figures.Closure]}},
		{{text: "convergence"}, {text: figures.Convergence.String(), color: verdictColors[figures.Convergence]}},
	}
	if worst := figures.Worst; worst != nil && worst.Unbounded() {
		rows = append(rows, []cell{{text: "worst case"}, {text: "unbounded from " + Count(figures.Unbounded, "configuration")}})
	} else if worst != nil {
		rows = append(rows, []cell{{text: "worst case"}, {text: Count(int64(worst.Value), "step")}})
	}
	if len(figures.Inputs) > 0 {
		rows = append(rows, []cell{{text: "inputs"}, {text: strings.Join(figures.Inputs, ", ") + " (never assigned: start values only)", wraps: true}})
	}
	s.grid(w, "  ", rows)
	if len(figures.Histogram) > 1 {
		fmt.Fprintln(w)
		s.grid(w, "  ", histogram(figures.Histogram))
	}
}

func histogram(counts []int64) [][]cell {
	span := (len(counts) + histogramRows - 1) / histogramRows
	var sums []int64
	for bucket := range slices.Chunk(counts, span) {
		var sum int64
		for _, n := range bucket {
			sum += n
		}
		sums = append(sums, sum)
	}
	most := max(slices.Max(sums), 1)
	rows := [][]cell{{{text: "steps", color: ansi.Faint, right: true}, {text: "configurations", color: ansi.Faint, right: true}, {}}}
	for i, sum := range sums {
		first, last := i*span, min((i+1)*span, len(counts))-1
		steps := strconv.Itoa(first)
		if last > first {
			steps += ".." + strconv.Itoa(last)
		}
		bar := strings.Repeat("■", int((sum*histogramBar+most-1)/most))
		rows = append(rows, []cell{{text: steps, right: true}, {text: humanize.Comma(sum), right: true}, {text: bar, color: ansi.Faint}})
	}
	return rows
}

func (c *Check) writeFindings(w io.Writer, s Style) {
	several := len(c.Instances) > 1
	for _, f := range c.findings() {
		if f.Verdict == properties.Holds && !s.Witnesses || f.Trace == nil && !several {
			continue
		}
		fmt.Fprintln(w)
		if several {
			fmt.Fprintln(w, s.paint(ansi.Faint, "with "+f.label()+":"))
		}
		if f.Trace != nil {
			fmt.Fprint(w, s.traceText(f.Trace))
		} else {
			fmt.Fprintln(w, s.paint(ansi.BoldRed, join(": ", f.Kind+" "+f.Name+" is violated", f.remark(*f.Result))))
		}
	}
}

func (c *Check) writeConclusion(w io.Writer, s Style) {
	first := c.Instances[0].Report
	var states, transitions, resumed int64
	for _, instance := range c.Instances {
		states += instance.Report.States
		transitions += instance.Report.Transitions
		resumed += instance.Report.ResumedStates
	}
	size := Count(states, "state") + ", " + Count(transitions, "transition")
	if len(c.Instances) > 1 {
		size = Count(len(c.Instances), "instance") + ", " + size
	}
	if resumed > 0 {
		size += " (" + Count(resumed, "state") + " from the checkpoint)"
	}
	if simulation := first.Simulation; simulation != nil {
		s.note(w, "simulated", fmt.Sprintf("%s, %s in %s with --seed %d",
			Count(simulation.Runs, "run"), Count(simulation.Steps, "step"), seconds(c.Elapsed), simulation.Seed))
	} else {
		s.note(w, "explored", size+" in "+seconds(c.Elapsed))
		reductions := collect(c.Instances, func(r *properties.Report) []string { return r.Reductions })
		s.note(w, "reductions", cmp.Or(strings.Join(reductions, ", "), "none"))
	}
	c.writeNeverFired(w, s)
	s.wrapped(w, ansi.Yellow, "vacuous", c.listByInstance(vacuousNames))
	c.writeGaps(w, s)
	verdict := c.Verdict()
	s.wrapped(w, verdictColors[verdict], verdictWords(verdict, withinBounds(c.Instances)), c.summary())
}

func vacuousNames(r *properties.Report) (names []string) {
	for _, result := range r.Results {
		if result.Vacuous {
			names = append(names, result.Name)
		}
	}
	return names
}

func withinBounds(instances []Instance) bool {
	return slices.ContainsFunc(instances, func(i Instance) bool { return i.Report.WithinBounds })
}

// summary names the properties that decide the verdict.
func (c *Check) summary() string {
	verdict := c.Verdict()
	deciding := collect(c.Instances, func(r *properties.Report) (names []string) {
		for _, result := range shown(r) {
			if result.Verdict == verdict {
				names = append(names, result.Name)
			}
		}
		return names
	})
	switch {
	case verdict == properties.Inconclusive && c.Instances[0].Report.Simulation != nil:
		return "no violation was found, which proves nothing"
	case verdict == properties.Inconclusive && (len(deciding) == 0 || len(deciding) == len(c.names())):
		return "no violation was found, but the check is incomplete"
	case verdict != properties.Holds || len(deciding) == 1 || len(deciding) == 2:
		return strings.Join(deciding, ", ")
	case len(deciding) == 0:
		return "no property applies, and no run meets an error"
	}
	return fmt.Sprintf("all %d properties", len(deciding))
}

// writeNeverFired warns only of the actions that the parameters leave a chance.
func (c *Check) writeNeverFired(w io.Writer, s Style) {
	if off := c.listByInstance(func(r *properties.Report) []string { return r.SwitchedOff }); off != "" {
		s.note(w, "switched off by the parameters", off)
	}
	s.wrapped(w, ansi.Yellow, "never fired", c.listByInstance(func(r *properties.Report) []string {
		rest := slices.Clone(r.NeverFired)
		for _, action := range r.SwitchedOff { // once each, since handlers may share a name
			i := slices.Index(rest, action)
			rest = slices.Delete(rest, i, i+1)
		}
		return rest
	}))
}

// listByInstance lists the names that of returns, each with its instances.
func (c *Check) listByInstance(of func(*properties.Report) []string) string {
	names := collect(c.Instances, of)
	for i, name := range names {
		names[i] = join(" ", name, c.where(func(r *properties.Report) bool { return slices.Contains(of(r), name) }))
	}
	return strings.Join(names, ", ")
}

// where names the instances that match, unless all do.
func (c *Check) where(matches func(*properties.Report) bool) string {
	var labels []string
	for _, instance := range c.Instances {
		if matches(instance.Report) {
			labels = append(labels, instance.label())
		}
	}
	switch {
	case len(labels) == len(c.Instances):
		return ""
	case len(labels) > 2:
		return fmt.Sprintf("(%s and %d more)", labels[0], len(labels)-1)
	}
	return "(" + strings.Join(labels, "; ") + ")"
}

// writeGaps says what was left unexplored, and why.
func (c *Check) writeGaps(w io.Writer, s Style) {
	gaps := func(r *properties.Report) []string { return gapsOf(r, len(c.Instances) > 1) }
	for _, gap := range collect(c.Instances, gaps) {
		s.note(w, "incomplete", join(" ", gap, c.where(func(r *properties.Report) bool { return slices.Contains(gaps(r), gap) })))
	}
}

func gapsOf(r *properties.Report, withReasons bool) (gaps []string) {
	if r.Simulation != nil {
		return nil
	}
	undecided := false
	for _, result := range shown(r) {
		if result.Verdict == properties.Inconclusive {
			undecided = true
			if withReasons && result.Reason != "" && result.Reason != r.Stopped.Reason() {
				gaps = append(gaps, result.Reason)
			}
		}
	}
	switch {
	case r.Stopped == properties.Finished:
		return gaps
	case r.Stopped == properties.AtViolation:
		if undecided && r.Result(properties.ErrorProperty) == nil {
			gaps = append(gaps, "stopped at a violation; --keep-going decides the rest")
		}
		return gaps
	case r.Depth < 0:
		return append(gaps, r.Stopped.Reason()+" before all start states were checked")
	}
	return append(gaps, fmt.Sprintf("%s; every state up to depth %d was checked", r.Stopped.Reason(), r.Depth))
}
