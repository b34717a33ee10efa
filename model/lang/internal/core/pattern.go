package core

// A Pattern says that the bits under Mask, in one word of the source, are Bits.
type Pattern struct {
	Word       int
	Mask, Bits int64
}

// Pattern returns the pattern that is true exactly when e is, if there is one.
func (e *Expr) Pattern() (p Pattern, ok bool) {
	field, wanted := e, int64(1)
	switch {
	case e.Op == And && e.A.Truth && e.B.Truth && e.Cost < 100:
		a, okA := e.A.Pattern()
		b, okB := e.B.Pattern()
		agree := a.Word == b.Word && (a.Bits^b.Bits)&a.Mask&b.Mask == 0
		return Pattern{a.Word, a.Mask | b.Mask, a.Bits | b.Bits}, okA && okB && agree
	case e.Op == Eq && e.B.Known():
		field, wanted = e.A, e.B.K
	case !e.Truth:
		return p, false
	}
	shift := int(field.K % 64)
	if field.Op != Field || shift+field.Width > 64 || wanted&^Mask(field.Width) != 0 {
		return p, false
	}
	return Pattern{int(field.K / 64), Mask(field.Width) << shift, wanted << shift}, true
}

// conjuncts calls visit on parts of e that are all true where it is.
func (e *Expr) conjuncts(visit func(*Expr)) {
	if e.Op == And && e.A.Truth && e.B.Truth && e.Cost < 1000 {
		e.A.conjuncts(visit)
		e.B.conjuncts(visit)
	} else {
		visit(e)
	}
}

// AlwaysChanges reports that each run of an attempt whose guard is true changes the
// target. It sees that when the body adds a constant to a field, or sets a field to a
// constant that the guard rules out, and stores nothing else there. False means unknown.
func AlwaysChanges(guard *Expr, body []*Stmt) bool {
	for _, s := range body {
		if s.Op != Store || s.Region != Target || !onlyStore(s, body) {
			continue
		}
		same := func(e *Expr) bool { return e.Op == Field && int(e.K) == s.Offset && e.Width == s.Width }
		changes := s.X.Op == Add && same(s.X.A) && s.X.B.Known()
		guard.conjuncts(func(e *Expr) {
			equalsAnother := e.Op == Eq && same(e.A) && e.B.Known() && e.B != s.X
			differs := e.Op == Ne && same(e.A) && e.B == s.X
			cleared := same(e) && s.X == False
			changes = changes || s.X.Known() && (equalsAnother || differs || cleared)
		})
		if changes {
			return true
		}
	}
	return false
}

func onlyStore(s *Stmt, body []*Stmt) bool {
	only := true
	Walk(body, func(other *Stmt) {
		only = only && (other == s || other.Op != Store || other.Region != s.Region || !s.overlaps(other))
	})
	return only
}

// TestsField reports whether e compares a field with a constant.
func (e *Expr) TestsField() bool { return e.Op == Eq && e.A.Op == Field && e.B.Known() }

func testSameField(x, y *Expr) bool { return x.TestsField() && y.TestsField() && x.A == y.A }

// dispatchLimit is the most statements that Dispatch makes into one.
const dispatchLimit = 16

// Dispatch joins neighbouring Ifs that test one field into a chain, which tests
// each value once and stops at the one that it finds. The block must hold only Ifs
// without an Else. It may change them, and the order of those that exclude each other.
func Dispatch(block []*Stmt) (joined []*Stmt) {
	length := 0
	for _, s := range block {
		last := len(joined) - 1
		length++
		if length > dispatchLimit || last < 0 || !testSameField(s.X, joined[last].X) {
			joined = append(joined, s)
			length = 1
			continue
		}
		link := joined[last]
		for link.X != s.X && link.Else != nil {
			link = link.Else[0]
		}
		if link.X == s.X {
			link.Body = append(link.Body, s.Body...)
		} else {
			link.Else = []*Stmt{s}
		}
	}
	return joined
}
