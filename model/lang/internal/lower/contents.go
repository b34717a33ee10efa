package lower

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/layout"
)

// source is the state that a step starts from.
type source struct{ e *emit.Emitter }

func (s source) Load(f layout.Field) core.Bits {
	refuseIfFolding(s.e)
	return s.e.Source(f.Offset, f.Width)
}

func (s source) InFlight(k *layout.Link) core.Bits { return s.Load(k.Field) }

// refuseIfFolding stops the evaluation of a constant that turns out to read the state.
func refuseIfFolding(e *emit.Emitter) {
	if e.Folding() {
		e.Refuse("this must be a constant, but it reads the state")
	}
}

// A target is the state that a run is making. It begins as a copy of the source.
type target struct {
	e *emit.Emitter
	// written holds the fields that may differ from the source.
	written []layout.Field
	// Any bit from unknownFrom on may differ too.
	unknownFrom int
}

// newTarget returns a target that is still the same as its source.
func newTarget(p *pass) *target { return &target{e: p.Emitter, unknownFrom: p.layout.Bits} }

// unknownTarget returns a target that may differ from its source anywhere.
func unknownTarget(p *pass) *target { return &target{e: p.Emitter} }

// mayChangeAnywhere must come before a loop that writes, since each turn reads what later code wrote.
func (t *target) mayChangeAnywhere() { t.unknownFrom = 0 }

// Load reads from the source what the run has not changed, so that the value is shared with the guard's.
func (t *target) Load(f layout.Field) core.Bits {
	refuseIfFolding(t.e)
	if f.Offset >= t.unknownFrom || slices.ContainsFunc(t.written, f.Overlaps) {
		return t.e.Load(core.Target, f.Offset, f.Width)
	}
	return t.e.Source(f.Offset, f.Width)
}

func (t *target) InFlight(k *layout.Link) core.Bits { return t.Load(k.Field) }

func (t *target) store(f layout.Field, bits core.Bits) {
	if f.Offset < t.unknownFrom {
		t.written = append(t.written, f)
	}
	t.e.Store(core.Target, f.Offset, bits)
}

// A moverView is the target as a move sees it. The mover sees its own receive, but
// its sends arrive after the step.
type moverView struct {
	*target
	// If the move has received from a link, left is what remains there.
	receivedFrom *layout.Link
	left         core.Bits
}

func (v *moverView) InFlight(k *layout.Link) core.Bits {
	if k == v.receivedFrom {
		return v.left
	}
	return v.e.Source(k.Offset, k.Width)
}
