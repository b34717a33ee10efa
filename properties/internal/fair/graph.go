// Package fair finds the fair cycles of a finished state graph. Fairness is what
// model.Label says it is: the package knows no processes, links or faults.
package fair

import (
	"context"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
)

// A Graph is a complete, labelled state graph. It is safe for concurrent use.
type Graph struct {
	*explorer.Graph
	labels []label
	strong []bool // for each class
	barred func(edge int) bool
}

// A class is a model.Class, numbered. The numbers follow the order of the labels,
// which depends on timing, so no result may depend on them.
type class = int32

type label struct {
	enables, takes, owes []class
	cut                  bool
}

// New reads the fairness of a graph from its labels.
func New(graph *explorer.Graph, labels []model.Label) *Graph {
	g := &Graph{Graph: graph, labels: make([]label, len(labels))}
	ids := map[string]class{}
	var dated []class
	number := func(classes []model.Class) []class {
		numbers := make([]class, len(classes))
		for i, c := range classes {
			id, known := ids[c.Name]
			if !known {
				id = class(len(ids))
				ids[c.Name] = id
				g.strong = append(g.strong, false)
				if c.Dated {
					dated = append(dated, id)
				}
			}
			g.strong[id] = g.strong[id] || c.Strong
			numbers[i] = id
		}
		return numbers
	}
	for i, l := range labels {
		g.labels[i] = label{number(l.Enables), number(l.Takes), number(l.Owes), l.Cut}
	}
	for i, l := range labels {
		if l.Shifts {
			g.labels[i].takes = append(g.labels[i].takes, dated...)
		}
	}
	return g
}

// On returns another graph whose edges carry the same labels.
func (g *Graph) On(other *explorer.Graph) *Graph {
	return &Graph{Graph: other, labels: g.labels, strong: g.strong}
}

func (g *Graph) label(edge int) *label { return &g.labels[g.Label(edge)] }

// IsCut reports whether an edge leaves the bounds, and so is no step.
func (g *Graph) IsCut(edge int) bool { return g.label(edge).cut }

// Where returns the states that pass a test.
func (g *Graph) Where(test func(explorer.ID) bool) Set {
	set := NewSet(g.Len())
	for state := range explorer.ID(g.Len()) {
		if test(state) {
			set.Add(state)
		}
	}
	return set
}

// WhereAtom returns the states in which an atom is true.
func (g *Graph) WhereAtom(atom model.AtomID) Set {
	return g.Where(func(state explorer.ID) bool { return g.Holds(state, atom) })
}

// Finals returns the states in which a run may end.
func (g *Graph) Finals() Set {
	return g.Where(func(state explorer.ID) bool { return g.StatusOf(state)&model.Final != 0 })
}

// A pulse looks at a context once in many beats, to keep it out of inner loops.
type pulse struct {
	ctx   context.Context
	beats uint16
}

func (p *pulse) beat() error {
	if p.beats++; p.beats != 1 {
		return nil
	}
	return p.ctx.Err()
}
