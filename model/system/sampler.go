package system

import "context"

// A state may have far too many steps to list: one for each set of its processes, or for each way in which
// all their draws can fall. It has few moves. So the interfaces here list the moves, and make only the steps
// that a caller puts together from them.

// An Offer has the moves of one state. It is valid during the call that is given it.
type Offer struct {
	// Options has each way in which a single process can move, but for those that fail. The order is
	// the same for the narrator, and for every view that has the StepChecks.
	Options []Option
	// Status lacks Cut, which only a whole step can show. Atoms is as in a Batch.
	Status Status
	Atoms  []uint64
	// Label returns that of an option, as if it were a step of its own. The result is shared: do not change it.
	Label func(option int) *Label
	// Moves tells an option in full. Only a StepTeller sets it.
	Moves func(option int) []Move
	// Neighbours, unless it is nil, says which two processes never share a step.
	Neighbours func(p, q int) bool
	// MostCrashes bounds how many movers crash in a shared step. What is left of the budgets may allow fewer.
	MostCrashes int
}

// An Option is a move with one way at each of its forks.
type Option struct {
	Process int // as in a Mover
	// Alone says that it is a step of its own, as every option is under the central daemon.
	// Any other step has at most one option of each process.
	Alone bool
	// Enables says that it makes its process enabled, and Obliges that no shared step leaves that process out.
	Enables, Obliges bool
}

// A Selection returns some options of an offer, in ascending order, or none.
type Selection func(*Offer) []int

// A Sampler is a Worker of a view with Sample.
type Sampler interface {
	// Sample takes the step that consists of the selected options. The result is valid until the next call.
	// A state whose moves cannot be computed is not offered, and has the failure LimitReached.
	Sample(ctx context.Context, state State, selected Selection) (*SampledStep, error)
}

// A SampledStep is what became of a selection.
type SampledStep struct {
	// Target is nil if nothing was selected, or if the step fails, is Cut or passes a fault budget.
	Target State
	Cut    bool
	// Failures has the Property of each Failure of the step, of the state's conditions, and of the moves
	// that were no options since they fail.
	Failures []int
}

// A StepTeller is the Narrator of a system whose workers can be Samplers.
type StepTeller interface {
	// TellSteps is Narrator.Steps for some of the steps. Each selected option that is Alone is one. The
	// others make the steps in which each of their processes takes one of them, if the daemon allows that.
	// Moves that fail are told too. The status has Cut only if a step that is told does.
	TellSteps(ctx context.Context, state State, selected Selection) ([]Step, Status, error)
}

// SelectedSteps calls TellSteps if a narrator has it, and otherwise returns all the steps of the state.
func SelectedSteps(ctx context.Context, narrator Narrator, state State, selected Selection) ([]Step, Status, error) {
	if teller, can := narrator.(StepTeller); can {
		return teller.TellSteps(ctx, state, selected)
	}
	return narrator.Steps(ctx, state)
}

// NoOptions is the Selection that asks only for the status of a state, and for its moves that fail.
func NoOptions(*Offer) []int { return nil }

// StepChecks lists the assertions and step invariants. A narrator evaluates them all, so a view must too if
// the same steps are to meet run-time errors in both.
func (i *Info) StepChecks() (ids []int) {
	for id, p := range i.Properties {
		if p.Kind == Assertion || p.Kind == StepInvariant {
			ids = append(ids, id)
		}
	}
	return ids
}
