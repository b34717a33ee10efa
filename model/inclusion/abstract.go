package inclusion

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// An abstract is the other system of a refinement. It expands each of its states once, when first asked.
type abstract struct {
	name      string
	system    system.System
	variables []string // the paths of those that are mapped
	sets      *Sets

	*opened // nil until a state is wanted
	// positions has the index in a snapshot of each of the variables, and shown is some snapshot.
	positions []int
	shown     system.Snapshot

	nodes map[string]*node
	// observations numbers the values of the variables, by their spelling. No result depends on a number.
	observations map[string]int
	// observed has a state for each observation that one is known to have.
	observed map[int]*node
}

// opened is what must be closed once an abstract is collected.
type opened struct {
	program  system.Program
	worker   system.Worker
	narrator system.Narrator
}

// A node is a state of the abstract system.
type node struct {
	state       string
	observation int
	// next has the targets of its steps, sorted by observation, and gap says why some are missing.
	next     []*node
	gap      *system.Problem
	expanded bool
	// errorFree says that its steps are known to meet no run-time error.
	errorFree bool
}

// origin stands before the start states: they are its successors.
const origin = ""

// nodeBytes is what a node, or an observation, takes beyond its contents.
const nodeBytes = 128

func newAbstract(name string, sys system.System, mapping *system.Mapping) *abstract {
	a := &abstract{
		name: name, system: sys, variables: mapping.Variables,
		nodes: map[string]*node{origin: {observation: -1}}, observations: map[string]int{}, observed: map[int]*node{},
	}
	if mapping.Whole {
		a.sets = New(a.meetError)
		return a
	}
	a.sets = New(func(ctx context.Context, state string, to *Targets) error {
		n, err := a.node(state)
		if err != nil {
			return err
		}
		return a.showing(n.observation)(ctx, state, to)
	})
	return a
}

// meetError stands for the hidden steps under a whole mapping. There are none, but a run-time error in a state
// counts as soon as the state is reached, as it does if something is hidden.
func (a *abstract) meetError(ctx context.Context, state string, to *Targets) error {
	n, err := a.node(state)
	if err != nil || state == origin {
		return err
	}
	if fails, err := a.hasError(ctx, n); err != nil || !fails {
		return err
	}
	err = a.expand(ctx, n)
	to.Miss(n.gap)
	return err
}

// hasError reports whether a step from a state meets a run-time error. It makes no nodes of the targets, which
// under symmetry reduction are mostly never needed.
func (a *abstract) hasError(ctx context.Context, n *node) (bool, error) {
	if n.errorFree {
		return false, nil
	}
	batch, err := a.worker.Expand(ctx, WordsOf(nil, n.state))
	if err != nil {
		return false, err
	}
	isError := func(f system.Failure) bool { return f.Property == system.RunTimeError }
	n.errorFree = !slices.ContainsFunc(batch.Failures, isError)
	return !n.errorFree, nil
}

func (a *abstract) open(ctx context.Context) error {
	if a.opened != nil {
		return nil
	}
	program, err := system.Within(ctx, a.system).Open(system.View{})
	if err != nil {
		return err
	}
	o := &opened{program: program}
	o.worker, err = program.Worker()
	if err == nil {
		o.narrator, err = system.Within(context.WithoutCancel(ctx), a.system).Narrator()
	}
	if err != nil {
		program.Close()
		return err
	}
	a.opened = o
	runtime.AddCleanup(a, func(o *opened) {
		o.narrator.Close()
		o.program.Close()
	}, o)
	return nil
}

// observation returns the number of some values of the variables.
func (a *abstract) observation(values []system.Value) int {
	text := spell(values)
	number, known := a.observations[text]
	if !known {
		number = len(a.observations)
		a.observations[text] = number
		a.sets.bytes += nodeBytes + int64(len(text))
	}
	return number
}

func spell(values []system.Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return strings.Join(texts, ", ")
}

// mapped returns the values of the variables in a state.
func (a *abstract) mapped(state system.State) ([]system.Value, error) {
	a.shown = a.narrator.Show(state)
	for _, path := range a.variables[len(a.positions):] {
		hasPath := func(v system.Variable) bool { return v.Path(a.system.Info()) == path }
		at := slices.IndexFunc(a.shown.Variables, hasPath)
		if at < 0 {
			return nil, fmt.Errorf("%s has no variable %s", a.name, path)
		}
		a.positions = append(a.positions, at)
	}
	values := make([]system.Value, len(a.positions))
	for i, at := range a.positions {
		values[i] = a.shown.Variables[at].Value
	}
	return values, nil
}

func (a *abstract) node(state string) (*node, error) {
	if n := a.nodes[state]; n != nil {
		return n, nil
	}
	values, err := a.mapped(WordsOf(nil, state))
	if err != nil {
		return nil, err
	}
	n := &node{state: state, observation: a.observation(values)}
	a.nodes[state], a.observed[n.observation] = n, n
	a.sets.bytes += nodeBytes + int64(len(state))
	return n, nil
}

// expanded returns the node of a state, with its steps.
func (a *abstract) expanded(ctx context.Context, state string) (*node, error) {
	n, err := a.node(state)
	if err != nil {
		return nil, err
	}
	return n, a.expand(ctx, n)
}

func (a *abstract) expand(ctx context.Context, n *node) error {
	if n.expanded {
		return nil
	}
	n.next, n.gap = nil, nil
	err := cmp.Or(a.sets.poll(ctx, 0), a.open(ctx))
	if err != nil {
		return err
	}
	if n.state == origin {
		var failure error
		err = a.worker.Start(ctx, func(batch *system.Batch) bool {
			failure = a.link(ctx, n, batch)
			return failure == nil
		})
		err = cmp.Or(err, failure)
		if err == nil && len(n.next) == 0 && n.gap == nil {
			err = noStart(a.name)
		}
	} else {
		var batch *system.Batch
		batch, err = a.worker.Expand(ctx, WordsOf(nil, n.state))
		if err == nil {
			err = a.link(ctx, n, batch)
		}
	}
	slices.SortStableFunc(n.next, func(x, y *node) int { return cmp.Compare(x.observation, y.observation) })
	n.expanded = err == nil
	return err
}

// link gives a node the edges of a batch with one source.
func (a *abstract) link(ctx context.Context, n *node, batch *system.Batch) error {
	words := a.system.Info().Words()
	var state []byte
	for edge := range int(batch.Ends[0]) {
		state = AppendWords(state[:0], batch.Targets[edge*words:][:words])
		target := a.nodes[string(state)]
		if target == nil {
			var err error
			target, err = a.node(string(state))
			if err != nil {
				return err
			}
		}
		n.next = append(n.next, target)
		a.sets.bytes += 8
		if err := a.sets.poll(ctx, edge+1); err != nil {
			return err
		}
	}
	// A gap that is no error is part of a set, so its words must not change under renaming.
	if batch.Status[0]&system.Cut != 0 {
		n.gap = graver(n.gap, limit("a bound cuts a step of %s", a.name))
	}
	for _, failure := range batch.Failures {
		switch failure.Property {
		case system.LimitReached:
			n.gap = graver(n.gap, limit("a step of %s has too large a value, or too many choices or turns", a.name))
		case system.RunTimeError:
			n.gap = &system.Problem{Property: system.RunTimeError}
			return a.findError(ctx, n)
		}
	}
	return nil
}

func limit(format string, args ...any) *system.Problem {
	return &system.Problem{Property: system.LimitReached, Message: fmt.Sprintf(format, args...)}
}

// noStart is the error for another system that has no run at all. It would refute everything.
func noStart(name string) error {
	return fmt.Errorf("%s has no start state: every choice in its init is dropped", name)
}

// findError makes the first run-time error among the steps of a node its gap.
func (a *abstract) findError(ctx context.Context, n *node) error {
	return a.tell(ctx, n, func(step system.Step) bool {
		at := slices.IndexFunc(step.Problems, func(p system.Problem) bool { return p.Property == system.RunTimeError })
		if at >= 0 {
			n.gap = &step.Problems[at]
		}
		return at < 0
	})
}

// tell yields the steps from a node.
func (a *abstract) tell(ctx context.Context, n *node, yield func(system.Step) bool) error {
	if n.state == origin {
		return a.narrator.Starts(ctx, nil, yield)
	}
	steps, _, err := a.narrator.Steps(ctx, WordsOf(nil, n.state))
	slices.Values(steps)(yield)
	return err
}

// with returns the targets of a node that have an observation.
func (n *node) with(observation int) []*node {
	compare := func(n *node, observation int) int { return cmp.Compare(n.observation, observation) }
	first, _ := slices.BinarySearchFunc(n.next, observation, compare)
	end, _ := slices.BinarySearchFunc(n.next, observation+1, compare)
	return n.next[first:end]
}

// showing returns the steps that end with an observation. To stay is one of them.
func (a *abstract) showing(observation int) Steps {
	return func(ctx context.Context, state string, to *Targets) error {
		n, err := a.expanded(ctx, state)
		if err != nil {
			return err
		}
		if n.observation == observation {
			to.Add([]byte(state))
		}
		for _, target := range n.with(observation) {
			to.Add([]byte(target.state))
		}
		to.Miss(n.gap)
		return nil
	}
}

// start returns the set before anything is observed.
func (a *abstract) start(ctx context.Context) (*Set, error) { return a.only(ctx, origin) }

func (a *abstract) only(ctx context.Context, state string) (*Set, error) {
	return a.sets.Close(ctx, func(to *Targets) error {
		to.Add([]byte(state))
		return nil
	})
}

// step returns the set after a state with some observation.
func (a *abstract) step(ctx context.Context, from *Set, observation int) (*Set, error) {
	return a.sets.Step(ctx, from, AppendWords(nil, []uint64{uint64(observation)}), a.showing(observation))
}

// restore returns the state with some values of a whole mapping, or nil if there is none.
func (a *abstract) restore(ctx context.Context, values []system.Value) (system.State, error) {
	// Any state shows which variables there are.
	if _, err := a.expanded(ctx, origin); err != nil || len(a.nodes) == 1 {
		return nil, err
	}
	snapshot := system.Snapshot{Variables: slices.Clone(a.shown.Variables)}
	for i, at := range a.positions {
		snapshot.Variables[at].Value = values[i]
	}
	state, err := a.narrator.Restore(snapshot)
	if err != nil && outgrownOf(err) == nil && ctx.Err() == nil {
		return nil, nil
	}
	return state, err
}

// renamed returns a set with each state renamed.
func (a *abstract) renamed(ctx context.Context, set *Set, renaming system.Renaming) (*Set, error) {
	return a.sets.Close(ctx, func(to *Targets) error {
		to.Miss(set.gap)
		for state := range set.States() {
			words := WordsOf(nil, state)
			if err := renaming.Abstract(a.system.Info().Sizes, words); err != nil {
				return err
			}
			to.Add(AppendWords(nil, words))
		}
		return nil
	})
}
