package fair

import (
	"context"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
)

// A state stands for all that differ from it by a shift of the epochs. A run's
// offset, the sum of its shifts so far, tells which it is in, and so which message
// or action instance a dated class means. Components are therefore first made fair
// to the undated classes. Each is then of one of two kinds:
//
//   - It drifts: some cycle shifts by a total other than 0. Then so does some cycle
//     through all of its edges. A run that repeats that one meets each dated class
//     only finitely often, and is fair.
//   - Every cycle shifts by 0. Then the offset depends on the state alone. Adding it
//     to the dated classes gives the classes that plain integers would, and the
//     component is judged again with those.

// An aligner gives the edges of components that do not drift their dated classes.
type aligner struct {
	*Graph // a private copy, whose labels and classes grow
	poller *poller
	lease  *Lease

	// For the states of the component that was measured last.
	offsets []int64
	met     bitset.Set
	queue   []explorer.ID

	labelIDs map[labelAt]uint32
	classIDs map[system.ClassID]class
}

type labelAt struct {
	label  system.LabelID
	offset int64
}

// alignedLabelBytes is about what a label and its classes take, with their map entries.
const alignedLabelBytes = 512

// prepare takes the aligner's memory, when the first component needs it.
func (a *aligner) prepare() (err error) {
	if a.met != nil {
		return nil
	}
	a.offsets, err = memory.Make[int64](a.Budget(), a.Len())
	if err != nil {
		return err
	}
	a.queue, err = memory.Make[explorer.ID](a.Budget(), a.Len())
	if err != nil {
		return err
	}
	a.aligned, err = memory.Make[uint32](a.Budget(), a.EdgeCount())
	if err != nil {
		return err
	}
	a.labels = slices.Clip(a.labels)
	a.strong = slices.Clip(a.strong)
	a.met = bitset.New(a.Len())
	a.labelIDs = map[labelAt]uint32{}
	a.classIDs = map[system.ClassID]class{}
	return a.lease.Add(a.SetBytes())
}

func (a *aligner) close() {
	a.lease.Close()
	memory.Free(a.Budget(), a.offsets)
	memory.Free(a.Budget(), a.queue)
	memory.Free(a.Budget(), a.aligned)
}

const noEdge = -1

// measure gives the states of a component their offsets from root, breadth first.
// It stops at an edge that contradicts them and returns that, or else noEdge.
func (a *aligner) measure(states []explorer.ID, root explorer.ID, inside func(edge int) bool) (int, error) {
	if err := a.prepare(); err != nil {
		return noEdge, err
	}
	for _, state := range states {
		a.met.Remove(state)
	}
	a.met.Add(root)
	a.offsets[root] = 0
	queue := append(a.queue[:0], root)
	for i := 0; i < len(queue); i++ {
		if err := a.poller.poll(); err != nil {
			return noEdge, err
		}
		first, end := a.Edges(queue[i])
		for edge := first; edge < end; edge++ {
			if !inside(edge) {
				continue
			}
			offset, err := system.AddEpochs(a.offsets[queue[i]], a.label(edge).shift)
			if err != nil {
				return noEdge, err
			}
			if target := a.Target(edge); !a.met.Has(target) {
				a.met.Add(target)
				a.offsets[target] = offset
				queue = append(queue, target)
			} else if a.offsets[target] != offset {
				return edge, nil
			}
		}
	}
	return noEdge, nil
}

// align relabels the edges from states that measure found no contradiction in.
func (a *aligner) align(states []explorer.ID) error {
	for _, state := range states {
		if err := a.poller.poll(); err != nil {
			return err
		}
		first, end := a.Edges(state)
		for edge := first; edge < end; edge++ {
			if !a.label(edge).dated {
				continue
			}
			key := labelAt{a.Label(edge), a.offsets[state]}
			id, known := a.labelIDs[key]
			if !known {
				id = uint32(len(a.labels))
				if err := a.addLabel(key); err != nil {
					return err
				}
				a.labelIDs[key] = id
			}
			a.aligned[edge] = id
		}
	}
	return nil
}

func (a *aligner) addLabel(key labelAt) (err error) {
	withDated := func(numbers []class, classes []system.Class) []class {
		numbers = slices.Clip(numbers)
		for _, c := range classes {
			if !c.Dated {
				continue
			}
			epoch, outOfRange := system.AddEpochs(c.Epoch, key.offset)
			if outOfRange != nil {
				err = outOfRange
			}
			c.Epoch = epoch
			id, known := a.classIDs[c.ClassID]
			if !known {
				id = class(len(a.strong))
				a.classIDs[c.ClassID] = id
				a.strong = append(a.strong, c.Strong)
			}
			numbers = append(numbers, id)
		}
		return numbers
	}
	l, described := a.labels[key.label], a.described[key.label]
	l.enables = withDated(l.enables, described.Enables)
	l.takes = withDated(l.takes, described.Takes)
	l.owes = withDated(l.owes, described.Owes)
	a.labels = append(a.labels, l)
	if err != nil {
		return err
	}
	return a.lease.Add(alignedLabelBytes)
}

// shiftOf returns the sum of the shifts of some edges.
func (g *Graph) shiftOf(edges []int) (total int64, err error) {
	for _, edge := range edges {
		total, err = system.AddEpochs(total, g.label(edge).shift)
		if err != nil {
			return 0, err
		}
	}
	return total, nil
}

// driftingCycle returns a short cycle from entry that shifts by a total other than 0.
func (a *aligner) driftingCycle(
	ctx context.Context,
	c Component,
	entry explorer.ID,
	inside func(int) bool,
) ([]int, error) {
	edge, err := a.measure(c.States, entry, inside)
	if err != nil {
		return nil, err
	}
	if edge == noEdge {
		return nil, errNoCycle
	}
	// Two ways from entry to the edge's target disagree, so one of them drifts
	// when it is closed by any one way back.
	agrees := func(edge int) bool {
		source, target := a.Source(edge), a.Target(edge)
		return inside(edge) && a.met.Has(target) && a.offsets[source]+a.label(edge).shift == a.offsets[target]
	}
	back, err := a.between(ctx, a.Target(edge), entry, inside)
	if err != nil {
		return nil, err
	}
	direct, err := a.between(ctx, entry, a.Target(edge), agrees)
	if err != nil {
		return nil, err
	}
	cycle := slices.Concat(direct, back)
	if shift, err := a.shiftOf(cycle); shift != 0 || err != nil {
		return cycle, err
	}
	before, err := a.between(ctx, entry, a.Source(edge), agrees)
	return slices.Concat(before, []int{edge}, back), err
}

// between returns the edges of a shortest path that is known to exist.
func (g *Graph) between(ctx context.Context, from, to explorer.ID, allowed func(edge int) bool) ([]int, error) {
	follow := func(_ bool, edge int) (bool, bool) { return false, allowed(edge) }
	path, _, err := g.Shortest(ctx, []Flagged{{State: from}}, follow, func(p Flagged) bool { return p.State == to })
	if err != nil {
		return nil, err
	}
	if path == nil {
		return nil, errNoCycle
	}
	return path.Edges, nil
}
