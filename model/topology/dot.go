package topology

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot/ast"
)

// The limits on a DOT file. With no more edges, the graph's String fits in a flag or a spec.
const (
	maxDOTNodes   = 1024
	maxDOTEdges   = 30_000
	maxDOTNesting = 100
)

// ParseDOT returns the graph or digraph in the bytes of a Graphviz file. Nodes are numbered in order
// of first mention. An edge's weight attribute is read, and in a digraph its dir; the others are
// ignored. So are an edge from a node to itself, and one that only repeats another.
func ParseDOT(data []byte) (*Graph, error) {
	parsed, err := parseOneGraph(data)
	if err != nil {
		return nil, err
	}
	r := dotReader{Graph: parsed, numbers: map[string]int{}, weights: map[[2]int]int64{}, named: map[string]*subgraph{}}
	if err := r.statements(parsed.Stmts, &subgraph{}, edgeStyle{weight: "1"}); err != nil {
		return nil, err
	}
	var edges []Edge
	for ends, weight := range r.weights {
		edges = append(edges, Edge{ends[0], ends[1], weight})
	}
	return listed(len(r.names), edges, parsed.Directed)
}

// A dotReader gathers the nodes and edges of a parsed file.
type dotReader struct {
	*ast.Graph
	names    []string // by number
	numbers  map[string]int
	weights  map[[2]int]int64 // by the ends of an edge; the lesser comes first unless the graph is directed
	named    map[string]*subgraph
	mentions int // of edges
	depth    int // of subgraphs
}

// A subgraph can be opened again by its name, and then has the nodes and defaults that it had.
type subgraph struct {
	nodes    big.Int     // a bit for each
	defaults []*ast.Attr // of edges: the last for each attribute of an edgeStyle
}

func (s *subgraph) setDefaults(attributes []*ast.Attr) {
	for _, a := range attributes {
		if key := unquoted(a.Key); key == "weight" || key == "dir" {
			s.defaults = slices.DeleteFunc(s.defaults, func(old *ast.Attr) bool { return unquoted(old.Key) == key })
			s.defaults = append(s.defaults, a)
		}
	}
}

// An edgeStyle is the attributes of an edge that matter, as they are written.
type edgeStyle struct{ weight, dir string }

func (s edgeStyle) with(attributes []*ast.Attr) edgeStyle {
	for _, a := range attributes {
		switch unquoted(a.Key) {
		case "weight":
			s.weight = unquoted(a.Val)
		case "dir":
			s.dir = unquoted(a.Val)
		}
	}
	return s
}

// unquoted gives "a" and a one spelling, since they are one name.
func unquoted(id string) string {
	if strings.HasPrefix(id, `"`) || strings.HasPrefix(id, "<") {
		return id[1 : len(id)-1]
	}
	return id
}

func (r *dotReader) statements(list []ast.Stmt, within *subgraph, style edgeStyle) (err error) {
	for _, statement := range list {
		switch s := statement.(type) {
		case *ast.NodeStmt:
			_, err = r.vertex(s.Node, within, style)
		case *ast.Subgraph:
			_, err = r.vertex(s, within, style)
		case *ast.EdgeStmt:
			err = r.chain(s, within, style)
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				style = style.with(s.Attrs)
				within.setDefaults(s.Attrs)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// vertex reads a node or a subgraph, and returns a bit for each of its nodes.
func (r *dotReader) vertex(v ast.Vertex, within *subgraph, style edgeStyle) (nodes *big.Int, err error) {
	nodes = new(big.Int)
	switch v := v.(type) {
	case *ast.Node:
		nodes.SetBit(nodes, r.number(unquoted(v.ID)), 1)
		if len(r.names) > maxDOTNodes {
			err = fmt.Errorf("there are more nodes than the limit of %d", maxDOTNodes)
		}
	case *ast.Subgraph:
		nodes, err = r.subgraph(v, style)
	}
	if err == nil {
		within.nodes.Or(&within.nodes, nodes)
	}
	return nodes, err
}

// end reads the end of an edge, and returns its nodes in ascending order.
func (r *dotReader) end(v ast.Vertex, within *subgraph, style edgeStyle) (list []int, err error) {
	nodes, err := r.vertex(v, within, style)
	if err != nil {
		return nil, err
	}
	for p := range nodes.BitLen() {
		if nodes.Bit(p) == 1 {
			list = append(list, p)
		}
	}
	return list, nil
}

func (r *dotReader) number(name string) int {
	number, known := r.numbers[name]
	if !known {
		number = len(r.names)
		r.numbers[name] = number
		r.names = append(r.names, name)
	}
	return number
}

func (r *dotReader) subgraph(written *ast.Subgraph, style edgeStyle) (*big.Int, error) {
	if r.depth == maxDOTNesting {
		return nil, fmt.Errorf("subgraphs are nested deeper than the limit of %d", maxDOTNesting)
	}
	name := unquoted(written.ID)
	s := r.named[name]
	if s == nil || name == "" {
		s = &subgraph{}
		r.named[name] = s
	}
	r.depth++
	err := r.statements(written.Stmts, s, style.with(s.defaults))
	r.depth--
	return &s.nodes, err
}

// chain reads a statement such as a -- b -- {c d}.
func (r *dotReader) chain(s *ast.EdgeStmt, within *subgraph, defaults edgeStyle) error {
	style := defaults.with(s.Attrs)
	givesWeight := edgeStyle{}.with(s.Attrs).weight != ""
	tails, err := r.end(s.From, within, defaults)
	if err != nil {
		return err
	}
	for link := s.To; link != nil; link = link.To {
		if link.Directed != r.Directed {
			return errors.New(`the edges of a graph are written "--", and those of a digraph "->"`)
		}
		heads, err := r.end(link.Vertex, within, defaults)
		if err != nil {
			return err
		}
		r.mentions += len(tails) * len(heads)
		if r.mentions > maxDOTEdges {
			return fmt.Errorf("there are more edges than the limit of %d", maxDOTEdges)
		}
		for _, from := range tails {
			for _, to := range heads {
				if err := r.edge(from, to, style, givesWeight); err != nil {
					return fmt.Errorf("the edge from %q to %q %w", r.names[from], r.names[to], err)
				}
			}
		}
		tails = heads
	}
	return nil
}

// edge adds an edge in each direction that the picture shows.
func (r *dotReader) edge(from, to int, style edgeStyle, givesWeight bool) error {
	if from == to {
		return nil
	}
	weight, err := wholeWeight(style.weight)
	if err != nil {
		return err
	}
	directions := [][2]int{{from, to}}
	switch {
	case !r.Directed:
		directions = [][2]int{{min(from, to), max(from, to)}}
	case style.dir == "back":
		directions = [][2]int{{to, from}}
	case style.dir == "both" || style.dir == "none":
		directions = append(directions, [2]int{to, from})
	}
	for _, ends := range directions {
		// A strict graph has no second edge: naming one again only sets the attributes that are given.
		switch earlier, repeated := r.weights[ends]; {
		case !repeated || r.Strict && givesWeight:
			r.weights[ends] = weight
		case !r.Strict && earlier != weight:
			return fmt.Errorf("is given twice, with the weights %d and %d; keep one", earlier, weight)
		}
	}
	return nil
}

// wholeWeight also reads 2.0, which is how many programs write 2. Graphviz writes "" for the default.
func wholeWeight(text string) (int64, error) {
	if text == "" {
		return 1, nil
	}
	weight, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || weight != math.Trunc(weight) || weight < 0 || weight > MaxWeight {
		return 0, fmt.Errorf("has the weight %.40q; weights are whole numbers from 0 to %d", text, int64(MaxWeight))
	}
	return int64(weight), nil
}
