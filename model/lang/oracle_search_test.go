package lang_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/oracle/naive"
	"github.com/mc/mc/model/system"
)

// A walker explores a compiled system through the seam, and builds the same kind
// of graph as the naive interpreter.
type walker struct {
	naive.Graph
	info     *system.Info
	view     system.View
	applied  system.Reductions
	worker   system.Worker
	narrator system.Narrator
	states   []system.State
	known    map[string]*naive.Node
}

// walk explores a view with every safety property, and stops once past so many
// transitions. With labels it also holds the narrator to the worker's edges.
func walk(sys system.System, view system.View, maxTransitions int) (*walker, error) {
	var w *walker
	_, err := system.Fit(sys, func(sys system.System) error {
		w = &walker{info: sys.Info(), view: view, known: map[string]*naive.Node{}}
		for i, claim := range w.info.Properties {
			// A program leaves the renaming of what an inclusion observes to the product, which this is not.
			if claim.Kind.IsSafety() && !claim.Kind.IsInclusion() {
				w.view.Properties = append(w.view.Properties, i)
			}
		}
		program, err := sys.Open(w.view)
		if err != nil {
			return err
		}
		defer program.Close()
		w.applied = program.Reductions()
		w.worker, err = program.Worker()
		if err != nil {
			return err
		}
		w.narrator, err = sys.Narrator()
		if err != nil {
			return err
		}
		defer w.narrator.Close()
		return w.search(program, maxTransitions)
	})
	return w, err
}

func (w *walker) search(program system.Program, maxTransitions int) error {
	ctx := context.Background()
	words := w.info.Words()
	labels := w.view.Labels
	edges := func(batch *system.Batch, source int, from *naive.Node) (targets []system.State) {
		first, end := batch.Edges(source)
		for edge := first; edge < end; edge++ {
			targets = append(targets, batch.Targets[edge*words:][:words])
			if !labels || !program.Labels()[batch.Labels[edge]].Cut {
				from.Targets = append(from.Targets, w.reach(targets[edge-first], from.Depth+1))
			}
		}
		for _, failure := range batch.Failures {
			if failure.Source == source {
				from.Failures = append(from.Failures, w.claimName(failure.Property))
			}
		}
		from.Failures = sortedOnce(from.Failures)
		return targets
	}
	w.Start.Depth = -1
	if err := w.worker.Start(ctx, func(batch *system.Batch) bool {
		w.Start.Status |= batch.Status[0]
		edges(batch, 0, &w.Start)
		return true
	}); err != nil {
		return err
	}
	for done := 0; done < len(w.states) && w.Transitions <= maxTransitions; {
		parents := w.states[done:min(len(w.states), done+5)]
		packed := slices.Concat(parents...)
		batch, err := w.worker.Expand(ctx, packed)
		if err != nil {
			return err
		}
		if !slices.Equal(packed, slices.Concat(parents...)) {
			return fmt.Errorf("expanding changed the parents")
		}
		w.Transitions += batch.Transitions
		for source := range batch.Ends {
			node := w.Nodes[done]
			node.Status = batch.Status[source]
			w.judge(node, batch.Atoms[source*w.info.AtomWords():])
			if targets := edges(batch, source, node); labels {
				if err := w.checkNarrator(w.states[done], node, targets); err != nil {
					return fmt.Errorf("narrating %s: %w", spell(node.Snapshot, w.info.Assumptions), err)
				}
			}
			done++
		}
	}
	return nil
}

func (w *walker) reach(state system.State, depth int) *naive.Node {
	key := fmt.Sprint(state)
	if w.known[key] == nil {
		w.known[key] = &naive.Node{Snapshot: w.narrator.Show(state), Depth: depth}
		w.Nodes = append(w.Nodes, w.known[key])
		w.states = append(w.states, slices.Clone(state))
	}
	return w.known[key]
}

func (w *walker) judge(node *naive.Node, atoms []uint64) {
	for _, claim := range w.info.Properties {
		final := claim.Kind == system.FinalStates && node.Status&system.Final != 0
		if claim.Kind == system.Invariant || claim.Kind == system.Reachable || final {
			if claim.Atom.In(atoms) {
				node.True = append(node.True, claim.Name)
			} else {
				node.False = append(node.False, claim.Name)
			}
		}
	}
}

func (w *walker) claimName(claim int) string {
	switch claim {
	case system.RunTimeError:
		return naive.Error
	case system.LimitReached:
		return naive.Limit
	}
	return w.info.Properties[claim].Name
}

// checkNarrator wants the narrator to tell the worker's edges in order, and to
// explain each of its failures.
func (w *walker) checkNarrator(state system.State, node *naive.Node, targets []system.State) error {
	steps, status, err := w.narrator.Steps(context.Background(), state)
	if err != nil {
		return err
	}
	var told []system.State
	var failures []string
	for _, step := range steps {
		if step.Target != nil {
			told = append(told, step.Target)
		}
		for _, problem := range step.Problems {
			failures = append(failures, w.claimName(problem.Property))
		}
	}
	for _, claim := range w.info.Properties {
		if value := slices.Contains(node.True, claim.Name); value || slices.Contains(node.False, claim.Name) {
			holds, _, problem := w.narrator.Judge(state, claim.Atom)
			if problem != nil {
				failures = append(failures, w.claimName(problem.Property))
			} else if holds != value && !broken(node) {
				return fmt.Errorf("%s is judged %t, but its atom is %t", claim.Name, holds, value)
			}
		}
	}
	got := fmt.Sprint(status, sortedOnce(failures), told)
	want := fmt.Sprint(node.Status, node.Failures, targets)
	if got != want {
		return fmt.Errorf("status, failures and targets are %s, but the worker's are %s", got, want)
	}
	return nil
}

func sortedOnce(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// broken says that the node's atoms may be missing.
func broken(node *naive.Node) bool {
	return slices.Contains(node.Failures, naive.Error) || slices.Contains(node.Failures, naive.Limit)
}

// spell writes a snapshot in a form that does not depend on the layout.
func spell(s system.Snapshot, assumed system.Assumptions) string {
	var parts []string
	for _, v := range s.Variables {
		parts = append(parts, fmt.Sprintf("%d.%s=%s", v.Process, v.Name, v.Value))
	}
	slices.Sort(parts)
	for _, e := range slices.SortedStableFunc(slices.Values(s.Messages), func(a, b system.Envelope) int {
		if strings.Contains(assumed.Network, "unordered") {
			return cmp.Compare(a.Key(), b.Key())
		}
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	}) {
		parts = append(parts, e.Key())
	}
	return fmt.Sprint(strings.Join(parts, " "), " faulty", s.Faulty, " split", s.Partitions, " failed", s.FailedLinks)
}

// describe lists all that is known of each state, the shallowest first.
func describe(g *naive.Graph, assumed system.Assumptions) []string {
	names := map[*naive.Node]string{}
	for _, node := range g.Nodes {
		names[node] = spell(node.Snapshot, assumed)
	}
	targets := func(node *naive.Node) (lines []string) {
		for _, target := range node.Targets {
			lines = append(lines, "\n  -> "+names[target])
		}
		slices.Sort(lines)
		return lines
	}
	var states []string
	for _, node := range g.Nodes {
		failures := node.Failures
		if broken(node) && assumed.Daemon != "central" {
			// What else a step of several movers did before it went wrong is left open.
			failures = nil
		}
		text := fmt.Sprintf("depth %4d: %s\n  status %04b, broken %t, failures %v",
			node.Depth, names[node], node.Status, broken(node), failures)
		if !broken(node) {
			text += fmt.Sprintf(", true %v, false %v", sortedOnce(node.True), sortedOnce(node.False))
		}
		states = append(states, text+strings.Join(targets(node), ""))
	}
	slices.Sort(states)
	start := fmt.Sprintf("start: cut %t, failures %v%s",
		g.Start.Status&system.Cut != 0, g.Start.Failures, strings.Join(slices.Compact(targets(&g.Start)), ""))
	return slices.Concat([]string{start}, states, []string{fmt.Sprint(g.Transitions, " transitions")})
}
