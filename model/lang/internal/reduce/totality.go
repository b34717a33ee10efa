package reduce

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/sizing"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
)

// totality finds the code that always has a result: it is no run-time error, and passes no limit on
// integers or collections. If in doubt it says no. It does not look at the layout, so that a search
// leaves out the same after it has outgrown one.
type totality struct {
	in    *instance.Instance
	small map[*typed.Stmt]bool // the answers of assignsSmallSet
}

func newTotality(in *instance.Instance) totality { return totality{in, map[*typed.Stmt]bool{}} }

// withinLimits are the operators that make no larger integer or collection than they are given or spell out.
var withinLimits = []typed.Op{
	typed.Literal, typed.StringLiteral, typed.ConstRef, typed.LocalRef, typed.VarRef, typed.Self, typed.Call,
	typed.Let, typed.If, typed.NoneOf, typed.Wrap, typed.Unwrap, typed.Not, typed.And, typed.Or, typed.Implies,
	typed.Equal, typed.NotEqual, typed.Less, typed.LessEqual, typed.Greater, typed.GreaterEqual, typed.In,
	typed.Least, typed.Greatest, typed.MakeStruct, typed.FieldOf, typed.MakeCase, typed.IsCase, typed.CaseOf,
	typed.Index, typed.Difference, typed.Intersection, typed.Faulty, typed.Connected, typed.UnderDaemon,
}

func (t totality) of(e *typed.Expr) bool {
	mayPassLimit := func(part *typed.Expr) bool {
		if part.Op == typed.MakeSet || part.Op == typed.MakeSeq || part.Op == typed.MakeArray {
			return len(part.Args) > sizing.CollectionLimit
		}
		return !slices.Contains(withinLimits, part.Op)
	}
	mayBeForbidden := t.in.Assumptions.ConfinesReads() && walk.ReadsOthers(e)
	return !walk.Any(e, mayPassLimit) && !mayFail(e) && !mayBeForbidden
}

func (t totality) ofAssignment(s *typed.Stmt) bool {
	// A collection that comes from outside the state may be too long to be stored.
	return !walk.Any(s.Value, namesCollection) && t.of(s.Target) && t.of(s.Value) && !mayNotFit(s.Value, s.Target.Type)
}

func isCollection(t *typed.Type) bool {
	return t.Kind == typed.Set || t.Kind == typed.Seq || t.Kind == typed.Map
}

func namesCollection(e *typed.Expr) bool {
	return (e.Op == typed.ConstRef || e.Op == typed.LocalRef) && anyPart(e.Type, isCollection)
}

// changeOfSet returns the members that an assignment adds to a set or takes from it, if the set cannot
// grow past the limit. Otherwise it returns nil.
func (t totality) changeOfSet(s *typed.Stmt) (members *typed.Expr) {
	v := s.Value
	if s.Target.Type.Kind != typed.Set || v.Op != typed.Union && v.Op != typed.Difference ||
		!sameExpr(v.Args[0], s.Target) {
		return nil
	}
	if _, known := t.small[s]; !known {
		t.small[s] = t.assignsSmallSet(s)
	}
	if !t.small[s] {
		return nil
	}
	return v.Args[1]
}

// assignsSmallSet reports whether the set that is assigned has room for every value of its type.
func (t totality) assignsSmallSet(s *typed.Stmt) (small bool) {
	member := s.Target.Type.Elem
	infinite := func(part *typed.Type) bool {
		unbounded := part.Kind == typed.Int || part.Kind == typed.String || part.Kind == typed.Epoch
		return unbounded && part.Within == nil || part.Kind == typed.Seq
	}
	if member == nil || anyPart(member, infinite) {
		return false
	}
	ev := eval.New(t.in)
	problem := emit.Try(func() {
		small = !slices.ContainsFunc(t.in.Kinds[walk.Root(s.Target).Var.Owner].Members, func(p *instance.Process) bool {
			ev.Self = p
			return encode.AsList(ev.Emitter, ev.Types.Universe(member, s.Target.Text)).Most() > sizing.CollectionLimit
		})
	})
	return small && problem == nil
}
