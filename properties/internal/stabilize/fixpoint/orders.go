package fixpoint

import (
	"cmp"
	"slices"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/system"
)

// The order of the variables can change the work tenfold, in ways that the moves' supports do not show: on a ring
// it matters whether information flows toward the root or away from it. So a few orders are tried side by side for
// the first rounds, and the one that takes the least work goes on.
const (
	trialRounds = 24
	// trialWork ends the trial sooner, once even the best order has taken that much.
	trialWork = 1 << 20
	// An order is dropped when it has taken twice the work of the best, and trialSlack more.
	trialSlack = 1 << 15
)

// A Try calls f, and reports whether it ended within some more work of the manager. If not, the nodes that
// f has made are void, and the manager is ready to go on.
type Try func(work int64, f func()) bool

// A contender is a recurrence in one order, with the work that its rounds have taken.
type contender struct {
	*recurrence
	work int64
}

// A trial is the contenders that are left, the best first.
type trial struct {
	contenders []*contender
	try        Try
	rounds     int
}

func newTrial(r *recurrence, orders []map[bdd.Var]bdd.Var, try Try) *trial {
	t := &trial{contenders: []*contender{{recurrence: r}}, try: try}
	setUp := r.m.Work() + trialSlack
	for _, places := range orders {
		var renamed *recurrence
		if try(setUp, func() { renamed = r.renamed(places) }) {
			t.contenders = append(t.contenders, &contender{recurrence: renamed})
		}
	}
	return t
}

func (t *trial) best() *contender { return t.contenders[0] }

// advance takes each contender through one round, and returns the nodes that those who are left need.
func (t *trial) advance() (needed []bdd.Node) {
	best := t.best()
	best.advanceAndCount()
	left := []*contender{best}
	for _, c := range t.contenders[1:] {
		if t.try(2*best.work+trialSlack-c.work, c.advanceAndCount) {
			left = append(left, c)
		}
	}
	slices.SortStableFunc(left, func(a, b *contender) int { return cmp.Compare(a.work, b.work) })
	t.contenders = left
	t.rounds++
	if t.rounds >= trialRounds || t.best().work >= trialWork {
		t.contenders = left[:1]
	}
	for _, c := range t.contenders {
		needed = append(needed, c.sets()...)
	}
	return needed
}

func (c *contender) advanceAndCount() {
	before := c.m.Work()
	c.advance()
	c.work += c.m.Work() - before
}

// otherOrders returns the reverse of the order of some variables, the order of declaration, and its reverse. Each
// maps a variable to the one whose place it takes. The bits of a digit stay together, the highest first.
func otherOrders(sys *system.Symbolic, space *system.Space, vars []bdd.Var) (orders []map[bdd.Var]bdd.Var) {
	bitOf, fieldOf := map[bdd.Var]int{}, make([]int, len(sys.Vars))
	for bit, v := range sys.Vars {
		bitOf[v], fieldOf[bit] = bit, bit
	}
	for _, digit := range space.Digits {
		for i := range digit.Width {
			fieldOf[digit.Offset+i] = digit.Offset
		}
	}
	given := slices.Sorted(slices.Values(vars))
	known := [][]bdd.Var{given}
	for _, rank := range []func(field int) int{
		func(field int) int { return -int(sys.Vars[field]) },
		func(field int) int { return field },
		func(field int) int { return -field },
	} {
		order := slices.SortedFunc(slices.Values(vars), func(a, b bdd.Var) int {
			return cmp.Or(cmp.Compare(rank(fieldOf[bitOf[a]]), rank(fieldOf[bitOf[b]])), bitOf[b]-bitOf[a])
		})
		if slices.ContainsFunc(known, func(other []bdd.Var) bool { return slices.Equal(order, other) }) {
			continue
		}
		known = append(known, order)
		places := map[bdd.Var]bdd.Var{}
		for i, v := range order {
			places[v] = given[i]
		}
		orders = append(orders, places)
	}
	return orders
}
