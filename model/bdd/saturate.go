package bdd

import "math/big"

// Saturate returns the states that the relations lead to from those in set, in any number of steps, with set itself.
// Only states in within count, at every step and at the start; True allows all.
//
// If it is stopped, it returns a part of that result, which Count can still count. If within is True, that part
// has all of set.
func (m *Manager) Saturate(set Node, relations []Relation, within Node) Node {
	return m.runSaturation(opImage, set, relations, within)
}

// SaturateBackward is Saturate with the relations reversed: it returns the states that can reach set.
func (m *Manager) SaturateBackward(set Node, relations []Relation, within Node) Node {
	return m.runSaturation(opPreimage, set, relations, within)
}

// saturation is the state of a call of Saturate. It closes each node under the relations that lie wholly below it
// before it applies any that start higher, which keeps the diagrams near their final size.
type saturation struct {
	direction operation
	plan      plan
	frames    []frame
}

// A frame is a call of saturate that is under way.
type frame struct {
	set, within Node // its operands
	found       Node // what it has so far, unless it is split
	// A split frame has low and high as the cofactors of that by level, and works on one of them.
	// Any other keeps in them the earlier sets that it compares with.
	split, inHigh bool
	level         Var
	low, high     Node
}

func (m *Manager) runSaturation(direction operation, set Node, relations []Relation, within Node) (result Node) {
	defer func() {
		if len(m.frames) > 0 {
			result = m.partial()
			m.frames = m.frames[:0]
		}
		if result == False && within == True {
			result = set
		}
	}()
	defer m.catch()
	if !m.begin(set, within) {
		return False
	}
	m.direction = direction
	m.planFor(relations)
	return m.hold(m.saturate(m.and(set, within), within, 0))
}

// saturate closes set, which is a part of within, under the groups from first on.
func (m *Manager) saturate(set, within Node, first int) Node {
	if set == False || set == within || first == len(m.plan.groups) {
		return set
	}
	g := &m.plan.groups[first]
	op := m.direction + toSaturate | g.number
	if result, ok := m.recall(op, set, within); ok {
		return result
	}
	at := len(m.frames)
	m.frames = append(m.frames, frame{set: set, within: within, found: set})
	m.step()
	var result Node
	if v := min(m.level(set), m.level(within)); v < g.top {
		s0, s1 := m.cofactors(set, v)
		w0, w1 := m.cofactors(within, v)
		m.frames[at] = frame{set: set, within: within, split: true, level: v, low: s0, high: s1}
		low := m.saturate(s0, w0, first)
		m.frames[at].low, m.frames[at].inHigh = low, true
		result = m.branch(v, low, m.saturate(s1, w1, first))
	} else {
		result = m.fixpoint(set, within, first)
	}
	m.frames = m.frames[:at]
	m.remember(op, result, within, result)
	return m.remember(op, set, within, result)
}

// fixpoint saturates under the groups after the first, and applies the first, until that adds nothing.
func (m *Manager) fixpoint(set, within Node, first int) Node {
	at := len(m.frames) - 1
	for {
		set = m.saturate(set, within, first+1)
		closed := set
		m.frames[at].low = closed
		for before := False; set != before; {
			before = set
			m.frames[at].high = before
			for _, r := range m.plan.groups[first].relations {
				m.frames[at].found = set
				m.collectIfDue()
				set = m.and(m.image(m.direction, set, r.node, r.changed), within)
			}
		}
		if set == closed {
			return set
		}
	}
}

func (m *Manager) markFrames() {
	for _, f := range m.frames {
		for _, root := range [...]Node{f.set, f.within, f.found, f.low, f.high} {
			m.mark(root)
		}
	}
}

// foldFrames puts together what the frames have found so far. Each frame has all that the one around it gave it.
func foldFrames[T any](frames []frame, of func(Node) T, branch func(v Var, low, high T) T) T {
	f := frames[0]
	switch {
	case len(frames) == 1 && f.split:
		return branch(f.level, of(f.low), of(f.high))
	case len(frames) == 1:
		return of(f.found)
	case !f.split:
		return foldFrames(frames[1:], of, branch)
	case f.inHigh:
		return branch(f.level, of(f.low), foldFrames(frames[1:], of, branch))
	}
	return branch(f.level, foldFrames(frames[1:], of, branch), of(f.high))
}

// partial returns what a stopped saturation has found.
func (m *Manager) partial() Node {
	defer m.catch()
	if m.used+len(m.frames) >= len(m.nodes) {
		m.collect()
	}
	return m.hold(foldFrames(m.frames, func(f Node) Node { return f }, m.branch))
}

// Found is for the hook. It counts the states that the running saturation has found so far, as Count would, or returns
// nil if none is running. It adds nothing to the work, but takes as long as Count.
func (m *Manager) Found(vars []Var) *big.Int {
	defer m.catch()
	if len(m.frames) == 0 {
		return nil
	}
	c := m.newCounter(vars)
	defer c.close()
	return foldFrames(m.frames, c.total, func(_ Var, low, high *big.Int) *big.Int {
		return low.Rsh(low.Add(low, high), 1)
	})
}
