package walk

import "github.com/mc/mc/model/lang/internal/typed"

// PairTypes visits the parts of a mapped value's type, each with the part of another spec's type that it
// stands for. It looks through optionals, and passes over the members that the other type lacks.
func PairTypes(have, want *typed.Type, visit func(have, want *typed.Type)) {
	switch {
	case have == nil || want == nil:
	case have.Kind == typed.Optional:
		PairTypes(have.Elem, want, visit)
	case want.Kind == typed.Optional:
		PairTypes(have, want.Elem, visit)
	default:
		visit(have, want)
		for _, member := range have.Cases {
			PairTypes(member, want.Case(member.Name), visit)
		}
		for _, field := range have.Fields {
			PairTypes(field.Type, want.Field(field.Name), visit)
		}
		PairTypes(have.Index, want.Index, visit)
		PairTypes(have.Elem, want.Elem, visit)
	}
}
