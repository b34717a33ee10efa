package syntax

import "strings"

// An Assumption is a network, faults, daemon, fairness, topology, timeouts or reads line.
type Assumption struct {
	Span
	Keyword string
	Options []Option
	Edges   []Edge  // of a graph or digraph
	Sides   []*Expr // of a grid or torus
	// File is the path of a topology, without its quotes. With it there are no Options.
	File *Span
}

// An Option is a word in an assumption, which for a fault has a budget and may name a kind of process.
type Option struct {
	Name   Span
	Budget *Expr
	Of     Span
}

// An Edge is From-To: Weight or From->To: Weight, where the weight may be nil.
type Edge struct{ From, To, Weight *Expr }

// assumption = commas of (name ["=" range] ["of" name]) | name shape | string
func (p *parser) assumption(keyword string) *Assumption {
	first := p.next
	a := &Assumption{Keyword: keyword}
	if keyword == "topology" && p.peek(0).kind == stringToken {
		a.Span = p.take()
		a.File = &Span{At: a.At, Text: strings.Trim(a.Text, `"`)}
		return a
	}
	p.commas(func() {
		p.offerOnly(nil) // the checker knows the values
		if p.peek(0).kind != nameToken && !p.at("none") || p.atNewItem() {
			p.expected("a value for " + keyword)
		}
		option := Option{Name: p.take()}
		if keyword == "faults" && p.at("=") {
			p.take()
			option.Budget = p.binary(levelRange)
		}
		if keyword == "faults" && p.at("of") {
			p.take()
			option.Of = p.name("a process's name")
		}
		if keyword == "topology" {
			p.shape(option.Name, a)
		}
		a.Options = append(a.Options, option)
	})
	a.Span = p.since(first)
	return a
}

// shape = "(" list of edge ")" | "(" expr "," expr ")" | nothing, as the topology's name asks
func (p *parser) shape(name Span, a *Assumption) {
	switch name.Text {
	case "graph", "digraph":
		p.brackets("(", func() { p.list(func() { a.Edges = append(a.Edges, p.edge(name.Text == "digraph")) }) })
	case "grid", "torus":
		if p.at("(") {
			p.brackets("(", func() { p.list(func() { a.Sides = append(a.Sides, p.expr()) }) })
		}
		if len(a.Sides) != 2 {
			p.failAt(name, "say how many rows and columns, as in %s(2, 3)", name.Text)
		}
	}
}

// edge = product ("-" | "->") product [":" expr]
func (p *parser) edge(directed bool) Edge {
	from := p.binary(levelProduct)
	switch {
	case directed:
		p.expect("->")
	case p.at("->"):
		p.failAt(p.spanOf(p.peek(0)), `the edges of a graph go both ways; write "-", or make it a digraph`)
	default:
		p.expect("-")
	}
	return Edge{from, p.binary(levelProduct), p.exprAfter(":")}
}
