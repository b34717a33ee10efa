package ltl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/properties/internal/fair"
)

// ErrTooLarge is the error for a formula whose automaton is past the limits.
var ErrTooLarge = errors.New("the formula needs too large an automaton; split it into several properties")

// The limits on an automaton: the ways to go on from one state on one symbol,
// and the moves in all.
const (
	maxBranches = 1 << 12
	maxMoves    = 1 << 23
)

// An automaton is a generalized Büchi automaton, built by the tableau method over
// just those symbols that occur. A symbol is a valuation of the plain parts of
// the formula. A state is what is left to do once a symbol has been read.
type automaton struct {
	// moves[state][symbol] are the next states. State 0 has read nothing.
	moves [][][]uint32
	// mayEnd[state][symbol] says that a run which ends on that symbol is accepted.
	mayEnd [][]bool
	// Each eventuality must, again and again, not be among those postponed.
	postponed     [][]bool
	eventualities int
}

// Obligations are a set of temporal subformulas: bit 2i says that the rest of the run
// must satisfy subformula i, and bit 2i+1 that it is an eventuality put off.
type obligations = bitset.Set

type tableau struct {
	ctx      context.Context
	lease    *fair.Lease
	temporal []*node
	index    map[*node]uint32
	holds    func(plain *node, symbol int) bool
	known    map[reading][]obligations
	err      error
}

type reading struct {
	*node
	symbol int
}

// walk calls visit once on each temporal subformula and each greatest plain one.
func walk(n *node, seen map[*node]bool, visit func(*node)) {
	if seen[n] {
		return
	}
	seen[n] = true
	visit(n)
	if !n.plain {
		for _, arg := range n.args {
			walk(arg, seen, visit)
		}
	}
}

func newAutomaton(ctx context.Context, lease *fair.Lease, root *node, symbols int,
	holds func(*node, int) bool,
) (*automaton, error) {
	t := tableau{ctx: ctx, lease: lease, index: map[*node]uint32{}, holds: holds, known: map[reading][]obligations{}}
	var eventualities []uint32
	walk(root, map[*node]bool{}, func(n *node) {
		if n == root || n.op >= until {
			t.index[n] = uint32(len(t.temporal))
			t.temporal = append(t.temporal, n)
		}
		if n.op == until || n.op == ends {
			eventualities = append(eventualities, t.index[n])
		}
	})
	a := &automaton{eventualities: len(eventualities)}
	states := t.carry(root, false)
	ids := map[string]uint32{fmt.Sprint(states[0]): 0}
	for i, size := 0, 0; i < len(states); i++ {
		t.charge(symbols*sliceBytes + len(eventualities))
		if t.err != nil {
			return nil, t.err
		}
		moves := make([][]uint32, symbols)
		mayEnd := make([]bool, symbols)
		postponed := make([]bool, len(eventualities))
		for j, eventuality := range eventualities {
			postponed[j] = states[i].Has(2*eventuality + 1)
		}
		for symbol := range symbols {
			branches := t.done()
			mayEnd[symbol] = true
			for bit := range states[i].All() {
				if n := t.temporal[bit/2]; bit%2 == 0 {
					branches = t.both(branches, t.read(n, symbol))
					mayEnd[symbol] = mayEnd[symbol] && t.atEnd(n, symbol)
				}
			}
			size += 1 + len(branches)
			if size > maxMoves {
				return nil, ErrTooLarge
			}
			t.charge(8 * len(branches))
			if t.err != nil {
				return nil, t.err
			}
			for _, next := range branches {
				key := fmt.Sprint(next)
				if _, known := ids[key]; !known {
					ids[key] = uint32(len(states))
					states = append(states, next)
					t.charge(entryBytes + len(key) + 8*len(next))
				}
				moves[symbol] = append(moves[symbol], ids[key])
			}
		}
		a.moves = append(a.moves, moves)
		a.mayEnd = append(a.mayEnd, mayEnd)
		a.postponed = append(a.postponed, postponed)
	}
	return a, t.err
}

// About what a slice and an entry of a map take, apart from their contents.
const sliceBytes, entryBytes = 32, 128

// charge charges memory that stays in use, and looks at the context.
func (t *tableau) charge(bytes int) {
	t.err = cmp.Or(t.err, t.ctx.Err(), t.lease.Add(bytes))
}

// done is the one branch that leaves nothing to do.
func (t *tableau) done() []obligations { return []obligations{bitset.New(2 * len(t.temporal))} }

// carry is the one branch that leaves n to the rest of the run.
func (t *tableau) carry(n *node, postponed bool) []obligations {
	branches := t.done()
	branches[0].Add(2 * t.index[n])
	if postponed {
		branches[0].Add(2*t.index[n] + 1)
	}
	return branches
}

// read returns the least sets of obligations that satisfy n after a symbol.
func (t *tableau) read(n *node, symbol int) []obligations {
	branches, known := t.known[reading{n, symbol}]
	if known || t.err != nil {
		return branches
	}
	switch {
	case n.plain:
		if t.holds(n, symbol) {
			branches = t.done()
		}
	case n.op == and:
		branches = t.done()
		for _, arg := range n.args {
			branches = t.both(branches, t.read(arg, symbol))
		}
	case n.op == or:
		for _, arg := range n.args {
			branches = t.either(branches, t.read(arg, symbol))
		}
	case n.op == until:
		branches = t.either(t.read(n.args[1], symbol), t.both(t.read(n.args[0], symbol), t.carry(n, true)))
	case n.op == release:
		branches = t.both(t.read(n.args[1], symbol), t.either(t.read(n.args[0], symbol), t.carry(n, false)))
	default:
		// No step brings an end nearer, so an infinite run postpones it for ever.
		branches = t.carry(n, n.op == ends)
	}
	t.known[reading{n, symbol}] = branches
	t.charge(entryBytes + len(branches)*(sliceBytes+len(t.temporal)/4))
	return branches
}

// atEnd reports whether n is true of a run that has ended on a symbol.
func (t *tableau) atEnd(n *node, symbol int) bool {
	switch {
	case n.plain:
		return t.holds(n, symbol)
	case n.op == and:
		return !slices.ContainsFunc(n.args, func(arg *node) bool { return !t.atEnd(arg, symbol) })
	case n.op == or:
		return slices.ContainsFunc(n.args, func(arg *node) bool { return t.atEnd(arg, symbol) })
	case n.op == until, n.op == release:
		return t.atEnd(n.args[1], symbol)
	}
	return n.op == ends
}

func (t *tableau) either(a, b []obligations) []obligations {
	branches := slices.Clone(a)
	for _, branch := range b {
		branches = t.offer(branches, branch)
	}
	return branches
}

func (t *tableau) both(a, b []obligations) []obligations {
	var branches []obligations
	for _, x := range a {
		for _, y := range b {
			if t.err != nil {
				return nil
			}
			branch := slices.Clone(x)
			branch.Union(y)
			branches = t.offer(branches, branch)
		}
	}
	return branches
}

// offer adds a branch, and keeps only those that ask no more than another does.
func (t *tableau) offer(branches []obligations, branch obligations) []obligations {
	if len(branches) > maxBranches {
		t.err = cmp.Or(t.err, ErrTooLarge)
	}
	t.err = cmp.Or(t.err, t.ctx.Err())
	if t.err != nil || slices.ContainsFunc(branches, branch.Contains) {
		return branches
	}
	return append(slices.DeleteFunc(branches, func(other obligations) bool { return other.Contains(branch) }), branch)
}
