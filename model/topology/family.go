package topology

import (
	"fmt"
	"slices"
)

// The greatest sizes of the families: 262,144 trees and 26,704 graphs. One node
// more would make millions.
const (
	MaxTreeNodes  = 8
	MaxGraphNodes = 6
)

var familyLimits = map[string]int{"trees": MaxTreeNodes, "graphs": MaxGraphNodes}

// IsFamily reports whether name is "trees" or "graphs".
func IsFamily(name string) bool { return familyLimits[name] != 0 }

// Family returns, in a fixed order, all labelled "trees" or connected "graphs" of
// n nodes.
func Family(name string, n int) ([]*Graph, error) {
	if err := checkFamily(name, n, familyLimits); err != nil {
		return nil, err
	}
	f := family{size: n, cycles: name == "graphs"}
	var apart components
	for p := range n {
		apart[p] = p
		for q := p + 1; q < n; q++ {
			f.candidates = append(f.candidates, Edge{p, q, 1})
		}
	}
	f.extend(nil, 0, apart, n)
	return f.members, nil
}

func checkFamily(name string, n int, limits map[string]int) error {
	if !IsFamily(name) {
		return fmt.Errorf("unknown family %q; the families are trees and graphs", name)
	}
	if limit := limits[name]; n > limit {
		return fmt.Errorf("there are too many %s of %d nodes to check each; "+
			"use at most %d nodes, or name one topology", name, n, limit)
	}
	return checkSize(n)
}

// components gives two nodes the same number exactly when they are connected.
type components [MaxTreeNodes]int

func (c components) joined(e Edge) components {
	old, merged := c[e.To], c[e.From]
	for p := range c {
		if c[p] == old {
			c[p] = merged
		}
	}
	return c
}

type family struct {
	size       int
	cycles     bool
	candidates []Edge
	members    []*Graph
}

// extend finds the members that consist of chosen, which leaves the graph in so
// many pieces, and of candidates from first on.
func (f *family) extend(chosen []Edge, first int, parts components, pieces int) {
	if pieces == 1 {
		f.members = append(f.members, &Graph{size: f.size, edges: slices.Clone(chosen)})
	}
	for i := first; i < len(f.candidates); i++ {
		switch e := f.candidates[i]; {
		case parts[e.From] != parts[e.To]:
			f.extend(append(chosen, e), i+1, parts.joined(e), pieces-1)
		case f.cycles:
			f.extend(append(chosen, e), i+1, parts, pieces)
		}
	}
}
