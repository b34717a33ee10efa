package prepare

import (
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/lang/internal/walk"
	"github.com/mc/mc/model/system"
)

// atomLimit is the most conditions that the properties of an instance may have.
const atomLimit = 1 << 14

func listProperties(ev *eval.Evaluator) {
	in := ev.Instance
	mayEnd := in.Spec.DeadlockAllowed
	for _, decl := range in.Spec.Properties {
		if decl.When != nil && ev.ConstantInt(decl.When) == 0 {
			in.Omitted = append(in.Omitted, decl.Name)
			continue
		}
		mayEnd = mayEnd || instance.ExpectsAnEnd(decl)
		in.Properties = append(in.Properties, declaredProperty(ev, decl))
	}
	add := func(p system.Property) {
		p.Atom = system.NoAtom
		in.Properties = append(in.Properties, instance.Property{Property: p})
	}
	for _, name := range in.Spec.Asserts {
		add(system.Property{Name: name, Kind: system.Assertion, At: firstAssert(in, name)})
	}
	if !mayEnd {
		add(system.Property{Name: "deadlock", Kind: system.NoDeadlock})
	}
	add(system.Property{Name: "unread", Kind: system.NoUnread})
}

func firstAssert(in *instance.Instance, name string) (at system.Position) {
	for _, k := range in.AllKinds() {
		walk.Stmts(walk.Code(k.Decl), func(s *typed.Stmt) {
			if s.Op == typed.Assert && s.Name == name && at.Line == 0 {
				at = s.At
			}
		})
	}
	return at
}

// A propertyBuilder works out one declared property, and adds its atoms to the instance.
type propertyBuilder struct {
	ev *eval.Evaluator
	// atoms are those that the property has needed so far.
	atoms []system.AtomID
}

func declaredProperty(ev *eval.Evaluator, decl *typed.Property) instance.Property {
	b := &propertyBuilder{ev: ev}
	p := system.Property{Name: decl.Name, Kind: decl.Kind, Text: decl.Text, At: decl.At, Atom: system.NoAtom}
	var other *instance.Instance
	switch decl.Kind {
	case system.StepInvariant:
	case system.Refines:
		other = abstractOf(ev.Instance, decl)
		admitIndices(ev, other, decl.Refinement)
	case system.Linearizable:
		other = objectOf(ev.Instance, decl)
	case system.Temporal, system.AlmostSurely:
		refuseBareConditions(ev.Instance, decl.Body)
		p.SetFormula(b.formula(decl.Body, nil))
	case system.CostProperty:
		p.Cost = b.cost(decl.Cost)
	case system.Probability:
		p.Cost = b.cost(decl.Cost)
		p.Cost.Event = b.event(decl.Cost)
	default:
		// Any other kind of property is about one condition on states.
		p.Atom = b.atom(instance.Atom{Body: decl.Body, Final: decl.Kind == system.FinalStates})
	}
	p.Premises = b.premises(decl)
	mayBeginCorrupted := decl.Kind == system.CostProperty && ev.Instance.Transient.Allow(instance.Corrupt)
	if decl.Kind == system.Stabilizes || decl.Kind == system.Inductive || mayBeginCorrupted {
		for _, bound := range ev.Instance.Spec.Bounds {
			p.Within = append(p.Within, b.atom(instance.Atom{Body: bound.Body}))
		}
	}
	return instance.Property{
		Property: p, Decl: decl, Atoms: b.atoms, Other: other, OtherSizes: new(atomic.Pointer[[]int]),
	}
}

// atom returns the id of a condition. Those that bind no names are shared by their text.
func (b *propertyBuilder) atom(a instance.Atom) system.AtomID {
	if a.Body == nil {
		return system.NoAtom
	}
	in, id := b.ev.Instance, -1
	if len(a.Bound) == 0 {
		id = slices.IndexFunc(in.Atoms, func(other instance.Atom) bool {
			return len(other.Bound) == 0 && other.Final == a.Final && other.Body.Text == a.Body.Text
		})
	}
	if id < 0 {
		id = len(in.Atoms)
		if id == atomLimit {
			emit.Refuse(a.Body.At, "the properties have more than %d conditions; quantify over smaller sets", atomLimit)
		}
		a.Asks = askedMoves(in, a.Body)
		in.Atoms = append(in.Atoms, a)
	}
	b.atoms = append(b.atoms, system.AtomID(id))
	return system.AtomID(id)
}

// askedMoves lists the moves that the uses of "enabled" in a condition may be about.
func askedMoves(in *instance.Instance, condition *typed.Expr) (moves []instance.NamedMove) {
	var names eval.Names
	walk.Exprs(condition, func(e *typed.Expr) {
		if e.Op == typed.Enabled {
			names.Add(e.String)
		}
	})
	for _, name := range names {
		moves = append(moves, in.MovesNamed(name)...)
	}
	return moves
}

// premises lists those of the property's conditions.
func (b *propertyBuilder) premises(decl *typed.Property) (list []system.Premise) {
	add := func(in string, condition *typed.Expr) {
		found := instance.PremisesOf(condition)
		for _, p := range found.List {
			listed := system.Premise{Text: p.Text, In: in, Partial: found.Partial}
			if !slices.Contains(list, listed) {
				list = append(list, listed)
			}
		}
	}
	switch decl.Kind {
	case system.StepInvariant:
		add("", decl.Body)
	case system.Refines:
		list = system.MappingPremises()
	case system.Linearizable:
		list = system.ObjectPremises(decl.Object.Name)
	case system.Invariant, system.FinalStates, system.Temporal:
		seen := map[*typed.Expr]bool{}
		for _, id := range b.atoms {
			if body := b.ev.Instance.Atoms[id].Body; !seen[body] {
				seen[body] = true
				add(body.Text, body)
			}
		}
	}
	return list
}

func (b *propertyBuilder) cost(c *typed.Cost) *system.Cost {
	cost := &system.Cost{
		Aggregate: c.Aggregate, Counter: c.Counter, Only: c.Only, Compare: c.Compare,
		From: b.atom(instance.Atom{Body: c.From}), Until: b.atom(instance.Atom{Body: c.Until}),
	}
	switch {
	case c.Compare == "":
	case c.Claimed == nil:
		cost.ClaimedText = "unbounded"
	case c.Aggregate.IsMean():
		cost.Claimed, cost.ClaimedText = exactValue(b.ev, c.Claimed), c.Claimed.Text
	default:
		cost.Claimed, cost.ClaimedText = big.NewRat(b.ev.ConstantInt(c.Claimed), 1), c.Claimed.Text
	}
	return cost
}

func (b *propertyBuilder) event(c *typed.Cost) *system.Event {
	event := &system.Event{While: b.atom(instance.Atom{Body: c.While}), Steps: system.NoLimit}
	if c.Steps != nil {
		event.Steps = b.ev.ConstantInt(c.Steps)
		if event.Steps < 0 {
			emit.Refuse(c.Steps.At, "the number of steps is %d; it must be at least 0", event.Steps)
		}
	}
	return event
}
