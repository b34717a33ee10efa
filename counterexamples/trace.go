// Package counterexamples holds runs as self-contained data. It builds a Trace
// from a model's steps, follows one again on an edited model, and renders it for
// people and for other tools.
package counterexamples

import (
	"cmp"
	"iter"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Trace is a run and what it shows. It needs no model to be read or drawn.
// State 0 follows Start, and state i follows Steps[i-1]. Epochs have the values
// that they would have if they were never shifted.
type Trace struct {
	Spec        string
	Sources     []system.Source
	Params      []system.Binding
	Assumptions system.Assumptions
	Processes   []string
	Links       [][2]int

	Finding

	// Anywhere says that state 0 is an arbitrary configuration, not a start state.
	Anywhere bool
	// Omitted says that state 0 lies further on in the run, whose beginning is not told.
	Omitted Omission
	// StartForks are the Forks of the run: a hint at which of very many starts it has.
	StartForks []int64
	// Start has the moves of init, and every variable among its changes.
	Start Step
	Steps []Step

	// beginning, if not nil, has the first keptSteps of the omitted steps, for WriteText.
	beginning *Trace
	// hidden is how many steps are missing after those, once both ends are joined.
	hidden int
}

// A Finding is what a run shows. The zero Finding is a run that shows nothing.
type Finding struct {
	Property Property
	// Witness says that the run bears the property out. Otherwise it violates it.
	Witness bool
	// Headline says in a phrase what happens, without the property's name or the
	// number of steps: "index 3 is outside 0..2". It may be empty.
	Headline string
	// At is where the run goes wrong, if that is not the property's own place.
	At system.Position
	// Reasons speak of the last state, or of the last step if the run Fails.
	Reasons []system.Reason

	Ending Ending
	// Loop is the index of the state that the last step returns to, if the run Loops.
	Loop int
	// CountsFrom is the index of the state from which a cost is counted.
	CountsFrom int
	// MaybeNotShortest says that a shorter run may show the same.
	MaybeNotShortest bool
}

// A Property names the claim that a run is about.
type Property struct {
	Name string          `json:"name"`
	Kind string          `json:"kind"` // a system.PropertyKind, spelled out, "error" or "limit"
	Text string          `json:"text,omitempty"`
	At   system.Position `json:"position,omitzero"`
}

// limitKind marks a run in which something grows past what can be stored.
const limitKind = "limit"

// PropertyOf names a claim.
func PropertyOf(claim system.Property) Property {
	return Property{Name: claim.Name, Kind: claim.Kind.String(), Text: claim.Text, At: claim.At}
}

// An Ending says how a run ends.
type Ending string

// The endings.
const (
	Reaches Ending = ""      // the last state is the point; the run could go on
	Fails   Ending = "fails" // the last step, or init if there is none, goes wrong
	Stuck   Ending = "stuck" // nothing is enabled in the last state
	Final   Ending = "final" // the run may stay in the last state for ever
	Loops   Ending = "loops" // the steps after state Loop repeat for ever
)

// A Step is what was done between two states, and how the second differs.
type Step struct {
	Moves   []system.Move
	Changed []system.Variable // with their new values
	Mail    []Link            // the links that changed, with their new contents
	Faulty  []int             // all processes that are faulty afterwards
	// Aborted says that the step did not finish, and so changed nothing.
	Aborted bool
	// Bystander says that the run was taken again without all such steps, and
	// showed the same.
	Bystander bool
}

func (s Step) movesTopLevel() bool {
	return slices.ContainsFunc(s.Moves, func(m system.Move) bool { return m.Process == system.TopLevel })
}

// A Link is the mail on its way from one process to another, from the head.
type Link struct {
	From, To int
	Messages []system.Value
}

// States yields each state with its index, from 0 to len(t.Steps). The caller
// may keep them.
func (t *Trace) States() iter.Seq2[int, system.Snapshot] {
	return func(yield func(int, system.Snapshot) bool) {
		values := t.cursor()
		var state system.Snapshot
		for i, step := range t.all() {
			values.moveTo(i)
			state = system.Snapshot{
				Variables: slices.Clone(values.variables),
				Mail:      deliver(state.Mail, step.Mail),
				Faulty:    step.Faulty,
			}
			if !yield(i, state) {
				return
			}
		}
	}
}

// epochRise returns by how much all epochs grow in one lap of the loop.
func (t *Trace) epochRise() int64 {
	var first, last int64
	for i, state := range t.States() {
		if i != t.Loop && i != len(t.Steps) {
			continue
		}
		first = last
		last, _ = firstEpoch(slices.Concat(
			mapped(state.Variables, func(v system.Variable) system.Value { return v.Value }),
			mapped(state.Mail, func(e system.Envelope) system.Value { return e.Message })))
	}
	return last - first
}

func firstEpoch(values []system.Value) (epoch int64, found bool) {
	for _, v := range values {
		if v.Kind == system.Epoch {
			return v.Int, true
		}
		if epoch, found := firstEpoch(v.Items); found {
			return epoch, true
		}
	}
	return 0, false
}

// deliver returns mail with the contents of some links replaced.
func deliver(mail []system.Envelope, changed []Link) []system.Envelope {
	if len(changed) == 0 {
		return mail
	}
	replaced := map[[2]int]bool{}
	var next []system.Envelope
	for _, link := range changed {
		replaced[[2]int{link.From, link.To}] = true
		for _, message := range link.Messages {
			next = append(next, system.Envelope{From: link.From, To: link.To, Message: message})
		}
	}
	for _, e := range mail {
		if !replaced[[2]int{e.From, e.To}] {
			next = append(next, e)
		}
	}
	slices.SortStableFunc(next, func(a, b system.Envelope) int {
		return cmp.Or(a.From-b.From, a.To-b.To)
	})
	return next
}

// all yields Start as step 0, and then the others.
func (t *Trace) all() iter.Seq2[int, *Step] {
	return func(yield func(int, *Step) bool) {
		for i := 0; i <= len(t.Steps) && yield(i, t.step(i)); i++ {
		}
	}
}

// step returns the step into state i.
func (t *Trace) step(i int) *Step {
	if i == 0 {
		return &t.Start
	}
	return &t.Steps[i-1]
}

// slots maps each variable's path to its place in a state.
func (t *Trace) slots() map[string]int {
	slots := make(map[string]int, len(t.Start.Changed))
	for i, v := range t.Start.Changed {
		slots[t.path(v)] = i
	}
	return slots
}

func (t *Trace) path(v system.Variable) string {
	return v.Path(&system.Info{Processes: t.Processes})
}

// topLevel is what system.TopLevel is called. No spec can give a process this name.
const topLevel = "top-level"

func processName(processes []string, process int) string {
	if process == system.TopLevel {
		return topLevel
	}
	return processes[process]
}

func (t *Trace) name(process int) string { return processName(t.Processes, process) }
