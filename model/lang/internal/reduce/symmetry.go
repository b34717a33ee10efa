package reduce

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Renamings says whether symmetry reduction applies to a layout. Both fields are nil if its
// states hold nothing to rename.
type Renamings struct {
	Group *symmetry.Group
	// Asymmetry, instead of a Group, is what could tell renamed states apart, or cannot be renamed.
	Asymmetry *system.Asymmetry

	domains map[encode.Family]symmetry.Domain
}

// InPlace returns what renames a state, given the new number of each member of each family that the Group has.
func (r Renamings) InPlace(moved map[encode.Family][]int) func(system.State) {
	if r.Group == nil {
		return func(system.State) {}
	}
	last := r.Group.Domains[len(r.Group.Domains)-1]
	to := make([]int, last.First+last.Count)
	for family, d := range r.domains {
		copy(to[d.First:], moved[family])
	}
	return r.Group.InPlace(to)
}

// Symmetry returns the renamings of the states of a layout, which move only the members of some families.
func Symmetry(y *layout.Layout, renames func(encode.Family) bool) (Renamings, error) {
	if !hasSymmetricValues(y) {
		return Renamings{}, nil // describing a state takes a look at every pair of processes
	}
	p := newPlanner(y)
	pinned := pinnedFamilies(y.Instance)
	p.renames = func(f encode.Family) bool { return !pinned[f] && renames(f) }
	err := y.Try(func() { p.group.Root = p.state() })
	if err != nil || len(p.group.Domains) == 0 {
		return Renamings{}, err
	}
	if asymmetry := cmp.Or(asymmetryOf(y.Instance), p.obstacle); asymmetry != nil {
		return Renamings{Asymmetry: asymmetry}, nil
	}
	if !y.FirstRelease {
		p.group.TryAll()
	}
	return Renamings{Group: &p.group, domains: p.domains}, nil
}

// pinnedFamilies has the ids of the symmetric kinds whose graph a renaming could change.
func pinnedFamilies(in *instance.Instance) map[encode.Family]bool {
	pinned := map[encode.Family]bool{}
	for decl, k := range in.Kinds {
		if decl.Symmetric && (k.Graph == nil || !k.Graph.IsComplete()) {
			pinned[encode.FamilyOf(decl.ID)] = true
		}
	}
	return pinned
}

// EveryFamily lets Symmetry rename all that it can.
func EveryFamily(encode.Family) bool { return true }

func hasSymmetricValues(y *layout.Layout) bool {
	return slices.ContainsFunc(y.Spec.Processes, func(decl *typed.Process) bool { return decl.Symmetric }) ||
		slices.ContainsFunc(y.Spec.Messages, func(m *typed.Message) bool { return renamed(m.Type) }) ||
		slices.ContainsFunc(y.Variables, func(v *layout.Variable) bool { return renamed(v.Decl.Type) })
}

// A planner describes a layout to package symmetry. The order in which it meets domains, and the
// shape of its nodes, decide which states are representatives, and checkpoints hold those.
type planner struct {
	*layout.Layout
	renames func(encode.Family) bool
	group   symmetry.Group
	domains map[encode.Family]symmetry.Domain
	// declarations has those of the variables and messages, and current is the one being described.
	declarations map[*encode.Encoding]declaration
	current      declaration
	// obstacle is the first thing that is encoded in a way that renaming cannot follow.
	obstacle *system.Asymmetry
}

type declaration struct {
	name string
	at   system.Position
}

func newPlanner(y *layout.Layout) *planner {
	p := &planner{
		Layout: y, group: symmetry.Group{Words: y.Words},
		domains: map[encode.Family]symmetry.Domain{}, declarations: map[*encode.Encoding]declaration{},
	}
	for _, v := range y.Variables {
		p.declarations[v.Encoding] = declaration{v.Decl.Name, v.Decl.At}
	}
	for i, message := range y.Spec.Messages {
		p.declarations[y.Messages[i]] = declaration{message.Name, message.At}
	}
	return p
}

func (p *planner) state() *symmetry.Node {
	parts := p.faults()
	for _, k := range p.AllKinds() {
		parts = append(parts, p.byProcess(k, p.ownVariables)...)
		if k != p.Top.Kind {
			parts = append(parts, p.byProcess(k, p.ownHealth)...)
			parts = append(parts, p.byPair(k, p.link)...)
		}
	}
	root := recordNode(parts)
	if root.Bits() != p.Bits {
		// A renaming would clear the bits that no node describes.
		p.giveUp("lies in a state that has parts which renaming does not know")
	}
	return root
}

// giveUp notes why the current declaration cannot be renamed.
func (p *planner) giveUp(reason string) {
	if p.obstacle == nil {
		p.obstacle = &system.Asymmetry{At: p.current.at, Reason: p.current.name + " " + reason}
	}
}

func (p *planner) domain(f encode.Family, count int) symmetry.Domain {
	d, known := p.domains[f]
	if !known && f != (encode.Family{}) && count > 1 && p.renames(f) {
		for _, other := range p.group.Domains {
			d.First += other.Count
		}
		d.Count = count
		p.domains[f] = d
		p.group.Domains = append(p.group.Domains, d)
	}
	return d
}

func (p *planner) kindDomain(k *instance.Kind) symmetry.Domain {
	if k == p.Top.Kind {
		return symmetry.Domain{}
	}
	return p.domain(encode.FamilyOf(k.Decl.ID), len(k.Members))
}

// plain describes bits that no renaming changes.
func plain(offset, width int) *symmetry.Node { return &symmetry.Node{Offset: offset, Width: width} }

// at returns a node that lies further on by some bits.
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
		case last >= 0 && plainNeighbours(merged[last], part):
			merged[last] = plain(merged[last].Offset, merged[last].Width+part.Width)
		default:
			merged = append(merged, part)
		}
	}
	switch len(merged) {
	case 0:
		return plain(0, 0)
	case 1:
		return merged[0]
	}
	return &symmetry.Node{Kind: symmetry.Record, Parts: merged}
}

func plainNeighbours(a, b *symmetry.Node) bool {
	return a.Kind == symmetry.Plain && b.Kind == symmetry.Plain && a.Offset+a.Width == b.Offset
}

// A cellOf returns the offset of what belongs to a process or an index, and describes it.
type cellOf[T any] func(T) (offset int, n *symmetry.Node)

// byProcess describes something that each process of a kind has.
func (p *planner) byProcess(k *instance.Kind, own cellOf[*instance.Process]) []*symmetry.Node {
	return p.table(p.kindDomain(k), len(k.Members), func(i int) (int, *symmetry.Node) { return own(k.Members[i]) })
}

// table describes count cells, which move if they are indexed by a domain.
func (p *planner) table(d symmetry.Domain, count int, cell cellOf[int]) (nodes []*symmetry.Node) {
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
			p.giveUp("is among things that symmetric processes do not store alike")
		}
		table.Cells = append(table.Cells, offset)
	}
	if d.Count == 0 || table.Parts[0].Kind == symmetry.Plain && table.Parts[0].Width == 0 {
		return nodes
	}
	return []*symmetry.Node{table}
}

func (p *planner) ownVariables(owner *instance.Process) (int, *symmetry.Node) {
	var parts []*symmetry.Node
	first := 0
	for i, decl := range owner.Decl.Vars {
		v := p.Copies(decl)[owner.ID]
		if i == 0 {
			first = v.Offset
		}
		if p.LeftOut.Variables[decl] {
			// Its zeros name nothing.
			parts = append(parts, plain(v.Offset-first, v.Width))
			continue
		}
		parts = append(parts, at(v.Offset-first, p.node(v.Encoding)))
	}
	return first, recordNode(parts)
}

func (p *planner) ownHealth(owner *instance.Process) (int, *symmetry.Node) {
	f := p.Health[owner.Index]
	return f.Offset, plain(0, f.Width)
}

func (p *planner) link(from, to *instance.Process) (int, *symmetry.Node) {
	k := p.Link(from, to)
	if k == nil {
		return 0, plain(0, 0)
	}
	row := p.row(k.Slot, k.Width)
	if row.Kind == symmetry.Row && p.Assumptions.Network.Unordered {
		row.Order = -1
		if k.Slot.Width > 64 {
			row.Comparison = &symmetry.Comparison{Width: k.Slot.Width}
		}
	}
	return k.Offset, row
}

// A pairCell returns the offset of what belongs to an ordered pair of processes, and describes it.
type pairCell func(from, to *instance.Process) (offset int, n *symmetry.Node)

// byPair describes something, such as a link, that leads from each process of a kind to each process.
func (p *planner) byPair(senders *instance.Kind, cell pairCell) (nodes []*symmetry.Node) {
	for _, receivers := range p.AllKinds()[1:] {
		rows, columns := p.kindDomain(senders), p.kindDomain(receivers)
		switch {
		case rows.Count == 0:
			for _, from := range senders.Members {
				link := func(to *instance.Process) (int, *symmetry.Node) { return cell(from, to) }
				nodes = append(nodes, p.byProcess(receivers, link)...)
			}
		case columns.Count == 0:
			for _, to := range receivers.Members {
				link := func(from *instance.Process) (int, *symmetry.Node) { return cell(from, to) }
				nodes = append(nodes, p.byProcess(senders, link)...)
			}
		default:
			nodes = append(nodes, p.pairMatrix(senders, receivers, cell)...)
		}
	}
	return nodes
}

// pairMatrix is byPair for two symmetric kinds. The cells all have one encoding, but
// for those from a process to itself.
func (p *planner) pairMatrix(senders, receivers *instance.Kind, cell pairCell) (nodes []*symmetry.Node) {
	_, link := cell(senders.Members[0], receivers.Members[1])
	matrix := &symmetry.Node{
		Kind: symmetry.Table, Domain: p.kindDomain(senders), Columns: p.kindDomain(receivers),
		Parts: []*symmetry.Node{link},
	}
	for _, from := range senders.Members {
		for _, to := range receivers.Members {
			offset, _ := cell(from, to)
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
		toItself := func(own *instance.Process) (int, *symmetry.Node) { return cell(own, own) }
		nodes = append(nodes, p.byProcess(senders, toItself)...)
	}
	return nodes
}
