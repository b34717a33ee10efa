package bdd

// An entry of the cache remembers the result of an operation on f and g. A newer one with the same hash replaces it.
type entry struct {
	f, g   Node
	op     operation
	result Node
}

// An operation has a kind in its high bits, and the number of a list or of a group of relations in its low bits.
// Values below opAnd are the third operand of an Ite. No entry has both operands False, so zeros match nothing.
type operation uint32

const operandBits = 27

const (
	opAnd operation = 1<<31 + iota<<operandBits
	opXor
	opIntersects
	opAndExists
	opImage
	opPreimage
	opImageAll
	opPreimageAll
	opSaturate
	opSaturateBackward

	// Added to opImage or opPreimage, these give the other operations in the same direction.
	toAll      = opImageAll - opImage
	toSaturate = opSaturate - opImage
)

func (m *Manager) slot(op operation, f, g Node) *entry {
	return &m.cache[hash(uint32(f), uint32(g), uint32(op))&uint64(len(m.cache)-1)]
}

func (m *Manager) recall(op operation, f, g Node) (Node, bool) {
	e := m.slot(op, f, g)
	return e.result, e.f == f && e.g == g && e.op == op
}

func (m *Manager) remember(op operation, f, g, result Node) Node {
	m.stores++
	*m.slot(op, f, g) = entry{f, g, op, result}
	return result
}

const (
	firstCache = 1 << 11
	// roomyCache is the length to which the cache can grow even if there are few nodes. Saturation can pair few
	// nodes in many ways, and each result that is lost may lose others in turn.
	roomyCache = 1 << 22
)

// adaptCache doubles the cache while it is short for what has been stored. Each entry then lies in both of the
// slots that its hash may now give.
func (m *Manager) adaptCache() {
	for old := len(m.cache); old < max(roomyCache, len(m.nodes)/2) && m.stores > 2*int64(old); old *= 2 {
		m.cache = grow(m.memory, m.cache, 2*old)
		copy(m.cache[old:], m.cache[:old])
	}
}
