package system

// RenamingsOf returns the most states that symmetry reduction lets one state of a program stand for.
// Without that reduction it is 1. It may be infinite.
func RenamingsOf(program Program) float64 {
	if p, ok := program.(interface{ RenamingCount() float64 }); ok {
		return p.RenamingCount()
	}
	return 1
}
