package syntax

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// A Node is a Decl, a *Stmt, an *Expr or a Pattern.
type Node interface{ Position() system.Position }

// Children returns the nodes that stand directly in a node, each once and in no particular order.
func Children(n Node) []Node {
	var c children
	switch n := n.(type) {
	case *Expr:
		c.exprs(n.Args...)
		c.exprs(n.Where, n.Type)
		c.binders(n.Binders)
		c.arms(n.Arms)
		if n.Pattern != nil {
			c = append(c, *n.Pattern)
		}
	case *Stmt:
		c.exprs(n.Type, n.Target, n.Value, n.Weight)
		c.binders(n.Binders)
		c.arms(n.Arms)
		c = appendNodes(appendNodes(c, n.Body), n.Else)
		if n.Keyword == "let" {
			c = append(c, n.Pattern)
		}
	case Pattern:
		c.exprs(n.Name)
		c = appendNodes(c, n.Fields)
	default:
		c.ofDecl(n)
	}
	// In "a, b: T" both fields have the one type.
	return slices.CompactFunc(c, func(a, b Node) bool {
		e, isExpr := a.(*Expr)
		return isExpr && Node(e) == b
	})
}

type children []Node

func (c *children) ofDecl(d Node) {
	switch d := d.(type) {
	case *Import:
		c.overrides(d.Overrides)
		if d.Body != nil {
			*c = appendNodes(*c, d.Body.Decls)
		}
	case *Definition:
		for _, param := range d.Params {
			c.exprs(param.Type)
		}
		c.exprs(d.Type, d.Value)
		*c = appendNodes(*c, d.Body)
	case *Require:
		c.exprs(d.Condition)
	case *Process:
		c.exprs(d.Count)
		if d.Topology != nil {
			*c = append(*c, d.Topology)
		}
		*c = appendNodes(*c, d.Decls)
	case *Object:
		*c = appendNodes(*c, d.Decls)
	case *Init:
		*c = appendNodes(*c, d.Body)
	case *Action:
		c.binders(d.Params)
		c.exprs(d.When)
		*c = appendNodes(*c, d.Body)
	case *Handler:
		c.exprs(d.When)
		*c = appendNodes(append(*c, d.Pattern), d.Body)
	case *Property:
		c.exprs(d.When, d.Body)
		if cost := d.Cost; cost != nil {
			c.exprs(cost.From, cost.Until, cost.Event, cost.Steps, cost.Claimed)
		}
		if d.Refinement != nil {
			for _, mapping := range d.Refinement.Mappings {
				c.exprs(mapping.Variable, mapping.Value)
			}
		}
	case *Test:
		c.overrides(d.Overrides)
		*c = appendNodes(*c, d.Assumptions)
	case *Assumption:
		for _, option := range d.Options {
			c.exprs(option.Budget)
		}
		for _, edge := range d.Edges {
			c.exprs(edge.From, edge.To, edge.Weight)
		}
		c.exprs(d.Sides...)
	}
}

func (c *children) exprs(exprs ...*Expr) {
	for _, e := range exprs {
		if e != nil {
			*c = append(*c, e)
		}
	}
}

func (c *children) binders(binders []Binder) {
	for _, binder := range binders {
		*c = appendNodes(*c, binder.Patterns)
		c.exprs(binder.In)
	}
}

func (c *children) arms(arms []Arm) {
	for _, arm := range arms {
		*c = appendNodes(append(*c, arm.Pattern), arm.Body)
		c.exprs(arm.Value)
	}
}

func (c *children) overrides(overrides []Override) {
	for _, override := range overrides {
		c.exprs(override.Values...)
	}
}

func appendNodes[N Node](c children, nodes []N) children {
	for _, n := range nodes {
		c = append(c, n)
	}
	return c
}
