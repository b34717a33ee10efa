package machine

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/system"
)

// SizesFor is that of system.Widener. It probes from the states, in ever roomier layouts until their runs fit.
func (p *program) SizesFor(ctx context.Context, states []uint64) ([]int, error) {
	size, err := p.outgrownBy(ctx, states[:p.layout.Words])
	if err != nil {
		return nil, err
	}
	table := p.layout.Sizes
	marks, last := make([]int64, table.Len()), measurement{}
	roomy, err := p.roomier(ctx, sizing.WherePays, size, table.ProbeSizes(size))
	for attempt := 1; err == nil; attempt++ {
		last, err = roomy.measureFrom(ctx, p.layout, states)
		for i, mark := range last.marks {
			marks[i] = max(marks[i], mark)
		}
		// Any other error ends the probe. The search will meet it too, or does not need to.
		tooSmall, again := errors.AsType[outgrown](err)
		if !again {
			break
		}
		sizes := roomy.layout.Sizes
		marks[tooSmall.size] = max(marks[tooSmall.size], sizes.Past(tooSmall.size))
		if attempt == probeAttempts || sizes.IsLarge(tooSmall.size) {
			break
		}
		roomy, err = roomy.roomier(ctx, sizing.WherePays, tooSmall.size, sizes.Roomier(tooSmall.size))
	}
	if interrupted(err) {
		// Half a probe would give other sizes, and so another trace.
		return nil, err
	}
	return table.Relearnt(table.Grown(size, marks, last.steady), size, last.seen), nil
}

// outgrownBy returns the size that is too small for the successors of a state.
func (p *program) outgrownBy(ctx context.Context, state system.State) (int, error) {
	w, err := p.worker()
	if err != nil {
		return 0, err
	}
	defer w.engine.Close()
	_, err = w.Expand(ctx, state)
	if tooSmall, is := errors.AsType[outgrown](err); is {
		return tooSmall.size, nil
	}
	return 0, cmp.Or(err, errors.New("the state does not outgrow its layout"))
}

// measureFrom is measure for some states of a narrower layout.
func (s *specSystem) measureFrom(ctx context.Context, from *layout.Layout, states []uint64) (measurement, error) {
	starts, err := translateOnce(ctx, from, s.layout, states)
	if err != nil {
		return measurement{}, err
	}
	return s.measure(ctx, sizing.WherePays, starts)
}

// Widen is that of system.Widener.
func (p *program) Widen(ctx context.Context, sizes []int) (*system.Widening, error) {
	s, err := p.resized(p.ctx, sizes)
	if err != nil {
		return nil, err
	}
	view := p.view
	view.Reduce.Order = p.Reductions().Order
	opened, err := s.Open(view)
	if err != nil {
		return nil, err
	}
	wider := &widenedProgram{program: opened.(*program)}
	from := p.layout
	compile := sync.OnceValue(func() (err error) {
		wider.translation, err = compileTranslation(ctx, from, s.layout)
		return err
	})
	translator := func() (system.Translator, error) {
		if err := compile(); err != nil {
			return nil, err
		}
		return wider.translation.translator()
	}
	return &system.Widening{System: s, Program: wider, Translator: translator, StartAgain: !wider.continues(p)}, nil
}

// A widenedProgram is one that a search has moved to.
type widenedProgram struct {
	*program
	translation *translation // nil until a translator is wanted
}

func (p *widenedProgram) Close() {
	p.program.Close()
	if p.translation != nil {
		p.translation.module.Close()
	}
}

// continues reports whether the program can go on with the search that a narrower one began.
func (p *program) continues(narrower *program) bool {
	// Partial-order reduction reads independence off the code, from which a narrow layout has folded
	// what cannot happen in it. So it may have put off a move that a wider value depends on.
	if p.Reductions() != narrower.Reductions() || p.Reductions().Order {
		return false
	}
	if !p.layout.LeftOut.Equal(narrower.layout.LeftOut) {
		return false
	}
	// An unordered link is sorted by code, and its messages are received in that order.
	for i, k := range p.layout.Links {
		if p.layout.Assumptions.Network.Unordered && !k.Slot.KeepsOrder(narrower.layout.Links[i].Slot) {
			return false
		}
	}
	return true
}
