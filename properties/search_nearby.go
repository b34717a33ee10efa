package properties

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bfs"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// The effort spent on a graph that could not be finished: how many of the states nearest
// the start are looked at, and the time that this may take after a timeout.
const (
	nearbyStates = 1 << 16
	nearbyGrace  = 400 * time.Millisecond
)

// A nearbySearch looks for violations among the states nearest the start. A fair lasso
// there is one of the whole system, however large that is. Finding none shows nothing.
type nearbySearch struct{ *session }

// refute looks at no more than limit states, for the properties whose decider is a refuter.
func (s nearbySearch) refute(list []*property, program system.Program, limit int64) error {
	list, _ = partition(list, func(p *property) bool {
		_, can := p.decider.(refuter)
		return can
	})
	stop := s.ledger.report.Stopped
	if len(list) == 0 || limit == 0 || stop == Interrupted {
		return nil
	}
	ctx := s.ctx
	if stop == OutOfTime {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(s.retracer.Context, nearbyGrace)
		defer cancel()
	}
	limit = min(limit, nearbyStates, s.statesOnHeap())
	err := s.refuteWithin(ctx, list, program, int(limit))
	if memory.Shortage(err) != nil || ctx.Err() != nil {
		return nil
	}
	return err
}

func (s nearbySearch) refuteWithin(ctx context.Context, list []*property, program system.Program, limit int) error {
	nearby, err := newNearbyProgram(ctx, s.info, program, limit)
	if err != nil {
		return err
	}
	g, err := fair.Build(ctx, s.info, nearby, s.resources(), 0)
	if err != nil {
		return err
	}
	defer g.Close()
	part := newLabelledGraph(s.session, g, g.Labels())
	for _, p := range list {
		result, err := p.decider.(refuter).refute(ctx, s.session, part, p)
		switch {
		case errors.Is(err, system.ErrEpochRange):
			s.ledger.pastEpochRange(p.id)
		case err != nil:
			return err
		case result.Verdict == Violated:
			result.Trace.MaybeNotShortest = true
			s.ledger.set(p.id, result)
		}
	}
	return nil
}

// A nearbyProgram is a program in which only the states nearest the start have edges.
// The others are not final either, so that no run goes through them.
type nearbyProgram struct {
	system.Program
	info   *system.Info
	states *bfs.Queue
	// sound has those of the states that were expanded without an error. The others lack
	// an edge or an atom, and so are treated like distant ones.
	sound bitset.Set
}

func newNearbyProgram(
	ctx context.Context, info *system.Info, program system.Program, limit int,
) (*nearbyProgram, error) {
	worker, err := program.Worker()
	if err != nil {
		return nil, err
	}
	p := &nearbyProgram{program, info, bfs.NewQueue(info.Words(), limit), bitset.New(limit)}
	err = worker.Start(ctx, func(batch *system.Batch) bool {
		p.states.AddTargets(batch)
		return !p.states.Full()
	})
	if err != nil {
		return nil, err
	}
	isError := func(f system.Failure) bool { return f.Property < 0 }
	for id, state := range p.states.All() {
		if ctx.Err() != nil {
			break
		}
		batch, err := worker.Expand(ctx, state)
		if isOutgrown(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(batch.Failures, isError) {
			p.sound.Add(uint32(id))
			p.states.AddTargets(batch)
		}
	}
	return p, ctx.Err()
}

func (p *nearbyProgram) hasEdges(state system.State) bool {
	id := p.states.Find(state)
	return id >= 0 && p.sound.Has(uint32(id))
}

func (p *nearbyProgram) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	return nearbyWorker{worker, p}, err
}

type nearbyWorker struct {
	system.Worker
	program *nearbyProgram
}

// Expand takes the longest prefix in which all states have edges, or none has.
func (w nearbyWorker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	info := w.program.info
	words := info.Words()
	hasEdges := w.program.hasEdges(states[:words])
	n := 1
	for n*words < len(states) && w.program.hasEdges(states[n*words:][:words]) == hasEdges {
		n++
	}
	if hasEdges {
		return w.Worker.Expand(ctx, states[:n*words])
	}
	return withoutEdges(info, n), nil
}

// withoutEdges returns the batch of n states that have no edges, and are not final.
func withoutEdges(info *system.Info, n int) *system.Batch {
	return &system.Batch{
		Ends: make([]uint32, n), Status: make([]system.Status, n), Atoms: make([]uint64, n*info.AtomWords()),
	}
}
