package markov

import (
	"context"
	"errors"
	"slices"
)

var errTooDense = errors.New("elimination takes too much work or memory")

// factors are the result of eliminating the nodes of a policy in order. A node's equation is
// rewritten until it names only later nodes. As in the method of Grassmann, Taksar and Heyman,
// a pivot is the sum of the chances to go elsewhere, and not 1 less the chance to return. So
// nothing is subtracted, and an exit that is very unlikely is not rounded away.
type factors struct {
	// The entries of node i begin at bounds[2i] with the earlier nodes that were substituted,
	// and go on from bounds[2i+1] with the chances of going on to later ones.
	bounds  []int
	columns []uint32
	weights []float64
	// pivots has the chance not to return, and leaves the part of it that is not in an entry.
	pivots, leaves []float64

	// The equation at hand has a weight for each node in touched. Pending has the earlier ones that
	// are to be substituted, complemented and sorted so that the first comes last.
	row              []float64
	touched, pending []uint32
	// least is the least weight that is substituted.
	least, drop float64
	work        int
}

// build eliminates, and treats a chance below drop as if it left the process.
func (f *factors) build(ctx context.Context, s *solver, drop float64, effort int) error {
	a, n := &s.arena, s.nodes()
	resize(a, &f.bounds, 2*n+1)
	for _, column := range []*[]float64{&f.pivots, &f.leaves, &f.row} {
		resize(a, column, n)
	}
	if a.err != nil {
		return a.err
	}
	f.columns, f.weights = f.columns[:0], f.weights[:0]
	f.drop, f.work = max(drop, Tiny), 0
	for node := range n {
		f.eliminate(s, node)
		switch err := stopped(ctx, 16*node); {
		case err != nil:
			return err
		case a.err != nil || f.work > effort:
			a.err = nil // fewer entries may fit
			release(a, &f.columns)
			release(a, &f.weights)
			return errTooDense
		case !(f.pivots[node] > 0):
			return ErrUnproved
		}
	}
	return nil
}

func (f *factors) eliminate(s *solver, node int) {
	f.touched = f.touched[:0]
	leaves, targets, chances := s.row(node)
	elsewhere := leaves
	for i, target := range targets {
		if int(target) != node {
			elsewhere += chances[i]
		}
	}
	f.least = max(f.drop*elsewhere, Tiny)
	f.add(node, 1, targets, chances)
	for len(f.pending) > 0 {
		earlier := ^f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		weight := f.row[earlier]
		f.row[earlier] = 0
		f.push(&s.arena, earlier, weight)
		if s.err == nil {
			leaves += float64(weight * f.leaves[earlier])
			first, end := f.bounds[2*earlier+1], f.bounds[2*earlier+2]
			f.add(node, weight, f.columns[first:end], f.weights[first:end])
		}
	}
	f.row[node] = 0
	pivot := leaves
	for _, other := range f.touched {
		pivot += f.row[other]
	}
	f.bounds[2*node+1] = len(f.weights)
	for _, other := range f.touched {
		weight := f.row[other]
		f.row[other] = 0
		if int(other) > node && weight >= f.drop*pivot {
			f.push(&s.arena, other, weight/pivot)
		} else {
			leaves += weight
		}
	}
	f.bounds[2*node+2] = len(f.weights)
	f.pivots[node], f.leaves[node] = pivot, leaves/pivot
}

// add adds a multiple of some entries to the equation of a node.
func (f *factors) add(node int, times float64, columns []uint32, weights []float64) {
	f.work += len(columns)
	for i, other := range columns {
		before := f.row[other]
		after := before + float64(times*weights[i])
		f.row[other] = after
		if before == 0 && after > 0 {
			f.touched = append(f.touched, other)
		}
		if int(other) < node && before < f.least && after >= f.least {
			at, _ := slices.BinarySearch(f.pending, ^other)
			f.pending = slices.Insert(f.pending, at, ^other)
		}
	}
}

func (f *factors) push(a *arena, column uint32, weight float64) {
	push(a, &f.columns, column)
	push(a, &f.weights, weight)
}

// solve sets x to the solution for a right side.
func (f *factors) solve(x, right []float64) {
	for node := range x {
		x[node] = (right[node] + f.weigh(2*node, x)) / f.pivots[node]
	}
	for node := len(x) - 1; node >= 0; node-- {
		x[node] += f.weigh(2*node+1, x)
	}
}

func (f *factors) weigh(part int, x []float64) (total float64) {
	first, end := f.bounds[part], f.bounds[part+1]
	weights := f.weights[first:end]
	for i, column := range f.columns[first:end] {
		total += float64(weights[i] * x[column])
	}
	return total
}
