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

// The limits on an automaton: the ways to go on from one state on one letter,
// and the moves in all.
const (
	maxBranches = 1 << 12
	maxMoves    = 1 << 23
)

// An automaton is a generalized Büchi automaton, built by the tableau method over
// just those letters that occur. A letter is a valuation of the plain parts of
// the formula. A state is what is left to do once a letter has been read.
type automaton struct {
	// moves[state][letter] are the next states. State 0 has read nothing.
	moves [][][]uint32
	// rests[state][letter] says that repeating the letter for ever does what is left.
	rests [][]bool
	// Each eventuality must, again and again, not be among those postponed.
	postponed     [][]bool
	eventualities int
}

// Duties are a set of temporal subformulas: bit 2i says that the rest of the run
// must satisfy subformula i, and bit 2i+1 that it is an eventuality put off.
type duties = bitset.Set

type tableau struct {
	ctx      context.Context
	lease    *fair.Lease
	temporal []*node
	index    map[*node]uint32
	holds    func(plain *node, letter int) bool
	known    map[reading][]duties
	err      error
}

type reading struct {
	*node
	letter int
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

func newAutomaton(ctx context.Context, lease *fair.Lease, root *node, letters int,
	holds func(*node, int) bool,
) (*automaton, error) {
	t := tableau{ctx: ctx, lease: lease, index: map[*node]uint32{}, holds: holds, known: map[reading][]duties{}}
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
		t.spend(letters*sliceBytes + len(eventualities))
		if t.err != nil {
			return nil, t.err
		}
		moves, rests, postponed := make([][]uint32, letters), make([]bool, letters), make([]bool, len(eventualities))
		for j, eventuality := range eventualities {
			postponed[j] = states[i].Has(2*eventuality + 1)
		}
		for letter := range letters {
			branches := t.done()
			rests[letter] = true
			for bit := range states[i].All() {
				if n := t.temporal[bit/2]; bit%2 == 0 {
					branches = t.both(branches, t.read(n, letter))
					rests[letter] = rests[letter] && t.atRest(n, letter)
				}
			}
			if size += 1 + len(branches); size > maxMoves {
				return nil, ErrTooLarge
			}
			t.spend(8 * len(branches))
			if t.err != nil {
				return nil, t.err
			}
			for _, next := range branches {
				key := fmt.Sprint(next)
				if _, known := ids[key]; !known {
					ids[key] = uint32(len(states))
					states = append(states, next)
					t.spend(entryBytes + len(key) + 8*len(next))
				}
				moves[letter] = append(moves[letter], ids[key])
			}
		}
		a.moves, a.rests, a.postponed = append(a.moves, moves), append(a.rests, rests), append(a.postponed, postponed)
	}
	return a, t.err
}

// About what a slice and an entry of a map take, apart from their contents.
const sliceBytes, entryBytes = 32, 128

// spend charges memory that stays in use, and looks at the context.
func (t *tableau) spend(bytes int) {
	t.err = cmp.Or(t.err, t.ctx.Err(), t.lease.Add(bytes))
}

// done is the one branch that leaves nothing to do.
func (t *tableau) done() []duties { return []duties{bitset.New(2 * len(t.temporal))} }

// carry is the one branch that leaves n to the rest of the run.
func (t *tableau) carry(n *node, postponed bool) []duties {
	branches := t.done()
	branches[0].Add(2 * t.index[n])
	if postponed {
		branches[0].Add(2*t.index[n] + 1)
	}
	return branches
}

// read returns the least sets of duties that satisfy n after a letter.
func (t *tableau) read(n *node, letter int) []duties {
	branches, known := t.known[reading{n, letter}]
	if known || t.err != nil {
		return branches
	}
	switch {
	case n.plain:
		if t.holds(n, letter) {
			branches = t.done()
		}
	case n.op == and:
		branches = t.done()
		for _, arg := range n.args {
			branches = t.both(branches, t.read(arg, letter))
		}
	case n.op == or:
		for _, arg := range n.args {
			branches = t.either(branches, t.read(arg, letter))
		}
	case n.op == until:
		branches = t.either(t.read(n.args[1], letter), t.both(t.read(n.args[0], letter), t.carry(n, true)))
	case n.op == release:
		branches = t.both(t.read(n.args[1], letter), t.either(t.read(n.args[0], letter), t.carry(n, false)))
	default:
		// No step brings an end nearer, so an infinite run postpones it for ever.
		branches = t.carry(n, n.op == ends)
	}
	t.known[reading{n, letter}] = branches
	t.spend(entryBytes + len(branches)*(sliceBytes+len(t.temporal)/4))
	return branches
}

// atRest reports whether n is true of a run that has ended on a letter.
func (t *tableau) atRest(n *node, letter int) bool {
	switch {
	case n.plain:
		return t.holds(n, letter)
	case n.op == and:
		return !slices.ContainsFunc(n.args, func(arg *node) bool { return !t.atRest(arg, letter) })
	case n.op == or:
		return slices.ContainsFunc(n.args, func(arg *node) bool { return t.atRest(arg, letter) })
	case n.op == until, n.op == release:
		return t.atRest(n.args[1], letter)
	}
	return n.op == ends
}

func (t *tableau) either(a, b []duties) []duties {
	branches := slices.Clone(a)
	for _, branch := range b {
		branches = t.offer(branches, branch)
	}
	return branches
}

func (t *tableau) both(a, b []duties) []duties {
	var branches []duties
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
func (t *tableau) offer(branches []duties, branch duties) []duties {
	if len(branches) > maxBranches {
		t.err = cmp.Or(t.err, ErrTooLarge)
	}
	t.err = cmp.Or(t.err, t.ctx.Err())
	if t.err != nil || slices.ContainsFunc(branches, branch.Contains) {
		return branches
	}
	return append(slices.DeleteFunc(branches, func(other duties) bool { return other.Contains(branch) }), branch)
}
