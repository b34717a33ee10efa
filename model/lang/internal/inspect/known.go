// Package inspect answers questions about a layout and about states that are known: what they hold,
// whether a condition is true in them, and why not. It evaluates by folding, and compiles nothing.
package inspect

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// foldingWork is the most that is spent on explaining one condition, and a quarter of it the most
// on judging one. A larger condition is compiled, and one that is too large to explain is quoted.
const foldingWork = 4_000_000

// known is the layout.Contents of a state whose bits are constants.
type known struct {
	e    *emit.Emitter
	bits core.Bits
	// words, if set, stands for bits. A load then makes constants of just the words that it needs.
	words system.State
}

func knownState(e *emit.Emitter, state system.State) known {
	return known{e: e, bits: e.Constant(state)}
}

func (k known) Load(f layout.Field) core.Bits {
	if k.words == nil {
		return k.e.Slice(k.bits, f.Offset, f.Width)
	}
	first, end := min(f.Offset/64, len(k.words)), min((f.End()+63)/64, len(k.words))
	return k.e.Slice(k.e.Constant(k.words[first:end]), f.Offset%64, f.Width)
}

func (k known) LoadAt(p layout.Place) core.Bits        { return k.Load(p.Field) }
func (k known) InFlight(link layout.LinkRef) core.Bits { return k.LoadAt(link.Place(layout.Row)) }

// evaluatorIn returns an evaluator that reads a state, and the state's contents.
func evaluatorIn(y *layout.Layout, state system.State) (*eval.Evaluator, known) {
	ev := eval.New(y.Instance)
	ev.Verb = "evaluate"
	now := knownState(ev.Emitter, state)
	ev.State = y.State(ev.Emitter, now, now)
	return ev, now
}

// Enabled has the moves that can happen in a state. It may be nil if nothing asks for them.
type Enabled map[instance.NamedMove]bool

func (e Enabled) canMove(move instance.NamedMove) *core.Expr { return core.Bool(e[move]) }

// Evaluate computes an expression in a state.
func Evaluate(
	y *layout.Layout, state system.State, enabled Enabled, e *typed.Expr,
) (result system.Value, problem *system.Problem) {
	ev, _ := evaluatorIn(y, state)
	ev.CanMove = enabled.canMove
	problem = emit.Try(func() { result = encode.Export(ev.Emitter, ev.Value(e), e.Type) })
	return result, problem
}

// Judge evaluates an atom in a state. If that is too much work, the problem is a
// LimitReached, and lower.AtomProgram can still tell.
func Judge(
	y *layout.Layout, state system.State, enabled Enabled, id system.AtomID,
) (holds bool, problem *system.Problem) {
	ev, _ := evaluatorIn(y, state)
	ev.CanMove = enabled.canMove
	ev.WorkLimit = foldingWork / 4
	problem = emit.Try(func() { holds = ev.Scalar(ev.Recall(id)) == core.True })
	return holds, problem
}
