package lower

import (
	"reflect"
	"slices"

	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/lang/internal/typed"
)

// A family is the identity of a set of interchangeable things. The zero one is none.
type family struct {
	process *typed.Process
	values  *typed.SymmetricDecl
}

func familyOf(t *typed.Type) family {
	switch {
	case t.Kind == typed.Symmetric:
		return family{values: t.Values}
	case t.Kind == typed.ID && t.Process.Symmetric:
		return family{process: t.Process}
	}
	return family{}
}

// A planner describes a layout to package symmetry.
type planner struct {
	*Layout
	group   symmetry.Group
	domains map[family]symmetry.Domain
	// impossible says that something is encoded in a way that renaming cannot follow.
	impossible bool
}

// Symmetry returns the renamings of the states, or nil if there are none or the
// spec could tell renamed states apart.
func (y *Layout) Symmetry() *symmetry.Group {
	p := &planner{Layout: y, group: symmetry.Group{Words: y.Words}, domains: map[family]symmetry.Domain{}}
	parts := []*symmetry.Node{plain(y.restarts)}
	for _, k := range y.allKinds() {
		parts = append(parts, p.byProcess(k, func(owner *process) (int, *symmetry.Node) { return p.ownVariables(owner) })...)
		if k != y.top.kind {
			parts = append(parts, p.byProcess(k, func(owner *process) (int, *symmetry.Node) {
				return y.health[owner.index].offset, plain(field{0, y.health[owner.index].width})
			})...)
			parts = append(parts, p.linksFrom(k)...)
		}
	}
	p.group.Root = recordNode(parts)
	if p.impossible || len(p.group.Domains) == 0 || !y.invariantUnderRenaming() {
		return nil
	}
	return &p.group
}

func (p *planner) domain(f family, count int) symmetry.Domain {
	d, known := p.domains[f]
	if !known && f != (family{}) && count > 1 {
		for _, other := range p.group.Domains {
			d.First += other.Count
		}
		d.Count = count
		p.domains[f], p.group.Domains = d, append(p.group.Domains, d)
	}
	return d
}

func (p *planner) kindDomain(k *kind) symmetry.Domain {
	if k == p.top.kind {
		return symmetry.Domain{}
	}
	return p.domain(familyOf(k.decl.ID), len(k.members))
}

func plain(f field) *symmetry.Node { return &symmetry.Node{Offset: f.offset, Width: f.width} }

func at(offset int, n *symmetry.Node) *symmetry.Node {
	moved := *n
	moved.Offset += offset
	return &moved
}

// recordNode joins nodes, and merges plain neighbours.
func recordNode(parts []*symmetry.Node) *symmetry.Node {
	var merged []*symmetry.Node
	for _, part := range parts {
		switch last := len(merged) - 1; {
		case part.Kind == symmetry.Plain && part.Width == 0:
		case last >= 0 && part.Kind == symmetry.Plain && merged[last].Kind == symmetry.Plain && merged[last].Offset+merged[last].Width == part.Offset:
			merged[last] = plain(field{merged[last].Offset, merged[last].Width + part.Width})
		default:
			merged = append(merged, part)
		}
	}
	switch len(merged) {
	case 0:
		return plain(field{})
	case 1:
		return merged[0]
	}
	return &symmetry.Node{Kind: symmetry.Record, Parts: merged}
}

// byProcess describes something that each process of a kind has.
func (p *planner) byProcess(k *kind, own func(*process) (int, *symmetry.Node)) []*symmetry.Node {
	return p.table(p.kindDomain(k), len(k.members), func(i int) (int, *symmetry.Node) { return own(k.members[i]) })
}

// table describes count cells, which move if they are indexed by a domain.
func (p *planner) table(d symmetry.Domain, count int, cell func(i int) (int, *symmetry.Node)) (nodes []*symmetry.Node) {
	table := &symmetry.Node{Kind: symmetry.Table, Domain: d}
	for i := range count {
		offset, n := cell(i)
		switch {
		case d.Count == 0:
			// Most pairs of processes have no link, and a node for each would take much memory.
			if n.Kind != symmetry.Plain || n.Width > 0 {
				nodes = append(nodes, at(offset, n))
			}
		case i == 0:
			table.Parts = []*symmetry.Node{n}
		case !reflect.DeepEqual(n, table.Parts[0]):
			p.impossible = true
		}
		table.Cells = append(table.Cells, offset)
	}
	if d.Count == 0 || table.Parts[0].Kind == symmetry.Plain && table.Parts[0].Width == 0 {
		return nodes
	}
	return []*symmetry.Node{table}
}

func (p *planner) ownVariables(owner *process) (int, *symmetry.Node) {
	var parts []*symmetry.Node
	first := 0
	for i, decl := range owner.decl.Vars {
		v := p.variables[decl][owner.id]
		if i == 0 {
			first = v.offset
		}
		parts = append(parts, at(v.offset-first, p.node(v.shape)))
	}
	return first, recordNode(parts)
}

func (p *planner) linksFrom(senders *kind) (nodes []*symmetry.Node) {
	between := func(from, to *process) (int, *symmetry.Node) {
		k := p.linkBetween[[2]*process{from, to}]
		if k == nil {
			return 0, plain(field{})
		}
		order := 0
		if p.Assumptions.Network.Unordered {
			order = -1
		}
		return k.offset, p.row(k.slot, k.width, order)
	}
	for _, receivers := range p.allKinds()[1:] {
		rows, columns := p.kindDomain(senders), p.kindDomain(receivers)
		switch {
		case rows.Count == 0:
			for _, from := range senders.members {
				nodes = append(nodes, p.byProcess(receivers, func(to *process) (int, *symmetry.Node) { return between(from, to) })...)
			}
		case columns.Count == 0:
			for _, to := range receivers.members {
				nodes = append(nodes, p.byProcess(senders, func(from *process) (int, *symmetry.Node) { return between(from, to) })...)
			}
		default:
			// The links between two kinds are alike, but for those from a process to itself.
			_, link := between(senders.members[0], receivers.members[1])
			matrix := &symmetry.Node{Kind: symmetry.Table, Domain: rows, Columns: columns, Parts: []*symmetry.Node{link}}
			for _, from := range senders.members {
				for _, to := range receivers.members {
					offset, _ := between(from, to)
					if from == to {
						offset = -1
					}
					matrix.Cells = append(matrix.Cells, offset)
				}
			}
			if link.Width > 0 {
				nodes = append(nodes, matrix)
			}
			if senders == receivers {
				nodes = append(nodes, p.byProcess(senders, func(own *process) (int, *symmetry.Node) { return between(own, own) })...)
			}
		}
	}
	return nodes
}

func (p *planner) node(s *shape) *symmetry.Node {
	switch {
	case s.form == scalarForm || s.form == maskForm:
		kind, name := symmetry.Name, s
		if s.form == maskForm {
			kind, name = symmetry.Names, s.elem
		}
		if d := p.domain(name.family, int(name.hi+1)); d.Count > 0 {
			return &symmetry.Node{Kind: kind, Width: s.width, Domain: d}
		}
	case s.form == recordForm:
		var parts []*symmetry.Node
		for i, part := range slices.Backward(s.parts) {
			offset, _ := s.offsetOf(i)
			parts = append(parts, at(offset, p.node(part)))
		}
		return recordNode(parts)
	case s.form == optionalForm:
		return p.variant(s.slot)
	case s.form == listForm && s.kind == typed.Array:
		d, elem := p.domain(s.index.family, int(s.index.hi+1)), p.node(s.elem)
		if d.Count > 0 && d.Count != len(s.keys) {
			p.impossible = true
			break
		}
		return recordNode(p.table(d, len(s.keys), func(i int) (int, *symmetry.Node) { return i * s.elem.width, elem }))
	case s.form == listForm && s.kind == typed.Set:
		row := p.row(s.slot, s.width, 1)
		p.impossible = p.impossible || row.Kind != symmetry.Plain && !s.elem.ordered
		return row
	case s.form == listForm:
		return p.row(s.slot, s.width, 0)
	}
	return plain(field{0, s.width})
}

func (p *planner) variant(v *variant) *symmetry.Node {
	n := &symmetry.Node{Width: v.width, Body: v.body}
	for i, s := range v.shapes {
		if n.Parts = append(n.Parts, p.node(s)); n.Parts[i].Kind != symmetry.Plain {
			n.Kind = symmetry.Variant
		}
	}
	for _, first := range v.firsts {
		n.Firsts = append(n.Firsts, uint64(first))
	}
	return n
}

func (p *planner) row(v *variant, width, order int) *symmetry.Node {
	slot := p.variant(v)
	if slot.Kind == symmetry.Plain || width == 0 {
		return plain(field{0, width})
	}
	p.impossible = p.impossible || order != 0 && v.width > 64
	return &symmetry.Node{Kind: symmetry.Row, Width: width, Parts: []*symmetry.Node{slot}, Order: order}
}
