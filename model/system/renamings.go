package system

// RenamingsOf returns the most states that symmetry reduction lets one state of a program stand for.
// Without that reduction it is 1. It may be infinite.
func RenamingsOf(program Program) float64 {
	if p, ok := program.(interface{ Renamings() float64 }); ok {
		return p.Renamings()
	}
	return 1
}
