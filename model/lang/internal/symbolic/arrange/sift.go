package arrange

import "slices"

const (
	// mostVisits bounds the ties that are looked at to improve one order.
	mostVisits = 1 << 22
	// tiesPerStep is how many of those count as a step of work.
	tiesPerStep = 8
)

// improve moves one field at a time to its best place, for as long as that helps. It returns the order's cost.
func (g *Graph) improve(order []int) (cost int64) {
	n := len(order)
	s := sifter{Graph: g, place: make([]int, n), below: make([]cut, n+1), above: make([]cut, n+1)}
	visits := n
	for _, ties := range g.ties {
		visits += len(ties)
	}
	for tried, idle := 0, 0; idle < n && tried*visits <= mostVisits; tried++ {
		g.work(visits / tiesPerStep)
		before := cost
		cost = s.sift(order, tried%n)
		idle++
		if cost != before {
			idle = 0
		}
	}
	return cost
}

// A cut is what crosses one point of an order.
type cut struct {
	// told adds up, for the fields below, their strongest ties to those above. It stands for what a
	// diagram must remember there. All adds up every tie, and stands for the moves that pass there.
	told, all int64
}

// cost grows faster than the ties, since the width of a diagram does.
func (c cut) cost() int64 { return c.told*c.told/(8*full) + c.all }

// A sifter finds the best place for one field among the others.
type sifter struct {
	*Graph
	place []int // of each of the others
	// Cut k comes after k of the others. These have it with the field below it, and with the field above.
	below, above []cut
}

// sift moves a field to the place with the least cost, and returns that. Each bit costs the cuts around its field.
func (s *sifter) sift(order []int, field int) int64 {
	was := slices.Index(order, field)
	others := slices.Delete(order, was, was+1)
	for i, other := range others {
		s.place[other] = i
	}
	s.place[field] = len(others)
	s.measure(s.below)
	s.place[field] = -1
	s.measure(s.above)

	width := func(i int) int64 {
		if i < 0 || i >= len(others) {
			return 0
		}
		return int64(s.widths[others[i]])
	}
	var rest int64 // the cost of the cuts that are not beside the field
	for k := range order {
		rest += s.above[k].cost() * (width(k-1) + width(k))
	}
	own, best, least := int64(s.widths[field]), -1, int64(0)
	for k := range order {
		rest -= s.above[k].cost() * (width(k-1) + width(k))
		cost := rest + s.below[k].cost()*(width(k-1)+own) + s.above[k].cost()*(own+width(k))
		if best < 0 || cost < least || cost == least && k == was {
			best, least = k, cost
		}
		rest += s.below[k].cost() * (width(k-1) + width(k))
	}
	copy(order[best+1:], others[best:])
	order[best] = field
	return least
}

// measure fills in the cuts. It notes where each tie begins and ends, and then adds those up.
func (s *sifter) measure(cuts []cut) {
	clear(cuts)
	for field, ties := range s.ties {
		at := s.place[field]
		highest := at
		for _, t := range ties {
			from, strength := s.place[t.to], int64(t.strength)
			if from < at {
				cuts[from+1].all += strength
				cuts[at+1].all -= strength
			}
			if from < highest { // it is the strongest tie that reaches so far up
				cuts[from+1].told += strength
				cuts[highest+1].told -= strength
				highest = from
			}
		}
	}
	for k := 1; k < len(cuts); k++ {
		cuts[k].told += cuts[k-1].told
		cuts[k].all += cuts[k-1].all
	}
}
