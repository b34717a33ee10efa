package properties

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/advice"
	"github.com/mc/mc/properties/internal/induction"
	"github.com/mc/mc/properties/internal/retrace"
)

// deciders is the one place where a kind of property meets its logic. To add a kind,
// write a decider in a file kind_NAME.go, and list it here.
var deciders = map[system.PropertyKind]decider{
	system.Invariant:       invariant{},
	system.StepInvariant:   stepCheck{},
	system.Assertion:       stepCheck{},
	system.Refines:         stepCheck{},
	system.Linearizable:    stepCheck{},
	system.Reachable:       reachable{},
	system.FinalStates:     finalStates{},
	system.NoDeadlock:      noStateIs{status: system.Stuck},
	system.NoUnread:        noStateIs{status: system.Unread},
	system.Temporal:        temporal{},
	system.AlmostSurely:    almostSurely{},
	system.Stabilizes:      stabilizes{},
	system.CostProperty:    costFigure{},
	system.Probability:     costFigure{},
	system.AlwaysReachable: alwaysReachable{},
	system.Inductive:       inductive{},
}

// A decider is the logic of one kind of property. It may also be a runJudge or a refuter.
type decider interface {
	// needs says what the search must provide.
	needs(p system.Property, assumptions system.Assumptions) needs
	// decide gives the verdict and words its reason. It is called only if every state was
	// explored without an error, and none hit the property's watch. Limits, hits, and the
	// result's name and kind are the caller's business.
	decide(e evidence, p *property) (Result, error)
}

// needs says what a property asks of the search. At least one of watch, graph, pass and
// induction is set. A kind with only a watch must be listed in system.PropertyKind.IsSafety. It is then
// checked with reductions, on disk, on several ranks and by simulation.
type needs struct {
	// watch says which one state or step settles the property. The run to it is then a
	// counterexample or, if witness is set, shows that the property holds.
	watch   *explorer.Watch
	witness bool

	// graph asks for the labelled graph, which only for figures may be one of representatives.
	// Messages and picks add to its labels, as in system.View.
	graph, messages, picks bool
	// acceptsCuts says that decide itself deals with edges that a bound cut. Otherwise the
	// property is inconclusive on a graph that has any.
	acceptsCuts bool
	// compact, if set, reports whether decide takes no more memory than analysisStateBytes
	// and analysisEdgeBytes allow. Only then is a size advised when the graph does not fit.
	compact func() bool

	// pass asks for a pass over all configurations, which finds the most steps from each
	// to a state where goal is true. If graph is set too, the cheaper of the two is used.
	pass bool
	goal system.AtomID

	// induction asks whether the property's atom is kept by the steps from all states of the declared types.
	induction bool
}

// evidence is what a complete search found, and the session in which it ran.
type evidence struct {
	*session
	// status is the union over all states.
	status system.Status
	// One of these is set if the property needs it.
	graph     *labelledGraph
	pass      *configurationPass
	induction *induction.Answer
	// inputs is that of system.Space, if the graph begins in configurations.
	inputs []string
}

// A runJudge is a decider that can tell from one whole run whether its property is violated.
// For any other kind that has no watch, a replay checks the property afresh.
type runJudge interface {
	judgeRun(s *session, p *property, run counterexamples.Run, stored counterexamples.Finding) (judgement, error)
}

// A refuter is a decider that can find a violation in a part of the graph, when the whole
// does not fit. Any verdict but Violated is ignored.
type refuter interface {
	refute(ctx context.Context, s *session, part *labelledGraph, p *property) (Result, error)
}

// A property is a property of the model, with the logic of its kind.
type property struct {
	system.Property
	id      int // its index in Info.Properties
	decider decider
	needs   needs
	advice  string // for a state that hits its watch
}

func newProperty(info *system.Info, id int) (*property, error) {
	p := &property{Property: info.Properties[id], id: id}
	p.decider = deciders[p.Kind]
	if p.decider == nil {
		return nil, fmt.Errorf("internal error: nothing decides the kind of the property %s", p.Name)
	}
	p.needs = p.decider.needs(p.Property, info.Assumptions)
	if p.Kind == system.NoDeadlock {
		p.advice = advice.OnDeadlock(info)
	}
	onlyWatch := !p.needs.graph && !p.needs.pass && !p.needs.induction
	if onlyWatch != p.isSafety() || onlyWatch && !p.hasWatch() {
		return nil, fmt.Errorf("internal error: the needs of the kind %s disagree with PropertyKind.IsSafety", p.Kind)
	}
	return p, nil
}

func (p *property) isSafety() bool { return p.Kind.IsSafety() }

// hasWatch reports whether a finite run can settle the property.
func (p *property) hasWatch() bool { return p.needs.watch != nil }

// watch is only for a property that has one.
func (p *property) watch() retrace.Watch {
	match := *p.needs.watch
	if match.Failure {
		match.Property = p.id
	}
	return retrace.Watch{ID: p.id, Property: p.inTrace(), Match: match, Witness: p.needs.witness, Advice: p.advice}
}

// inTrace is what a trace calls the property.
func (p *property) inTrace() counterexamples.Property { return counterexamples.PropertyOf(p.Property) }

// errorWatches are for the failures that belong to no property. Every search has them.
var errorWatches = []retrace.Watch{
	errorWatch(system.RunTimeError, ErrorProperty),
	errorWatch(system.LimitReached, LimitProperty),
}

func errorWatch(id int, name string) retrace.Watch {
	return retrace.Watch{
		ID:       id,
		Property: counterexamples.Property{Name: name, Kind: name},
		Match:    explorer.Watch{Atom: system.NoAtom, Failure: true, Property: id},
	}
}

// watchesOf returns the watch of each property, and then the errorWatches.
func watchesOf(list []*property) []retrace.Watch {
	var watches []retrace.Watch
	for _, p := range list {
		watches = append(watches, p.watch())
	}
	return append(watches, errorWatches...)
}

// idsOf returns the indices of some properties, in order of declaration.
func idsOf(lists ...[]*property) []int {
	var ids []int
	for _, p := range slices.Concat(lists...) {
		ids = append(ids, p.id)
	}
	slices.Sort(ids)
	return ids
}

// partition returns the properties that pass a test, and the others.
func partition(list []*property, test func(*property) bool) (passed, others []*property) {
	for _, p := range list {
		if test(p) {
			passed = append(passed, p)
		} else {
			others = append(others, p)
		}
	}
	return passed, others
}

// JudgeState says how one state violates property id of a system, or returns nil if it does
// not. Only a safety property about states can be violated so. The problem, if any, is what
// kept the property's condition from being evaluated there.
func JudgeState(
	info *system.Info, narrator system.Narrator, id int, state system.State, status system.Status,
) (*counterexamples.Finding, *system.Problem) {
	p, err := newProperty(info, id)
	if err != nil {
		return nil, &system.Problem{Property: system.RunTimeError, Message: err.Error()}
	}
	if !p.isSafety() {
		return nil, nil
	}
	finding, problem := p.watch().InState(narrator, state, status)
	if p.needs.witness {
		return nil, problem
	}
	return finding, problem
}
