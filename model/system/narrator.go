package system

import "context"

// A Narrator describes states and steps in the model's own terms. It is slow
// beside a Worker, applies no reduction and reports failures of every property.
type Narrator interface {
	// Starts yields the steps into start states, in the order of Worker.Start,
	// and those that fail, until yield returns false. If into is not nil, it
	// yields just the steps into that state.
	Starts(ctx context.Context, into State, yield func(Step) bool) error
	// Steps returns the edges of a state in the order of Worker.Expand under
	// View.Labels, and after them the steps that fail.
	Steps(context.Context, State) ([]Step, Status, error)
	// Show decodes a state.
	Show(State) Snapshot
	// Restore encodes a configuration: a Snapshot without partitions or failed links.
	Restore(Snapshot) (State, error)
	// Judge evaluates an atom, and says why it is false or what went wrong.
	Judge(State, AtomID) (holds bool, why []Reason, problem *Problem)
	// Evaluate computes an expression of the spec language.
	Evaluate(state State, expression string) (Value, error)
	// Close releases the narrator.
	Close()
}

// A StepFinder is a Narrator that can tell one step without telling all those of its source.
type StepFinder interface {
	// StepInto returns the first step from source to target that no bound cuts. It may return nil although there
	// is one, if it would have to list too many.
	StepInto(ctx context.Context, source, target State) (*Step, error)
}

// A Step is an edge, told in full.
type Step struct {
	// Moves has one entry for each mover. In lock step it has a mover's receives, and then its action.
	// A guard that fails is a move too.
	Moves []Move
	// Target is nil if the step ends in a RunTimeError or LimitReached, or if an
	// assertion failed in a move that then turned out to be impossible.
	Target State
	Label  Label // with messages and picks
	// Shift is what was subtracted from every epoch after the step. Epochs in
	// Moves are as in the source state.
	Shift    int64
	Problems []Problem
	// GivenUp marks the one step that stands for all those of a state, which are too many to list.
	GivenUp bool
}

// SomeMove is the action of the one move in a step that is given up. No system declares it.
const SomeMove = "(some move)"

// A Move is what one process did in a step.
type Move struct {
	Mover
	At       Position
	Args     []Binding
	Received *Envelope
	Choices  []Choice
	Sent     []Envelope
	// Calls are the invocations and responses that it made, in order.
	Calls []Call
	// Crashed says that the process went down during the move.
	Crashed bool
	// Sides says whom a move of the network parts or joins again.
	Sides Sides
	// Reads and Writes name, as Variable.Path does, the variables that the move
	// may depend on and may assign. Nil Reads means any.
	Reads, Writes []string
}

// Sides are those of a partition, or the two ends of a link, as indices into Info.Processes.
// Each side ascends, and the first has the least index.
type Sides [2][]int

// A Choice is the outcome of a choose or random statement.
type Choice struct {
	Binding
	Random bool
}

// An Envelope is a message on a link.
type Envelope struct {
	From, To int   // indices into Info.Processes; From may be TopLevel
	Message  Value // a record named for the message type
	Delivery Delivery
}

// Key is equal for equal messages on one link.
func (e Envelope) Key() string {
	return IntValue(int64(e.From)).String() + ">" + IntValue(int64(e.To)).String() + " " + e.Message.String()
}

// Delivery says what was unusual about a send or a receive.
type Delivery string

// What can happen to a message.
const (
	Normal      Delivery = ""
	Lost        Delivery = "lost"        // by a lossy link, as it was sent
	Unsent      Delivery = "unsent"      // the sender crashed first
	Discarded   Delivery = "discarded"   // the receiver was down
	Kept        Delivery = "duplicated"  // received, and left on the link
	Forged      Delivery = "forged"      // received from a byzantine process
	Partitioned Delivery = "partitioned" // lost, since it was sent across a partition
	LinkFailed  Delivery = "link_failed" // lost, since its link had failed
)

// A Snapshot is a state, decoded.
type Snapshot struct {
	Variables []Variable // the same ones, in the same order, in every state
	Messages  []Envelope // link by link, each from its head
	Faulty    []int      // processes that are down or byzantine
	// Partitions are those that have not healed yet. Both lists ascend by their processes.
	Partitions, FailedLinks []Sides
}

// A Variable is one variable of one process, or a global.
type Variable struct {
	Process int // an index into Info.Processes, or TopLevel
	Binding
}

// Path returns the variable's full name, such as "Node[1].state".
func (v Variable) Path(info *Info) string {
	if v.Process == TopLevel {
		return v.Name
	}
	return info.Processes[v.Process] + "." + v.Name
}

// A Problem is a Failure, explained.
type Problem struct {
	Property int // as in Failure
	Message  string
	At       Position
	Why      []Reason
}

// A Reason is a part of a condition that has the wrong value.
type Reason struct {
	Text string // the conjunct, as written
	At   Position
	// True says that it is at fault for being true, as under a negation.
	True bool
	// For holds the quantified elements, and Values what the conjunct's parts
	// came to, each named by its text.
	For, Values []Binding
	// Reads names, as Variable.Path does, the variables that decide it.
	Reads []string
}
