package alternate

// Levels forecasts the work of a breadth-first search from the sizes of its levels. Those mostly form a bell, so a
// search whose levels still grow is at most half done. Unlike a count of all states, this allows for the reductions.
type Levels struct {
	depth             int
	largest, expanded int64 // of the levels after the start, up to this one
	latest, forecast  Work
}

// Add takes a report from a search that is expanding a level of some size. Every level must have one at its end.
func (l *Levels) Add(depth int, size int64, work Work) {
	if depth < l.depth {
		*l = Levels{depth: depth} // the search has started again
	}
	if depth > l.depth {
		l.forecast = 0
		// In a deep search of an even width, a level may be the largest by chance.
		if grows := size > l.largest+l.largest/int64(2*depth+1); grows && l.expanded > 0 {
			l.forecast = 2 * l.latest * (1 + float64(size)/float64(l.expanded))
		}
		l.depth, l.largest, l.expanded = depth, max(l.largest, size), l.expanded+size
	}
	l.latest = work
}

// Forecast returns a guess at all the work of the search, or 0. It does not change within a level.
func (l *Levels) Forecast() Work { return l.forecast }
