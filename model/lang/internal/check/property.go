package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/mc/mc/model/lang/internal/syntax"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

var (
	propertyKinds = map[string]system.PropertyKind{
		"invariant": system.Invariant, "bound": system.Invariant, "reachable": system.Reachable,
		"final": system.FinalStates, "temporal": system.Temporal, "almost_surely": system.AlmostSurely,
		"stabilizes": system.Stabilizes, "cost": system.CostProperty, "always_reachable": system.AlwaysReachable,
		"refines": system.Refines, "linearizable": system.Linearizable,
		"inductive": system.Inductive, "probability": system.Probability,
	}
	// In the order of system.Aggregate and system.Counter.
	aggregates = []string{"max", "min", "mean", "max_mean", "min_mean"}
	counters   = []string{"sent", "steps", "moves", "rounds", "time"}

	builtinProperties = []string{"assert", "deadlock", "unread", "error"}
)

// properties checks the requirements, properties and bounds, after all statements.
func (c *checker) properties(decls []syntax.Decl) {
	slices.SortStableFunc(c.asserts, func(a, b syntax.Span) int { return c.compare(a.At, b.At) })
	for _, name := range c.asserts {
		if name.Text != "assert" {
			c.index.declare("assert", name, nil)
		}
		if first, seen := c.verdicts[name.Text]; seen && name.Text != "assert" {
			c.index.tie(name.At, first.At)
		} else if !seen {
			c.verdicts[name.Text] = name
			c.spec.Asserts = append(c.spec.Asserts, name.Text)
		}
	}
	names := maps.Clone(c.verdicts)
	mayStop := false
	for _, decl := range decls {
		switch d := decl.(type) {
		case *syntax.Require:
			c.spec.Requires = append(c.spec.Requires, c.constant(d.Condition, boolType, "a top-level require"))
		case *syntax.DeadlockAllowed:
			c.spec.DeadlockAllowed = true
			mayStop = true
		case *syntax.Property:
			c.index.declare(d.Keyword, d.Span, nil)
			c.refuseReserved(d.Span)
			c.unique(names, "the property name", d.Span)
			if d.Keyword == "bound" {
				c.spec.Bounds = append(c.spec.Bounds, c.property(d))
			} else {
				c.verdicts[d.Text] = d.Span
				c.spec.Properties = append(c.spec.Properties, c.property(d))
			}
			// These properties turn the deadlock check off. One with a when may be left out
			// of an instance, so a test may still name deadlock.
			ends := propertyKinds[d.Keyword].ExpectsAnEnd() || c.terminates
			mayStop = mayStop || ends && d.When == nil
			c.terminates = false
		}
	}
	if !mayStop {
		c.verdicts["deadlock"] = syntax.Span{}
	}
	c.dropIdleMessages()
	if len(c.spec.Messages) > 0 {
		c.verdicts["unread"] = syntax.Span{}
	}
}

func (c *checker) refuseReserved(name syntax.Span) {
	if slices.Contains(builtinProperties, name.Text) {
		c.errorf(name.At, "%s is the name of a built-in property; pick another", name.Text)
	}
}

func (c *checker) property(d *syntax.Property) *typed.Property {
	kind, known := propertyKinds[d.Keyword]
	if !known {
		c.errorf(d.At, "internal error: the keyword %s has no kind of property", d.Keyword)
	}
	p := &typed.Property{Name: d.Text, At: d.At, Kind: kind}
	if d.When != nil {
		p.When = c.constant(d.When, boolType, "a property's when")
	}
	defer c.enter(&scope{
		owner: c.top, allowOld: d.Keyword == "invariant", allowEnabled: d.Keyword != "bound",
		allowTemporal: kind == system.Temporal || kind == system.AlmostSurely,
	})()
	if r := d.Refinement; r != nil {
		c.allowEnabled, c.mappingScope = false, newMappingScope()
		p.Text = r.Text
		if d.Keyword == "refines" {
			p.Refinement = c.refinement(r)
		} else {
			p.Object = c.linearized(r.Abstract)
		}
		return p
	}
	if d.Cost != nil {
		p.Text = d.Cost.Text
		if kind == system.Probability {
			p.Cost = c.probability(d.Cost)
		} else {
			p.Cost = c.cost(d.Cost)
		}
		return p
	}
	p.Text = d.Body.Text
	p.Body = c.condition(d.Body)
	if c.factsOf(p.Body).old {
		p.Kind = system.StepInvariant
		if c.whole() {
			p.AtStart = c.atStart(p.Body)
		}
		if c.factsOf(p.Body).enabled {
			c.errorf(d.At, "an invariant cannot use both old and enabled; make the guard a def, and use that")
		}
	}
	c.formula(p.Body)
	return p
}

// formula refuses temporal operators under anything that needs a value now.
func (c *checker) formula(e *typed.Expr) {
	if !c.factsOf(e).temporal {
		return
	}
	switch {
	case e.Op == typed.Taken:
		return
	case e.Op == typed.Forall || e.Op == typed.Exists:
		for _, b := range e.Binders {
			if b.InFlight != nil {
				c.errorf(e.At, "a quantifier around a temporal operator ranges over a constant set, "+
					"not over messages in flight")
			} else if c.stateless(b.In, "the set of a quantifier around a temporal operator") {
				c.formula(b.In)
			}
		}
	case e.Op < typed.Always && (e.Op < typed.Not || e.Op > typed.Implies):
		c.errorf(e.At, "temporal operators combine only with each other, !, &&, ||, ->, forall and exists")
		return
	}
	for _, arg := range e.Args {
		c.formula(arg)
		if e.Op >= typed.Always {
			c.refuseInitially(arg)
		}
	}
}

// refuseInitially checks the operand of a temporal operator. It stops at the next
// such operator, whose own operands are checked in turn.
func (c *checker) refuseInitially(operand *typed.Expr) {
	operand.Walk(func(e *typed.Expr) bool {
		if e.Op == typed.Initially {
			c.errorf(e.At, "initially cannot stand under another temporal operator; "+
				"move it out, as in initially P -> always Q")
		}
		return e.Op < typed.Always && c.factsOf(e).temporal
	})
}

func (c *checker) cost(d *syntax.Cost) *typed.Cost {
	cost := &typed.Cost{
		Aggregate: system.Aggregate(c.choice("figure", d.Aggregate, aggregates)),
		Counter:   system.Counter(c.choice("counter", d.Counter, counters)),
		Only:      d.Only.Text, From: c.condition(d.From), Until: c.condition(d.Until), Compare: d.Compare,
	}
	switch {
	case cost.Only == "":
	case d.Counter.Text == "sent":
		cost.Only = strings.Join(strings.Fields(cost.Only), "")
		if c.messages[c.prefix+cost.Only] == nil {
			c.lookup("message", d.Only)
		}
		c.noteMessage(d.OnlyPath)
	case d.Counter.Text == "steps":
		c.noteMoves(d.Only, c.everyProcess(), false)
		if !c.actions[cost.Only] {
			c.errorf(d.Only.At, "unknown action %q%s", cost.Only, c.suggest(cost.Only, maps.Keys(c.actions)))
		}
	default:
		c.errorf(d.Only.At, "only sent(Message) and steps(action) take a name")
	}
	if d.Claimed != nil && !c.isBuiltin(d.Claimed, "unbounded") {
		cost.Claimed = c.constant(d.Claimed, intType, "what a cost is compared with")
	}
	return cost
}

// probability checks a figure that is the mean of a run's success.
func (c *checker) probability(d *syntax.Cost) *typed.Cost {
	means := []system.Aggregate{system.MaxMean, system.MinMean, system.Mean}
	cost := &typed.Cost{
		Aggregate: means[c.choice("figure", d.Aggregate, aggregates[:len(means)])],
		Counter:   system.Steps, Compare: d.Compare,
	}
	switch event := d.Event; {
	case event.Kind == syntax.Unary && event.Word.Text == "eventually":
		cost.Until = c.condition(event.Args[0])
	case event.Kind == syntax.Binary && event.Word.Text == "until":
		cost.While, cost.Until = c.condition(event.Args[0]), c.condition(event.Args[1])
	default:
		c.errorf(event.At, "expected eventually P or Q until P, with parentheses around a P that has &&, || or ->")
	}
	if d.Steps != nil {
		cost.Steps = c.constant(d.Steps, intType, "the number of steps")
	}
	switch {
	case d.Claimed == nil:
	case c.isBuiltin(d.Claimed, "unbounded"):
		c.errorf(d.Claimed.At, "a probability lies between 0 and 1; compare it with a fraction such as 1 / 2")
	default:
		cost.Claimed = c.constant(d.Claimed, intType, "what a probability is compared with")
	}
	return cost
}
