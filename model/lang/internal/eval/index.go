package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// indexed reads an item. Where the indices of a variable differ from process to
// process, it does so for each process that may be meant.
func (ev *Evaluator) indexed(e *typed.Expr) encode.Value {
	whole := e.Args[0]
	if !indicesDependOnOwner(whole) {
		list := ev.Value(whole)
		return list.At(Position(ev.Emitter, list, ev.Scalar(e.Args[1]), whole))
	}
	index := ev.Scalar(e.Args[1])
	return ev.Processes.Owner(whole, func(p *instance.Process) encode.Value {
		list := ev.variable(whole.Var, p)
		return list.At(Position(ev.Emitter, list, index, whole))
	})
}

func indicesDependOnOwner(e *typed.Expr) bool {
	if e.Op != typed.VarRef || e.Type.Index == nil || e.Type.Index.Within == nil {
		return false
	}
	return walk.Any(e.Type.Index.Within, func(e *typed.Expr) bool { return e.Op == typed.Self })
}

func (ev *Evaluator) sliced(e *typed.Expr) encode.Value {
	s := encode.AsList(ev.Emitter, ev.Value(e.Args[0]))
	length := s.Scalar()
	from, to := core.False, length
	if e.Args[1] != nil {
		from = ev.Scalar(e.Args[1])
	}
	if e.Args[2] != nil {
		to = ev.Scalar(e.Args[2])
	}
	bad := ev.Or(ev.Negative(from), ev.Or(ev.Lt(to, from), ev.Lt(length, to)))
	ev.Fail(bad, quoted(e.Args[0])+" has %d elements, so it has no slice [%d:%d]", length, from, to)
	return encode.Slice(ev.Emitter, s, ev.Assume(from, 0, s.Most()), ev.Assume(to, 0, s.Most()))
}

// Position checks an index into an array or sequence, and counts it from 0. Errors quote source.
func Position(e *emit.Emitter, list encode.Value, index *core.Expr, source *typed.Expr) *core.Expr {
	keys := list.Keys()
	if len(keys) == 0 {
		bad := e.Or(e.Negative(index), e.Le(list.Scalar(), index))
		e.Fail(bad, quoted(source)+" has %d elements, so it has no index %d", list.Scalar(), index)
		return e.Assume(index, 0, list.Most()-1)
	}
	first, last := keys[0], keys[len(keys)-1]
	if last-first == int64(len(keys)-1) {
		format := fmt.Sprintf("%s has the indices %d..%d, not %%d", quoted(source), first, last)
		e.Fail(e.Not(e.Between(index, first, last)), format, index)
		return e.Assume(e.Plus(index, -first), 0, last-first)
	}
	position, found := core.False, core.False
	for i, key := range slices.Backward(keys) {
		here := e.Eq(index, e.Const(key))
		position = e.Select(here, e.Int(i), position)
		found = e.Or(found, here)
	}
	e.Fail(e.Not(found), quoted(source)+" has no index %d", index)
	return position
}

// Unwrap checks that an optional is present, and returns what it holds. Errors quote source.
func Unwrap(e *emit.Emitter, v encode.Value, source *typed.Expr) encode.Value {
	e.Fail(e.Not(v.Scalar()), quoted(source)+" is none")
	return v.Part(0)
}

// quoted is an expression's text, made safe for a format.
func quoted(e *typed.Expr) string { return strings.ReplaceAll(e.Text, "%", "%%") }
