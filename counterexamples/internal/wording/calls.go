package wording

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/model/system"
)

// CallWords says what a process does to its call: "invokes Register.write(3)", "responds 1".
func CallWords(c system.Call) string {
	switch {
	case !c.Responds:
		return safe.Line("invokes " + c.Object + "." + operationWords(c.Operation, c.Args, nil))
	case c.Result == nil:
		return "responds"
	}
	return safe.Line("responds " + c.Result.String())
}

func callEffects(calls []system.Call) []Line {
	return lists.Map(calls, func(c system.Call) Line { return Line{CallWords(c), Call} })
}

// splitCalls parts an invocation that a move begins with, which is told before its other effects, from the rest.
func splitCalls(m system.Move) (opening, rest []system.Call) {
	if len(m.Calls) > 0 && !m.Calls[0].Responds {
		return m.Calls[:1], m.Calls[1:]
	}
	return nil, m.Calls
}

// operationWords spells an operation with its result, if that is not nil: "read() → 1".
func operationWords(name string, args []system.Value, result *system.Value) string {
	words := name + "(" + strings.Join(lists.Map(args, system.Value.String), ", ") + ")"
	if result != nil {
		words += " → " + result.String()
	}
	return safe.Line(words)
}

// A Chart has a bar for each call of an object.
type Chart struct {
	Title string
	// Gap says how many calls are left out, if any are.
	Gap string
	// Steps are those in which a bar begins or ends, or its call takes effect, ascending.
	Steps []int
	Bars  []Bar // in order of invocation
}

// A Bar is a call, from its invocation to its response.
type Bar struct {
	system.Operation
	Who, What string
	// Place counts from 1 in the longest order, and is 0 for a call outside it. Moment is
	// the earliest step in which the call can take effect in that place.
	Place, Moment int
}

// IsOpen reports whether the call has not responded by the end of the run.
func (b Bar) IsOpen() bool { return b.Responded == system.StillOpen }

// Tone is Harm for a call that has responded, but has no place in the order.
func (b Bar) Tone() Tone {
	if b.Place == 0 && !b.IsOpen() {
		return Harm
	}
	return Call
}

// Note says how the call stands to the order.
func (b Bar) Note() string {
	switch {
	case b.Place > 0:
		return ordinal(b.Place)
	case b.IsOpen():
		return "still open"
	}
	return "not in the order"
}

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + suffix
}

// Bars words each call of the run's history, if it has one.
func (s Summary) Bars() []Bar {
	if s.History == nil {
		return nil
	}
	bars := lists.Map(s.History.Operations, func(o system.Operation) Bar {
		who := safe.Line(s.ProcessName(o.Process))
		return Bar{Operation: o, Who: who, What: operationWords(o.Name, o.Args, o.Result)}
	})
	moment := 0
	for i, effect := range s.History.Order {
		b := &bars[effect.Operation]
		moment = max(moment, b.Invoked)
		b.Place, b.Moment = i+1, moment
	}
	return bars
}

// Chart returns the chart of the run's history, or nil if it has none. It keeps the bars that end last,
// so many at most.
func (s Summary) Chart(most int) *Chart {
	bars := s.Bars()
	if bars == nil {
		return nil
	}
	c := &Chart{Title: "The calls on " + safe.Line(s.History.Object), Bars: lastToEnd(bars, most)}
	if len(c.Bars) < len(bars) {
		c.Gap = leftOutWords(len(bars)-len(c.Bars), "call")
	}
	for _, b := range c.Bars {
		c.Steps = append(c.Steps, b.Invoked, max(b.Invoked, b.Responded), max(b.Invoked, b.Moment))
	}
	slices.Sort(c.Steps)
	c.Steps = slices.Compact(c.Steps)
	return c
}

// lastToEnd keeps so many bars, in their order. The call that fails may have begun long before the others.
// One that is still open counts as ending where it takes effect, or else where it begins.
func lastToEnd(bars []Bar, most int) []Bar {
	if len(bars) <= most {
		return bars
	}
	indices := make([]int, len(bars))
	for i := range indices {
		indices[i] = i
	}
	end := func(i int) int { return max(bars[i].Invoked, bars[i].Responded, bars[i].Moment) }
	slices.SortStableFunc(indices, func(i, j int) int { return end(i) - end(j) })
	kept := indices[len(bars)-most:]
	slices.Sort(kept)
	return lists.Map(kept, func(i int) Bar { return bars[i] })
}

// Column returns the index of one of the chart's Steps.
func (c *Chart) Column(step int) int {
	column, _ := slices.BinarySearch(c.Steps, step)
	return column
}

// Span returns the columns in which a bar begins and ends. An open one ends past the last.
func (c *Chart) Span(b Bar) (first, last int) {
	if b.IsOpen() {
		return c.Column(b.Invoked), len(c.Steps)
	}
	return c.Column(b.Invoked), c.Column(b.Responded)
}

func (s Summary) order(most int) Table {
	h, bars := s.History, s.Bars()
	state := func(variables []system.Binding) string { return safe.Line(bindingWords(variables, " = ")) }
	rows := []Row{{[]string{"", "start", state(h.Start)}, Faint, NoStep}}
	for _, effect := range h.Order {
		b := bars[effect.Operation]
		what := b.Who + " " + operationWords(b.Name, b.Args, effect.Result)
		if b.IsOpen() {
			what += " (still open)"
		}
		rows = append(rows, Row{[]string{b.Note(), what, state(effect.State)}, Normal, b.Moment})
	}
	return Table{"The longest order that " + safe.Line(h.Object) + " allows", lastRows(rows, most)}
}
