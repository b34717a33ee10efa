package wording

import (
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A Description words each step of a run.
type Description struct {
	Summary
	Flights []trace.Flight
	// Lanes are the processes, after system.TopLevel if that takes part.
	Lanes []int
	// Abstract is the summary's AbstractRun.
	Abstract map[int][]AbstractStep

	faults     []Fault        // by process
	thrownAway map[int][]Line // by step: the messages that a crash or a failing link took off their links
	before     *trace.Cursor  // the state before the step that was worded last
}

// A Part is what one process does in a step, or has in the start.
type Part struct {
	Process int
	Move    system.Move // zero in the start
	Action  string      // in the start, the values of the process's variables
	Effects []Line
}

// Of returns the description of a trace.
func Of(t *trace.Trace) *Description { return Summary{Trace: t}.WithSteps() }

// WithSteps returns the description of the summary's trace.
func (s Summary) WithSteps() *Description {
	d := &Description{
		Summary:    s,
		Flights:    trace.Flights(s.Trace),
		faults:     faultsOf(s.Trace),
		thrownAway: map[int][]Line{},
		Abstract:   s.AbstractRun(),
		before:     trace.NewCursor(s.Trace),
	}
	topLevelCalls := slices.ContainsFunc(s.Bars(), func(b Bar) bool { return b.Process == system.TopLevel })
	topLevelLane := len(s.Processes) == 0 || s.TopLevelMoves() || topLevelCalls
	for _, f := range d.Flights {
		topLevelLane = topLevelLane || min(f.From, f.To) == system.TopLevel
		if words := d.throwingAway(f); words != "" {
			d.thrownAway[f.Ended] = append(d.thrownAway[f.Ended], Line{safe.Line(words), Harm})
		}
	}
	if topLevelLane {
		d.Lanes = append(d.Lanes, system.TopLevel)
	}
	for process := range s.Processes {
		d.Lanes = append(d.Lanes, process)
	}
	return d
}

// throwingAway words the end of a flight, or returns "" if some move already tells it.
func (d *Description) throwingAway(f trace.Flight) string {
	discarded := f.Delivery == system.Discarded && f.Ended != f.Sent && f.Ended > 0
	misses := func(m system.Move) bool { return m.Kind == system.Misses && m.Process == f.To }
	switch {
	case f.Stranded:
		return messageFrom(d.Processes, &f.Envelope) + " to " + d.ProcessName(f.To) + " is lost"
	case discarded && !slices.ContainsFunc(d.StepInto(f.Ended).Moves, misses):
		return messageFrom(d.Processes, &f.Envelope) + " is discarded"
	}
	return ""
}

// Parts words step i. The result is not kept, so a long run costs no memory. It is
// fastest to ask for the steps in order.
func (d *Description) Parts(i int) []Part {
	if i == 0 {
		return d.opening()
	}
	step := d.StepInto(i)
	parts := lists.Map(step.Moves, func(m system.Move) Part {
		action := safe.Line(Action(d.Processes, m))
		return Part{Process: m.Process, Move: m, Action: action, Effects: openingEffects(m)}
	})
	d.before.MoveTo(i - 1)
	for _, v := range step.Changed {
		p, name := &parts[d.author(step.Moves, v)], d.VariablePath(v)
		if v.Process == p.Process {
			name = v.Name
		}
		for _, difference := range Differences(name, d.before.ValueOf(v), v.Value) {
			p.Effects = append(p.Effects, Line{safe.Line(difference.String()), Change})
		}
	}
	for j, m := range step.Moves {
		parts[j].Effects = append(parts[j].Effects, d.sendEffects(m)...)
	}
	parts[0].Effects = append(parts[0].Effects, d.thrownAway[i]...)
	return parts
}

// Lane returns a process's index among the lanes. Globals without a lane of their
// own take the first.
func (d *Description) Lane(process int) int { return max(0, process-d.Lanes[0]) }

// author returns the index of the move that changed a variable.
func (d *Description) author(moves []system.Move, v system.Variable) int {
	writes := func(m system.Move) bool { return slices.Contains(m.Writes, d.VariablePath(v)) }
	first := slices.IndexFunc(moves, func(m system.Move) bool { return m.Process == v.Process })
	if first < 0 || v.Process == system.TopLevel {
		first = max(slices.IndexFunc(moves, writes), 0)
	}
	// In lock step a process makes several moves, and the last that may write a variable leaves it as it is shown.
	author := first
	for i := first + 1; i < len(moves) && moves[i].Process == moves[first].Process; i++ {
		if writes(moves[i]) {
			author = i
		}
	}
	return author
}

// opening has a part for each process that has anything to show in state 0.
func (d *Description) opening() []Part {
	parts := make([]Part, len(d.Processes)+1)
	for i, values := range valuesByProcess(d.Processes, d.Start.Changed) {
		parts[i] = Part{Process: i - 1, Action: values}
	}
	for _, process := range d.Start.Faulty {
		faulty := Line{"is faulty from the start", Harm}
		if d.FaultOf(process) == Byzantine {
			faulty.Text = "is byzantine"
		} else if d.Omitted.Steps > 0 {
			faulty.Text = "is faulty"
		}
		crashed := func(m system.Move) bool { return m.Process == process && m.Crashed }
		if !slices.ContainsFunc(d.Start.Moves, crashed) {
			parts[process+1].Effects = append(parts[process+1].Effects, faulty)
		}
	}
	for _, e := range trace.Garbage(d.Trace) {
		words := "garbage " + e.Message.String() + " is in flight to " + d.ProcessName(e.To)
		parts[e.From+1].Effects = append(parts[e.From+1].Effects, Line{safe.Line(words), Harm})
	}
	for i, m := range d.Start.Moves {
		p := &parts[m.Process+1]
		if m.Kind.OfNetwork() {
			words := Action(d.Processes, m) + beforeInit(d.Processes, d.Start.Moves[i:])
			p.Effects = append(p.Effects, Line{safe.Line(words), Part{Move: m}.Tone()})
		}
		for _, e := range slices.Concat(openingEffects(m), d.sendEffects(m)) {
			p.Effects = append(p.Effects, Line{"init " + e.Text, e.Tone})
		}
	}
	global := &parts[0]
	global.Effects = append(global.Effects, d.thrownAway[0]...)
	// The end of a long run has no moves to say how its outages came about.
	if len(d.Start.Moves) == 0 {
		for _, line := range OutageLines(d.Processes, d.Start.Outages) {
			global.Effects = append(global.Effects, Line{line, Harm})
		}
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return p.Action == "" && len(p.Effects) == 0 })
}

// openingEffects tells what a move chooses, and the call that it begins with.
func openingEffects(m system.Move) []Line {
	choices := lists.Map(m.Choices, func(c system.Choice) Line { return Line{safe.Line(choiceWords(c)), Normal} })
	calls, _ := splitCalls(m)
	return append(choices, callEffects(calls)...)
}

// sendEffects tells what a move sends, a broadcast on one line, and then its other calls and its crash.
func (d *Description) sendEffects(m system.Move) []Line {
	var effects []Line
	for sent := m.Sent; len(sent) > 0; {
		first, n := sent[0], 1
		for n < len(sent) && d.readAlike(sent[n], first) {
			n++
		}
		receivers := lists.Map(sent[:n], func(e system.Envelope) string { return d.ProcessName(e.To) })
		e := Line{safe.Line(sendWords(strings.Join(receivers, ", "), first) + d.fateNote(first)), Send}
		if first.Delivery != system.Normal {
			e.Tone = Harm
		}
		effects = append(effects, e)
		sent = sent[n:]
	}
	_, calls := splitCalls(m)
	effects = append(effects, callEffects(calls)...)
	if m.Crashed {
		effects = append(effects, Line{crashWords, Harm})
	}
	return effects
}

// readAlike reports whether two sends differ only in their receivers.
func (d *Description) readAlike(a, b system.Envelope) bool {
	return a.Delivery == b.Delivery && values.Equal(a.Message, b.Message) && d.fateNote(a) == d.fateNote(b)
}

// Crashes reports whether the process crashes, during a move or between two.
func (p Part) Crashes() bool { return p.Move.Crashed || p.Move.Kind == system.Crashes }

// Tone returns the tone of the action.
func (p Part) Tone() Tone {
	switch p.Move.Kind {
	case system.Crashes, system.Misses, system.Tampers, system.Splits, system.Breaks:
		return Harm
	}
	return Normal
}

// Label returns the name of a process, safe to show.
func (d *Description) Label(process int) string { return safe.Line(d.ProcessName(process)) }
