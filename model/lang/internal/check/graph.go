package check

import (
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/topology"
)

var topologies = []string{
	"ring", "biring", "line", "star", "complete", "grid", "torus", "hypercube", "graph", "digraph", "trees", "graphs",
}

// topology checks what follows "on" or "topology".
func (c *checker) topology(a *syntax.Assumption) *typed.Topology {
	if a.File != nil {
		return c.topologyFile(*a.File)
	}
	t := &typed.Topology{Name: c.single(a, topologies), At: a.At, Sides: mapped(a.Sides, c.graphPart)}
	for _, written := range a.Edges {
		edge := typed.Edge{From: c.graphPart(written.From), To: c.graphPart(written.To)}
		if written.Weight != nil {
			edge.Weight = c.graphPart(written.Weight)
		}
		t.Edges = append(t.Edges, edge)
	}
	return t
}

// graphPart checks a node, weight or side, which cannot be read off the graph itself.
func (c *checker) graphPart(source *syntax.Expr) *typed.Expr {
	e := c.constant(source, intType, "a graph")
	if c.factsOf(e).topology {
		return c.fail(source.At, "a graph cannot be defined in terms of a topology")
	}
	return e
}

// topologyFile reads the DOT file that a spec names. It becomes one of the spec's sources, so that
// traces hold it and checkpoints depend on it.
func (c *checker) topologyFile(written syntax.Span) *typed.Topology {
	if !isRelative(written.Text) {
		c.errorf(written.At, "a topology's file is a path from this file's folder, with / between its parts")
		return &typed.Topology{At: written.At}
	}
	t := c.readTopology(written, path.Join(path.Dir(written.At.File), written.Text), c.loader.readOnce)
	if t.Graph != nil && !slices.Contains(c.loader.sources, t.File) {
		c.loader.sources = append(c.loader.sources, t.File)
	}
	return t
}

// fileInFlag returns the file that the text of a topology's flag names, or "". A shell takes
// the quotes off, so they may be missing where the extension tells.
func fileInFlag(flag string) string {
	flag = strings.TrimSpace(flag)
	extension := strings.ToLower(path.Ext(flag))
	if strings.HasPrefix(flag, `"`) || extension == ".dot" || extension == ".gv" {
		return strings.Trim(flag, `"`)
	}
	return ""
}

// readFile reads a file that a flag names. One byte too many is enough to refuse it.
func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, syntax.MaxBytes+1))
}

func (c *checker) readTopology(written syntax.Span, name string, read func(string) ([]byte, error)) *typed.Topology {
	t := &typed.Topology{At: written.At}
	data, err := read(name)
	if err != nil {
		c.errorf(written.At, "cannot read the topology: %v", err)
		return t
	}
	t.File, err = syntax.Decode(name, data)
	if err != nil {
		c.errorf(written.At, "%v", err)
		return t
	}
	t.Graph, err = topology.ParseDOT([]byte(t.File.Text))
	if err != nil {
		c.errorf(written.At, "%s: %v", name, err)
		return t
	}
	t.Name = strconv.Quote(written.Text)
	return t
}

// admitTopology refuses a declaration that could gain nothing from being symmetric. A setting may
// still pick any one topology, such as a member of the family.
func (c *checker) admitTopology(p *typed.Process) {
	if t := p.Topology; p.Symmetric && t.Name != "complete" && t.Name != "" && !topology.IsFamily(t.Name) {
		c.errorf(t.At, "%s is symmetric, so its topology must be complete, trees or graphs: %s tells processes apart",
			p.Name, t.Name)
	}
}
