package sizing

import "slices"

const (
	// retries is how often a learnt dictionary may be outgrown. Each time costs a probe and a compile.
	retries = 3
	// A dictionary pays while it takes at most this many times the bits of a row, and some more.
	dictionaryFactor, dictionarySlack = 2, 16
)

// A Policy says which sets get a dictionary.
type Policy uint8

// The policies.
const (
	WherePays     Policy = iota
	RowsOnly             // as in the first release, whose checkpoints depend on it
	WherePossible        // for tests
)

// Sightings has the members that a probe saw in each set, by the index of its room.
type Sightings map[int][][]int

// WithWhole returns the sizes in which a set that was outgrown has a whole dictionary, if it can.
// A probe needs only one more compile then, however large the set gets.
func (t *Table) WithWhole(outgrown int) (values []int, ok bool) {
	if IsDictionary(outgrown) || t.sizes[outgrown].universe == 0 {
		return nil, false
	}
	p := PlanOf(t.opened(t.Values()))
	p.Dictionaries[outgrown] = &Dictionary{Whole: true}
	return p.Values(), true
}

// pays reports whether a dictionary with some members is better than a row with some room.
// A short row is cheap, and is outgrown less often.
func (s *Size) pays(members, room int) bool {
	return room > roomyCapacity && members <= DictionaryLimit &&
		members*s.memberBits <= dictionaryFactor*room*s.slotBits+dictionarySlack
}

// Learnt returns some fitted sizes with the dictionaries that a policy gives, and no others.
func (t *Table) Learnt(fitted []int, settled Sightings, policy Policy) []int {
	p := PlanOf(fitted)
	clear(p.Dictionaries)
	for i, s := range t.sizes {
		if !s.learnable || policy == RowsOnly {
			continue
		}
		room := p.Sizes[i]
		wanted := func(members int) bool { return members > 0 && (policy == WherePossible || s.pays(members, room)) }
		members := settled[i]
		nearlyWhole := s.universe <= len(members)+len(members)/4
		switch {
		case wanted(s.universe) && (!wanted(len(members)) || nearlyWhole):
			p.Dictionaries[i] = &Dictionary{Whole: true}
		case wanted(len(members)):
			p.Dictionaries[i] = &Dictionary{Members: members, Retries: retries}
			p.Sizes[i] = listedRoom(room, len(members))
		}
	}
	return p.Values()
}

// listedRoom is the room for a set that has had so many members at once, of those that its dictionary lists. It takes
// no bits, but bounds the row that the set may fall back to. With room for all, a move that adds a member need not
// count the others, and so commutes with the moves that add those.
func listedRoom(most, listed int) int {
	if listed <= 4*most {
		return listed
	}
	return 2 * most
}

// Relearnt returns some grown sizes with the members that a probe saw added to the dictionaries. Those only
// gain members or are given up, so the layout holds all that the table's does.
func (t *Table) Relearnt(grown []int, outgrown int, seen Sightings) []int {
	p := PlanOf(grown)
	for i, s := range t.sizes {
		if !s.learnt() {
			if p.Sizes[i] > s.value {
				s.giveUp(p) // a row that has grown may have come to be worth a whole dictionary
			}
			continue
		}
		members := slices.Concat(s.dictionary.Members, seen[i])
		slices.SortFunc(members, slices.Compare)
		d := &Dictionary{Members: slices.CompactFunc(members, slices.Equal), Retries: s.dictionary.Retries}
		p.Dictionaries[i] = d
		if s.value >= len(s.dictionary.Members) {
			p.Sizes[i] = max(p.Sizes[i], min(len(d.Members), CollectionLimit)) // it still has room for all
		}
		// A probe does not see a member that a move adds only to take it away again, or before it is ruled out.
		hopeless := outgrown == ^i && (d.Retries <= 0 || len(d.Members) == len(s.dictionary.Members))
		if outgrown == ^i {
			d.Retries--
		}
		if hopeless || s.ignored || len(d.Members) > DictionaryLimit {
			s.giveUp(p)
		}
	}
	return p.Values()
}

// learnt reports whether this is the room of a set with a dictionary that may be outgrown.
func (s *Size) learnt() bool { return s.dictionary != nil && !s.dictionary.Whole }

// opened returns some sizes in which each learnt dictionary has become a whole one, or else a row.
func (t *Table) opened(values []int) []int {
	p := PlanOf(values)
	for i, s := range t.sizes {
		if s.learnt() {
			delete(p.Dictionaries, i)
			if s.universe > 0 {
				p.Dictionaries[i] = &Dictionary{Whole: true}
			}
		}
	}
	return p.Values()
}

// giveUp changes a plan so that a set can have any member: it gets a whole dictionary if that pays, or else a row.
func (s *Size) giveUp(p Plan) {
	delete(p.Dictionaries, s.Index)
	if s.universe > 0 && s.pays(s.universe, p.Sizes[s.Index]) {
		p.Dictionaries[s.Index] = &Dictionary{Whole: true}
	}
}
