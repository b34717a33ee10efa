package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// A note is a line of the form "topic: text". The colour is that of the topic.
type note struct {
	color       ansi.Color
	topic, text string
}

// notes leave out what has no text.
type notes []note

func (n *notes) add(color ansi.Color, topic, text string) {
	if text != "" {
		*n = append(*n, note{color, topic, text})
	}
}

// conclusion returns the last lines of a report: what was explored, what was not, and the verdict.
func (c *Check) conclusion() (n notes) {
	var resumed int64
	for _, instance := range c.Instances {
		resumed += instance.Report.ResumedStates
	}
	total := totalOf(c.Instances)
	size := bigCount(total.States, "state")
	if total.States == nil {
		size += " (SAT solver)"
	}
	if total.Transitions != nil {
		size += ", " + bigCount(total.Transitions, "transition")
	}
	if len(c.Instances) > 1 {
		size = Count(len(c.Instances), "instance") + ", " + size
	}
	if resumed > 0 {
		size += " (" + Count(resumed, "state") + " from the checkpoint)"
	}
	if simulation := c.simulation(); simulation != nil {
		n.add(ansi.Faint, "simulated", fmt.Sprintf("%s, %s in %s with --seed %d",
			Count(simulation.Runs, "run"), Count(simulation.Steps, "step"), seconds(c.Elapsed), simulation.Seed))
	} else {
		n.add(ansi.Faint, "explored", size+" in "+seconds(c.Elapsed))
		n.add(ansi.Faint, "engine", c.listByInstance(engines))
		n.add(ansi.Faint, "a state", c.stateSize())
		reductions := collect(c.Instances, func(r *properties.Report) []string { return r.Reductions })
		n.add(ansi.Faint, "reductions", cmp.Or(strings.Join(reductions, ", "), "none"))
		leftOut := collect(c.Instances, func(r *properties.Report) []string { return r.LeftOut })
		n.add(ansi.Faint, "left out", strings.Join(leftOut, ", "))
		n.add(ansi.Yellow, "symmetry is off", c.listByInstance(asymmetries))
		n.add(ansi.Yellow, "every numbering of each graph is checked", c.needsLabels())
	}
	c.noteNeverFired(&n)
	n.add(ansi.Yellow, "vacuous", c.listByInstance(vacuousNames))
	c.noteGaps(&n)
	if c.Unlisted > 0 {
		n.add(ansi.Faint, "not started, and not listed", Count(c.Unlisted, "more instance"))
	}
	verdict := c.Verdict()
	return append(n, note{verdictColors[verdict], verdictWords(verdict, withinBounds(c.Instances)), c.summary()})
}

// stateSize describes the widest state of any instance, if one was stored.
func (c *Check) stateSize() string {
	widest := slices.MaxFunc(c.Instances, func(a, b Instance) int { return a.Report.StateBytes - b.Report.StateBytes })
	r := widest.Report
	if r.StateBytes == 0 {
		return ""
	}
	size := Count(r.StateBytes, "byte")
	if len(c.Instances) > 1 {
		size = "up to " + size
	}
	var parts []string
	for _, part := range r.WidestParts {
		parts = append(parts, part.Name+" ("+Count(part.Bits, "bit")+")")
	}
	if parts == nil {
		return size
	}
	return size + "; widest: " + strings.Join(parts, ", ")
}

// engines names the engine of the search, and any other with the property that it decided.
func engines(r *properties.Report) (names []string) {
	if r.Engine != "" {
		names = append(names, string(r.Engine))
	}
	for _, result := range r.Results {
		if result.Engine != "" {
			names = append(names, fmt.Sprintf("%s for %s", result.Engine, result.Name))
		}
	}
	return names
}

func asymmetries(r *properties.Report) []string {
	if r.SymmetryOff == nil {
		return nil
	}
	return []string{r.SymmetryOff.String()}
}

func (c *Check) needsLabels() string {
	for _, instance := range c.Instances {
		if instance.NeedsLabels != nil {
			return instance.NeedsLabels.String()
		}
	}
	return ""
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
	case verdict == properties.Inconclusive && c.simulation() != nil:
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

// noteNeverFired lists the actions that never fired. It does not warn of those that the
// parameters switch off.
func (c *Check) noteNeverFired(n *notes) {
	if off := c.listByInstance(func(r *properties.Report) []string { return r.SwitchedOff }); off != "" {
		n.add(ansi.Faint, "switched off by the parameters", off)
	}
	n.add(ansi.Yellow, "never fired", c.listByInstance(func(r *properties.Report) []string {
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

// noteGaps says what was left unexplored, and why.
func (c *Check) noteGaps(n *notes) {
	gaps := func(r *properties.Report) []string { return gapsOf(r, len(c.Instances) > 1) }
	for _, gap := range collect(c.Instances, gaps) {
		where := c.where(func(r *properties.Report) bool { return slices.Contains(gaps(r), gap) })
		n.add(ansi.Faint, "incomplete", join(" ", gap, where))
	}
}

func gapsOf(r *properties.Report, withReasons bool) (gaps []string) {
	if r.Simulation != nil && withReasons {
		return shortfalls(r)
	} else if r.Simulation != nil {
		return nil
	}
	undecided, onlyInductions := false, true
	for _, result := range shown(r) {
		onlyInductions = onlyInductions && result.Kind == system.Inductive.String()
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
	case r.Depth == properties.EveryDepth, r.Depth < 0 && undecided && onlyInductions: // an induction has no depth
		return append(gaps, r.Stopped.Reason())
	case r.Depth < 0:
		return append(gaps, r.Stopped.Reason()+" before all start states were checked")
	}
	return append(gaps, fmt.Sprintf("%s; every state up to depth %d was checked", r.Stopped.Reason(), r.Depth))
}
