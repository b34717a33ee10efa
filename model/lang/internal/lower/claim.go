package lower

import (
	"math/big"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// atomLimit is the most conditions that the properties of an instance may have.
const atomLimit = 1 << 14

// An atom is a condition, with values for the names that quantifiers around it bind.
type atom struct {
	body  *typed.Expr
	bound []frozen
	// final says that it is evaluated only in final states, where it may not fail.
	final bool
}

// A frozen is a constant that outlives the lowering that computed it.
type frozen struct {
	local *typed.Local
	shape *shape
	words []uint64
	text  string
}

func known(bits core.Bits) []uint64 {
	words := make([]uint64, len(bits.Words))
	for i, word := range bits.Words {
		words[i] = uint64(word.K)
	}
	return words
}

// recall binds the names of an atom, and returns its condition.
func (l *lowering) recall(id system.AtomID) *typed.Expr {
	for _, f := range l.atoms[id].bound {
		l.locals[f.local] = l.unpack(l.Constant(f.words).Resized(f.shape.width), f.shape)
	}
	return l.atoms[id].body
}

// atom returns the id of a condition of the latest claim.
func (l *lowering) atom(a atom) system.AtomID {
	if a.body == nil {
		return system.NoAtom
	}
	id := -1
	if len(a.bound) == 0 {
		id = slices.IndexFunc(l.atoms, func(other atom) bool {
			return len(other.bound) == 0 && other.final == a.final && other.body.Text == a.body.Text
		})
	}
	if id < 0 {
		if id = len(l.atoms); id == atomLimit {
			l.refuse(a.body.At, "the properties have more than %d conditions; quantify over smaller sets", atomLimit)
		}
		l.atoms, l.Atoms = append(l.atoms, a), append(l.Atoms, system.Atom{Text: a.body.Text, At: a.body.At})
	}
	latest := &l.claimAtoms[len(l.claimAtoms)-1]
	*latest = append(*latest, system.AtomID(id))
	return system.AtomID(id)
}

func (l *lowering) listClaims() {
	add := func(claim system.Property, property *typed.Property) *system.Property {
		claim.Atom = system.NoAtom
		l.Properties, l.properties, l.claimAtoms = append(l.Properties, claim), append(l.properties, property), append(l.claimAtoms, nil)
		return &l.Properties[len(l.Properties)-1]
	}
	mayEnd := false
	for _, p := range l.Spec.Properties {
		if p.When != nil && l.constantInt(p.When) == 0 {
			l.omitted = append(l.omitted, p.Name)
			continue
		}
		mayEnd = mayEnd || expectsAnEnd(p)
		claim := add(system.Property{Name: p.Name, Kind: p.Kind, Text: p.Text, At: p.At}, p)
		switch p.Kind {
		case system.StepInvariant:
		case system.Temporal:
			l.refuseBareConditions(p.Body)
			claim.Formula = l.formula(p.Body, nil)
		case system.CostProperty:
			claim.Cost = l.cost(p.Cost)
		default:
			claim.Atom = l.atom(atom{body: p.Body, final: p.Kind == system.FinalStates})
		}
		claim.Premises = l.listPremises()
		if p.Kind == system.Stabilizes {
			for _, bound := range l.Spec.Bounds {
				claim.Within = append(claim.Within, l.atom(atom{body: bound.Body}))
			}
		}
	}
	for _, name := range l.Spec.Asserts {
		add(system.Property{Name: name, Kind: system.Assertion, At: l.firstAssert(name)}, nil)
	}
	if !mayEnd {
		add(system.Property{Name: "deadlock", Kind: system.NoDeadlock}, nil)
	}
	add(system.Property{Name: "unread", Kind: system.NoUnread}, nil)
}

// expectsAnEnd reports whether a property switches the built-in deadlock off.
func expectsAnEnd(p *typed.Property) bool {
	return p.Kind == system.FinalStates || p.Kind == system.Stabilizes || mentions(p.Body, typed.Terminates, typed.Terminates)
}

func (in *Instance) firstAssert(name string) (at system.Position) {
	for _, k := range in.allKinds() {
		eachStmt(code(k.decl), map[*typed.Proc]bool{}, func(s *typed.Stmt) {
			if s.Op == typed.Assert && s.Name == name && at.Line == 0 {
				at = s.At
			}
		})
	}
	return at
}

// mentions reports whether an expression uses an operator from first to last.
func mentions(e *typed.Expr, first, last typed.Op) (found bool) {
	e.Walk(func(e *typed.Expr) bool {
		found = found || e.Op >= first && e.Op <= last
		return !found
	})
	return found
}

var formulaOps = map[typed.Op]system.FormulaOp{
	typed.Not: system.Not, typed.And: system.And, typed.Or: system.Or, typed.Implies: system.Or,
	typed.Forall: system.And, typed.Exists: system.Or,
	typed.Always: system.Always, typed.Eventually: system.Eventually, typed.Until: system.Until,
	typed.LeadsTo: system.LeadsTo, typed.Terminates: system.Terminates,
}

func (l *lowering) formula(e *typed.Expr, bound []frozen) *system.Formula {
	defer l.enter(e.At)()
	if !mentions(e, typed.Always, typed.Terminates) {
		return &system.Formula{Op: system.Holds, Text: e.Text, Atom: l.atom(atom{body: e, bound: bound})}
	}
	if e.Op == typed.Initially {
		// A formula is judged at the start of a run anyway.
		return l.formula(e.Args[0], bound)
	}
	op, temporal := formulaOps[e.Op]
	if !temporal {
		l.refuse(e.At, "temporal operators cannot stand inside this expression")
	}
	f := &system.Formula{Op: op, Text: e.Text, Atom: system.NoAtom}
	if len(e.Binders) > 0 {
		l.instantiate(f, e, e.Binders, bound, len(bound))
		return f
	}
	for i, arg := range e.Args {
		f.Args = append(f.Args, l.formula(arg, bound))
		if e.Op != typed.Implies && e.Op != typed.And && e.Op != typed.Or || i > 0 {
			continue
		}
		if e.Op == typed.Implies {
			f.Args[0] = negation(f.Args[0])
		}
		// As in an expression, a constant that decides the matter shields the rest.
		if holds, constant := l.decided(arg); constant && holds == (e.Op == typed.Or) {
			break
		}
	}
	return f
}

func negation(f *system.Formula) *system.Formula {
	return &system.Formula{Op: system.Not, Text: "!(" + f.Text + ")", Atom: system.NoAtom, Args: []*system.Formula{f}}
}

// decided evaluates a condition, if it does not depend on the state.
func (l *lowering) decided(e *typed.Expr) (holds, constant bool) {
	constant = try(func() { holds = l.constantInt(e) != 0 }) == nil
	return holds, constant
}

// instantiate adds to f an instance of the quantifier e for each value of binders.
// The first outer of the bound names belong to other quantifiers.
func (l *lowering) instantiate(f *system.Formula, e *typed.Expr, binders []typed.Binder, bound []frozen, outer int) {
	if len(binders) > 0 {
		local := binders[0].Local
		l.unroll(l.domain(binders[0]), func(_ *core.Expr, item value) {
			s := l.shapeOf(item)
			l.locals[local] = item
			this := frozen{local, s, known(l.pack(item, s)), local.Name + " = " + l.export(item, local.Type).String()}
			l.instantiate(f, e, binders[1:], append(slices.Clip(bound), this), outer)
		})
		return
	}
	instance := l.formula(e.Args[0], bound)
	var names []string
	for _, name := range bound[outer:] {
		names = append(names, name.text)
	}
	instance.For = strings.Join(names, ", ")
	f.Args = append(f.Args, instance)
}

func (l *lowering) cost(c *typed.Cost) *system.Cost {
	cost := &system.Cost{
		Aggregate: c.Aggregate, Counter: c.Counter, Only: c.Only, Compare: c.Compare,
		From: l.atom(atom{body: c.From}), Until: l.atom(atom{body: c.Until}),
	}
	switch {
	case c.Compare == "":
	case c.Claimed == nil:
		cost.ClaimedText = "unbounded"
	case c.Aggregate == system.Mean || c.Aggregate == system.MaxMean:
		cost.Claimed, cost.ClaimedText = fractions{l, map[*typed.Local]*big.Rat{}}.exact(c.Claimed), c.Claimed.Text
	default:
		cost.Claimed, cost.ClaimedText = big.NewRat(l.constantInt(c.Claimed), 1), c.Claimed.Text
	}
	return cost
}
