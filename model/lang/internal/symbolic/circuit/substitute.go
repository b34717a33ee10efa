package circuit

// mostExpanded is the most choices of an Exists gate that a Substitution tries all the values of.
const mostExpanded = 10

// A Substitution copies bits with others in place of their inputs. The copies have no Exists gates.
type Substitution struct {
	c     *Circuit
	input func(Bit) Bit
	made  map[int]Bit // by gate
	// tooWide is called for an Exists gate that has too many choices, and must not return.
	tooWide func()
}

// Substitute returns the substitution that puts input(b) for each bit b of the source, and each free choice.
// If it meets an Exists gate that is too wide to spell out it calls tooWide, which must panic.
func (c *Circuit) Substitute(input func(Bit) Bit, tooWide func()) *Substitution {
	return &Substitution{c: c, input: input, made: map[int]Bit{0: False}, tooWide: tooWide}
}

// Of returns the copy of a bit.
func (s *Substitution) Of(b Bit) Bit {
	copied, found := s.made[b.Index()]
	if !found {
		s.c.work()
		copied = s.gate(b &^ 1)
		s.made[b.Index()] = copied
	}
	return copied ^ b&1
}

func (s *Substitution) gate(b Bit) Bit {
	switch g := s.c.Gate(b); g.Op {
	case And:
		return s.c.And(s.Of(g.A), s.Of(g.B))
	case Xor:
		return s.c.Xor(s.Of(g.A), s.Of(g.B))
	case Ite:
		return s.c.Ite(s.Of(g.A), s.Of(g.B), s.Of(g.C))
	case Exists:
		return s.exists(g.A, s.c.Quantified(b))
	}
	return s.input(b)
}

// exists returns whether a copy of a bit is true for some values of its choices.
func (s *Substitution) exists(b Bit, choices []Bit) Bit {
	if len(choices) > mostExpanded {
		s.tooWide()
	}
	some := False
	for values := range Bit(1) << len(choices) {
		inner := s.c.Substitute(s.input, s.tooWide)
		for i, choice := range choices {
			inner.made[choice.Index()] = values >> i & 1
		}
		some = s.c.Or(some, inner.Of(b))
	}
	return some
}
