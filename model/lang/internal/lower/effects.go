package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
)

// effects carries out those parts of a run that could touch what another mover of the same step touches.
type effects interface {
	// sendTo returns the row that a message sent on a link is added to.
	sendTo(k *layout.Link) layout.Field
	// assigned follows an assignment to a part of a variable.
	assigned(r *run, at location)
	// crashed follows the crash of a process.
	crashed(r *run, p *instance.Process)
}

// immediate is for a run that has the step to itself.
type immediate struct{}

func (immediate) sendTo(k *layout.Link) layout.Field  { return k.Field }
func (immediate) assigned(*run, location)             {}
func (immediate) crashed(r *run, p *instance.Process) { settleCrash(r, p) }

// deferred is for a move that may share its step. It only records its effects, in the fields
// past the state, and the amender carries them out once all movers are done.
type deferred struct{}

func (deferred) sendTo(k *layout.Link) layout.Field { return k.Arrivals }

func (deferred) assigned(r *run, at location) {
	if f := at.variable.Assigned; f.Width > 0 {
		r.target.store(f, r.Deposit(r.target.Load(f), at.first, r.Full(at.encoding.Locations)))
	}
}

func (deferred) crashed(r *run, p *instance.Process) {
	r.target.store(r.layout.JustCrashed[p.Index], core.Narrow(core.True, 1))
}
