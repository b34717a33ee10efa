package symmetry

import "slices"

// A Group describes the renamings of the states of one layout.
type Group struct {
	Root    *Node
	Domains []Domain
	Words   int
}

// A Chooser picks representatives, for one goroutine.
//
// It colours things by their place in the state, and renames them in order of
// colour. Where things share a colour but cannot be swapped, it tries each as the
// first, and keeps the least result. So the choice is exact.
type Chooser struct {
	*Group
	// related says that colours alone may not tell which things can be swapped.
	related bool
	painter painter
	renamer renamer

	levels       [][]uint64 // colours, for each depth of the search
	order        []int      // things by domain, then colour
	blank, spare []uint64
	state        []uint64
	best, trial  []uint64
	found        bool
}

// Chooser returns a new chooser.
func (g *Group) Chooser() *Chooser {
	last := g.Domains[len(g.Domains)-1]
	things := last.First + last.Count
	c := &Chooser{
		Group: g, related: g.Root.relates(false), renamer: renamer{make([]int, things)},
		order: make([]int, things), blank: make([]uint64, things), spare: make([]uint64, 2*g.Root.depth()),
		best: make([]uint64, g.Words), trial: make([]uint64, g.Words),
	}
	for range things + 1 {
		c.levels = append(c.levels, make([]uint64, 2*things))
	}
	return c
}

// Rename returns a state under one renaming. For each thing, to gives its new place
// within its domain.
func (g *Group) Rename(state []uint64, to []int) []uint64 {
	renamed := make([]uint64, g.Words)
	(&renamer{to}).rename(g.Root, state, 0, renamed, 0, make([]uint64, 2*g.Root.depth()))
	return renamed
}

// Represent replaces a state by the one that stands for its orbit.
func (c *Chooser) Represent(state []uint64) {
	c.state, c.found = state, false
	c.search(0, c.blank)
	copy(state, c.best)
}

func (c *Chooser) search(depth int, given []uint64) {
	colours, other := c.levels[depth][:len(given)], c.levels[depth][len(given):]
	c.painter.refine(c.Root, c.state, given, colours, c.spare)
	classes := c.sort(colours)
	// Most ties are between things that can be swapped, and need no more colours.
	for c.related {
		domain, thing := c.awkward(colours)
		if thing < 0 {
			break
		}
		c.painter.refine(c.Root, c.state, colours, other, c.spare)
		finer := c.sort(other)
		if finer <= classes {
			c.branch(depth, domain, colours[thing], colours, other)
			return
		}
		colours, other, classes = other, colours, finer
	}
	moved := false
	for _, d := range c.Domains {
		for place, thing := range c.order[d.First:][:d.Count] {
			c.renamer.to[thing], moved = place, moved || thing != d.First+place
		}
	}
	if moved {
		c.rename()
	} else {
		copy(c.trial, c.state)
	}
	if !c.found || slices.Compare(c.trial, c.best) < 0 {
		c.best, c.trial, c.found = c.trial, c.best, true
	}
}

// branch singles out each thing of one colour in turn.
func (c *Chooser) branch(depth int, d Domain, colour uint64, colours, marked []uint64) {
	var tried []int
	for thing := d.First; thing < d.First+d.Count; thing++ {
		if colours[thing] == colour && !slices.ContainsFunc(tried, func(other int) bool { return c.swappable(d, other, thing) }) {
			tried = append(tried, thing)
			copy(marked, colours)
			marked[thing] = mix(colour, uint64(depth))
			c.search(depth+1, marked)
		}
	}
}

// sort orders the things, and counts the colours. A successor's things are nearly
// in order already, which suits insertion.
func (c *Chooser) sort(colours []uint64) (classes int) {
	for _, d := range c.Domains {
		order := c.order[d.First:][:d.Count]
		for i := range order {
			thing, at := d.First+i, i
			for ; at > 0 && colours[order[at-1]] > colours[thing]; at-- {
				order[at] = order[at-1]
			}
			if order[at] = thing; at == 0 || colours[order[at-1]] != colours[thing] {
				classes++
			}
		}
	}
	return classes
}

// awkward returns a thing of the first colour whose things cannot all be swapped, or -1.
func (c *Chooser) awkward(colours []uint64) (Domain, int) {
	for _, d := range c.Domains {
		order := c.order[d.First:][:d.Count]
		for i := 1; i < len(order); i++ {
			if colours[order[i-1]] == colours[order[i]] && !c.swappable(d, order[i-1], order[i]) {
				return d, order[i]
			}
		}
	}
	return Domain{}, -1
}

// swappable reports whether exchanging two things leaves the state as it is.
func (c *Chooser) swappable(d Domain, a, b int) bool {
	for _, each := range c.Domains {
		for place := range each.Count {
			c.renamer.to[each.First+place] = place
		}
	}
	c.renamer.to[a], c.renamer.to[b] = b-d.First, a-d.First
	c.rename()
	return slices.Equal(c.trial, c.state)
}

func (c *Chooser) rename() {
	clear(c.trial)
	c.renamer.rename(c.Root, c.state, 0, c.trial, 0, c.spare)
}
