package bdd

// holds are the roots of garbage collection.
type holds struct {
	held   bitmap   // the nodes that callers may use
	scoped []Node   // those of them that a Scope may release, oldest first
	scopes []*Scope // the open scopes, oldest first
	kept   map[Node]bool

	marks     bitmap
	collectAt int // the number of nodes at which the next collection is due
	eager     bool
}

// firstCollection is the number of nodes below which garbage is not worth collecting.
const firstCollection = 1 << 20

// A bitmap has a bit for each node, which its complement shares.
type bitmap = []uint64

func has(b bitmap, f Node) bool { return b[f>>7]>>(f>>1&63)&1 != 0 }
func set(b bitmap, f Node)      { b[f>>7] |= 1 << (f >> 1 & 63) }
func unset(b bitmap, f Node)    { b[f>>7] &^= 1 << (f >> 1 & 63) }

// hold keeps a result alive for the caller.
func (m *Manager) hold(f Node) Node {
	if f > True && !has(m.held, f) {
		set(m.held, f)
		m.scoped = append(m.scoped, f)
	}
	return f
}

func (m *Manager) checkHeld(nodes ...Node) {
	for _, f := range nodes {
		if f > True && (int(f>>1) >= len(m.nodes) || !has(m.held, f)) {
			stop(ErrReleased)
		}
	}
}

// A Scope is the nodes that were returned since some moment.
type Scope struct {
	m            *Manager
	depth, first int // its places in scopes and scoped
}

// Scope opens a scope. Scopes nest, and need not be closed.
func (m *Manager) Scope() *Scope {
	s := &Scope{m, len(m.scopes), len(m.scoped)}
	m.scopes = append(m.scopes, s)
	return s
}

// Release lets go of the nodes returned since the scope was opened, but for keep. Older nodes stay valid. It closes
// the scopes opened since, and leaves this one open, so a loop can call it in each round with what the next one needs.
func (s *Scope) Release(keep ...Node) {
	m := s.m
	defer m.catch()
	if s.depth >= len(m.scopes) || m.scopes[s.depth] != s || m.held == nil {
		stop(ErrReleased)
	}
	m.checkHeld(keep...)
	for _, f := range m.scoped[s.first:] {
		if !m.kept[f&^1] {
			unset(m.held, f)
		}
	}
	m.scoped, m.scopes = m.scoped[:s.first], m.scopes[:s.depth+1]
	for _, f := range keep {
		m.hold(f)
	}
}

// Close is Release, and then hands keep over to the scope around this one.
func (s *Scope) Close(keep ...Node) {
	s.Release(keep...)
	if s.depth < len(s.m.scopes) && s.m.scopes[s.depth] == s {
		s.m.scopes = s.m.scopes[:s.depth]
	}
}

// Keep makes f valid for as long as the Manager, whatever is released, and returns it. It is for results that are
// remembered across the scopes of a caller.
func (m *Manager) Keep(f Node) Node {
	defer m.catch()
	m.checkHeld(f)
	if m.kept == nil {
		m.kept = map[Node]bool{}
	}
	m.kept[f&^1] = true
	return f
}

// CollectEagerly makes the Manager collect garbage at every chance. It is slow, and meant for tests.
func (m *Manager) CollectEagerly() { m.eager, m.collectAt = true, 0 }

// collectIfDue may be called only where every node in use is held or lies in a frame of the saturation.
func (m *Manager) collectIfDue() {
	if m.used >= m.collectAt {
		m.collect()
	}
}

func (m *Manager) collect() {
	set(m.marks, False)
	for _, f := range m.scoped {
		m.mark(f)
	}
	for f := range m.kept {
		m.mark(f)
	}
	m.markFrames()
	m.markPlan()
	for _, c := range m.cells {
		m.mark(c.same)
	}
	m.sweepCache()
	m.sweepSequences()
	m.sweepNodes()
	clear(m.marks)
	if !m.eager {
		// Waiting until the table is nearly full costs no memory, and keeps the cache useful.
		m.collectAt = max(firstCollection, 2*m.used, len(m.nodes)) / 8 * 7
	}
}

func (m *Manager) mark(f Node) {
	for !has(m.marks, f) {
		set(m.marks, f)
		n := &m.nodes[f>>1]
		m.mark(n.low)
		f = n.high
	}
}

func (m *Manager) sweepCache() {
	for i, e := range m.cache {
		alive := has(m.marks, e.f) && has(m.marks, e.g) && has(m.marks, e.result)
		if !alive || e.op < opAnd && !has(m.marks, Node(e.op)) {
			m.cache[i] = entry{}
		}
	}
}

func (m *Manager) sweepNodes() {
	clear(m.buckets)
	m.free, m.used = 0, 0
	for i := m.fresh - 1; i > 0; i-- {
		if has(m.marks, Node(i<<1)) {
			m.link(i)
			m.used++
		} else {
			m.nodes[i].next, m.free = m.free, i
		}
	}
}
