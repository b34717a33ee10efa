package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// An Event is something that a program can note about an edge.
type Event struct {
	Kind EventKind
	// Words is the number of arguments, which Values decodes.
	Words int
	At    system.Position
	Name  string

	Mover  system.Mover // of Moved; of Gathered, the action that is tried next, if any
	Strong bool
	// Solo marks a move that never shares a step with another.
	Solo          bool
	Reads, Writes []string
	// InStart marks a move of the network that comes before the first state.
	InStart bool

	Among     []*instance.Process // of Parted
	From, To  int                 // of Received and Sent
	Property  int                 // of Failed
	Names     []string            // of Failed: what each value is
	Operation *typed.Operation    // of Invoked and Responded, whose Mover names only the process
	Size      int                 // of Outgrew: an index into the sizes

	// InAtom marks an Erred or Overflowed event that ends the evaluation of Atom.
	InAtom bool
	Atom   system.AtomID

	encodings []*encode.Encoding
	types     []*typed.Type
	failure   emit.Failure // of Erred and Overflowed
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
	DrewShare            // likewise for a weighted draw: the words are the sum of the weights, and the weight drawn
	Weighed              // before the Drew of a weighted draw: the words are the index and the weight
	Began                // the words are the state before init
	Received             // an index into Deliveries, and the message if it is needed
	Sent                 // likewise
	Handled              // in lock step, the handler At takes the message that was received
	Gathered             // in lock step, the receives are over; the words are the variables then
	Unbound              // the last move is an action in lock step, after receives that could end in several ways
	Duplicated           // the message received stays on its link
	Crashed              // whether the process will restart, if it may go either way
	Parted               // whom a move of the network concerns: bit i says that Among[i] is on the second side
	Forked               // which way the network went before an init block
	Private              // the edge of a settled process, independent of all others
	Shared               // the edge of a settled process, but not independent
	Shifted              // by how much
	Failed               // Property, at the conjunct Name
	Invoked              // the arguments
	Responded            // the result, if the Operation has one
	Changed              // the index of a word of the target, and its value; see Detail.Changes
	Explains             // the numbers for the message of the next event

	Erred      // Problem gives the message
	Overflowed // likewise
	Clashed    // two movers assigned one location; the words are the bits of Assignments that both set
	Outgrew    // Size is too small
	Cut        // the target is past a bound
	Abandoned  // an assertion failed, and then a require or choose ruled the move out
	Impossible // the movers of a step together pass a fault budget
)

// Deliveries is what the number in a Sent or Received event means.
var Deliveries = [...]system.Delivery{
	delivered: system.Normal, lost: system.Lost, unsent: system.Unsent, discarded: system.Discarded,
	forged: system.Forged, partitioned: system.Partitioned, linkFailed: system.LinkFailed,
}

// What may happen to a message.
const (
	delivered = iota
	lost
	unsent
	discarded
	forged
	partitioned
	linkFailed
)

// Values decodes the arguments of an event.
func (e *Event) Values(in *instance.Instance, args []uint64) []system.Value {
	if len(e.encodings) == 0 {
		return nil
	}
	folder := in.Emitter()
	values := make([]system.Value, len(e.encodings))
	for i, c := range e.encodings {
		words := core.WordsFor(c.Width)
		values[i] = encode.Export(folder, c.UnpackWords(folder, args[:words]), e.types[i])
		args = args[words:]
	}
	return values
}

// Sides decodes the number in a Parted event.
func (e *Event) Sides(second int64) (sides system.Sides) {
	for i, p := range e.Among {
		side := second >> i & 1
		sides[side] = append(sides[side], p.Index)
	}
	return sides
}

// Problem describes an Erred or Overflowed event.
func (e *Event) Problem(numbers []int64) system.Problem {
	failure := e.failure
	failure.Overflow = e.Kind == Overflowed
	return failure.Problem(numbers)
}
