package system

import "math/big"

// RenamingsOf returns the most states that symmetry reduction lets one state of a program stand for.
// Without that reduction it is 1. It may be infinite.
func RenamingsOf(program Program) float64 {
	if p, ok := program.(interface{ RenamingCount() float64 }); ok {
		return p.RenamingCount()
	}
	return 1
}

// A Symmetry is the renamings of a system's states that commute with its steps and keep some conditions.
type Symmetry struct {
	// Renamings is how many there are. It may be infinite.
	Renamings float64
	// Images returns a state under each of a few renamings, from which all the others can be composed.
	Images func(State) []State
	// Chooser returns a new one.
	Chooser func() Chooser
}

// A Chooser knows the orbits of a Symmetry. It is for one goroutine.
type Chooser interface {
	// Represent replaces a state by the one that stands for its orbit.
	Represent(State)
	// OrbitSize counts the states in the orbit of a state.
	OrbitSize(State) *big.Int
}

// SymmetryOf returns the symmetry that a program applies if its view has Loops and these properties, and
// permits it. Where there is none, it may say why, as AsymmetryOf does. It compiles nothing.
func SymmetryOf(sys System, properties []int) (*Symmetry, *Asymmetry, error) {
	if s, ok := sys.(interface {
		Symmetry(properties []int) (*Symmetry, *Asymmetry, error)
	}); ok {
		return s.Symmetry(properties)
	}
	return nil, nil, nil
}
