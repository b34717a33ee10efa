package lower

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Detail says what a program computes beside the targets of its edges.
type Detail struct {
	Properties []int
	// Loops keeps the edges that change nothing.
	Loops bool
	// Moves notes what fairness depends on, Mail every message, Picks every
	// choice, and Story what only a reader needs.
	Moves, Mail, Picks, Story bool
	// Order notes what partial-order reduction needs.
	Order bool
	// Probe keeps a high-water mark for each size.
	Probe bool
	// Inputs starts each assigned variable from just one of any values, and
	// Unbounded ignores the bounds.
	Inputs, Unbounded bool
}

// An Event is something that a program can note about an edge.
type Event struct {
	Kind EventKind
	// Words is the number of arguments, which Values decodes.
	Words int
	At    system.Position
	Name  string

	Mover  system.Mover // of Moved
	Strong bool
	// Solo marks a move that never shares a step with another.
	Solo          bool
	Reads, Writes []string

	From, To int      // of Received and Sent
	Property int      // of Failed
	Names    []string // of Failed: what each value is
	Size     int      // of Outgrew: an index into the sizes

	shapes []*shape
	types  []*typed.Type
}

// EventKind says what happened, and so what an event's values are.
type EventKind uint8

// The kinds of event. Those from Erred on end their run.
const (
	Moved      EventKind = iota
	Argument             // Name's index and value
	Chose                // likewise
	Drew                 // likewise
	DrewAmong            // how many values there were, where it does not matter which was drawn
	Began                // the words are the state before init
	Received             // the index of the fate in Fates, and the message if it is needed
	Sent                 // likewise
	Duplicated           // the message received stays on its link
	Crashed              // whether the process will restart, if it may go either way
	Private              // the edge of a settled process, independent of all others
	Shared               // the edge of a settled process, but not independent
	Shifted              // by how much
	Failed               // Property, at the conjunct Name
	Explains             // the numbers for the message of the next event

	Erred      // Name is the format of a message
	Overflowed // likewise
	Clashed    // two movers assigned one location; the words are the bits that both claimed
	Outgrew
	Cut
	Abandoned  // an assertion failed, and then a require or choose ruled the move out
	Impossible // the movers of a step together pass a fault budget
)

// Fates is what the number in a Sent or Received event means.
var Fates = [...]system.Delivery{system.Normal, system.Lost, system.Unsent, system.Discarded, system.Forged}

const (
	delivered = iota
	lost
	unsent
	discarded
	forged
)

// The events that stand for all of their kind when no story is told.
const (
	anyError = iota
	anyOverflow
)

var intType = &typed.Type{Kind: typed.Int}

// A datum is a value with its type.
type datum struct {
	value
	typ *typed.Type
}

func number(x *core.Expr) datum { return datum{scalar(x), intType} }

func (l *lowering) event(e *Event) int {
	l.events = append(l.events, e)
	return len(l.events) - 1
}

// note attaches an event to the edge being made.
func (l *lowering) note(e *Event, data ...datum) {
	var args []*core.Expr
	for _, d := range data {
		s := l.shapeOf(d.value)
		e.shapes, e.types = append(e.shapes, s), append(e.types, d.typ)
		args = append(args, l.pack(d.value, s).Words...)
	}
	e.Words = len(args)
	l.Emit(&core.Stmt{Op: core.Note, N: l.event(e), Args: args})
}

// Values decodes the arguments of an event.
func (in *Instance) Values(e *Event, args []uint64) []system.Value {
	if len(e.shapes) == 0 {
		return nil
	}
	l := in.evaluator(nil, nil)
	values := make([]system.Value, len(e.shapes))
	for i, s := range e.shapes {
		words := core.WordsFor(s.width)
		values[i] = l.export(l.unpack(l.Constant(args[:words]).Resized(s.width), s), e.types[i])
		args = args[words:]
	}
	return values
}

// fail makes a run-time error where cond is true. The format has a %d for each number.
func (l *lowering) fail(cond *core.Expr, format string, numbers ...*core.Expr) {
	l.stop(cond, Erred, format, numbers)
}

// overflow gives up on a run where cond is true, since a result has over 64 bits.
func (l *lowering) overflow(cond *core.Expr) {
	l.stop(cond, Overflowed, "an integer grew past 64 bits", nil)
}

func (l *lowering) stop(cond *core.Expr, kind EventKind, format string, numbers []*core.Expr) {
	switch {
	case cond == core.False:
	case l.folding:
		known := make([]int64, len(numbers))
		for i, x := range numbers {
			known[i] = x.K
		}
		panic(refusal{(&Event{Kind: kind, At: l.at, Name: format}).Problem(known)})
	case l.detail.Story:
		data := make([]datum, len(numbers))
		for i, x := range numbers {
			data[i] = number(x)
		}
		if len(data) > 0 {
			l.If(cond, func() { l.note(&Event{Kind: Explains}, data...) })
		}
		l.When(cond, core.Check, l.event(&Event{Kind: kind, At: l.at, Name: format}))
	case kind == Erred:
		l.When(cond, core.Check, anyError)
	default:
		l.When(cond, core.Check, anyOverflow)
	}
}

// Problem describes an Erred or Overflowed event.
func (e *Event) Problem(numbers []int64) system.Problem {
	args := make([]any, len(numbers))
	for i, n := range numbers {
		args[i] = n
	}
	problem := system.Problem{Property: system.RunTimeError, At: e.At, Message: fmt.Sprintf(e.Name, args...)}
	if e.Kind == Overflowed {
		problem.Property = system.LimitReached
	}
	return problem
}
