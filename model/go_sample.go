package model

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/model/system"
)

// The sample is small beside any search whose memory matters.
const sampleEdges = 1 << 14

// observed is what a sample shows of a model.
type observed struct {
	bits []byte          // seen in each byte
	sent map[string]bool // the kinds of message
}

// A sampler dives through some states of a model, laid out so that all fit.
type sampler[S comparable] struct {
	*goWorker[S]
	random *rand.Rand
	observed
	known map[string]bool
	open  []system.State
	edges int
}

// sample takes every step twice, which catches most code that is not
// deterministic before it can spoil a verdict.
func (m *goModel[S]) sample(ctx context.Context) (observed, error) {
	sys := m.laidOut(m.shape.fullWidths())
	s := &sampler[S]{
		goWorker: sys.worker(&goProgram[S]{goSystem: sys}),
		random:   rand.New(rand.NewPCG(1, 1)),
		observed: observed{bits: slices.Clone(m.domainBits), sent: map[string]bool{}},
		known:    map[string]bool{},
	}
	s.careful, s.central = true, true // a joint step writes nothing that its moves do not
	err := isolate(func() error { return s.dive(ctx) })
	return s.observed, err
}

func (s *sampler[S]) dive(ctx context.Context) error {
	if err := s.start(ctx, func() bool { s.meet(ctx, func(*branch) float64 { return 0 }); return false }); err != nil {
		return err
	}
	for len(s.open) > 0 && s.edges < sampleEdges {
		// Each dive favours some processes, so that the others' queues fill.
		favour, noise := make([]float64, len(s.about.Processes)+1), s.random.Float64()/2
		for i := range favour {
			favour[i] = s.random.Float64()
		}
		rank := func(b *branch) float64 { return favour[s.ruleOf(b).mover.Process+1] + noise*s.random.Float64() }
		first := s.random.IntN(1 + s.random.IntN(min(len(s.open), 64)))
		for next := first; next >= 0 && s.edges < sampleEdges; next = s.meet(ctx, rank) {
			if err := ctx.Err(); err != nil {
				return err
			}
			state, last := s.open[next], len(s.open)-1
			s.open[next], s.open = s.open[last], s.open[:last]
			if err := s.compareExpansions(ctx, state, 2); err != nil {
				return err
			}
		}
	}
	return s.err
}

// meet notes the current branches' targets. It returns the index in open of the
// new one that ranks highest, or -1.
func (s *sampler[S]) meet(ctx context.Context, rank func(*branch) float64) int {
	best, bestRank := -1, -1.0
	s.edges += len(s.branches) + 1
	for i := 0; i < len(s.branches) && !s.interrupted(ctx); i++ {
		b := &s.branches[i]
		for _, message := range b.sends {
			s.sent[message.kind] = true
		}
		if b.problem != nil {
			continue
		}
		s.unpackNext(s.target(b))
		key := string(s.next.bytes())
		for at := range len(key) {
			s.bits[at] |= key[at]
		}
		if inside, _ := s.within(s.target(b)); inside && !s.known[key] {
			s.known[key], s.open = true, append(s.open, slices.Clone(s.target(b)))
			if r := rank(b); r > bestRank {
				best, bestRank = len(s.open)-1, r
			}
		}
	}
	return best
}
