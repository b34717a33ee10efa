package core

import (
	"maps"
	"math/bits"
	"slices"
)

// NarrowStores makes each store of an attempt write only the bits that it may change, as far as the form of its value
// shows. Adding a known member to a set then touches one bit, so moves that add different members are seen to
// commute. It leaves alone the stores past the first so many bits.
func (b *Builder) NarrowStores(attempt *Stmt, endBit int) {
	n := &narrower{b: b, endBit: endBit, loads: map[int64]*Stmt{}}
	attempt.Body = n.block(attempt.Body)
	if n.replacedLoad {
		attempt.Body = withoutLoads(attempt.Body, temporariesRead(attempt.Body))
	}
}

// A narrower knows which expressions are a field of the target as it is at one point of a run.
type narrower struct {
	b      *Builder
	endBit int
	// stores are those that may have run by now, and loads has the temporaries that none has outdated.
	stores       []*Stmt
	loads        map[int64]*Stmt
	replacedLoad bool
}

func storesTarget(s *Stmt) bool { return (s.Op == Store || s.Op == StoreAt) && s.Region == Target }

func (s *Stmt) overlaps(other *Stmt) bool {
	return other.Offset < s.Offset+s.Width && s.Offset < other.Offset+other.Width
}

func (n *narrower) noteStore(s *Stmt) {
	if storesTarget(s) {
		n.stores = append(n.stores, s)
		maps.DeleteFunc(n.loads, func(_ int64, load *Stmt) bool { return load.overlaps(s) })
	}
}

func (n *narrower) block(block []*Stmt) []*Stmt {
	var own []int64
	narrowed := n.b.Block(func() {
		for _, s := range block {
			switch {
			case s.Op == Loop:
				// The stores of one turn come before the reads of the next.
				Walk(s.Body, n.noteStore)
			case s.Op == Load && s.Region == Target:
				n.loads[s.Temp] = s
				own = append(own, s.Temp)
			case s.Op == Store && s.Region == Target && s.Offset < n.endBit:
				n.narrow(s)
			}
			n.noteStore(s)
			s.Body, s.Else = n.block(s.Body), n.block(s.Else)
			n.b.block = append(n.b.block, s)
		}
	})
	for _, temp := range own {
		delete(n.loads, temp)
	}
	return narrowed
}

// isCurrent reports whether x is the value that the field of a store has before it.
func (n *narrower) isCurrent(x *Expr, store *Stmt) bool {
	if x.Op == Field {
		return int(x.K) == store.Offset && x.Width == store.Width && !slices.ContainsFunc(n.stores, store.overlaps)
	}
	load := n.loads[x.K]
	return x.Op == Temp && load != nil && load.Offset == store.Offset && load.Width == store.Width
}

// narrowedCost is the largest value that is taken apart.
const narrowedCost = 1000

func (n *narrower) narrow(store *Stmt) {
	if store.X.Cost > narrowedCost {
		return
	}
	changed := uint64(n.changed(store.X, store) & Mask(store.Width))
	low := bits.TrailingZeros64(changed)
	width := bits.Len64(changed) - low
	if changed == 0 || width == store.Width {
		return
	}
	store.X = n.part(store.X, store, low, width)
	store.Offset += low
	store.Width = width
}

// changed returns the bits in which x may differ from the field of a store.
func (n *narrower) changed(x *Expr, store *Stmt) int64 {
	switch {
	case n.isCurrent(x, store):
		return 0
	case x.Op == Or, x.Op == Xor:
		return (n.changed(x.A, store) | mayBeSet(x.B)) & (n.changed(x.B, store) | mayBeSet(x.A))
	case x.Op == And:
		return n.changed(x.A, store) | mayBeClear(x.B)
	case x.Op == Select:
		return n.changed(x.B, store) | n.changed(x.C, store)
	}
	return -1
}

func mayBeSet(x *Expr) int64 {
	switch {
	case x.Known():
		return x.K
	case x.Op == Or, x.Op == Xor:
		return mayBeSet(x.A) | mayBeSet(x.B)
	case x.Op == Select:
		return mayBeSet(x.B) | mayBeSet(x.C)
	case x.Op == Shl && x.B.Known():
		return mayBeSet(x.A) << (x.B.K & 63)
	}
	return Mask(x.width())
}

func mayBeClear(x *Expr) int64 {
	switch {
	case x.Known():
		return ^x.K
	case x.Op == Xor && x.B.Known() && x.B.K == -1:
		return mayBeSet(x.A)
	}
	return -1
}

// part returns some bits of x. It reads only those of the store's field.
func (n *narrower) part(x *Expr, store *Stmt, low, width int) *Expr {
	b := n.b
	of := func(x *Expr) *Expr { return n.part(x, store, low, width) }
	switch {
	case x.Op == Temp && n.isCurrent(x, store):
		n.replacedLoad = true
		return b.Load(Target, store.Offset+low, width).Word(0)
	case x.Op == Or:
		return b.BitOr(of(x.A), of(x.B))
	case x.Op == Xor:
		return b.Xor(of(x.A), of(x.B))
	case x.Op == And:
		return b.BitAnd(of(x.A), of(x.B))
	case x.Op == Select:
		return b.Select(x.A, of(x.B), of(x.C))
	case x.Op == Shl && x.B.Known() && int(x.B.K&63) >= low:
		return b.Extract(b.Shl(x.A, b.Int(int(x.B.K&63)-low)), 0, width)
	}
	return b.Extract(x, low, width)
}

func temporariesRead(block []*Stmt) map[int64]bool {
	read, seen := map[int64]bool{}, map[*Expr]bool{nil: true}
	var visit func(x *Expr)
	visit = func(x *Expr) {
		if seen[x] {
			return
		}
		seen[x] = true
		if x.Op == Temp {
			read[x.K] = true
		}
		visit(x.A)
		visit(x.B)
		visit(x.C)
	}
	Walk(block, func(s *Stmt) {
		for _, x := range s.Operands() {
			visit(x)
		}
	})
	return read
}

// withoutLoads removes the loads whose temporaries are not read.
func withoutLoads(block []*Stmt, read map[int64]bool) []*Stmt {
	block = slices.DeleteFunc(block, func(s *Stmt) bool { return s.Op == Load && !read[s.Temp] })
	for _, s := range block {
		s.Body, s.Else = withoutLoads(s.Body, read), withoutLoads(s.Else, read)
	}
	return block
}
