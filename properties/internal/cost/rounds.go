package cost

import (
	"context"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/fair"
)

// A RoundRule says how steps make up rounds.
type RoundRule struct{ lockStep bool }

// RoundRuleOf returns that of a system.
func RoundRuleOf(info *system.Info) RoundRule { return RoundRule{info.Assumptions.LockStep()} }

// Counts reports whether a move is part of a round. In lock step, a restart comes between two rounds,
// and a round goes by even if all that happens is that a process which is down misses its messages.
func (r RoundRule) Counts(mover system.Mover) bool {
	if r.lockStep && mover.Kind == system.Misses {
		return true
	}
	return moves(mover) && (!r.lockStep || mover.Kind != system.Restarts)
}

// Waits reports whether a round lasts until each process that was enabled at its start has moved or
// been disabled. In lock step it is a single step, however long a process that is down takes to restart.
func (r RoundRule) Waits() bool { return !r.lockStep }

// rounds remembers the processes that the current round still waits for. When it
// waits for none, the next step begins a round, and pays for it.
type rounds struct {
	graph     *fair.Graph
	processes int
	words     int
	// Sets of processes, laid out as in a product's state.
	movers  []uint64 // for each label
	enabled []uint64 // for each state
}

func (c *pricedGraph) newRounds(ctx context.Context) (*rounds, error) {
	r := &rounds{graph: c.base, processes: len(c.input.System.Info().Processes) + 1}
	r.words = len(bitset.New(counterBit + r.processes))
	r.movers = make([]uint64, len(c.labels)*r.words)
	enables := make([]uint64, len(r.movers))
	rule := RoundRuleOf(c.input.System.Info())
	for i, label := range c.labels {
		for _, mover := range label.Movers {
			if bit := uint32(counterBit + mover.Process - system.TopLevel); rule.Counts(mover) {
				r.at(r.movers, i).Add(bit)
				if !mover.Optional && rule.Waits() {
					r.at(enables, i).Add(bit)
				}
			}
		}
	}
	var err error
	r.enabled, err = array[uint64](c, c.Len()*r.words)
	if err != nil {
		return nil, err
	}
	for state := range c.Len() {
		if err := stopped(ctx, state); err != nil {
			return nil, err
		}
		first, end := c.Edges(explorer.ID(state))
		for edge := first; edge < end; edge++ {
			r.at(r.enabled, state).Union(r.at(enables, int(c.Label(edge))))
		}
		if c.input.Renamed && r.mayLeavePending(explorer.ID(state)) {
			return nil, ErrLongRounds
		}
	}
	return r, nil
}

// mayLeavePending reports whether some step from a state begins a round without moving all who are enabled.
func (r *rounds) mayLeavePending(state explorer.ID) bool {
	first, end := r.graph.Edges(state)
	for edge := first; edge < end; edge++ {
		movers := r.at(r.movers, int(r.graph.Label(edge)))
		for i, enabled := range r.at(r.enabled, int(state)) {
			if enabled&^movers[i] != 0 && !isBlank(movers) {
				return true
			}
		}
	}
	return false
}

func (r *rounds) at(sets []uint64, i int) bitset.Set { return sets[i*r.words:][:r.words] }

func (r *rounds) bits() int             { return r.processes }
func (r *rounds) begin(bitset.Set) bool { return false }

func (r *rounds) step(source bitset.Set, edge int, target bitset.Set, goal bool) bool {
	movers := r.at(r.movers, int(r.graph.Label(edge)))
	pending, begins := source, isBlank(source) && !isBlank(movers)
	if begins {
		pending = r.at(r.enabled, int(explorer.ID(source[0])))
	}
	if !goal {
		for i, enabled := range r.at(r.enabled, int(target[0])) {
			target[i] |= pending[i] &^ movers[i] & enabled
		}
	}
	return begins
}

// isBlank reports whether none of a counter's bits is set.
func isBlank(state bitset.Set) bool {
	all := state[0] >> counterBit
	for _, word := range state[1:] {
		all |= word
	}
	return all == 0
}
