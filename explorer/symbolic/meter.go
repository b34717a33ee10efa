package symbolic

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/bdd"
)

// A meter holds the managers of one search, one after another, to its limits, and reports how far they have come.
type meter struct {
	ctx  context.Context
	pace func(Progress) (int64, error)

	manager *bdd.Manager
	vars    []bdd.Var // of a state, once they are known
	budget  *memory.Budget
	limit   int64 // bytes

	earlier int64 // the work outside this manager
	until   int64 // the manager's work at which the operation under way is to stop

	reported, encoding int64 // the work as of the last report, and the part of it that was done without vars

	states  *big.Int // the most that were counted
	countAt int64    // the work at which they are next counted
}

func newMeter(ctx context.Context, options Options) *meter {
	return &meter{ctx: ctx, pace: options.Pace, limit: options.Memory, until: math.MaxInt64, states: new(big.Int)}
}

// open makes a manager, which close must follow even after an error.
func (m *meter) open() error {
	m.budget = memory.NewBudget(0)
	if err := m.report(); err != nil {
		return err
	}
	m.manager = bdd.New(bdd.Options{Memory: m, Hook: m.hook})
	return m.manager.Err()
}

func (m *meter) close() {
	if m.manager != nil {
		m.earlier += m.manager.Work()
		m.manager.Close()
	}
	m.budget.Close()
	m.manager, m.vars, m.countAt = nil, nil, 0
}

// Grow is that of bdd.Memory. A budget cannot change its limit, so the meter keeps its own.
func (m *meter) Grow(words []uint64, length int) ([]uint64, error) {
	if err := m.fits(8 * int64(length-len(words))); err != nil {
		return nil, err
	}
	return memory.Resize(m.budget, words, length)
}

// used returns the bytes of the diagrams, and of what their encoder keeps beside them.
func (m *meter) used() int64 {
	if m.manager == nil {
		return m.budget.Used()
	}
	return m.budget.Used() + m.manager.Beside()
}

// fits returns an error if some more bytes would pass the limit.
func (m *meter) fits(more int64) error {
	if needed := m.used() + more; m.limit > 0 && needed > m.limit {
		return &memory.Error{Needed: needed}
	}
	return nil
}

// Free is that of bdd.Memory.
func (m *meter) Free(words []uint64) { memory.Free(m.budget, words) }

var errShareSpent = errors.New("the operation has had its share of the work")

func (m *meter) hook(work int64) error {
	if m.countIsDue() {
		m.found(m.manager.Found(m.vars))
	}
	if err := cmp.Or(m.report(), m.fits(0)); err != nil {
		return err
	}
	if work >= m.until {
		return errShareSpent
	}
	return nil
}

// report returns why the search must end, if it must.
func (m *meter) report() error {
	if m.ctx.Err() != nil || m.pace == nil {
		return m.ctx.Err()
	}
	progress := Progress{Work: m.earlier, States: m.states, Memory: m.used()}
	if m.manager != nil {
		progress.Work += m.manager.Work()
		progress.Nodes = int64(m.manager.Nodes())
	}
	if m.vars == nil {
		m.encoding += progress.Work - m.reported
	}
	m.reported, progress.Encoding = progress.Work, m.encoding
	var err error
	m.limit, err = m.pace(progress)
	return err
}

func (m *meter) countIsDue() bool { return m.vars != nil && m.manager.Work() >= m.countAt }

// found takes a count of some reachable states, or nil.
func (m *meter) found(states *big.Int) {
	if states == nil {
		return
	}
	if states.Cmp(m.states) > 0 {
		m.states = states
	}
	m.countAt = m.manager.Work() + m.manager.Work()/4
}

// try stops an operation once the manager's work reaches until, and reports whether it came to its end.
// The operation must not ask a system.Condition, which could remember an unfinished result.
func (m *meter) try(until int64, operation func()) bool {
	m.until = until
	operation()
	m.until = math.MaxInt64
	err := m.manager.Err()
	if err == errShareSpent {
		m.manager.Resume()
	}
	return err == nil
}
