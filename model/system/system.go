// Package system defines what the checker sees of a system: packed states,
// successors in batches, labelled steps and properties. Daemons, faults and links
// are already edges here, so that searches and analyses meet no special cases.
//
// A System comes from a spec (package lang) or from Go code (package model).
// Package systemtest checks that one keeps the contracts that are written here.
package system

import (
	"context"
	"errors"
	"slices"
)

// A State is Info.Words() little-endian words. Equal states have equal words,
// and every bit past Info.StateBytes is zero. Where several states share a
// slice, they lie one after another.
type State = []uint64

// A System is one instance of a model. It is safe for concurrent use.
type System interface {
	// Info describes the instance. The result is shared: do not change it.
	Info() *Info
	// Open prepares the code for one view.
	Open(View) (Program, error)
	// Narrator returns a describer of the unreduced system, for one goroutine.
	Narrator() (Narrator, error)
	// Configurations describes the space that stabilization ranges over, or
	// says why the system has none. If there is no memory for its Bases, the rest
	// of it may come with the *MemoryError.
	Configurations(context.Context) (*Space, error)
	// Resize returns the same instance with the layout that another one gave
	// as Info.Sizes, so that stored states can be read again.
	Resize(sizes []int) (System, error)
}

// A View says what a search needs. What it does not ask for is not computed.
type View struct {
	// Properties are indices into Info.Properties. Their atoms are evaluated, and their
	// failures reported.
	Properties []int
	// Loops keeps edges that change nothing. Without it they are only counted.
	Loops bool
	// Labels gives each edge a Label with its moves and fairness classes. It
	// implies Loops, and keeps the edges that a bound cut.
	Labels bool
	// Messages adds Sent and Received to labels, and Picks adds Picks. Each implies Labels.
	Messages, Picks bool
	// Sample asks for workers that are Samplers, where the system has any. It implies Picks, and must not
	// come with reductions. Such a worker can also start, but must not be asked to expand.
	Sample bool
	// Reduce permits reductions. The system applies those that preserve Properties.
	Reduce Reductions
	// Sleep asks for workers that are Sleepers, where that is sound and of use.
	Sleep bool
	// MarkAsleep lets moves that an Inclusion observes commute with each other, except an invocation with a response.
	// If such a move sleeps, it keeps its edge, with the arrival Asleep, for the caller to drop.
	MarkAsleep bool
	// Unrolled asks for code with a copy for each link, however many there are. Only then is partial-order
	// reduction sure to follow the steps that it followed in the first release.
	Unrolled bool
	// Sampled lets Encode make room only for the values that random walks find. The sources of steps to any other
	// form a gap with ErrUnsampled. It is for a search from the start, and not for Configurations or Classes.
	Sampled bool
}

// Completed returns the view with all that its fields imply.
func (v View) Completed() View {
	v.Picks = v.Picks || v.Sample
	v.Labels = v.Labels || v.Messages || v.Picks
	v.Loops = v.Loops || v.Labels
	return v
}

// Reductions is a choice among the state-space reductions.
type Reductions struct {
	Symmetry bool // store one state of each orbit
	Order    bool // follow one order of independent steps
	Slicing  bool // leave out the variables that cannot matter
}

// A Program is a System prepared for one View. It is safe for concurrent use.
type Program interface {
	// Worker returns an expander for one goroutine.
	Worker() (Worker, error)
	// Reductions reports which of the permitted reductions are applied.
	Reductions() Reductions
	// Labels returns every label handed out so far, indexed by LabelID. Ids
	// depend on timing, so no result may depend on their order.
	Labels() []Label
	// Close releases the program and its workers.
	Close()
}

// A Worker computes successors. Equal states always yield the same edges in the
// same order. A Batch is valid until the worker's next call.
type Worker interface {
	// Start yields the start states, in a fixed order and perhaps with repeats,
	// as the edges of batches with one source, until yield returns false.
	Start(ctx context.Context, yield func(*Batch) bool) error
	// Expand expands a prefix of states, at least one, and leaves them unchanged.
	Expand(ctx context.Context, states []uint64) (*Batch, error)
	// Represent replaces a state by the one that a search stores for it: the representative of its
	// orbit, without the variables that are left out. Without symmetry and slicing it changes nothing.
	Represent(State) error
	// Fired reports, for each of Info.Actions, whether this worker has seen it
	// enabled.
	Fired() []bool
}

// A Batch holds the successors of some states, in columns.
type Batch struct {
	// For each source. Its edges are Ends[i-1] up to Ends[i], from 0 for the first.
	Ends   []uint32
	Status []Status
	Atoms  []uint64 // Info.AtomWords() each; bit a is atom a, if the view has it

	// For each edge.
	Targets []uint64  // Info.Words() each
	Labels  []LabelID // only under View.Labels
	// Arrivals is set by ExpandAwake. It is right for each target that is in the next level.
	Arrivals []Arrivals

	// Calls has an entry for each edge that makes any, in order, if the view has a Linearizable property.
	// Such an edge is kept even if it changes nothing. An edge that a bound cut has none.
	Calls []EdgeCalls

	// Transitions counts the successors made, dropped loops too, cut ones not.
	Transitions int
	// Failures are in order of source.
	Failures []Failure
}

// Edges returns the range of edges that leave a source.
func (b *Batch) Edges(source int) (first, end int) {
	if source > 0 {
		first = int(b.Ends[source-1])
	}
	return first, int(b.Ends[source])
}

// FailuresOf returns the failures of a source.
func (b *Batch) FailuresOf(source int) []Failure {
	bySource := func(f Failure, source int) int { return f.Source - source }
	first, _ := slices.BinarySearchFunc(b.Failures, source, bySource)
	end, _ := slices.BinarySearchFunc(b.Failures, source+1, bySource)
	return b.Failures[first:end]
}

// Reset empties the batch, and keeps its memory.
func (b *Batch) Reset() {
	*b = Batch{
		Ends:     b.Ends[:0],
		Status:   b.Status[:0],
		Atoms:    b.Atoms[:0],
		Targets:  b.Targets[:0],
		Labels:   b.Labels[:0],
		Calls:    b.Calls[:0],
		Failures: b.Failures[:0],
	}
}

// Status is a set of facts about the moves of a state.
type Status uint8

// The facts in a Status. A move that was cut or that failed counts as enabled.
const (
	// Final: only optional moves and faults are enabled, so a run may end here.
	Final Status = 1 << iota
	// Stuck: only faults are enabled.
	Stuck
	// Unread: stuck, with a message for a live process.
	Unread
	// Cut: a successor lies outside a bound.
	Cut
)

// A Failure is something that went wrong in a state or on a step from it.
type Failure struct {
	Source int
	// Property is the index of an Assertion, a StepInvariant or an inclusion, whose edge is kept,
	// or else RunTimeError or LimitReached, whose edge or atom is missing.
	Property int
	// InAtom says that Atom could not be evaluated in the source. Its bit is then 0, but it is not false.
	InAtom bool
	Atom   AtomID
}

// The failures that belong to no property. After either, the state space is
// incomplete, and nothing may be reported as holding.
const (
	RunTimeError = -1 // a violation
	LimitReached = -2 // something grew past what can be stored
)

// Outgrown is the error of a Worker or Narrator that met a value too large for
// its layout. A search can go on by way of a [Widener]. Other work must start
// again on the wider system, whose states are encoded differently.
type Outgrown struct {
	What  string
	Wider func() (System, error)
}

func (e *Outgrown) Error() string { return e.What + " outgrew its place in the state" }

// Fit calls work on sys, and again on a wider one each time that it fails
// with Outgrown. It returns the last system used.
func Fit(sys System, work func(System) error) (System, error) {
	for {
		err := work(sys)
		var outgrown *Outgrown
		if !errors.As(err, &outgrown) {
			return sys, err
		}
		wider, err := outgrown.Wider()
		if err != nil {
			return sys, err
		}
		sys = wider
	}
}

// A Space is the set of all configurations: each base with each value of each
// digit. Steps stay inside it, and never change the base, unless the fault garbage is assumed.
// A base then also has the contents of the links.
type Space struct {
	Digits []Digit
	// Bases are the distinct start values of the inputs, with all digits zero.
	// There is at least one.
	Bases []State
	// Inputs names the variables that no action assigns.
	Inputs []string
	// AllStart says that the start states are exactly the configurations, and that no
	// edge into one has a Failure. A pass over the configurations then sees everything.
	AllStart bool
	// Corruptions has the budgets of the fault corrupt. No two cover one process.
	Corruptions []Corruption
}

// A Corruption lets up to Count of some processes have any values in their digits.
type Corruption struct {
	Count     int
	Processes [][]Digit
}

// A Digit is a field of the state, of at most 64 bits. It may span two words.
type Digit struct {
	Offset, Width int // in bits
	// Count is the number of values. They are Codes, ascending, or, if that is
	// nil, 0 to Count-1.
	Count uint64
	Codes []uint64
}
