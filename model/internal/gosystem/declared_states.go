package gosystem

import (
	"context"
	"fmt"
	"strings"

	"github.com/mc/mc/model/system"
)

// DeclaredStates needs no other layout, since each has room for all the values of a domain.
func (s *goSystem[S]) DeclaredStates(context.Context) (system.System, *system.Space, error) {
	if unranged := s.domains.Inputs(); len(unranged) > 0 {
		return nil, nil, fmt.Errorf("an Inductive property ranges over every value of every field, so it needs "+
			"a Domain for %s", strings.Join(unranged, ", "))
	}
	space := &system.Space{Bases: []system.State{make(system.State, s.words)}}
	for i := range s.domains.List {
		space.Digits = append(space.Digits, s.packing.Digit(&s.domains.List[i]))
	}
	return s, space, nil
}
