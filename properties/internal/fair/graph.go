// Package fair finds the fair cycles of a finished state graph. Fairness is what
// system.Label says it is: the package knows no processes, links or faults.
package fair

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
)

// A Graph is a complete, labelled state graph. It is safe for concurrent use.
type Graph struct {
	*explorer.Graph
	labels []label
	strong []bool // for each class
	barred func(edge int) bool
	// renamed says that the states are representatives, and that fairness asks something of them. See renamed.go.
	renamed bool

	// described has the system's own labels, if there are both shifts and dated classes.
	// Labels then leaves the dated classes out. An aligner adds labels that have them, and
	// notes in aligned which edge has which. See epochs.go.
	described []system.Label
	aligned   []uint32
}

// A class is a system.Class, numbered. The numbers follow the order of the labels,
// which depends on timing, so no result may depend on them.
type class = int32

type label struct {
	enables, takes, owes []class
	shift                int64
	cut, dated           bool
}

// New reads the fairness of a graph from its labels.
func New(graph *explorer.Graph, labels []system.Label) *Graph {
	g := &Graph{Graph: graph, labels: make([]label, len(labels))}
	shifts := slices.ContainsFunc(labels, func(l system.Label) bool { return l.Shift != 0 })
	if shifts && slices.ContainsFunc(labels, system.Label.Dated) {
		g.described = labels
	}
	ids := map[system.ClassID]class{}
	number := func(classes []system.Class) []class {
		numbers := make([]class, 0, len(classes))
		for _, c := range classes {
			if c.Dated && shifts {
				continue
			}
			id, known := ids[c.ClassID]
			if !known {
				id = class(len(ids))
				ids[c.ClassID] = id
				g.strong = append(g.strong, false)
			}
			g.strong[id] = g.strong[id] || c.Strong
			numbers = append(numbers, id)
		}
		return numbers
	}
	for i, l := range labels {
		g.labels[i] = label{number(l.Enables), number(l.Takes), number(l.Owes), l.Shift, l.Cut, l.Dated()}
	}
	_, g.renamed = ids[anyRenamed.ClassID]
	return g
}

// On returns another graph whose edges carry the same labels.
func (g *Graph) On(other *explorer.Graph) *Graph {
	return &Graph{Graph: other, labels: g.labels, strong: g.strong, renamed: g.renamed, described: g.described}
}

// labelID is an index into labels. No aligned label is the first, so 0 stands for none.
func (g *Graph) labelID(edge int) uint32 {
	if g.aligned != nil && g.aligned[edge] != 0 {
		return g.aligned[edge]
	}
	return uint32(g.Label(edge))
}

func (g *Graph) label(edge int) *label { return &g.labels[g.labelID(edge)] }

// IsCut reports whether an edge leaves the bounds, and so is no step.
func (g *Graph) IsCut(edge int) bool { return g.label(edge).cut }

// Where returns the states that pass a test.
func (g *Graph) Where(test func(explorer.ID) bool) bitset.Set {
	set := bitset.New(g.Len())
	for state := range explorer.ID(g.Len()) {
		if test(state) {
			set.Add(state)
		}
	}
	return set
}

func (g *Graph) setOf(states []explorer.ID) bitset.Set {
	set := bitset.New(g.Len())
	for _, state := range states {
		set.Add(state)
	}
	return set
}

// WhereAtom returns the states in which an atom is true.
func (g *Graph) WhereAtom(atom system.AtomID) bitset.Set {
	set := bitset.New(g.Len())
	for state := range explorer.ID(g.Len()) {
		var bit uint64
		if g.Holds(state, atom) {
			bit = 1
		}
		set[state/64] |= bit << (state % 64) // without a branch, which would often be mispredicted
	}
	return set
}

// Finals returns the states in which a run may end.
func (g *Graph) Finals() bitset.Set {
	return g.Where(func(state explorer.ID) bool { return g.StatusOf(state)&system.Final != 0 })
}

// A poller looks at a context once in many calls, to keep that out of inner loops.
type poller struct {
	ctx   context.Context
	calls uint32
}

// pollInterval is few enough for states that have a great many edges.
const pollInterval = 1 << 8

func (p *poller) poll() error {
	p.calls++
	if p.calls%pollInterval != 1 {
		return nil
	}
	return p.ctx.Err()
}
