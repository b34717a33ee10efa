package system

// An Asymmetry is what keeps symmetry reduction from a model that has symmetric values.
type Asymmetry struct {
	// At is unknown if the cause lies outside the model.
	At     Position `json:"at,omitzero"`
	Reason string   `json:"reason"`
}

func (a Asymmetry) String() string {
	if a.At.Line == 0 {
		return a.Reason
	}
	return a.At.String() + ": " + a.Reason
}

// AsymmetryOf returns why a program does without the symmetry reduction that its view permits.
// It returns nil if the reduction is applied to all symmetric values, or if there is nothing to rename.
func AsymmetryOf(program Program) *Asymmetry {
	if p, ok := program.(interface{ Asymmetry() *Asymmetry }); ok {
		return p.Asymmetry()
	}
	return nil
}
