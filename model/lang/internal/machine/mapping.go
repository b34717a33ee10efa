package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// Inclusion is what system.InclusionOf calls.
func (s *specSystem) Inclusion(ctx context.Context, property int) (*system.Inclusion, error) {
	p := s.layout.Properties[property]
	switch p.Kind {
	case system.Refines:
		abstract, err := s.abstract(ctx, p)
		if err != nil {
			return nil, err
		}
		abstract.info.Name = p.Decl.Refinement.Name
		m, err := s.mapping(ctx, p.Decl.Refinement, abstract.within(s.ctx))
		return &system.Inclusion{Other: p.Decl.Refinement.Name, Mapping: m}, err
	case system.Linearizable:
		o, err := s.object(ctx, p.Decl.Object, p.Other)
		return &system.Inclusion{Other: p.Decl.Object.Name, Object: o, ChecksCalls: true}, err
	}
	return nil, fmt.Errorf("%s compares the spec with no other system", p.Name)
}

// abstract lays out the module of a refines property. It is probed once, however often the importer is laid out.
func (s *specSystem) abstract(ctx context.Context, p instance.Property) (*specSystem, error) {
	if sizes := p.OtherSizes.Load(); sizes != nil {
		return laidOut(ctx, s.checked, p.Other, *sizes)
	}
	abstract, err := fitted(ctx, s.checked, p.Other, sizing.WherePays)
	if err == nil && ctx.Err() == nil {
		p.OtherSizes.Store(&abstract.info.Sizes)
	}
	return abstract, err
}

// A mapping is that of a refines property, compiled. Its module is released when it is collected.
type mapping struct {
	*program
	decl    *typed.Refinement
	lowered *lower.Mapping
}

func (s *specSystem) compileMapping(ctx context.Context, decl *typed.Refinement) (*mapping, error) {
	lowered, err := lower.MappingOf(s.layout.Within(ctx), decl)
	if err != nil {
		return nil, err
	}
	p := &program{specSystem: s, events: lowered.Events, summaries: summarize(lowered.Events)}
	p.module, err = wasm.Compile(ctx, lowered.Program)
	return &mapping{program: p, decl: decl, lowered: lowered}, err
}

func (s *specSystem) mapping(
	ctx context.Context, decl *typed.Refinement, abstract *specSystem,
) (*system.Mapping, error) {
	m, err := s.compileMapping(ctx, decl)
	if err != nil {
		return nil, err
	}
	y := abstract.layout
	var paths []string
	for _, mapped := range decl.Mappings {
		for _, v := range y.Copies(mapped.Var) {
			paths = append(paths, v.Path)
		}
	}
	return &system.Mapping{
		Abstract: abstract, Variables: paths, Whole: y.HidesNothing(decl),
		Reads: m.lowered.Reads, Words: m.lowered.Words(), Decode: (&mappingDecoder{mapping: m}).values,
		Observer: func() (system.Observer, error) { return m.observer() },
	}, nil
}

// An observer runs a mapping for one goroutine.
type observer struct {
	*mapping
	engine        *wasm.Engine
	edges         wasm.Edges
	statesPerCall int
}

func (m *mapping) observer() (*observer, error) {
	engine, err := m.module.Engine()
	if err != nil {
		return nil, err
	}
	return &observer{mapping: m, engine: engine, statesPerCall: engine.Capacity}, nil
}

func (o *observer) Close() { o.engine.Close() }

func (o *observer) Observe(ctx context.Context, states []uint64) ([]uint64, *system.Problem, error) {
	for {
		count := min(len(states)/o.layout.Words, o.statesPerCall)
		switch err := o.engine.Expand(ctx, states[:count*o.layout.Words], &o.edges); {
		case err == nil:
			return o.observations(count)
		case !errors.Is(err, wasm.ErrTooMuch):
			return nil, nil, err
		case count == 1:
			return nil, &tooMuch.Problems[0], nil
		}
		o.statesPerCall = count / 2
	}
}

// observations returns those of some edges, up to the first in which the mapping fails.
func (o *observer) observations(count int) ([]uint64, *system.Problem, error) {
	log := reader{o.edges.Log, o.summaries}
	for edge := 0; edge < count && len(log.Words) > 0; edge++ {
		switch notes, _ := log.take(edge); {
		case len(notes) > 0 && edge == 0:
			problem, err := o.problemIn(notes)
			return nil, problem, err
		case len(notes) > 0:
			count = edge
		}
	}
	words, stride, targets := o.lowered.Words(), o.lowered.Program.TargetWords, o.edges.Targets
	for i := 1; i < count && words < stride; i++ {
		for j := range words {
			targets[i*words+j] = targets[i*stride+j]
		}
	}
	return slices.Clip(targets[:count*words]), nil, nil
}
