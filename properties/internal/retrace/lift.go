package retrace

import (
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Path follows edges by their index among those of their source.
type Path struct {
	First system.State
	Edges []int
	// Loops says that the last edge returns to state Loop of the path.
	Loops bool
	Loop  int
}

// liftedEdgeBytes is about what Lift keeps for an edge, or for a turn of a loop.
const liftedEdgeBytes = 64

// Lift turns a path through representatives into one through real states, with steps that have the same roles.
// It begins in first, which stored.First stands for.
//
// One turn of a stored loop may lead to a renaming of where it began, so the real path makes turns until
// it is back where one of them began. That state is returned too.
func (r *Retracer) Lift(
	stored Path, first system.State, represent func(system.State) error,
) (lifted Path, entry system.State, err error) {
	lifted = Path{First: first, Loops: stored.Loops}
	turns := map[string]int{} // where each began in the lifted path, by its state
	beganTurn := func(state system.State) bool {
		_, did := turns[fmt.Sprint(state)]
		return did
	}
	at, state := stored.First, first
	for i := 0; i < len(stored.Edges) || stored.Loops; i++ {
		if i == len(stored.Edges) {
			i = stored.Loop
		}
		if stored.Loops && i == stored.Loop {
			if beganTurn(state) {
				lifted.Loop = turns[fmt.Sprint(state)]
				break
			}
			turns[fmt.Sprint(state)] = len(lifted.Edges)
		}
		if int64(len(lifted.Edges))*liftedEdgeBytes > r.runMemory() {
			return Path{}, nil, errLongRun
		}
		var edge int
		edge, at, state, err = r.liftEdge(at, stored.Edges[i], state, represent, beganTurn)
		if err != nil {
			return Path{}, nil, err
		}
		lifted.Edges = append(lifted.Edges, edge)
	}
	return lifted, state, nil
}

// liftEdge finds an edge of a state that has the role of one of its representative, with a preferred target
// if it can. It returns that edge's target, and what stands for it.
func (r *Retracer) liftEdge(
	stored system.State, storedEdge int, state system.State,
	represent func(system.State) error, preferred func(system.State) bool,
) (edge int, storedTarget, target system.State, err error) {
	known := roleNumbers{}
	steps, _, err := r.AllSteps(stored)
	if err != nil {
		return 0, nil, nil, err
	}
	if storedEdge >= len(steps) || steps[storedEdge].Target == nil {
		return 0, nil, nil, Mismatch("a step of a representative is missing")
	}
	roles, err := known.rolesOf(steps, represent)
	if err != nil {
		return 0, nil, nil, err
	}
	wanted := roles[storedEdge]
	storedTarget = slices.Clone(steps[storedEdge].Target)
	if err := represent(storedTarget); err != nil {
		return 0, nil, nil, err
	}
	steps, _, err = r.AllSteps(state)
	if err != nil {
		return 0, nil, nil, err
	}
	roles, err = known.rolesOf(steps, represent)
	if err != nil {
		return 0, nil, nil, err
	}
	for i, step := range steps {
		if roles[i] == wanted && (target == nil || preferred(step.Target)) {
			edge, target = i, step.Target
		}
	}
	if target == nil {
		return 0, nil, nil, Mismatch("no step is a renaming of that of the representative")
	}
	return edge, storedTarget, target, nil
}
