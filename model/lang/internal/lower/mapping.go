package lower

import (
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// A Mapping is the lowered mapping of a refines property. Its program gives each source one edge, whose
// target begins with the observation. The edge has notes only if the mapping fails.
type Mapping struct {
	Program *core.Program
	Events  []*Event
	// Encoding is that of an observation: a record of the mapped values.
	Encoding *encode.Encoding
	// Reads has the bits of a state on which the observation, and whether it fails, depend.
	Reads bitset.Set
}

// MappingOf lowers the mapping of a refines property.
func MappingOf(y *layout.Layout, r *typed.Refinement) (*Mapping, error) {
	p := newPass(y, Detail{Narration: true})
	m := &Mapping{Program: emptyProgram(y)}
	err := y.Try(func() {
		body := p.Block(func() {
			var values []encode.Value
			for _, mapping := range r.Mappings {
				values = append(values, p.eval.Value(mapping.Value))
			}
			p.At = r.Mappings[0].At
			observation := encode.Record(values)
			m.Encoding = encode.EncodingOf(p.Emitter, observation)
			p.Store(core.Target, 0, m.Encoding.Pack(p.Emitter, observation).Resized(64*m.Words()))
		})
		m.Program.TargetWords = max(y.Words, m.Words())
		m.Program.Expand = []*core.Stmt{{Op: core.Attempt, Body: body}}
		m.Reads = sourceBits(y, body)
	})
	m.Program.Table, m.Events = p.Table, p.notes.events
	return m, err
}

// Words is the length of an observation.
func (m *Mapping) Words() int { return max(core.WordsFor(m.Encoding.Width), 1) }

// sourceBits returns the bits of the source that a block reads.
func sourceBits(y *layout.Layout, block []*core.Stmt) bitset.Set {
	bits, seen := bitset.New(64*y.Words), map[*core.Expr]bool{nil: true}
	add := func(offset, width int) { layout.Field{Offset: offset, Width: min(width, y.Bits-offset)}.AddTo(bits) }
	var visit func(x *core.Expr)
	visit = func(x *core.Expr) {
		if seen[x] {
			return
		}
		seen[x] = true
		if x.Op == core.Field {
			add(int(x.K), x.Width)
		}
		visit(x.A)
		visit(x.B)
		visit(x.C)
	}
	core.Walk(block, func(s *core.Stmt) {
		for _, x := range s.Operands() {
			visit(x)
		}
		if s.Op == core.LoadAt && s.Region != core.Cells {
			add(s.Offset, s.Width)
		}
	})
	return bits
}

// observedBits returns the bits of a target that a move must write for one of some properties to observe it.
// A move that invokes or responds writes its process's open call.
func observedBits(y *layout.Layout, properties []int) (bitset.Set, error) {
	bits := bitset.New(64 * y.TargetWords)
	for _, r := range y.Refinements(properties) {
		m, err := MappingOf(y, r)
		if err != nil {
			return nil, err
		}
		for bit := range m.Reads.All() {
			bits.Add(bit)
		}
	}
	for _, object := range y.Objects(properties) {
		for _, v := range y.Variables {
			if v.Decl == v.Owner.Decl.OpenCall && walk.Invokes(v.Owner.Decl, object) {
				v.AddTo(bits)
			}
		}
	}
	return bits, nil
}
