package lang

import (
	"context"
	"errors"

	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/machine"
	"github.com/mc/mc/model/lang/internal/prepare"
	"github.com/mc/mc/model/system"
)

// A family is what the members of a family of topologies share, for one value of each parameter.
type family struct {
	sharing *prepare.Sharing // nil if they share nothing
	code    machine.Family
}

// fewestToShare is the size of a family from which it pays to compile code for any graph, which is larger.
var fewestToShare = 16

// newFamily takes the first member, or an instance that is in no family.
func newFamily(first *instance.Instance) *family {
	if len(first.Among) < fewestToShare {
		return &family{}
	}
	return &family{sharing: prepare.NewSharing(first)}
}

var errNotShared = errors.New("the instance shares no code with others")

// SharedSystem is System on code that is compiled once for a whole family of topologies, so that a
// small member costs little more than its states. Verdicts and figures are the same, but states are wider,
// and partial order does not reduce them.
//
// It serves only as a first try. It fails, now or when it is opened, for a spec whose code cannot be
// shared. It calls giveUp once the member has proved large enough for code of its own.
func (i Instance) SharedSystem(ctx context.Context, giveUp func()) (system.System, error) {
	if i.family.sharing == nil {
		return nil, errNotShared
	}
	if err := system.CheckPlatform(); err != nil {
		return nil, err
	}
	prepared, err := i.family.sharing.Complete(i.lowered.Within(ctx))
	if err != nil {
		return nil, err
	}
	withoutGraph := func(ctx context.Context) (*instance.Instance, error) {
		return i.family.sharing.WithoutGraph(i.lowered.Within(ctx))
	}
	return i.family.code.Member(ctx, i.spec.checked, prepared, withoutGraph, giveUp)
}
