package symbolic

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/sample"
)

// narrowLink is the most bits of a link that is not worth numbering.
const narrowLink = 3

// sampleLinks returns a codebook with the contents that random walks find on the links.
func (e *encoder) sampleLinks() *codebook {
	var links []layout.Field
	for _, k := range e.Layout.Links {
		if e.Sampled && k.Width > narrowLink {
			links = append(links, k.Field)
		}
	}
	if len(links) == 0 {
		return newCodebook(e.Layout, nil, nil)
	}
	_, start := e.startStep(e.Program, e.Events)
	sys := sample.System{Bits: e.Layout.Bits, Start: e.sampled(start)}
	for _, s := range e.steps {
		sys.Steps = append(sys.Steps, e.sampled(s))
	}
	return newCodebook(e.Layout, links, sample.Values(e.Circuit, sys, links, e.meter.spend))
}

func (e *encoder) sampled(s *step) sample.Step {
	sampled := sample.Step{Taken: s.taken}
	for bit, value := range s.target.Changes() {
		if bit < e.Layout.Bits {
			sampled.Changes = append(sampled.Changes, sample.Change{Bit: bit, Value: value})
		}
	}
	return sampled
}

// decodeLinks gives each bit of a numbered link in the source its diagram, over the variables of the number.
func (e *encoder) decodeLinks() {
	for _, k := range e.codebook.links {
		for i := range k.Width {
			e.diagrams.kept[e.State(k.Offset+i).Index()] = e.m.Keep(e.decoded(k, k.contents, i))
		}
	}
}

// decoded returns one bit of a content, of those whose numbers differ only in their low bits. A number that stands
// for no content is in no state, and gets whatever makes the diagram smallest.
func (e *encoder) decoded(k *numberedLink, contents []sample.Value, bit int) bdd.Node {
	if len(contents) == 1 {
		return bdd.Const(contents[0].Bit(bit))
	}
	top := bits.Len(uint(len(contents)-1)) - 1
	low, high := e.decoded(k, contents[:1<<top], bit), e.decoded(k, contents[1<<top:], bit)
	return e.m.Ite(e.m.Var(e.order.vars[k.Offset+top]), high, low)
}

// A numberedTarget is a target in which the numbered links hold their numbers.
type numberedTarget struct {
	*encoder
	bitblast.Target
	// changed lists the live bits that may differ from the source's. numbers has those that lie in a number.
	changed []int
	numbers map[int]bdd.Node
	// listed says where each content has a number. Elsewhere the numbers mean nothing.
	listed bdd.Node
}

// numbered returns a target with its numbers. That of a start has no source.
func (e *encoder) numbered(target bitblast.Target, hasSource bool) *numberedTarget {
	t := &numberedTarget{encoder: e, Target: target, numbers: map[int]bdd.Node{}, listed: bdd.True}
	var links []*numberedLink
	for bit := range target.Changes() {
		switch {
		case bit >= e.Layout.Bits:
		case e.codebook.linkAt[bit] == nil:
			t.changed = append(t.changed, bit)
		default:
			links = append(links, e.codebook.linkAt[bit])
		}
	}
	for _, k := range slices.Compact(links) {
		t.addNumber(k, hasSource)
	}
	return t
}

// of returns the diagram of a live bit.
func (t *numberedTarget) of(bit int) bdd.Node {
	if f, found := t.numbers[bit]; found {
		return f
	}
	return t.diagrams.of(t.Bit(bit))
}

func (t *numberedTarget) addNumber(k *numberedLink, hasSource bool) {
	m, listed, number := t.m, bdd.False, make([]bdd.Node, k.number.Width)
	content, same := make([]bdd.Node, k.Width), bdd.Const(hasSource)
	for i := range content {
		content[i] = t.diagrams.of(t.Bit(k.Offset + i))
		same = m.And(same, m.Equiv(content[i], t.diagrams.of(t.State(k.Offset+i))))
	}
	for n, candidate := range k.contents {
		is := m.Not(same)
		for i, bit := range content {
			if !candidate.Bit(i) {
				bit = m.Not(bit)
			}
			is = m.And(is, bit)
		}
		listed = m.Or(listed, is)
		for i := range number {
			if n>>i&1 != 0 {
				number[i] = m.Or(number[i], is)
			}
		}
	}
	// Where the content stays, so does any number, even one that is in no state. Saturation can then pass the link by.
	for i, f := range number {
		bit := k.Offset + i
		t.changed, t.numbers[bit] = append(t.changed, bit), m.Ite(same, m.Var(t.order.vars[bit]), f)
	}
	t.listed = m.And(t.listed, m.Or(listed, same))
}
