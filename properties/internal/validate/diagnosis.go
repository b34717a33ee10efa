package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

// A diagnosis has the moves that come nearest to an event which fits none.
type diagnosis struct {
	event *eventlog.Event
	node  *inclusion.Node // where the first of them is
	// ahead counts the earlier events that belong to the same step.
	ahead int
	fit   fit
	// instead lists what those moves have in the place of the entry at fault or, if they are other moves, their names.
	instead []string
	// partial says that not all start states were kept, so that there may be more alternatives.
	partial bool
}

// fewInstead is how many alternatives a reason lists.
const fewInstead = 6

func (d *diagnosis) compare(other *diagnosis) int {
	return cmp.Or(cmp.Compare(d.ahead, other.ahead), d.fit.compare(other.fit))
}

// compareBlame is compare for different logs. One whose event fits a move only waits for the others.
func (d *diagnosis) compareBlame(other *diagnosis) int {
	switch {
	case d.fit.grade == fits && other.fit.grade != fits:
		return -1
	case d.fit.grade != fits && other.fit.grade == fits:
		return 1
	}
	return d.compare(other)
}

// merge keeps the nearer of two diagnoses for one log.
func (d *diagnosis) merge(other diagnosis) {
	switch order := d.compare(&other); {
	case d.event == nil || order < 0:
		*d = other
	case order == 0 && d.event == other.event:
		for _, text := range other.instead {
			if len(d.instead) <= fewInstead && !slices.Contains(d.instead, text) {
				d.instead = append(d.instead, text)
			}
		}
	}
}

// diagnose compares the next event of each log with the steps of the point at hand, which is that of a node.
func (e *explainer) diagnose(node *inclusion.Node, byLog []diagnosis) error {
	if _, err := e.readNext(); err != nil {
		return err
	}
	if log := e.describesStart(); log != noLog {
		event := e.next[log]
		d := diagnosis{event: event, node: node, fit: e.fitState(event, event.Process, e.state, e.shift)}
		if d.fit.grade == otherState {
			d.instead = e.actual(&event.State[d.fit.entry], event.Process, e.state, e.shift)
		}
		byLog[log].merge(d)
		return nil
	}
	for log, event := range e.next {
		if event == nil {
			continue
		}
		byLog[log].merge(diagnosis{event: event, node: node})
		for step := range e.steps {
			for mover := range e.steps[step].Movers {
				if event.Whole {
					mover = allMovers
				}
				byLog[log].merge(e.diagnosisOf(event, node, step, mover))
			}
		}
	}
	for step := range e.steps {
		if len(e.steps[step].Movers) > 1 {
			if err := e.diagnoseJoint(node, step, byLog); err != nil {
				return err
			}
		}
	}
	return nil
}

// diagnoseJoint looks at the events after those that a step with several movers can explain.
func (e *explainer) diagnoseJoint(node *inclusion.Node, step int, byLog []diagnosis) error {
	j, err := e.jointOf(step)
	if err != nil {
		return err
	}
	silent := j.longest()
	for log, source := range e.sources {
		event := source.held(e.positions[log] + j.counts[log])
		for _, mover := range silent {
			if event != nil && !event.Whole && len(j.chosen) > 0 {
				d := e.diagnosisOf(event, node, step, mover)
				d.ahead = len(j.chosen)
				if d.fit.grade == otherMove {
					d.instead = []string{e.moveName(e.steps[step].Movers[mover])}
				}
				byLog[log].merge(d)
			}
		}
	}
	return nil
}

func (e *explainer) diagnosisOf(event *eventlog.Event, node *inclusion.Node, step, mover int) diagnosis {
	t := &e.steps[step]
	d := diagnosis{event: event, node: node, fit: e.fit(event, step, mover)}
	switch m := t.Movers[max(mover, 0)]; d.fit.grade {
	case otherMove:
		if event.Whole || event.Process == eventlog.AnyProcess {
			d.instead = []string{e.moveName(m)}
		} else if event.Process == m.Process {
			d.instead = []string{eventlog.ActionOf(m)}
		}
	case otherArgument:
		if value, has := argument(e.worker.Arguments(step, mover), event.Arguments[d.fit.entry].Name); has {
			d.instead = []string{value.Shifted(e.shift).String()}
		}
	case otherState:
		process := m.Process
		if event.Whole {
			process = system.TopLevel
		}
		d.instead = e.actual(&event.State[d.fit.entry], process, t.Target, e.shift+t.Shift)
	}
	return d
}

// actual spells what a state has for an entry, if it has anything.
func (m *machine) actual(entry *eventlog.Entry, process int, state system.State, shift int64) []string {
	if value, has := m.valueOf(entry, process, state); has {
		return []string{value.Shifted(shift).String()}
	}
	return nil
}

func (m *machine) moveName(mover *system.Mover) string {
	if mover.Process == system.TopLevel {
		return eventlog.ActionOf(mover)
	}
	return m.info.Processes[mover.Process] + "." + eventlog.ActionOf(mover)
}

// reason says why the event fits no move.
func (d *diagnosis) reason(info *system.Info) string {
	event, instead := d.event, alternatives(d.instead)
	if d.partial && instead != "" && len(d.instead) <= fewInstead {
		instead += ", in the start states that were kept"
	}
	move := cmp.Or(event.Action, strings.Join(event.Actions, ", "), "a move")
	if event.Process >= 0 {
		move += " by " + trace.ProcessName(info.Processes, event.Process)
	}
	differs := func(entry *eventlog.Entry, when string) string {
		logged := fmt.Sprintf("the log has %s = %s", entry.Name, shortened(entry.Readings[0].String()))
		if instead == "" {
			return logged + ", but no move that is possible has such a name"
		}
		return fmt.Sprintf("%s, but %s it can only be %s", logged, when, instead)
	}
	switch {
	case d.fit.grade == otherState && event.Start:
		return differs(&event.State[d.fit.entry], "at the start")
	case d.fit.grade == otherState:
		return differs(&event.State[d.fit.entry], "after "+move)
	case d.fit.grade == otherArgument:
		return differs(&event.Arguments[d.fit.entry], "in "+move)
	case d.fit.grade == unfinished:
		return move + " fails"
	case d.fit.grade == fits:
		return move + " is possible only in a step with other moves that the log lacks, or that breaks a property"
	case d.ahead > 0:
		return fmt.Sprintf(
			"%s is not part of the step that the lines before it begin, which still lacks %s",
			move,
			instead,
		)
	case instead != "":
		return fmt.Sprintf("%s is not possible there, only %s", move, instead)
	}
	return move + " is not possible there"
}

// shortened keeps a value that a log may have made very long from flooding a reason.
func shortened(text string) string {
	if start := fmt.Sprintf("%.2000s", text); start != text {
		return start + "…"
	}
	return text
}

func alternatives(list []string) string {
	list = slices.Sorted(slices.Values(list))
	switch last := len(list) - 1; {
	case last >= fewInstead:
		return strings.Join(list[:fewInstead], ", ") + " or others"
	case last > 0:
		return strings.Join(list[:last], ", ") + " or " + list[last]
	}
	return strings.Join(list, "")
}
