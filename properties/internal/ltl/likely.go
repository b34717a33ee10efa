package ltl

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/fair"
)

// WithChance returns a checker whose Counterexample finds a violation only if some fair scheduler
// gives violations a positive probability. The run that it returns ends, or loops in an end
// component where almost all runs can be made to violate the formula. It fails with cost.ErrDrift
// if the only such components may be unfair. The labels must have picks.
func (c *Checker) WithChance() *Checker {
	likely := *c
	likely.byChance = true
	return &likely
}

// An automaton may have to guess how a run goes on, and no scheduler can guess the draws. So after
// Courcoubetis and Yannakakis, it may guess only for a while, which has a positive probability of
// being right. It then commits to one of its states, and follows all runs from there at once.

// A commitment is a state of the automaton that no longer guesses.
type commitment struct {
	// reached has the states of all the runs, and met those of the runs that have met the eventuality
	// whose turn it is. Once they all have, the commitment is accepting and the next turn begins.
	reached, met []uint32
	turn         int
	accepting    bool
}

// The eventualities of a limit-deterministic automaton.
const (
	accepts = iota
	commits
)

// limitDeterministic returns an automaton for the same runs. It has this one's states, none of which
// accepts an endless run, and then the commitments, each with at most one move for a symbol.
func (a *automaton) limitDeterministic(ctx context.Context, lease *fair.Lease) (*automaton, error) {
	guessing, symbols := len(a.moves), len(a.moves[0])
	result := &automaton{eventualities: 2}
	var commitments []commitment
	ids, size := map[string]uint32{}, 0
	idOf := func(c commitment) uint32 {
		key := fmt.Sprint(c)
		if _, known := ids[key]; !known {
			ids[key] = uint32(guessing + len(commitments))
			commitments = append(commitments, c)
		}
		return ids[key]
	}
	neverEnds := make([]bool, symbols)
	for state := 0; state < guessing+len(commitments); state++ {
		moves, before := make([][]uint32, symbols), size
		if state < guessing {
			for symbol, targets := range a.moves[state] {
				for _, next := range targets {
					moves[symbol] = append(moves[symbol], next, idOf(commitment{reached: []uint32{next}}))
				}
				size += 1 + 2*len(targets)
			}
			result.mayEnd = append(result.mayEnd, a.mayEnd[state])
			result.postponed = append(result.postponed, []bool{accepts: true, commits: true})
		} else {
			c := commitments[state-guessing]
			for symbol := range symbols {
				next := a.advance(c, symbol)
				if len(next.reached) > 0 {
					moves[symbol] = []uint32{idOf(next)}
				}
				size += 1 + len(next.reached)
			}
			result.mayEnd = append(result.mayEnd, neverEnds)
			result.postponed = append(result.postponed, []bool{accepts: !c.accepting, commits: false})
		}
		result.moves = append(result.moves, moves)
		if size > maxMoves {
			return nil, ErrTooLarge
		}
		if err := cmp.Or(ctx.Err(), lease.Add(2*entryBytes+(size-before)*sliceBytes)); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// advance is the breakpoint construction of Miyano and Hayashi.
func (a *automaton) advance(c commitment, symbol int) commitment {
	next := commitment{reached: a.successors(nil, c.reached, symbol), turn: c.turn}
	meeting := slices.DeleteFunc(slices.Clone(next.reached), func(state uint32) bool {
		return a.eventualities > 0 && a.postponed[state][c.turn]
	})
	next.met = a.successors(meeting, c.met, symbol)
	if len(next.met) == len(next.reached) {
		next.met = nil
		next.turn = (c.turn + 1) % max(a.eventualities, 1)
		next.accepting = true
	}
	return next
}

// successors adds to a set those of some states, and sorts it.
func (a *automaton) successors(set, states []uint32, symbol int) []uint32 {
	for _, state := range states {
		set = append(set, a.moves[state][symbol]...)
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// searchLikely looks, in the product with a limit-deterministic automaton, for an accepted run that
// ends, or for a fair end component with an accepting state. A committed state has the edges of the
// graph's own, one for one, so its draws are the same.
func (c *Checker) searchLikely(ctx, traceCtx context.Context, product *fair.Graph) (lasso *fair.Lasso, err error) {
	committed := product.WhereAtom(system.AtomID(1 + commits))
	searchInside := func(inside *fair.Graph, members, doubtful bitset.Set) error {
		ends := product.Finals()
		members.Union(ends)
		accepting := product.WhereAtom(system.AtomID(1 + accepts))
		pattern := fair.Pattern{Trigger: members, Stay: members, Visits: []bitset.Set{accepting}, Ends: ends}
		lasso, err = search(ctx, traceCtx, inside, pattern)
		doubtful.Intersect(accepting)
		if lasso == nil && err == nil && doubtful.Len() > 0 {
			return cost.ErrDrift
		}
		return err
	}
	err = cost.WithEndComponents(ctx, product, c.labels, committed, searchInside)
	return lasso, err
}
