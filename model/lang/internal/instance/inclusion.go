package instance

import (
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// Refinements returns the bodies of those of some properties that say "refines".
func (in *Instance) Refinements(properties []int) (list []*typed.Refinement) {
	for _, i := range properties {
		if decl := in.Properties[i].Decl; decl != nil && decl.Refinement != nil {
			list = append(list, decl.Refinement)
		}
	}
	return list
}

// Objects returns those that some properties ask to be linearizable.
func (in *Instance) Objects(properties []int) (list []*typed.Object) {
	for _, i := range properties {
		if decl := in.Properties[i].Decl; decl != nil && decl.Object != nil {
			list = append(list, decl.Object)
		}
	}
	return list
}

// HidesNothing reports whether a mapping lists all that the states of the instance, its abstract system, hold.
func (in *Instance) HidesNothing(r *typed.Refinement) bool {
	variables := 0
	for _, k := range in.AllKinds() {
		variables += len(k.Decl.Vars)
		if walk.HasStmt(walk.Code(k.Decl), typed.Send) {
			return false
		}
	}
	return variables == len(r.Mappings) && in.Budgets.None()
}
