package markov

import (
	"context"
	"errors"
	"math"
)

// A linearSolver solves the equations of a policy for any right side: by elimination if that
// stays sparse, and otherwise by BiCGSTAB with an incomplete elimination as its preconditioner.
// Whenever that is slow it eliminates more fully. No proof rests on what it returns.
//
// Products are converted to float64 so that no processor fuses them, and all give the same figures.
type linearSolver struct {
	process *solver
	factors factors
	fresh   bool // the factors are those of the policy
	// drop is the least chance that elimination keeps, and effort the most work that it may do.
	drop   float64
	effort int
	// patience is the most iterations before the factors count as too rough.
	patience int

	x, r, shadow, p, v, y, t []float64
}

const (
	firstDrop     = 0.02
	firstPatience = 50
	maxPatience   = 1 << 16
	// reduction is how far one solve brings the residual down.
	reduction = 1e-10
	// A process of up to smallProcess nodes, or of up to sparseRow terms for each option, may well be
	// eliminated in full.
	smallProcess = 100
	sparseRow    = 8
)

func (l *linearSolver) begin(s *solver) {
	l.process = s
	l.fresh = false
	l.patience = firstPatience
	l.drop, l.effort = firstDrop, math.MaxInt
	if s.nodes() <= smallProcess || len(s.targets) <= sparseRow*len(s.leaves) {
		l.drop, l.effort = 0, 4*sparseRow*s.nodes()+smallProcess*smallProcess*smallProcess
	}
}

// forget says that the policy has changed.
func (l *linearSolver) forget() { l.fresh = false }

// row returns the equation of a node. That of a fixed node leaves it as it is.
func (s *solver) row(node int) (leaves float64, targets []uint32, chances []float64) {
	if s.fixed[node] == 1 {
		return 1, nil, nil
	}
	targets, chances = s.terms(s.policy[node])
	return s.leaves[s.policy[node]], targets, chances
}

// solve returns what to add to the values so that the residual vanishes, or at least shrinks.
// The result is borrowed. If earlier ones were poor, it begins with better factors.
func (l *linearSolver) solve(ctx context.Context, residual, tolerance []float64, poor bool) ([]float64, error) {
	s := l.process
	resize(&s.arena, &l.x, len(residual))
	if s.err != nil {
		return nil, s.err
	}
	for l.patience <= maxPatience {
		if err := l.prepare(ctx, poor); err != nil {
			return nil, err
		}
		if l.drop == 0 {
			l.factors.solve(l.x, residual)
			return l.x, nil
		}
		converged, err := l.iterate(ctx, residual, tolerance)
		if converged || err != nil {
			return l.x, err
		}
		poor = true
	}
	return nil, ErrUnproved
}

// prepare makes the factors if they are stale, or better ones if they are poor.
func (l *linearSolver) prepare(ctx context.Context, poor bool) error {
	if poor && l.drop > 0 {
		// Elimination may take some times as long as the iterations that were in vain.
		drop, effort := l.drop/16, 16*l.patience*(len(l.process.targets)+len(l.factors.weights))
		if drop < 1e-7 {
			drop = 0
		}
		l.patience *= 2
		l.fresh = false
		err := l.factors.build(ctx, l.process, drop, effort)
		if !errors.Is(err, errTooDense) {
			l.drop, l.effort, l.fresh = drop, 2*effort, true
			return err
		}
	}
	for !l.fresh {
		err := l.factors.build(ctx, l.process, l.drop, l.effort)
		if !errors.Is(err, errTooDense) {
			l.fresh = true
			return err
		}
		// With a drop above 1 nothing is kept, so this ends.
		l.drop, l.effort = max(firstDrop, 16*l.drop), math.MaxInt
	}
	return nil
}

// iterate is van der Vorst's BiCGSTAB. It reports whether it converged within its patience.
func (l *linearSolver) iterate(ctx context.Context, residual, tolerance []float64) (converged bool, err error) {
	s := l.process
	for _, vector := range []*[]float64{&l.x, &l.r, &l.shadow, &l.p, &l.v, &l.y, &l.t} {
		resize(&s.arena, vector, len(residual))
	}
	if s.err != nil {
		return false, s.err
	}
	scale := Tiny // squares of the residual itself could underflow
	for _, r := range residual {
		scale = max(scale, math.Abs(r))
	}
	for i, r := range residual {
		l.r[i] = r / scale
		l.shadow[i] = 0.5 + float64(uint32(i)*0x9e3779b1)/(1<<32) // irregular, so as to be orthogonal to nothing
	}
	rho, alpha, omega := 1.0, 1.0, 1.0
	for range l.patience {
		if err := ctx.Err(); err != nil || l.isSmall(scale, tolerance) {
			for i := range l.x {
				l.x[i] *= scale
			}
			return err == nil, err
		}
		before := rho
		rho = dot(l.shadow, l.r)
		beta := rho / before * (alpha / omega)
		for i, r := range l.r {
			l.p[i] = r + float64(beta*(l.p[i]-float64(omega*l.v[i])))
		}
		l.apply(l.v, l.p)
		alpha = rho / dot(l.shadow, l.v)
		l.step(alpha, l.v)
		if l.isSmall(scale, tolerance) {
			continue
		}
		l.apply(l.t, l.r)
		omega = dot(l.t, l.r) / dot(l.t, l.t)
		if math.IsNaN(omega) {
			break
		}
		l.step(omega, l.t)
	}
	return false, nil
}

func (l *linearSolver) isSmall(scale float64, tolerance []float64) bool {
	for i, r := range l.r {
		if size := math.Abs(r); !(size <= reduction || size*scale <= tolerance[i]) {
			return false
		}
	}
	return true
}

// apply sets y to a vector under the preconditioner, and product to what the equations make of y.
func (l *linearSolver) apply(product, vector []float64) {
	y := l.y
	l.factors.solve(y, vector)
	for node, own := range y {
		leaves, targets, chances := l.process.row(node)
		total := float64(leaves * own)
		for i, target := range targets {
			total += float64(chances[i] * (own - y[target]))
		}
		product[node] = total
	}
}

// step moves the solution along y, whose product is given.
func (l *linearSolver) step(length float64, product []float64) {
	for i, y := range l.y {
		l.x[i] += float64(length * y)
		l.r[i] -= float64(length * product[i])
	}
}

func dot(a, b []float64) (total float64) {
	for i, x := range a {
		total += float64(x * b[i])
	}
	return total
}
