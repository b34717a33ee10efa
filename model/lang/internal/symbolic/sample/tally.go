package sample

import (
	"math/bits"
	"slices"
)

// A tally has the values that one field was seen with.
type tally struct {
	states []lanes // the field's part of those of the walks
	values []Value
	// witnesses has, by value, the walks that had it.
	witnesses []lanes
	latest    int // the round that found the last value
}

// newTally returns a tally with the value 0.
func newTally(states []lanes) *tally {
	t := &tally{states: states}
	t.add(0)
	t.witnesses[0] = allLanes
	return t
}

func (t *tally) overflows() bool { return len(t.values) > mostValues }

// settled reports whether more rounds are unlikely to find a value.
func (t *tally) settled(rounds int) bool {
	rare := func(walks lanes) bool { return bits.OnesCount64(walks) < leastWitnesses }
	return !t.overflows() && rounds >= max(leastRounds, patience*t.latest) && !slices.ContainsFunc(t.witnesses, rare)
}

// look adds the values that some walks have, and returns what that cost.
func (t *tally) look(walks lanes, round int) (cost int) {
	for i := 0; walks != 0 && !t.overflows(); i++ {
		if i == len(t.values) {
			t.add(walks & -walks)
			t.latest = round
		}
		having := walks & t.having(t.values[i])
		t.witnesses[i] |= having
		walks &^= having
		cost += len(t.states)
	}
	return cost
}

// having returns the walks that have a value.
func (t *tally) having(value Value) lanes {
	differing := lanes(0)
	for i, state := range t.states {
		differing |= state ^ -lanes(value[len(value)-1-i]-'0')
	}
	return ^differing
}

// add adds the value of one walk, or 0 for none.
func (t *tally) add(walk lanes) {
	digits := make([]byte, len(t.states))
	for i, state := range t.states {
		digits[len(digits)-1-i] = '0' + byte(bits.OnesCount64(state&walk))
	}
	t.values, t.witnesses = append(t.values, Value(digits)), append(t.witnesses, 0)
}
