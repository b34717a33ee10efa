// Package edges records the state graph while a search runs, in compressed sparse rows.
package edges

import (
	"math"
	"slices"

	"github.com/mc/mc/explorer/internal/disk"
	"github.com/mc/mc/explorer/internal/level"
	"github.com/mc/mc/explorer/internal/pool"
	"github.com/mc/mc/explorer/internal/store"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A Table is the arrays of a graph. A state's id is its index in them, which is the order of expansion.
type Table struct {
	// For each state. Its edges are those from Firsts[id] up to Firsts[id+1].
	Firsts    []uint64
	Refs      []store.Ref
	Status    []system.Status
	Atoms     []uint64
	AtomWords int
	// For each edge. A target is a store.Ref until Resolve makes it an id. The high halves of labels are stored only
	// if there are any.
	Targets            []uint32
	Labels, HighLabels []uint16

	starts []uint64 // for each start edge: its label in the high half, and the Ref of its target
	// A resumed graph has the labels of earlier runs, and after them the program's.
	earlierLabels []system.Label
	extents       map[int][]disk.Extent // of each column

	budget    *memory.Budget
	abandoned bool
}

// NewTable returns an empty table that is charged to a budget.
func NewTable(budget *memory.Budget, atomWords int) *Table {
	return &Table{AtomWords: atomWords, budget: budget, extents: map[int][]disk.Extent{}}
}

// Abandon frees a table that does not fit in memory.
func (t *Table) Abandon() {
	for _, c := range t.columns() {
		c.free()
	}
	t.abandoned = true
}

// Abandoned reports whether Abandon was called.
func (t *Table) Abandoned() bool { return t.abandoned }

// AllLabels returns the labels that the edges refer to, given those of the program in this run.
func (t *Table) AllLabels(own []system.Label) []system.Label {
	return slices.Concat(t.earlierLabels, own)
}

// lengthenTo gives a column a length, or returns a *memory.Error.
func lengthenTo[T memory.Number](b *memory.Budget, column *[]T, length int) (err error) {
	*column, err = memory.Extend(b, *column, length-len(*column))
	return err
}

// AddStarts appends start edges whose targets are inserted. It can fail only with a *memory.Error.
func (t *Table) AddStarts(b *Buffer) error {
	first := len(t.starts)
	if err := lengthenTo(t.budget, &t.starts, first+len(b.offsets)); err != nil {
		return err
	}
	for i, offset := range b.offsets {
		t.starts[first+i] = uint64(b.outbox.RefAt(offset))
	}
	for i, label := range b.labels {
		t.starts[first+i] |= uint64(label) << 32
	}
	return nil
}

// Add appends the buffers of a round whose successors are inserted. It can fail only with a *memory.Error.
func (t *Table) Add(threads *pool.Pool, buffers []*Buffer) error {
	states, edges := len(t.Refs), len(t.Targets)
	labelled, high := false, t.HighLabels != nil
	for _, b := range buffers {
		b.firstState, b.firstEdge = states, edges
		states += len(b.refs)
		edges += len(b.offsets)
		labelled = labelled || len(b.labels) > 0
		high = high || int(b.labelBits)+len(t.earlierLabels) > math.MaxUint16
	}
	if err := t.lengthenStates(states); err != nil {
		return err
	}
	if err := t.lengthenEdges(edges, labelled, high); err != nil {
		return err
	}
	t.Firsts[states] = uint64(edges)
	if len(buffers) == 1 {
		t.fill(buffers[0]) // spares a deep, thin search a closure for each round
	} else {
		threads.Run(len(buffers), func(_, i int) { t.fill(buffers[i]) })
	}
	return nil
}

func (t *Table) lengthenStates(states int) error {
	err := lengthenTo(t.budget, &t.Firsts, states+1)
	if err == nil {
		err = lengthenTo(t.budget, &t.Refs, states)
	}
	if err == nil {
		err = lengthenTo(t.budget, &t.Status, states)
	}
	if err == nil {
		err = lengthenTo(t.budget, &t.Atoms, states*t.AtomWords)
	}
	return err
}

func (t *Table) lengthenEdges(edges int, labelled, high bool) error {
	err := lengthenTo(t.budget, &t.Targets, edges)
	if err == nil && labelled {
		err = lengthenTo(t.budget, &t.Labels, edges)
	}
	if err == nil && high {
		err = lengthenTo(t.budget, &t.HighLabels, edges)
	}
	return err
}

func (t *Table) fill(b *Buffer) {
	copy(t.Refs[b.firstState:], b.refs)
	copy(t.Status[b.firstState:], b.status)
	copy(t.Atoms[b.firstState*t.AtomWords:], b.atoms)
	for i, first := range b.firsts {
		t.Firsts[b.firstState+i] = uint64(b.firstEdge) + first
	}
	targets, outbox := t.Targets[b.firstEdge:], b.outbox
	for i, offset := range b.offsets {
		targets[i] = uint32(outbox.RefAt(offset))
	}
	earlier := system.LabelID(len(t.earlierLabels))
	for i, label := range b.labels {
		t.Labels[b.firstEdge+i] = uint16(earlier + label)
	}
	if t.HighLabels != nil {
		for i, label := range b.labels {
			t.HighLabels[b.firstEdge+i] = uint16((earlier + label) >> 16)
		}
	}
}

// StartCount is the number of start edges.
func (t *Table) StartCount() int { return len(t.starts) }

// Resolve turns the targets of a complete table from Refs into ids. It hands the start edges over to addStart, in
// order, and keeps eight bytes charged for each. An error from interrupted ends it.
func (t *Table) Resolve(
	states *store.Store, threads *pool.Pool, interrupted func() error, addStart func(uint32, system.LabelID),
) error {
	longest := states.LongestShard()
	if longest > store.RefsPerShard {
		return &memory.Error{Needed: math.MaxInt64}
	}
	ids, err := memory.Make[uint32](t.budget, int(longest)*level.ShardCount)
	if err != nil {
		return err
	}
	defer memory.Free(t.budget, ids)
	for id, ref := range t.Refs {
		ids[ref] = uint32(id)
	}
	for _, edge := range t.starts {
		addStart(ids[store.Ref(edge)], system.LabelID(edge>>32))
	}
	t.budget.Charge(8 * int64(len(t.starts)))
	memory.Free(t.budget, t.starts)
	t.starts = nil
	const taskEdges = 1 << 18
	return threads.Try((len(t.Targets)+taskEdges-1)/taskEdges, func(_, task int) error {
		if err := interrupted(); err != nil {
			return err
		}
		targets := t.Targets[task*taskEdges : min((task+1)*taskEdges, len(t.Targets))]
		for i, ref := range targets {
			targets[i] = ids[ref]
		}
		return nil
	})
}
