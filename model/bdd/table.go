package bdd

import "errors"

// A node tests one variable. A Node is twice the index of a node, plus 1 if it stands for the complement. Index 0 is
// False. The low edge is never a complement, which makes diagrams canonical.
type node struct {
	level     Var
	low, high Node
	next      uint32 // in its bucket, or among the free nodes
}

// table is the unique table, which holds each node once. Its sizes depend only on the nodes that were made, so that
// the work does not depend on the memory.
type table struct {
	nodes   []node
	buckets []uint32
	free    uint32 // the first free node below fresh, or 0
	fresh   uint32 // no node from here on is in use
	used    int
}

const (
	firstNodes = 1 << 10
	mostNodes  = 1 << 30
)

// ErrFull says that the diagrams have more nodes than a Node can number.
var ErrFull = errors.New("the decision diagrams have over 2^30 nodes")

func (m *Manager) start() {
	m.fresh, m.collectAt = 1, firstCollection
	m.resize(firstNodes)
	m.nodes[0].level = leafLevel
	m.cache = grow(m.memory, m.cache, firstCache)
}

func (m *Manager) freeTables() {
	free(m.memory, &m.nodes)
	free(m.memory, &m.buckets)
	free(m.memory, &m.cache)
	free(m.memory, &m.held)
	free(m.memory, &m.marks)
}

func (m *Manager) level(f Node) Var { return m.nodes[f>>1].level }

// cofactors returns f with v false and with v true. No variable of f may lie above v.
func (m *Manager) cofactors(f Node, v Var) (low, high Node) {
	n := &m.nodes[f>>1]
	if n.level != v {
		return f, f
	}
	return n.low ^ f&1, n.high ^ f&1
}

func hash(a, b, c uint32) uint64 {
	h := (uint64(a)<<32 | uint64(b)) * 0x9e3779b97f4a7c15
	return (h ^ h>>32 + uint64(c)) * 0xd6e8feb86659fd93 >> 32
}

func (m *Manager) bucket(v Var, low, high Node) *uint32 {
	return &m.buckets[hash(uint32(low), uint32(high), uint32(v))&uint64(len(m.buckets)-1)]
}

// branch returns the function that is high where v is true, and low elsewhere. v must lie above both.
func (m *Manager) branch(v Var, low, high Node) Node {
	if low == high {
		return low
	}
	sign := low & 1
	low, high = low^sign, high^sign
	bucket := m.bucket(v, low, high)
	for i := *bucket; i != 0; {
		n := &m.nodes[i]
		if n.low == low && n.high == high && n.level == v {
			return Node(i<<1) | sign
		}
		i = n.next
	}
	i := m.free
	if i != 0 {
		m.free = m.nodes[i].next
	} else {
		if int(m.fresh) == len(m.nodes) {
			m.enlarge()
			bucket = m.bucket(v, low, high)
		}
		i = m.fresh
		m.fresh++
	}
	m.used++
	m.nodes[i] = node{v, low, high, *bucket}
	*bucket = i
	return Node(i<<1) | sign
}

// enlarge makes room for more nodes when none is free.
func (m *Manager) enlarge() {
	if len(m.nodes) < firstCollection {
		m.resize(4 * len(m.nodes)) // a small table costs more to rebuild than to have
	} else {
		m.resize(2 * len(m.nodes))
	}
}

// resize lengthens the table to a power of two. The table stays usable if memory runs out halfway.
func (m *Manager) resize(nodes int) {
	if nodes > mostNodes {
		stop(ErrFull)
	}
	m.held = grow(m.memory, m.held, nodes/64)
	m.marks = grow(m.memory, m.marks, nodes/64)
	m.buckets = grow(m.memory, m.buckets, nodes)
	clear(m.buckets)
	for i := uint32(1); i < m.fresh; i++ {
		m.link(i)
	}
	m.nodes = grow(m.memory, m.nodes, nodes)
}

// link puts a node into its bucket.
func (m *Manager) link(i uint32) {
	n := &m.nodes[i]
	bucket := m.bucket(n.level, n.low, n.high)
	n.next, *bucket = *bucket, i
}
