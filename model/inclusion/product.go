package inclusion

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/system"
)

// Product returns a system with the same runs, in which a step that ends all hope for one of some Refines or
// Linearizable properties has a Failure of it. Every view reports those. Where the other system's run-time
// error, bound or limit leaves that open, the Failure is LimitReached, and the edge is kept.
//
// A state has the number of a set for each property, unless its mapping is whole. The sets are in
// this process's memory. Another can expand such a state only after it has loaded their system.Journal.
func Product(ctx context.Context, sys system.System, properties ...int) (system.System, error) {
	return (&product{ctx: ctx, properties: properties}).first(sys)
}

// Refuter is Product without the Failures that leave a property open. It serves to look for violations beyond
// them. That it has no Failure does not show that a property holds.
func Refuter(ctx context.Context, sys system.System, properties ...int) (system.System, error) {
	return (&product{ctx: ctx, properties: properties, onlyRefutes: true}).first(sys)
}

func (p *product) first(sys system.System) (system.System, error) {
	p, err := p.on(p.ctx, sys, sizes{})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Base returns the system that a Product was made of, or any other system as it is.
func Base(sys system.System) system.System {
	if p, is := sys.(*product); is {
		return p.base
	}
	return sys
}

type product struct {
	ctx        context.Context // bounds the methods that are given none
	base       system.System
	properties []int
	info       *system.Info
	monitors   []*monitor
	// onlyRefutes is set in a Refuter.
	onlyRefutes bool
	// hasNumbers says that a state is more than one of the base.
	hasNumbers bool
	// observerGrowths is as in sizes.
	observerGrowths int
	// The lengths of a state of the base and of the product. baseMask has the base's bits of its last word.
	baseWords, words int
	baseMask         uint64
}

// on returns the product of another layout of the base, with the sizes of the monitors if there are any.
// It shares what is known of each other system whose layout stays.
func (p *product) on(ctx context.Context, base system.System, s sizes) (*product, error) {
	info := *base.Info()
	next := &product{
		ctx: p.ctx, base: base, properties: p.properties, onlyRefutes: p.onlyRefutes,
		info: &info, observerGrowths: s.observerGrowths,
		baseWords: info.Words(), baseMask: ^uint64(0) >> (64*info.Words() - 8*info.StateBytes),
	}
	for i, property := range p.properties {
		inclusion, err := system.InclusionOf(ctx, base, property)
		if err != nil {
			return nil, err
		}
		m := &monitor{
			Inclusion: inclusion, product: next, index: i, property: property,
			numbered: map[uint64]*Set{}, observations: map[string]int{},
		}
		if !m.isWhole() {
			m.field = field{offset: 8 * uint(info.StateBytes), width: uint(narrowBits)}
		}
		if s.monitors == nil {
			m.other = newOther(inclusion, nil)
		} else if err := m.succeed(p.monitors[i], s.monitors[i]); err != nil {
			return nil, err
		}
		if !m.isWhole() {
			next.hasNumbers = true
			info.StateBytes += int(m.field.width) / 8
			part := system.StatePart{Name: "the set of states of " + m.Other, Bits: int(m.field.width)}
			info.Parts = append(slices.Clip(info.Parts), part)
		}
		next.monitors = append(next.monitors, m)
	}
	next.words, info.Sizes = info.Words(), next.sizes().flat()
	return next, nil
}

// newOther takes another layout of the abstract system, or nil.
func newOther(inclusion *system.Inclusion, resized system.System) *other {
	if inclusion.Mapping == nil {
		return &other{object: newObject(inclusion.Other, inclusion.Object)}
	}
	if resized == nil {
		resized = inclusion.Mapping.Abstract
	}
	return &other{abstract: newAbstract(inclusion.Other, resized, inclusion.Mapping)}
}

// succeed gives a monitor some sizes, and all that still holds of the tables of an earlier one.
func (m *monitor) succeed(earlier *monitor, s monitorSizes) error {
	if m.isWhole() != (s.bits == 0) {
		return errSizes
	}
	m.field.width, m.other = uint(s.bits), earlier.other
	if m.Mapping != nil && !slices.Equal(s.abstract, m.abstract.system.Info().Sizes) {
		resized, err := system.Within(m.product.ctx, m.abstract.system).Resize(s.abstract)
		m.other = newOther(m.Inclusion, resized)
		return err
	}
	if m.field.width == earlier.field.width {
		m.numbered = earlier.numbered
	}
	return nil
}

func (p *product) Info() *system.Info { return p.info }

// Within is what system.Within calls.
func (p *product) Within(ctx context.Context) system.System {
	bound := *p
	bound.ctx, bound.base = ctx, system.Within(ctx, p.base)
	return &bound
}

func (p *product) Configurations(context.Context) (*system.Space, error) {
	return nil, errors.New("a system that is compared with another has no configurations")
}

func (p *product) Resize(flat []int) (system.System, error) {
	s, err := p.parse(flat)
	if err != nil {
		return nil, err
	}
	base := p.base
	if !slices.Equal(s.base, base.Info().Sizes) {
		base, err = base.Resize(s.base)
		if err != nil {
			return nil, err
		}
	}
	resized, err := p.on(p.ctx, base, s)
	if err != nil {
		return nil, err
	}
	return resized, nil
}

// appendBase appends the base's part of each of some states.
func (p *product) appendBase(to, states []uint64) []uint64 {
	first, count := len(to), len(states)/p.words
	to = slices.Grow(to, count*p.baseWords)[:first+count*p.baseWords]
	for i := range count {
		base := to[first+i*p.baseWords:][:p.baseWords]
		for j := range base {
			base[j] = states[i*p.words+j]
		}
		base[len(base)-1] &= p.baseMask
	}
	return to
}

// baseOf returns a copy of the base's part of a state, or nil for nil.
func (p *product) baseOf(state system.State) system.State { return p.appendBase(nil, state) }

// setBase replaces the base's part of a state.
func (p *product) setBase(state, base system.State) {
	numbers := state[p.baseWords-1] &^ p.baseMask
	copy(state, base)
	state[p.baseWords-1] |= numbers
}

// beforeStart returns what stands for the source of the edges into start states.
func (p *product) beforeStart() system.State {
	state := make(system.State, p.words)
	for _, m := range p.monitors {
		if !m.isWhole() {
			m.field.flip(state, beforeStart)
		}
	}
	return state
}
