package symmetry

import (
	"math/big"
	"slices"
)

// Generators returns renamings, as Group.Rename takes them, from which all the others can be composed:
// one swap and one rotation for each domain.
func Generators(domains []Domain) (generators [][]int) {
	var identity []int
	for _, d := range domains {
		for index := range d.Count {
			identity = append(identity, index)
		}
	}
	for _, d := range domains {
		swap, rotation := slices.Clone(identity), slices.Clone(identity)
		swap[d.First], swap[d.First+1] = 1, 0
		for index := range d.Count {
			rotation[d.First+index] = (index + 1) % d.Count
		}
		generators = append(generators, swap, rotation)
	}
	return generators
}

// OrbitSize counts the states that renamings make of a state: the renamings, divided by the automorphisms.
//
// It singles out one element after another, and divides by the number of elements to which an automorphism
// can map that one while it fixes the earlier ones. In the end only swaps within a colour are left.
func (c *Chooser) OrbitSize(state []uint64) *big.Int {
	c.state = state
	size := big.NewInt(1)
	var factor big.Int
	for _, d := range c.Domains {
		size.Mul(size, factor.MulRange(1, int64(d.Count)))
	}
	for colours := c.refined(c.blank); ; {
		d, element := c.unswappableTie(colours)
		if element < 0 {
			return c.withoutSwaps(size, colours)
		}
		images, fixed := int64(1), singledOut(colours, element)
		for other := d.First; other < d.First+d.Count; other++ {
			if other != element && colours[other] == colours[element] &&
				(c.swappable(d, element, other) || c.maps(fixed, singledOut(colours, other))) {
				images++
			}
		}
		size.Quo(size, factor.SetInt64(images))
		colours = c.refined(fixed)
	}
}

// withoutSwaps divides size by the renamings that keep each element's colour. The elements are sorted by it.
func (c *Chooser) withoutSwaps(size *big.Int, colours []uint64) *big.Int {
	var divisor big.Int
	for _, d := range c.Domains {
		order, alike := c.order[d.First:][:d.Count], int64(1)
		for i := 1; i < len(order); i++ {
			if colours[order[i-1]] != colours[order[i]] {
				alike = 1
				continue
			}
			alike++
			size.Quo(size, divisor.SetInt64(alike))
		}
	}
	return size
}

// refined refines colours until that parts no more elements, and sorts the elements by the result.
func (c *Chooser) refined(colours []uint64) []uint64 {
	for classes := 0; ; {
		finer := make([]uint64, len(colours))
		c.refiner.refine(c.Root, c.state, colours, finer, c.scratch)
		count := c.sort(finer)
		if count <= classes || count == len(finer) || !c.related {
			return finer
		}
		colours, classes = finer, count
	}
}

func singledOut(colours []uint64, element int) []uint64 {
	marked := slices.Clone(colours)
	marked[element] = mix(marked[element], 5)
	return marked
}

// maps reports whether some automorphism turns one colouring into another.
func (c *Chooser) maps(from, to []uint64) bool {
	to = c.refined(to)
	wantColours, wantState := c.inOrder(to)
	from = c.refined(from)
	colours, state := c.inOrder(from)
	if !slices.Equal(colours, wantColours) {
		return false
	}
	d, element := c.unswappableTie(from)
	if element < 0 {
		return slices.Equal(state, wantState)
	}
	fixed := singledOut(from, element)
	for image := d.First; image < d.First+d.Count; image++ {
		if to[image] == from[element] && c.maps(fixed, singledOut(to, image)) {
			return true
		}
	}
	return false
}

// inOrder returns the colours and the state, once the elements are renamed in their sorted order.
func (c *Chooser) inOrder(colours []uint64) (sorted, state []uint64) {
	for _, d := range c.Domains {
		for index, element := range c.order[d.First:][:d.Count] {
			c.renamer.to[element] = index
			sorted = append(sorted, colours[element])
		}
	}
	c.rename()
	return sorted, slices.Clone(c.trial)
}
