package properties

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// A ledger keeps the results of one session, and why it stopped. It makes the Report,
// and sees to it that nothing holds after a search that left states out.
type ledger struct {
	ctx    context.Context
	report *Report
	// results is by index of property, system.RunTimeError or system.LimitReached.
	results map[int]Result
	// refuted has the violations that stand if a limit ends the check. All sessions of
	// one check share it.
	refuted map[int]Result
	// stopReason explains report.Stopped, and diskReason is what it says if the disk is full.
	stopReason, diskReason string
	// gaveUp says that the last search met a state with more steps than it could list.
	gaveUp bool
	// fired says, of each of the actions, whether any search or pass so far has found it enabled.
	actions []system.Action
	fired   []bool
}

func newLedger(ctx context.Context, info *system.Info, options Options, refuted map[int]Result) *ledger {
	return &ledger{
		ctx:     ctx,
		report:  &Report{Name: info.Name, Params: info.Params, Assumptions: info.Assumptions, Depth: -1},
		results: map[int]Result{}, refuted: refuted, diskReason: diskReason(options),
		actions: info.Actions, fired: make([]bool, len(info.Actions)),
	}
}

func (l *ledger) set(id int, result Result) { l.results[id] = result }

func (l *ledger) has(id int) bool {
	_, has := l.results[id]
	return has
}

// listUnfired takes, from a complete search, which of the actions some state enables, and lists the others.
func (l *ledger) listUnfired(fired []bool) {
	l.noteFired(fired)
	l.writeUnfired()
}

// noteFired keeps some actions off the list of those that never fired, whether it is made before or after.
// An action that only repairs a configuration is enabled in no reachable state, and yet is no mistake.
func (l *ledger) noteFired(fired []bool) {
	for i := range min(len(l.fired), len(fired)) {
		l.fired[i] = l.fired[i] || fired[i]
	}
	if len(l.report.NeverFired) > 0 {
		l.writeUnfired()
	}
}

func (l *ledger) writeUnfired() {
	r := l.report
	r.NeverFired, r.SwitchedOff = nil, nil
	for i, action := range l.actions {
		if l.fired[i] {
			continue
		}
		r.NeverFired = append(r.NeverFired, action.Name)
		if action.SwitchedOff {
			r.SwitchedOff = append(r.SwitchedOff, action.Name)
		}
	}
}

// enter records what a decider returned. Want of time or memory only leaves that property
// open. Any other error is returned.
func (l *ledger) enter(p *property, result Result, err error) error {
	if err != nil {
		return l.leaveOpenFor(err, p)
	}
	l.set(p.id, result)
	return nil
}

// leaveOpenFor makes properties inconclusive if err stands for a limit or a signal.
// Any other error is returned.
func (l *ledger) leaveOpenFor(err error, list ...*property) error {
	stop := l.stopFor(err)
	if stop == Finished {
		return err
	}
	for _, p := range list {
		l.set(p.id, Result{Reason: l.stopReason})
	}
	return nil
}

// absorb notes the limit or signal that err stands for. Any other error is returned.
func (l *ledger) absorb(err error) error { return l.leaveOpenFor(err) }

// foundViolation keeps a violation that stands if a limit ends the check before its
// run is shown.
func (l *ledger) foundViolation(id int) {
	const reason = "a violation was found, but the check was stopped before its run could be shown"
	if _, known := l.refuted[id]; !known {
		l.refuted[id] = Result{Verdict: Violated, Reason: reason}
	}
}

// keepViolations lets the violations outlive a session that must start again.
func (l *ledger) keepViolations() {
	for id, result := range l.results {
		if result.Verdict == Violated {
			l.refuted[id] = result
		}
	}
}

// pastEpochRange enters a property whose run gave system.ErrEpochRange. With int in the
// place of epoch that run would have met a limit, so it refutes nothing.
func (l *ledger) pastEpochRange(id int) {
	delete(l.refuted, id)
	l.set(id, Result{Reason: system.ErrEpochRange.Error()})
}

// confineLimit lets the limit that a search met leave only some properties open. Another search must decide the rest.
func (l *ledger) confineLimit(list []*property, reason string) {
	delete(l.results, system.LimitReached)
	l.stop(AtLimit)
	l.report.Reductions = nil
	for _, p := range list {
		if !l.has(p.id) {
			l.set(p.id, Result{Reason: reason})
		}
	}
}

// gap says why states may be missing although the search came to its end, or returns "".
func (l *ledger) gap() string {
	switch {
	case l.has(system.RunTimeError):
		return "a run-time error left states unexplored"
	case l.has(system.LimitReached):
		return AtLimit.Reason()
	}
	return ""
}

// stopFor notes and returns the stop that an error stands for, if any.
func (l *ledger) stopFor(err error) Stop {
	stop, reason := StopOf(l.ctx, err)
	if stop != Finished {
		l.report.Stopped = stop
		l.stopReason = reason
	}
	return stop
}

// stop notes why the check leaves something open.
func (l *ledger) stop(stop Stop) {
	l.report.Stopped = stop
	l.stopReason = stop.Reason()
	if stop == OutOfDisk {
		l.stopReason = l.diskReason
	}
}

// stopAtHit notes that a watch ended the search: that of a violation, or else that of a limit.
func (l *ledger) stopAtHit() {
	l.stop(AtLimit)
	for _, result := range l.results {
		if result.Verdict == Violated {
			l.stop(AtViolation)
		}
	}
}

// countEarly keeps the counts of the first search, in case a limit ends the check before count.
func (l *ledger) countEarly(result *explorer.Result) {
	if r := l.report; r.States == 0 && r.Simulation == nil {
		r.Engine = Explicit
		r.States = result.States
		r.Transitions = result.Transitions
		r.Depth = result.Depth
	}
}

// count enters the size of a search, and why it ended.
func (l *ledger) count(result *explorer.Result, reductions system.Reductions) {
	r := l.report
	r.Engine = Explicit
	r.States = result.States
	r.Transitions = result.Transitions
	r.ResumedStates = result.Resumed
	r.Depth = result.Depth
	r.WithinBounds = result.Status&system.Cut != 0
	l.addReductions(reductions)
	switch result.End {
	case explorer.Complete:
	case explorer.Stopped:
		l.stopAtHit()
	case explorer.TimedOut:
		l.stop(OutOfTime)
	case explorer.OutOfMemory:
		l.stopFor(result.Shortage)
	case explorer.OutOfDisk:
		l.stop(OutOfDisk)
	default:
		l.stopFor(context.Canceled)
	}
}

// addReductions adds to the report's reductions those of one more search.
func (l *ledger) addReductions(reductions system.Reductions) {
	before := l.report.Reductions
	l.report.Reductions = nil
	add := func(name string, used bool) {
		if used || slices.Contains(before, name) {
			l.report.Reductions = append(l.report.Reductions, name)
		}
	}
	add("symmetry", reductions.Symmetry)
	add("order", reductions.Order)
	add("slicing", reductions.Slicing)
}

// finish returns the report, with a result for each selected property and each error that happened.
func (l *ledger) finish(selected []*property) *Report {
	report := l.report
	// There may have been no time, or no room, to show a violation or to find it again.
	if report.Stopped != Finished && report.Stopped != AtViolation {
		maps.Copy(l.results, l.refuted)
	}
	if l.has(system.LimitReached) && report.Stopped == Finished {
		l.stop(AtLimit)
	}
	if report.Stopped == Finished {
		report.Verdict = Holds
	}
	report.Results = []Result{}
	add := func(name counterexamples.Property, result Result) {
		result.Name = name.Name
		result.Kind = name.Kind
		if result.Engine == report.Engine {
			result.Engine = ""
		}
		report.Results = append(report.Results, result)
		report.Verdict = report.Verdict.And(result.Verdict)
	}
	for _, p := range selected {
		add(p.inTrace(), l.finalResult(p))
	}
	for _, watch := range errorWatches {
		if l.has(watch.ID) {
			add(watch.Property, l.results[watch.ID])
		}
	}
	return report
}

// finalResult withdraws a pass that missing states could overturn. A witness stands.
func (l *ledger) finalResult(p *property) Result {
	result, decided := l.results[p.id]
	gap := l.gap()
	switch {
	case !decided:
		return Result{Reason: cmp.Or(gap, l.stopReason)}
	case gap != "" && result.Verdict == Holds && !p.needs.witness:
		return Result{Reason: gap}
	}
	return result
}
