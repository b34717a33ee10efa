package fair

import (
	"errors"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// In a graph of representatives each step renames the processes and values, so a class is another one in each
// state. Whether a loop is fair cannot be read off such labels, unless fairness asks nothing anywhere on it.

// ErrRenamed is the error of Components for a cycle of representatives of which fairness asks something.
var ErrRenamed = errors.New("the fairness of a loop cannot be judged on representatives")

// anyRenamed stands for all the classes of a label that Renamed has made.
var anyRenamed = system.Class{ClassID: system.ClassID{Process: "(renamed)"}}

// Renamed returns the labels that a graph of representatives must be given.
func Renamed(labels []system.Label) []system.Label {
	labels = slices.Clone(labels)
	marked := []system.Class{anyRenamed}
	for i := range labels {
		l := &labels[i]
		asks := len(l.Enables)+len(l.Owes) > 0
		l.Enables, l.Takes, l.Owes = nil, nil, nil
		if asks {
			l.Enables = marked
		}
	}
	return labels
}

// IsRenamed reports whether Components may return ErrRenamed.
func (g *Graph) IsRenamed() bool { return g.renamed }

// asksAnything reports whether an edge of some of the states enables or owes a class.
func (g *Graph) asksAnything(states []explorer.ID) bool {
	return slices.ContainsFunc(states, func(state explorer.ID) bool {
		first, end := g.Edges(state)
		for edge := first; edge < end; edge++ {
			if l := g.label(edge); len(l.enables)+len(l.owes) > 0 {
				return true
			}
		}
		return false
	})
}
