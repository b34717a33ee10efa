package machine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symmetry"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

type program struct {
	*specSystem
	detail  lower.Detail
	module  *wasm.Module
	events  []*lower.Event
	ranking *lower.Ranking  // nil without partial-order reduction
	group   *symmetry.Group // nil without symmetry reduction
	// brief is what the loop over every edge needs of each event.
	brief []brief
	clash int // the event for two movers assigning one location

	mutex    sync.Mutex
	labels   []system.Label
	labelIDs map[string]system.LabelID // by notes
}

type brief struct {
	words int32
	kind  lower.EventKind
}

func (s *specSystem) compile(ctx context.Context, detail lower.Detail) (*program, error) {
	code, events, err := s.layout.Within(ctx).Program(detail)
	if err != nil {
		return nil, err
	}
	p := &program{specSystem: s, detail: detail, clash: len(events), labelIDs: map[string]system.LabelID{}}
	p.events = append(events, &lower.Event{Kind: lower.Clashed, Words: s.layout.TargetWords})
	for _, event := range p.events {
		p.brief = append(p.brief, brief{int32(event.Words), event.Kind})
	}
	if p.module, err = wasm.Compile(ctx, code); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *program) Worker() (system.Worker, error) {
	w, err := p.worker()
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (p *program) Reductions() system.Reductions {
	reorders := slices.ContainsFunc(p.events, func(e *lower.Event) bool { return e.Kind == lower.Private })
	return system.Reductions{Symmetry: p.group != nil, Order: reorders}
}

func (p *program) Labels() []system.Label {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.labels[:len(p.labels):len(p.labels)]
}

func (p *program) Close() { p.module.Close() }

// trialPatience is how long the trial of a reduction may outlast its context. That is
// enough for a small spec, and a check that is out of time still has a use for it.
const trialPatience = 100 * time.Millisecond

// trialContext returns the context for the runs that Open makes.
func (p *program) trialContext() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(p.ctx))
	stop := context.AfterFunc(p.ctx, func() { time.AfterFunc(trialPatience, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

// interrupted reports whether an error is for want of time or memory, not from the spec.
func interrupted(err error) bool {
	_, memory := errors.AsType[*system.MemoryError](err)
	return memory || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
