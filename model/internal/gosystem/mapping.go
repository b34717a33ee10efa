package gosystem

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/mc/mc/model/internal/packing"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A Refinement is what a Refines property declares. It makes the mapping once the abstract model is complete.
type Refinement[S comparable] func(context.Context) (*mapping[S], error)

// A mapping is a system.Mapping without what depends on the layout of the concrete model.
type mapping[S comparable] struct {
	system.Mapping
	observe func(state *S, into []uint64)
}

// NewRefinement takes the declarations of the abstract model and its mistakes, which may both still grow.
func NewRefinement[S, A comparable](
	abstract *Declarations[A], mistakes func() error, view func(*S) A, hidden []string, at system.Position,
) Refinement[S] {
	return func(ctx context.Context) (*mapping[S], error) {
		// Its properties are ignored, and it may refine this model in turn.
		declared := *abstract
		declared.Refinements = nil
		sys, err := New(ctx, &declared, mistakes())
		if err != nil {
			return nil, err
		}
		codec, err := packing.NewCodec[A]()
		if err != nil {
			return nil, err
		}
		info := sys.Info()
		m := &mapping[S]{observe: func(state *S, into []uint64) { codec.Pack(view(state), into) }}
		m.Abstract, m.Whole, m.Words = sys, len(hidden) == 0, max(1, codec.Words())
		var paths []string
		for _, variable := range codec.Show(nil, info.Processes) {
			paths = append(paths, variable.Path(info))
		}
		m.Variables, err = without(paths, hidden)
		if err != nil {
			return nil, usercode.ErrorAt(at, "%s %v", info.Name, err)
		}
		isMapped := make([]bool, len(paths))
		for i, path := range paths {
			isMapped[i] = slices.Contains(m.Variables, path)
		}
		m.Decode = func(observation []uint64) (values []system.Value) {
			for i, variable := range codec.Show(observation, info.Processes) {
				if isMapped[i] {
					values = append(values, variable.Value)
				}
			}
			return values
		}
		return m, nil
	}
}

var index = regexp.MustCompile(`\[\d+\]`)

// without leaves out the paths that some names stand for. A name without an index stands for every process.
func without(paths, names []string) ([]string, error) {
	kept := slices.Clone(paths)
	for _, name := range names {
		isNamed := func(path string) bool { return path == name || index.ReplaceAllString(path, "") == name }
		if !slices.ContainsFunc(paths, isNamed) {
			return nil, fmt.Errorf("has no variable %q to hide; it has %q", name, paths)
		}
		kept = slices.DeleteFunc(kept, isNamed)
	}
	return kept, nil
}

func (m *model[S]) bindRefinements(ctx context.Context, declared *Declarations[S]) error {
	m.mappings = map[int]*mapping[S]{}
	var mistakes []error
	for property := range m.info.Properties {
		if refinement := declared.Refinements[property]; refinement != nil {
			bound, err := refinement(ctx)
			m.mappings[property], mistakes = bound, append(mistakes, err)
		}
	}
	return errors.Join(mistakes...)
}

// Inclusion is what system.InclusionOf calls.
func (s *goSystem[S]) Inclusion(_ context.Context, property int) (*system.Inclusion, error) {
	if object := s.objects[property]; object != nil {
		return &system.Inclusion{Other: object.Name(), Object: object}, nil
	}
	declared := s.mappings[property]
	if declared == nil {
		return nil, fmt.Errorf("property %d of %s observes nothing", property, s.info.Name)
	}
	m := declared.Mapping
	// What a Go function reads is not known.
	m.Reads = slices.Repeat([]uint64{^uint64(0)}, s.words)
	m.Observer = func() (system.Observer, error) {
		return &observer[S]{goSystem: s, mapping: declared, cells: make([]packing.Cell[S], blockSize[S]())}, nil
	}
	return &system.Inclusion{Other: m.Abstract.Info().Name, Mapping: &m}, nil
}

// An observer calls a mapping on a block of states at a time.
type observer[S comparable] struct {
	*goSystem[S]
	mapping      *mapping[S]
	runner       usercode.Runner
	cells        []packing.Cell[S]
	observations []uint64
}

func (o *observer[S]) Close() { o.runner.Close() }

func (o *observer[S]) Observe(ctx context.Context, states []uint64) ([]uint64, *system.Problem, error) {
	words, done := o.mapping.Words, 0
	size := len(states) / o.words * words
	o.observations = slices.Grow(o.observations[:0], size)[:size]
	var problem *system.Problem
	err := o.runner.Run(func() error {
		problem = usercode.Attempt(func() {
			for block := range slices.Chunk(states, len(o.cells)*o.words) {
				cells := o.cells[:len(block)/o.words]
				// The mapping gets a copy, so it does no harm if it changes that.
				clear(cells)
				packing.UnpackAll(o.packing, block, cells)
				for i := 0; i < len(cells) && ctx.Err() == nil; i++ {
					o.mapping.observe(&cells[i].State, o.observations[done*words:])
					done++
				}
			}
		})
		return ctx.Err()
	})
	if done > 0 {
		problem = nil // the next call meets it again
	}
	return o.observations[:done*words], problem, err
}
