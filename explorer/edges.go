package explorer

import (
	"math"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
)

// A place is a state's position in its shard, and then the shard in the low byte.
type place uint32

const placesPerShard = 1 << 24

// edgeNotes are a parcel's part of a graph, until its targets have places.
type edgeNotes struct {
	firsts  []uint64
	places  []place
	status  []system.Status
	atoms   []uint64
	tickets []uint64
	labels  []system.LabelID
	// labelBits is the union of the labels' bits.
	labelBits system.LabelID
	// Where the parcel's states and edges go in the graph.
	firstState, firstEdge int
}

func (n *edgeNotes) reset() {
	n.firsts, n.places, n.status, n.atoms = n.firsts[:0], n.places[:0], n.status[:0], n.atoms[:0]
	n.tickets, n.labels = n.tickets[:0], n.labels[:0]
}

func (n *edgeNotes) noteCells(cells []cell) {
	for _, c := range cells {
		for i := range c.Count {
			n.places = append(n.places, place(c.First+i)<<8|place(c.Shard))
		}
	}
}

// noteBatch comes before the batch's tickets are added.
func (n *edgeNotes) noteBatch(batch *system.Batch, atomWords int, states bool) {
	edges := uint32(0)
	for _, end := range batch.Ends {
		n.firsts = append(n.firsts, uint64(len(n.tickets))+uint64(edges))
		edges = end
	}
	if len(batch.Labels) > 0 {
		n.labels = append(n.labels, batch.Labels[:edges]...)
		for _, label := range batch.Labels[:edges] {
			n.labelBits |= label
		}
	}
	if states {
		n.status = append(n.status, batch.Status[:len(batch.Ends)]...)
		n.atoms = append(n.atoms, batch.Atoms[:len(batch.Ends)*atomWords]...)
	}
}

func (s *search) recording() bool { return s.store.numbered }

// abandonEdges makes a plain search of one whose graph does not fit.
func (s *search) abandonEdges() {
	for _, c := range s.graph.columns() {
		c.free()
	}
	s.graph.abandoned, s.store.numbered = true, false
}

// estimate extends the edges of the expanded states to all that were found.
func (g *Graph) estimate(s *search) int64 {
	const perState, perEdge, indexPerState, headroom = 8 + 4 + 1, 4 + 2, 7, 1.25
	edges := float64(s.Tally.Edges) / float64(max(s.Tally.Sources, 1))
	each := float64(s.bytes+indexPerState) + headroom*(perState+8*float64(g.atomWords)+perEdge*edges)
	// Buffers grow with the limit, and each array ends in a partly used huge page.
	const arrays = 8
	needed := int64(each*float64(g.States)) + 10*g.Starts
	needed += min(needed, int64(s.pool.size)*4*parcelBytes+arrays*memory.HugePage)
	return max(needed, s.options.Memory+s.options.Memory/8)
}

// addStarts reports whether the edges fit.
func (g *Graph) addStarts(p *parcel) bool {
	first := len(g.starts)
	if !lengthenTo(g.budget, &g.starts, first+len(p.edges.tickets)) {
		return false
	}
	for i, t := range p.edges.tickets {
		g.starts[first+i] = uint64(p.redeem(t))
	}
	for i, label := range p.edges.labels {
		g.starts[first+i] |= uint64(label) << 32
	}
	return true
}

// lengthenTo reports whether the budget allowed it.
func lengthenTo[T memory.Number](b *memory.Budget, s *[]T, length int) bool {
	var err error
	*s, err = memory.Extend(b, *s, length-len(*s))
	return err == nil
}

// add appends the parcels of a round, and reports whether they fit. States are
// expanded in the order of their ids.
func (g *Graph) add(pool *pool, parcels []*parcel) bool {
	states, edges, labelled, high := len(g.places), len(g.targets), false, g.highLabels != nil
	for _, p := range parcels {
		n := &p.edges
		n.firstState, n.firstEdge = states, edges
		states, edges = states+len(n.places), edges+len(n.tickets)
		labelled, high = labelled || len(n.labels) > 0, high || int(n.labelBits)+len(g.earlierLabels) > math.MaxUint16
	}
	b := g.budget
	fits := lengthenTo(b, &g.firsts, states+1) && lengthenTo(b, &g.places, states) && lengthenTo(b, &g.status, states) &&
		lengthenTo(b, &g.atoms, states*g.atomWords) && lengthenTo(b, &g.targets, edges) &&
		(!labelled || lengthenTo(b, &g.labels, edges)) && (!high || lengthenTo(b, &g.highLabels, edges))
	if !fits {
		return false
	}
	g.firsts[states] = uint64(edges)
	if len(parcels) == 1 {
		g.fill(parcels[0])
	} else {
		pool.run(len(parcels), func(_, i int) { g.fill(parcels[i]) })
	}
	return true
}

func (g *Graph) fill(p *parcel) {
	n := &p.edges
	copy(g.places[n.firstState:], n.places)
	copy(g.status[n.firstState:], n.status)
	copy(g.atoms[n.firstState*g.atomWords:], n.atoms)
	for i, first := range n.firsts {
		g.firsts[n.firstState+i] = uint64(n.firstEdge) + first
	}
	targets := g.targets[n.firstEdge:]
	for i, t := range n.tickets {
		targets[i] = ID(p.redeem(t))
	}
	earlier := system.LabelID(len(g.earlierLabels))
	for i, label := range n.labels {
		g.labels[n.firstEdge+i] = uint16(earlier + label)
	}
	if g.highLabels != nil {
		for i, label := range n.labels {
			g.highLabels[n.firstEdge+i] = uint16((earlier + label) >> 16)
		}
	}
}

// number turns the targets from places into ids.
func (g *Graph) number(s *search) error {
	var longest int64
	for i := range s.store.shards {
		longest = max(longest, s.store.shards[i].settled())
	}
	if longest > placesPerShard {
		return &memory.Error{Needed: math.MaxInt64}
	}
	ids, err := memory.Make[ID](g.budget, int(longest)*shardCount)
	if err != nil {
		return err
	}
	defer memory.Free(g.budget, ids)
	for id, at := range g.places {
		ids[at] = ID(id)
	}
	g.StartEdges = make([]StartEdge, len(g.starts))
	for i, edge := range g.starts {
		g.StartEdges[i] = StartEdge{Target: ids[place(edge)], Label: system.LabelID(edge >> 32)}
	}
	g.budget.Charge(8 * int64(len(g.starts)))
	memory.Free(g.budget, g.starts)
	const share = 1 << 18
	defer s.pool.rest()
	return s.pool.try((len(g.targets)+share-1)/share, func(_, task int) error {
		if err := s.interruption(); err != nil {
			return err
		}
		targets := g.targets[task*share : min((task+1)*share, len(g.targets))]
		for i, at := range targets {
			targets[i] = ids[at]
		}
		return nil
	})
}
