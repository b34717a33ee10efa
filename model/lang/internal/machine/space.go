package machine

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/mc/mc/model/lang/internal/inspect"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/symbolic"
	"github.com/mc/mc/model/system"
)

// leastMemory is what inputs, or labels, may take however low the limit is, in bytes.
const leastMemory = 64 << 20

func (s *specSystem) Configurations(ctx context.Context) (*system.Space, error) {
	space, size, err := inspect.Space(s.layout.Within(ctx))
	switch {
	case err != nil:
		return nil, err
	case space == nil:
		return nil, s.outgrown(size)
	}
	p, err := s.compile(ctx, lower.Detail{Inputs: s.layout.FreeInputs(), Unbounded: true, OnlyGarbage: true})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	w, err := p.worker()
	if err != nil {
		return nil, err
	}
	digits := make([]uint64, s.layout.Words)
	for _, digit := range space.Digits {
		for bit := digit.Offset; bit < digit.Offset+digit.Width; bit++ {
			digits[bit/64] |= 1 << (bit % 64)
		}
	}
	// A base is kept in the space and in the set, and as much again is garbage.
	mostBases := max(system.Memory(ctx), leastMemory) / int64(4*(8*len(digits)+48))
	seen, failed := stateSet{}, false
	err = w.Start(ctx, func(b *system.Batch) bool {
		failed = slices.ContainsFunc(b.Failures, func(f system.Failure) bool { return f.Property < 0 })
		for base := range slices.Chunk(b.Targets, len(digits)) {
			for i := range base {
				base[i] &^= digits[i]
			}
			added := seen.add(base)
			if added {
				space.Bases = append(space.Bases, slices.Clone(base))
			}
		}
		return !failed && int64(len(seen)) <= mostBases
	})
	switch {
	case err != nil:
		return nil, err
	case failed:
		return nil, symbolic.ErrStartFails
	case int64(len(seen)) > mostBases:
		space.Bases = nil
		return space, &system.MemoryError{What: "listing the start values of the inputs"}
	case len(space.Bases) == 0:
		return nil, symbolic.ErrNoStart
	}
	return space, nil
}

// A stateSet is for the few states that sizing and inputs need.
type stateSet map[string]struct{}

func (s stateSet) add(state system.State) (added bool) {
	key, _ := binary.Append(nil, binary.LittleEndian, state)
	before := len(s)
	s[string(key)] = struct{}{}
	return len(s) > before
}
