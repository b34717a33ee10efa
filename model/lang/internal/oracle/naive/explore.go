package naive

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// The names of the failures that belong to no property.
const (
	Error = "error"
	Limit = "limit"
)

// maxEdges is the most branches of one move, and the most steps from one state.
const maxEdges = 20_000

// ErrTooLarge says that an instance is too large to explore naively.
var ErrTooLarge = errors.New("too many states or transitions")

// A Graph is the whole state space of an instance.
type Graph struct {
	// Start has the start states as its targets, and the failures of init.
	Start       Node
	Nodes       []*Node // breadth first
	Transitions int
	// Violated has the fewest steps that violate each safety property, or NoRun.
	// Only the line "deadlock allowed" keeps "deadlock" out of it, and nothing keeps "unread" out.
	Violated map[string]int

	instance *Instance
}

// NoRun stands for the depth of a violation that no run shows: the property asks for a state, and there is none.
const NoRun = math.MaxInt

// A Node is a state.
type Node struct {
	Snapshot system.Snapshot
	Depth    int
	Status   system.Status
	Targets  []*Node // one for each transition
	// Chances has, for each of Targets, the probability of all that its movers drew.
	Chances []*big.Rat
	// True and False name the invariant, reachable and final properties by their
	// value here. Final ones are judged only in a final state.
	True, False []string
	// Failures names, sorted and once each, the assertions and invariants with old
	// that fail on a step from here, and Error and Limit.
	Failures []string

	state  *state
	events [][]event // for each of Targets
}

type search struct {
	*Instance
	Graph
	known      map[string]*Node
	properties []*typed.Property // those that this instance has
}

// Explore visits every state, or gives up with ErrTooLarge past so many transitions.
func (in *Instance) Explore(maxTransitions int) (graph *Graph, err error) {
	defer func() {
		if reason := recover(); reason == ErrTooLarge || reason == ErrUndecided {
			err = reason.(error)
		} else if reason != nil {
			panic(reason)
		}
	}()
	x := search{Instance: in, known: map[string]*Node{}}
	x.Start.Depth = -1
	x.Violated = map[string]int{}
	x.instance = in
	for _, p := range in.spec.Properties {
		if in.constant(p.When, 1) != 0 {
			x.properties = append(x.properties, p)
		}
	}
	eachBranch(func(t *tape) {
		s := in.scope(&state{vars: map[cell]value{}, health: map[process]health{}}, in.top())
		s.move = &move{tape: t, starts: true}
		s.move.end = attempt(s.start)
		x.follow(&x.Start, []move{*s.move}, func() *state {
			s.move.mustFinish()
			return s.now
		})
		if len(x.Start.Targets) > maxTransitions {
			panic(ErrTooLarge)
		}
	})
	for i := 0; i < len(x.Nodes); i++ {
		x.expand(x.Nodes[i])
		x.Transitions += len(x.Nodes[i].Targets)
		if x.Transitions > maxTransitions {
			return nil, ErrTooLarge
		}
	}
	for _, p := range x.properties {
		witness := func(node *Node) bool { return slices.Contains(node.True, p.Name) }
		if (p.Kind == system.Reachable || p.Kind == system.FinalStates) && !slices.ContainsFunc(x.Nodes, witness) {
			x.violate(p.Name, NoRun)
		}
		switch p.Kind {
		case system.Refines:
			x.judgeRefinement(p, maxTransitions)
		case system.Linearizable:
			x.judgeCalls(p)
		}
	}
	return &x.Graph, nil
}

func (x *search) expand(node *Node) {
	var steps [][]move
	steps, node.Status = x.steps(node.state)
	x.fail(node, node.Depth+1, node.state.abandoned...)
	for _, step := range steps {
		x.follow(node, step, func() *state { return x.take(node.state, step) })
	}
	if node.Status&system.Stuck != 0 && !x.spec.DeadlockAllowed {
		x.violate("deadlock", node.Depth)
	}
	if node.Status&system.Unread != 0 {
		x.violate("unread", node.Depth)
	}
	for _, p := range x.properties {
		final := p.Kind == system.FinalStates && node.Status&system.Final != 0
		if p.Kind == system.Invariant || p.Kind == system.Reachable || final {
			x.try(node, node.Depth, func() { x.judge(node, p) })
		}
	}
}

func (x *search) judge(node *Node, p *typed.Property) {
	if x.scope(node.state, x.top()).holds(p.Body) {
		node.True = append(node.True, p.Name)
		return
	}
	node.False = append(node.False, p.Name)
	if p.Kind != system.Reachable {
		x.violate(p.Name, node.Depth)
	}
}

// follow adds the edge that some moves make to a target.
func (x *search) follow(from *Node, step []move, target func() *state) {
	end := x.try(from, from.Depth+1, func() {
		to := target()
		s := x.scope(to, x.top())
		s.before = from.state
		if slices.ContainsFunc(x.spec.Bounds, func(bound *typed.Property) bool { return !s.holds(bound.Body) }) {
			from.Status |= system.Cut
			return
		}
		for _, p := range x.properties {
			demanded := p.Body
			if from.state == nil {
				demanded = p.AtStart
			}
			if p.Kind == system.StepInvariant && !s.holds(demanded) {
				x.fail(from, from.Depth+1, p.Name)
			}
		}
		to.shiftEpochs()
		key := x.key(to)
		if x.known[key] == nil {
			x.known[key] = &Node{Snapshot: x.snapshot(to), Depth: from.Depth + 1, state: to}
			x.Nodes = append(x.Nodes, x.known[key])
		}
		from.Targets = append(from.Targets, x.known[key])
		var events []event
		chance := big.NewRat(1, 1)
		for _, m := range step {
			events = append(events, m.events...)
			for _, factor := range m.chances {
				chance.Mul(chance, factor)
			}
		}
		from.Chances = append(from.Chances, chance)
		from.events = append(from.events, events)
	})
	for _, m := range step {
		if end != dropped || m.starts {
			x.fail(from, from.Depth+1, m.failed...)
		}
	}
}

func (x *search) try(node *Node, depth int, run func()) ending {
	end := attempt(run)
	if end == erred || end == tooLarge {
		x.fail(node, depth, string(end))
	}
	return end
}

func (x *search) fail(node *Node, depth int, names ...string) {
	for _, name := range names {
		x.violate(name, depth)
	}
	node.Failures = slices.Compact(slices.Sorted(slices.Values(append(node.Failures, names...))))
}

func (x *search) violate(name string, depth int) {
	if known, seen := x.Violated[name]; !seen || depth < known {
		x.Violated[name] = depth
	}
}
