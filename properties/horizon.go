package properties

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
	"github.com/mc/mc/properties/internal/ltl"
)

// The effort spent on a graph that could not be finished: the states nearest the
// start that are looked at, and the time that this may take after a timeout.
const (
	horizonStates = 1 << 16
	horizonGrace  = 400 * time.Millisecond
)

// refuteNearby looks for violations of temporal claims among the states nearest the
// start, at most limit of them. A fair lasso there is one of the whole system,
// however large that is. Finding none shows nothing.
func (c *checker) refuteNearby(claims []int, program system.Program, limit int64) error {
	claims = slices.DeleteFunc(slices.Clone(claims), func(claim int) bool { return c.info.Properties[claim].Kind != system.Temporal })
	if len(claims) == 0 || limit == 0 || c.report.Stopped == Interrupted {
		return nil
	}
	ctx := c.ctx
	if c.report.Stopped == OutOfTime {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(c.lasting, horizonGrace)
		defer cancel()
	}
	// A near state lies on the heap twice, and as much again is garbage.
	limit = min(limit, horizonStates, c.options.Memory/int64(4*8*c.info.Words()+128))
	err := c.refuteWithin(ctx, claims, &horizon{Program: program, info: c.info, near: map[string]bool{}}, int(limit))
	if memory.Shortage(err) != nil || ctx.Err() != nil {
		return nil
	}
	return err
}

func (c *checker) refuteWithin(ctx context.Context, claims []int, h *horizon, limit int) error {
	if err := h.widen(ctx, limit); err != nil {
		return err
	}
	g, err := fair.Build(ctx, c.info, h, c.means(), 0)
	if err != nil {
		return err
	}
	defer g.Close()
	logic := ltl.NewChecker(g, g.Labels(), c.means())
	for _, claim := range claims {
		result, err := c.judgeTemporal(ctx, claim, g, logic)
		if errors.Is(err, system.ErrEpochRange) {
			c.results[claim] = c.pastEpochRange(claim)
		} else if err != nil && !errors.Is(err, ltl.ErrTooLarge) {
			return err
		}
		if result.Verdict == Violated {
			result.Trace.MaybeNotShortest = true
			c.results[claim] = result
		}
	}
	return nil
}

// A horizon is a program in which only the near states have edges. The others are
// not final either, so that no run goes through them.
type horizon struct {
	system.Program
	info *system.Info
	near map[string]bool
}

func stateKey(state system.State) string {
	key := make([]byte, 0, 8*len(state))
	for _, word := range state {
		key = binary.LittleEndian.AppendUint64(key, word)
	}
	return string(key)
}

// widen visits up to limit states, breadth first. Those with a failure are not
// near, since they lack an edge or an atom.
func (h *horizon) widen(ctx context.Context, limit int) error {
	worker, err := h.Program.Worker()
	if err != nil {
		return err
	}
	words := h.info.Words()
	var queue []uint64
	meet := func(batch *system.Batch) bool {
		for state := range slices.Chunk(batch.Targets, words) {
			if _, met := h.near[stateKey(state)]; !met && len(h.near) < limit {
				h.near[stateKey(state)], queue = false, append(queue, state...)
			}
		}
		return len(h.near) < limit
	}
	if err := worker.Start(ctx, meet); err != nil {
		return err
	}
	for ; len(queue) > 0 && ctx.Err() == nil; queue = queue[words:] {
		batch, err := worker.Expand(ctx, queue[:words])
		if _, outgrown := errors.AsType[*system.Outgrown](err); outgrown {
			continue
		}
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(batch.Failures, func(f system.Failure) bool { return f.Property < 0 }) {
			h.near[stateKey(queue[:words])] = true
			meet(batch)
		}
	}
	return ctx.Err()
}

func (h *horizon) Worker() (system.Worker, error) {
	worker, err := h.Program.Worker()
	return horizonWorker{worker, h.info, h.near}, err
}

type horizonWorker struct {
	system.Worker
	info *system.Info
	near map[string]bool
}

func (w horizonWorker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	words := w.info.Words()
	near, n := w.near[stateKey(states[:words])], 1
	for n*words < len(states) && w.near[stateKey(states[n*words:][:words])] == near {
		n++
	}
	if near {
		return w.Worker.Expand(ctx, states[:n*words])
	}
	return &system.Batch{Ends: make([]uint32, n), Status: make([]system.Status, n), Atoms: make([]uint64, n*w.info.AtomWords())}, nil
}
