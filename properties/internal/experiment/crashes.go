package experiment

import "slices"

// A mover has far more ways to crash than not to, so movers that draw on their own nearly always pass the budget.
// Their faults are then drawn together.

// redrawFaults selects the last step again, with other losses and crashes. All the ways in which at most
// so many movers crash are equally likely.
func (d *drawer) redrawFaults(most int) []int {
	// ways[i][k] is in proportion to the number of ways for the movers from i on, with at most k crashes.
	ways := make([][]float64, len(d.fates)+1)
	ways[len(d.fates)] = slices.Repeat([]float64{1}, most+1)
	for i, fates := range slices.Backward(d.fates) {
		survives, crashes := partByCrash(fates)
		odds := float64(len(crashes)) / float64(len(survives))
		ways[i] = slices.Clone(ways[i+1])
		for k := 1; k <= most; k++ {
			ways[i][k] += odds * ways[i+1][k-1]
		}
	}
	d.selected = d.selected[:0]
	for i, fates := range d.fates {
		among, crashes := partByCrash(fates)
		if d.random.Float64() >= ways[i+1][most]/ways[i][most] {
			among = crashes
			most--
		}
		d.selected = append(d.selected, among[d.random.IntN(len(among))])
	}
	slices.Sort(d.selected)
	return d.selected
}

// partByCrash returns the options in which a mover does not crash, and the others. If it has no way to survive,
// they all count as the first sort.
func partByCrash(fates []leaf) (survives, crashes []int) {
	for _, l := range fates {
		if l.label != nil && l.label.Crashes {
			crashes = append(crashes, l.index)
		} else {
			survives = append(survives, l.index)
		}
	}
	if len(survives) == 0 {
		return crashes, nil
	}
	return survives, crashes
}
