package validate

import "slices"

// A joint is a step with several movers. Each logs a line of its own, in any order, so the step explains
// some of the next events of each log. Events and movers are paired by bipartite matching.
type joint struct {
	// rows has, for each log and each of its next events that fits some mover, which movers it fits.
	rows [][][]bool
	// logged lists the movers that are not hidden.
	logged []int
	movers int
	// total counts the rows, and last says that they are all that is left of the logs.
	total int
	last  bool

	// The events that are being tried: how many of each log, and their rows.
	counts []int
	chosen [][]bool
}

func (e *explainer) jointOf(step int) (*joint, error) {
	movers := e.steps[step].Movers
	j := &joint{
		rows:   make([][][]bool, len(e.sources)),
		counts: make([]int, len(e.sources)),
		movers: len(movers),
		last:   true,
	}
	for i, mover := range movers {
		if !e.hidden.has(mover) {
			j.logged = append(j.logged, i)
		}
	}
	for log, source := range e.sources {
		for len(j.rows[log]) < len(movers) {
			event, err := source.event(e.positions[log] + len(j.rows[log]))
			if err != nil {
				return nil, err
			}
			if event == nil {
				break
			}
			row := make([]bool, len(movers))
			for i := range row {
				row[i] = !event.Whole && e.fit(event, step, i).grade >= unfinished
			}
			if !slices.Contains(row, true) {
				j.last = false
				break
			}
			j.rows[log] = append(j.rows[log], row)
		}
		j.total += len(j.rows[log])
	}
	return j, nil
}

// each yields each number of events from each log that the step can explain. It may be none at all.
func (j *joint) each(yield func(counts []int)) { j.extend(0, j.total, yield) }

// extend chooses the events of one log and those after it, which have some number of rows left.
func (j *joint) extend(log, left int, yield func([]int)) {
	// The logs may end before the last step's movers have all written their lines.
	atEnd := j.last && len(j.chosen)+left == j.total && j.total > 0
	if len(j.chosen)+left < len(j.logged) && !atEnd {
		return
	}
	if log == len(j.rows) {
		if atEnd ||
			canPair(len(j.logged), len(j.chosen), func(m, event int) bool { return j.chosen[event][j.logged[m]] }) {
			yield(j.counts)
		}
		return
	}
	before := len(j.chosen)
	left -= len(j.rows[log])
	j.extend(log+1, left, yield)
	for j.choose(log) {
		j.extend(log+1, left, yield)
	}
	j.chosen, j.counts[log] = j.chosen[:before], 0
}

// choose adds the next event of a log, if each chosen event can then still have a mover of its own. If so,
// and each logged mover can have an event of its own, then one matching does both.
func (j *joint) choose(log int) bool {
	if j.counts[log] == len(j.rows[log]) {
		return false
	}
	chosen := append(j.chosen, j.rows[log][j.counts[log]])
	if !canPair(len(chosen), j.movers, func(event, mover int) bool { return chosen[event][mover] }) {
		return false
	}
	j.chosen = chosen
	j.counts[log]++
	return true
}

// longest chooses as many events as it can, log by log, and returns the logged movers that fit none of them.
func (j *joint) longest() (silent []int) {
	for log := range j.rows {
		for more := true; more; {
			more = j.choose(log)
		}
	}
	for _, i := range j.logged {
		if !slices.ContainsFunc(j.chosen, func(row []bool) bool { return row[i] }) {
			silent = append(silent, i)
		}
	}
	return silent
}

// canPair reports whether each of some things on the left can have its own partner on the right.
func canPair(lefts, rights int, goTogether func(left, right int) bool) bool {
	partners, tried := slices.Repeat([]int{-1}, rights), make([]bool, rights)
	var augment func(left int) bool
	augment = func(left int) bool {
		for right := range rights {
			if tried[right] || !goTogether(left, right) {
				continue
			}
			tried[right] = true
			if partners[right] < 0 || augment(partners[right]) {
				partners[right] = left
				return true
			}
		}
		return false
	}
	for left := range lefts {
		clear(tried)
		if !augment(left) {
			return false
		}
	}
	return true
}
