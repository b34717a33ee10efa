package naive

import (
	"errors"
	"slices"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/lang/internal/typed"
)

// The names of the failures that belong to no property.
const (
	Error = "error"
	Limit = "limit"
)

// maxEdges is the most steps that a daemon may make of the moves of one state.
const maxEdges = 20_000

// ErrTooLarge says that an instance is too large to explore naively.
var ErrTooLarge = errors.New("too many states or transitions")

// A Graph is the whole state space of an instance.
type Graph struct {
	// Start has the start states as its targets, and the failures of init.
	Start       Node
	Nodes       []*Node // breadth first
	Transitions int
}

// A Node is a state.
type Node struct {
	Snapshot model.Snapshot
	Depth    int
	Status   model.Status
	Targets  []*Node // one for each transition
	// True and False name the invariant, reachable and final properties by their
	// value here. Final ones are judged only in a final state.
	True, False []string
	// Failures names, sorted and once each, the assertions and invariants with old
	// that fail on a step from here, and Error and Limit.
	Failures []string

	state *state
}

type search struct {
	*Instance
	Graph
	known map[string]*Node
}

// Explore visits every state, or gives up with ErrTooLarge past so many transitions.
func (in *Instance) Explore(maxTransitions int) (graph *Graph, err error) {
	defer func() {
		if reason := recover(); reason == ErrTooLarge {
			err = ErrTooLarge
		} else if reason != nil {
			panic(reason)
		}
	}()
	x := search{Instance: in, known: map[string]*Node{}}
	x.Start.Depth = -1
	eachBranch(func(t *tape) {
		s := in.scope(&state{vars: map[cell]value{}, health: map[process]health{}}, in.top())
		s.move = &move{tape: t}
		x.follow(&x.Start, func() (*state, []string) {
			s.start()
			return s.now, s.move.failed
		})
		if len(x.Start.Targets) > maxTransitions {
			panic(ErrTooLarge)
		}
	})
	for i := 0; i < len(x.Nodes); i++ {
		x.expand(x.Nodes[i])
		if x.Transitions += len(x.Nodes[i].Targets); x.Transitions > maxTransitions {
			return nil, ErrTooLarge
		}
	}
	return &x.Graph, nil
}

func (x *search) expand(node *Node) {
	var steps [][]move
	steps, node.Status = x.steps(node.state)
	for _, step := range steps {
		x.follow(node, func() (*state, []string) {
			var failed []string
			for _, m := range step {
				failed = append(failed, m.failed...)
			}
			return x.take(node.state, step), failed
		})
	}
	for _, p := range x.spec.Properties {
		if p.Kind == model.Invariant || p.Kind == model.Reachable || p.Kind == model.FinalStates && node.Status&model.Final != 0 {
			node.try(func() {
				if x.scope(node.state, x.top()).holds(p.Body) {
					node.True = append(node.True, p.Name)
				} else {
					node.False = append(node.False, p.Name)
				}
			})
		}
	}
}

// follow adds the edge that step makes, given its target and its failed assertions.
func (x *search) follow(from *Node, step func() (*state, []string)) {
	from.try(func() {
		to, failed := step()
		s := x.scope(to, x.top())
		s.before = from.state
		from.fail(failed...)
		if slices.ContainsFunc(x.spec.Bounds, func(bound *typed.Property) bool { return !s.holds(bound.Body) }) {
			from.Status |= model.Cut
			return
		}
		for _, p := range x.spec.Properties {
			if p.Kind == model.StepInvariant && from.state != nil && !s.holds(p.Body) {
				from.fail(p.Name)
			}
		}
		to.shiftEpochs()
		key := x.key(to)
		if x.known[key] == nil {
			x.known[key] = &Node{Snapshot: x.snapshot(to), Depth: from.Depth + 1, state: to}
			x.Nodes = append(x.Nodes, x.known[key])
		}
		from.Targets = append(from.Targets, x.known[key])
	})
}

func (n *Node) try(run func()) {
	if end := attempt(run); end == erred || end == tooLarge {
		n.fail(string(end))
	}
}

func (n *Node) fail(names ...string) {
	n.Failures = append(n.Failures, names...)
	slices.Sort(n.Failures)
	n.Failures = slices.Compact(n.Failures)
}
