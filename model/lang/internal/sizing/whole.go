package sizing

// Whole returns the sizes in which no set is limited to the members that a probe saw. Each has a
// whole dictionary if it can, and is otherwise a row.
func (t *Table) Whole() []int {
	p := t.Plan()
	clear(p.Dictionaries)
	for i, s := range t.sizes {
		if s.universe > 0 {
			p.Dictionaries[i] = &Dictionary{Whole: true}
		}
	}
	return p.Values()
}
