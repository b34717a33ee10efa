package naive

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/typed"
)

// ErrUndecided says that a mapping, an abstract spec or an object meets a run-time error, a limit or a bound.
var ErrUndecided = errors.New("the other system cannot be followed")

// observe goes through the runs of the graph breadth first, each with a record of what has been observed.
// Follow returns the record after an edge, a text that identifies it, and whether the property allows it.
func observe[R any](x *search, p *typed.Property, first R, follow func(R, *Node, int) (R, string, bool)) {
	type run struct {
		node   *Node
		record R
		steps  int
	}
	type key struct {
		node   *Node
		record string
	}
	seen := map[key]bool{}
	for queue := []run{{&x.Start, first, -1}}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for edge, target := range from.node.Targets {
			record, text, allowed := follow(from.record, from.node, edge)
			if !allowed {
				x.violate(p.Name, from.steps+1)
			} else if !seen[key{target, text}] {
				seen[key{target, text}] = true
				queue = append(queue, run{target, record, from.steps + 1})
			}
		}
		if len(seen) > maxEdges {
			panic(ErrTooLarge)
		}
	}
}

// judgeRefinement finds the fewest steps to a state in which no run of the abstract spec can end.
func (x *search) judgeRefinement(p *typed.Property, maxTransitions int) {
	abstract := x.abstractGraph(p.Refinement, maxTransitions)
	mapped := map[*Node][]value{}
	for _, node := range x.Nodes {
		end := attempt(func() {
			for _, m := range p.Refinement.Mappings {
				mapped[node] = append(mapped[node], x.scope(node.state, x.top()).eval(m.Value))
			}
		})
		if end != finished {
			panic(ErrUndecided)
		}
	}
	observe(x, p, []*Node{&abstract.Start}, func(possible []*Node, from *Node, edge int) ([]*Node, string, bool) {
		seen := map[*Node]bool{&abstract.Start: true}
		var next []*Node
		add := func(nodes ...*Node) {
			for _, node := range nodes {
				if !seen[node] && abstract.instance.shows(node.state, p.Refinement, mapped[from.Targets[edge]]) {
					next = append(next, node)
				}
				seen[node] = true
			}
		}
		for _, node := range possible {
			add(node)
			add(node.Targets...)
		}
		for i := 0; i < len(next); i++ {
			add(next[i].Targets...)
		}
		var names []string
		for _, node := range next {
			names = append(names, fmt.Sprintf("%p", node))
		}
		slices.Sort(names)
		return next, fmt.Sprint(names), len(next) > 0
	})
}

func (x *search) abstractGraph(r *typed.Refinement, maxTransitions int) *Graph {
	spec := *r.Abstract
	spec.Properties = nil
	var setting typed.Setting
	for param, value := range x.overrides {
		setting.Params = append(setting.Params, typed.Override{Param: param, Values: []*typed.Expr{value}})
	}
	instances, err := Instances(&spec, setting)
	if err != nil || len(instances) != 1 {
		panic(ErrUndecided)
	}
	graph, err := instances[0].Explore(maxTransitions)
	if err != nil {
		panic(err)
	}
	_, erred := graph.Violated[Error]
	_, limited := graph.Violated[Limit]
	if erred || limited || len(spec.Bounds) > 0 {
		panic(ErrUndecided)
	}
	return graph
}

// shows reports whether a state of the abstract spec has the values of a mapping.
func (in *Instance) shows(s *state, r *typed.Refinement, values []value) bool {
	for i, m := range r.Mappings {
		theirs := s.vars[cell{variable: m.Var}]
		if kind := m.Var.Owner; kind.Count != nil {
			theirs = value{keys: span(0, in.count(kind)-1)}
			for id := range in.count(kind) {
				theirs.items = append(theirs.items, s.vars[cell{m.Var, id}])
			}
		}
		if !matches(typedValue{values[i], m.Value.Type}, typedValue{theirs, m.Type}) {
			return false
		}
	}
	return true
}

type typedValue struct {
	value
	t *typed.Type
}

// parts returns those of a composite value, each with what identifies it there: a name, an index or nothing.
func (v typedValue) parts() (keys, parts []typedValue) {
	for i, item := range v.items {
		key := typedValue{t: &typed.Type{Kind: typed.String}}
		part := typedValue{item, partType(v.value, v.t, i)}
		switch v.t.Kind {
		case typed.Struct:
			key.text = v.t.Fields[i].Name
		case typed.TaggedUnion:
			key.text = v.t.Cases[v.n].Fields[i].Name
		case typed.Seq:
			key.text = fmt.Sprint(i)
		case typed.Array:
			key = typedValue{v.keys[i], v.t.Index}
		case typed.Map:
			key, part = typedValue{item.items[0], v.t.Index}, typedValue{item.items[1], v.t.Elem}
		}
		keys, parts = append(keys, key), append(parts, part)
	}
	return keys, parts
}

// matches reports whether values of two specs stand for each other.
func matches(a, b typedValue) bool {
	isNone := func(v typedValue) bool { return v.t.Kind == typed.Optional && len(v.items) == 0 }
	switch {
	case isNone(a) || isNone(b):
		return isNone(a) && isNone(b)
	case a.t.Kind == typed.Optional:
		return matches(typedValue{a.items[0], a.t.Elem}, b)
	case b.t.Kind == typed.Optional:
		return matches(b, a)
	case a.t.Enum != nil && a.t.Enum.Members[a.n] != b.t.Enum.Members[b.n]:
		return false
	case a.t.Enum == nil && a.t.Scalar():
		return equal(a.value, b.value)
	}
	keys, parts := a.parts()
	otherKeys, otherParts := b.parts()
	found := 0
	for i := range parts {
		for j := range otherParts {
			if matches(keys[i], otherKeys[j]) && matches(parts[i], otherParts[j]) {
				found++
			}
		}
	}
	return found == len(parts) && found == len(otherParts)
}
