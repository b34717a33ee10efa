package symmetry_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mc/mc/model/lang/internal/symmetry"
)

// A part is a node with all the values that its bits can have. It fits in one word.
type part struct {
	node  symmetry.Node
	codes []uint64
}

func upTo(count int) (codes []uint64) {
	for code := range uint64(count) {
		codes = append(codes, code)
	}
	return codes
}

func plain(width int) part { return part{symmetry.Node{Width: width}, upTo(1 << width)} }

func name(d symmetry.Domain) part {
	return part{symmetry.Node{Kind: symmetry.Name, Width: bits.Len(uint(d.Count - 1)), Domain: d}, upTo(d.Count)}
}

func names(d symmetry.Domain) part {
	return part{symmetry.Node{Kind: symmetry.Names, Width: d.Count, Domain: d}, upTo(1 << d.Count)}
}

// extend adds room for p at the high end of whole, and returns its offset.
func (whole *part) extend(p part) (offset int) {
	offset = whole.node.Width
	var codes []uint64
	for _, high := range p.codes {
		for _, low := range whole.codes {
			codes = append(codes, low|high<<offset)
		}
	}
	whole.codes = codes
	whole.node.Width += p.node.Width
	return offset
}

func record(fields ...part) part {
	whole := part{symmetry.Node{Kind: symmetry.Record}, upTo(1)}
	for _, field := range fields {
		field.node.Offset = whole.extend(field)
		whole.node.Parts = append(whole.node.Parts, &field.node)
	}
	return whole
}

// matrix has a cell for each row and column, but on the diagonal only if asked to.
func matrix(rows, columns symmetry.Domain, diagonal bool, cell part) part {
	whole := part{symmetry.Node{Kind: symmetry.Table, Domain: rows, Columns: columns}, upTo(1)}
	whole.node.Parts = []*symmetry.Node{&cell.node}
	for i := range rows.Count {
		for j := range max(columns.Count, 1) {
			offset := -1
			if diagonal || i != j {
				offset = whole.extend(cell)
			}
			whole.node.Cells = append(whole.node.Cells, offset)
		}
	}
	return whole
}

func table(rows symmetry.Domain, cell part) part { return matrix(rows, symmetry.Domain{}, true, cell) }

// tagged is a Variant with a tag above its body.
func tagged(options ...part) part {
	whole := part{symmetry.Node{Kind: symmetry.Variant}, upTo(1)}
	for _, option := range options {
		whole.node.Body = max(whole.node.Body, option.node.Width)
	}
	for i, option := range options {
		whole.node.Parts = append(whole.node.Parts, &option.node)
		for _, code := range option.codes {
			whole.codes = append(whole.codes, uint64(i+1)<<whole.node.Body|code)
		}
	}
	whole.node.Width = whole.node.Body + bits.Len(uint(len(options)))
	return whole
}

// numbered is a Variant whose options have ranges of one number.
func numbered(options ...part) part {
	whole := part{symmetry.Node{Kind: symmetry.Variant}, upTo(1)}
	for _, option := range options {
		first := slices.Max(whole.codes) + 1
		whole.node.Parts = append(whole.node.Parts, &option.node)
		whole.node.Firsts = append(whole.node.Firsts, first)
		for _, code := range option.codes {
			whole.codes = append(whole.codes, first+code)
		}
	}
	whole.node.Width = bits.Len64(slices.Max(whole.codes))
	return whole
}

// The orders of a Row, as lowering uses them.
const (
	sequence = 0
	set      = 1  // ascending, without repeats
	multiset = -1 // descending
)

func row(order, slots int, slot part) part {
	width := slot.node.Width
	whole := part{node: symmetry.Node{Kind: symmetry.Row, Width: slots * width, Order: order}}
	whole.node.Parts = []*symmetry.Node{&slot.node}
	var fill func(code uint64, used int, last uint64)
	fill = func(code uint64, used int, last uint64) {
		whole.codes = append(whole.codes, code)
		for _, next := range slot.codes[1:] {
			inOrder := used == 0 || order == sequence || (next > last) == (order == set)
			if used < slots && inOrder {
				fill(code|next<<(used*width), used+1, next)
			}
		}
	}
	fill(0, 0, 0)
	return whole
}

// A structure is a layout, with the number of its orbits if that is published.
type structure struct {
	name    string
	domains []symmetry.Domain
	part    part
	orbits  int
}

func structures() []structure {
	one := func(count int) []symmetry.Domain { return []symmetry.Domain{{Count: count}} }
	three, four, five := one(3)[0], one(4)[0], one(5)[0]
	values := symmetry.Domain{First: 3, Count: 3}
	two := []symmetry.Domain{three, values}
	pair := record(name(three), name(three))
	return []structure{
		{"multisets of 5 from 4, C(8,3)", one(5), table(five, plain(2)), 56},
		{"subsets, by size", one(5), names(five), 6},
		{"partitions of 4 positions, Bell", one(4), record(name(four), name(four), name(four), name(four)), 15},
		{"sequences up to 3 long, sum of Bell", one(3), row(sequence, 3, numbered(name(three))), 1 + 1 + 2 + 5},
		{"functions, OEIS A001372", one(5), table(five, name(five)), 47},
		{"partial functions with a tag, A126285", one(4), table(four, tagged(name(four))), 45},
		{"partial functions without, A126285", one(4), table(four, numbered(name(four))), 45},
		{"relations as sets, A000595", one(3), table(three, names(three)), 104},
		{"relations as arrays, A000595", one(3), table(three, table(three, plain(1))), 104},
		{"relations as sorted pairs, A000595", one(3), row(set, 9, numbered(record(name(three), name(three)))), 104},
		{"digraphs, A000273", one(4), matrix(four, four, false, plain(1)), 218},
		{"3 by 3 binary matrices, A028657", two, matrix(three, values, true, plain(1)), 36},
		{"partitions of 3, A000041", two, table(three, name(values)), 3},
		{"a bag of two kinds of message", two, row(multiset, 3, tagged(pair, name(values))), 0},
		{"a variant in a variant", two, table(three, numbered(plain(1), numbered(name(three), name(values)))), 0},
		{"links", one(3), record(name(three), matrix(three, three, false, row(multiset, 1, tagged(name(three))))), 0},
	}
}

// eachGroup lays each structure across the border of two words, between bits that must not change.
func eachGroup(t *testing.T, test func(t *testing.T, group *symmetry.Group, states [][]uint64, orbits int)) {
	const offset, padding = 61, 0x1234_5678_9abc_def1
	for _, s := range structures() {
		node := s.part.node
		node.Offset = offset
		root := &symmetry.Node{Kind: symmetry.Record, Parts: []*symmetry.Node{
			{Width: offset}, &node, {Offset: offset + node.Width, Width: 3*64 - offset - node.Width},
		}}
		var states [][]uint64
		for _, code := range s.part.codes {
			states = append(states, []uint64{padding | code<<offset, code >> (64 - offset), padding})
		}
		t.Run(s.name, func(t *testing.T) {
			test(t, &symmetry.Group{Root: root, Domains: s.domains, Words: 3}, states, s.orbits)
		})
	}
}

// renamings returns every renaming, the identity first.
func renamings(domains []symmetry.Domain) [][]int {
	all := [][]int{nil}
	for _, d := range domains {
		for range d.Count {
			var longer [][]int
			for _, prefix := range all {
				for index := range d.Count {
					if !slices.Contains(prefix[d.First:], index) {
						longer = append(longer, append(slices.Clone(prefix), index))
					}
				}
			}
			all = longer
		}
	}
	return all
}

func compose(domains []symmetry.Domain, first, second []int) (both []int) {
	for _, d := range domains {
		for _, index := range first[d.First:][:d.Count] {
			both = append(both, second[d.First+index])
		}
	}
	return both
}

func ExampleGroup_Rename() {
	// Three processes each name one of the three, in a hexadecimal digit.
	processes := symmetry.Domain{Count: 3}
	group := symmetry.Group{Domains: []symmetry.Domain{processes}, Words: 1, Root: &symmetry.Node{
		Kind: symmetry.Table, Domain: processes, Cells: []int{8, 4, 0},
		Parts: []*symmetry.Node{{Kind: symmetry.Name, Width: 4, Domain: processes}},
	}}
	// 0 and 1 name 1, and 2 names 0. Rename 0 to 1, 1 to 2 and 2 to 0.
	fmt.Printf("%03x\n", group.Rename([]uint64{0x110}, []int{1, 2, 0}))
	// Output: [122]
}

func TestRenameIsAGroupAction(t *testing.T) {
	eachGroup(t, func(t *testing.T, group *symmetry.Group, states [][]uint64, _ int) {
		r, all := rand.New(rand.NewPCG(1, 1)), renamings(group.Domains)
		valid := map[[3]uint64]bool{}
		for _, state := range states {
			valid[[3]uint64(state)] = true
		}
		for _, state := range states {
			if got := group.Rename(state, all[0]); !slices.Equal(got, state) {
				t.Fatalf("the identity makes %x of %x", got, state)
			}
			first, second := all[r.IntN(len(all))], all[r.IntN(len(all))]
			once := group.Rename(state, first)
			if !valid[[3]uint64(once)] {
				t.Fatalf("%v makes %x of %x, which is no state", first, once, state)
			}
			want := group.Rename(state, compose(group.Domains, first, second))
			if got := group.Rename(once, second); !slices.Equal(got, want) {
				t.Fatalf("%v and then %v make %x of %x, but both at once make %x", first, second, got, state, want)
			}
		}
	})
}

func TestEachOrbitHasOneRepresentativeAmongItsStates(t *testing.T) {
	eachGroup(t, func(t *testing.T, group *symmetry.Group, states [][]uint64, published int) {
		chooser, all := group.Chooser(), renamings(group.Domains)
		represent := func(state []uint64) []uint64 {
			chosen := slices.Clone(state)
			chooser.Represent(chosen)
			return chosen
		}
		orbits, seen := 0, map[[3]uint64]bool{}
		for _, state := range states {
			if seen[[3]uint64(state)] {
				continue
			}
			orbits++
			want, inOrbit, before := represent(state), false, len(seen)
			for _, to := range all {
				renamed := group.Rename(state, to)
				seen[[3]uint64(renamed)] = true
				inOrbit = inOrbit || slices.Equal(renamed, want)
				if got := represent(renamed); !slices.Equal(got, want) {
					t.Fatalf("%x is represented by %x, but renamed by %v it is by %x", state, want, to, got)
				}
			}
			if got, size := chooser.OrbitSize(state), len(seen)-before; got.Int64() != int64(size) {
				t.Fatalf("the orbit of %x has %d states, but OrbitSize says %v", state, size, got)
			}
			if !inOrbit {
				t.Fatalf("%x is represented by %x, which is no renaming of it", state, want)
			}
		}
		if published != 0 && orbits != published {
			t.Errorf("got %d orbits, want %d", orbits, published)
		}
		if want := burnside(group, states); orbits != want {
			t.Errorf("got %d orbits, but Burnside's lemma gives %d", orbits, want)
		}
	})
}

// burnside counts the orbits as the mean number of states that a renaming leaves as they are.
func burnside(group *symmetry.Group, states [][]uint64) int {
	all, fixed := renamings(group.Domains), 0
	for _, to := range all {
		for _, state := range states {
			if slices.Equal(group.Rename(state, to), state) {
				fixed++
			}
		}
	}
	return fixed / len(all)
}

// In a permutation every element names one and is named by one, so colour refinement tells
// none apart, and all rests on branching. The orbits are the cycle types: the partitions of 7.
func TestElementsThatRefinementCannotTellApart(t *testing.T) {
	const size, width, partitions = 7, 3, 15
	d := symmetry.Domain{Count: size}
	cell := name(d).node
	root := &symmetry.Node{Kind: symmetry.Table, Domain: d, Parts: []*symmetry.Node{&cell}}
	for i := range size {
		root.Cells = append(root.Cells, i*width)
	}
	group := &symmetry.Group{Root: root, Domains: []symmetry.Domain{d}, Words: 1}
	chooser, representatives := group.Chooser(), map[uint64]int64{}
	for _, permutation := range renamings(group.Domains) {
		state := []uint64{0}
		for i, image := range permutation {
			state[0] |= uint64(image) << (i * width)
		}
		chooser.Represent(state)
		representatives[state[0]]++
	}
	for state, size := range representatives {
		if got := chooser.OrbitSize([]uint64{state}); got.Int64() != size {
			t.Errorf("the orbit of %x has %d states, but OrbitSize says %v", state, size, got)
		}
	}
	if len(representatives) != partitions {
		t.Errorf("got %d representatives, want %d", len(representatives), partitions)
	}
}
