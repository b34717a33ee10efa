package packing

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A Domain is the declared range of one boolean or integer in the state.
type Domain struct {
	Offset      int // in the state, in bytes
	Least, Most int64
	At          system.Position

	leaf *leaf // set by NewDomains
}

// Name returns the path of the field.
func (d *Domain) Name() string { return d.leaf.path }

// Get returns the field's value in a state.
func (d *Domain) Get(state []byte) int64 { return NumberOf(d.leaf.in(state)) }

// Set gives the field a value in a state.
func (d *Domain) Set(state []byte, n int64) { setNumber(d.leaf.in(state), n) }

func (d *Domain) end() int { return d.Offset + int(d.leaf.typ.Size()) }

// Domains are all the declared ranges of a state. The fields that have none are inputs.
type Domains struct {
	List []Domain // in order of offset

	state       *Struct
	fixedInputs bool   // no step may change an input
	bits        []byte // for each byte, the bits that its domain uses
	ranged      []bool // for each leaf, whether it has a domain
}

// NewDomains finds the field of each domain. If fixedInputs is set, no step may
// change a field that has none.
func NewDomains(state *Struct, declared []Domain, fixedInputs bool) (*Domains, error) {
	ds := &Domains{
		List:        slices.Clone(declared),
		state:       state,
		fixedInputs: fixedInputs,
		bits:        make([]byte, 8*((len(state.leafAt)+7)/8)),
		ranged:      make([]bool, len(state.leaves)),
	}
	slices.SortStableFunc(ds.List, func(a, b Domain) int { return a.Offset - b.Offset })
	scratch := state.zero()
	for i := range ds.List {
		d := &ds.List[i]
		index := state.leafAt[d.Offset]
		if index < 0 || ds.ranged[index] {
			return nil, usercode.ErrorAt(d.At, "this field cannot have a Domain, or has one already")
		}
		d.leaf = &state.leaves[index]
		ds.ranged[index] = true
		for n := range d.Most - d.Least + 1 {
			d.Set(scratch, d.Least+n)
			for at := d.Offset; at < d.end(); at++ {
				ds.bits[at] |= scratch[at]
			}
		}
	}
	return ds, nil
}

// zero returns the bytes of a zero state, aligned as those of a Cell.
func (s *Struct) zero() []byte {
	words := make([]uint64, (len(s.leafAt)+7)/8)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

// Bits returns, for each of a Cell's bytes, the bits that the values of its domain use.
func (ds *Domains) Bits() []byte { return slices.Clone(ds.bits) }

// Inputs names the locations that have a field without a domain.
func (ds *Domains) Inputs() []string {
	var inputs []string
	for i, leaf := range ds.state.leaves {
		if !ds.ranged[i] && !slices.Contains(inputs, leaf.location) {
			inputs = append(inputs, leaf.location)
		}
	}
	return inputs
}

// watch makes Patch stop at changes that might leave a domain or alter an input.
func (ds *Domains) watch(slots []slot) {
	for i, leaf := range ds.state.leafAt {
		slots[i].watched = ds.fixedInputs && leaf >= 0 && !ds.ranged[leaf]
	}
	for _, d := range ds.List {
		for i := d.Offset; i < d.end(); i++ {
			switch s := &slots[i]; {
			case d.Least < 0 || d.Most > 0xff:
				s.watched = true
			case ds.bits[i] == 0:
				s.span = 0
			default:
				s.least = uint8(d.Least)
				s.span = uint8(d.Most - d.Least)
			}
		}
	}
}

// Check says what is wrong with the target of a step, if anything. Before is nil at the start.
func (ds *Domains) Check(before, after []byte) error {
	for i := range ds.List {
		d := &ds.List[i]
		if n := d.Get(after); n < d.Least || n > d.Most {
			return fmt.Errorf("%s is %d, outside its Domain of %d to %d", d.Name(), n, d.Least, d.Most)
		}
	}
	if !ds.fixedInputs || before == nil {
		return nil
	}
	for i, leaf := range ds.state.leafAt {
		if leaf >= 0 && !ds.ranged[leaf] && before[i] != after[i] {
			return fmt.Errorf("%s changed, so Stabilizes needs a Domain for it", ds.state.leaves[leaf].path)
		}
	}
	return nil
}

// Digit says where a domain's field lies in a packed state, and which codes it takes.
func (p *Packing) Digit(d *Domain) system.Digit {
	slots := p.slots[d.Offset:d.end()]
	digit := system.Digit{Offset: int(slots[0].offset), Count: uint64(d.Most - d.Least + 1)}
	for _, slot := range slots {
		digit.Width += p.widths[slot.index]
	}
	scratch := p.state.zero()
	for n := range d.Most - d.Least + 1 {
		d.Set(scratch, d.Least+n)
		var code uint64
		for _, slot := range slots {
			code |= uint64(scratch[slot.index]) << (slot.offset - slots[0].offset)
		}
		digit.Codes = append(digit.Codes, code)
	}
	slices.Sort(digit.Codes)
	if digit.Codes[digit.Count-1] == digit.Count-1 {
		digit.Codes = nil
	}
	return digit
}
