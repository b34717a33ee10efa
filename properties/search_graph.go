package properties

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/ltl"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/vacuity"
)

// A labelledGraph is a complete state graph.
type labelledGraph struct {
	*explorer.Graph
	labels []system.Label
	// quotient is set if the states are representatives. Only the graph of costs and probabilities may have it.
	quotient *quotient
	// These are made when the first property needs them.
	logic func() *ltl.Checker
	cuts  func() (cuts, error)
}

func newLabelledGraph(s *session, g *explorer.Graph, labels []system.Label) *labelledGraph {
	return &labelledGraph{
		Graph: g, labels: labels,
		logic: sync.OnceValue(func() *ltl.Checker { return ltl.NewChecker(g, labels, s.resources()) }),
		cuts:  sync.OnceValues(func() (cuts, error) { return findCuts(s.ctx, g, labels) }),
	}
}

// A graphSearch builds one labelled graph, and decides properties on it.
type graphSearch struct {
	*session
	// from, if it is set, takes the place of the start states.
	from *configurationList
}

// check decides the properties that need the graph. The same search serves the safety ones.
// What representatives leave open gets a second graph, without symmetry.
func (s graphSearch) check(safety, graphed []*property) error {
	err := s.checkUnder(system.Reductions{Symmetry: !s.options.NoSymmetry}, safety, graphed)
	why := asymmetryIn(err)
	if why == nil {
		return err
	}
	_, open := partition(graphed, func(p *property) bool { return s.ledger.has(p.id) })
	report := s.ledger.report
	report.SymmetryOff, report.Reductions, report.NeverFired, report.SwitchedOff = why, nil, nil, nil
	return s.checkUnder(system.Reductions{}, nil, open)
}

func (s graphSearch) checkUnder(permitted system.Reductions, safety, graphed []*property) error {
	view := system.View{Properties: idsOf(safety, graphed), Labels: true, Reduce: permitted}
	for _, p := range graphed {
		view.Messages = view.Messages || p.needs.messages
		view.Picks = view.Picks || p.needs.picks
	}
	var watched []*property
	for _, id := range view.Properties {
		if p := s.properties[id]; p.hasWatch() {
			watched = append(watched, p)
		}
	}
	search := safetySearch{s.session}
	options := s.searchOptions("exploring")
	options.View = view
	program, asymmetry, err := s.openToResume(search.matches(watched), &options)
	if err != nil {
		return err
	}
	defer program.Close()
	if s.from == nil {
		options.Pace = s.censusPace(safety, graphed, program)
	} else {
		// The list is of this layout, and a saved search would take it for the start states.
		options.Grow, options.Checkpoint = false, nil
		program = s.from.asStartOf(program, s.info)
	}
	orbits, err := s.startOrbits(program, view)
	if err != nil {
		return err
	}
	if orbits != nil {
		options.Grow, options.Memory = false, max(options.Memory-orbits.Bytes()/2, 1)
		program = (&configurationList{states: orbits.Representatives()}).asStartOf(program, s.info)
		search.session = s.forStartsIn(orbits)
	}
	info, watching := vacuity.WatchPremises(s.info, program)
	g, err := explorer.BuildGraph(s.ctx, info, watching, search.matches(watched), options)
	if err != nil {
		return err
	}
	closeGraph := sync.OnceFunc(g.Close)
	if widening := g.Widening(); widening != nil {
		program = widening.Program
		defer program.Close()
	}
	defer closeGraph()
	if err := s.follow(g.Result); err != nil {
		return err
	}
	found, err := search.confirmHits(watched, program, g.Result)
	if err != nil {
		return err
	}
	found.asymmetry = asymmetry
	if err := search.record(watched, found); err != nil {
		return err
	}
	_, open := partition(graphed, func(p *property) bool {
		_, hit := found.examples[p.id]
		return hit
	})
	if g.End == explorer.Complete && s.ledger.gap() == "" {
		quotient, err := s.quotientOf(g, program, view, orbits)
		if err != nil {
			return err
		}
		s.session = search.session
		return s.decideAll(open, g, quotient)
	}
	if s.ledger.report.Stopped == AtViolation || found.examples[system.RunTimeError] != nil && !s.options.KeepGoing {
		return nil
	}
	closeGraph()
	return s.salvage(safety, open, program, g)
}

// salvage decides what it can after a graph that could not be finished, and is closed.
func (s graphSearch) salvage(safety, open []*property, program system.Program, g *explorer.Graph) error {
	if g.End == explorer.OutOfMemory {
		for _, p := range open {
			s.ledger.set(p.id, Result{Reason: graphReason(p, g)})
		}
	}
	if err := (nearbySearch{s.session}).refute(open, program, g.States); err != nil {
		return err
	}
	// The states alone may fit.
	if g.End == explorer.OutOfMemory && len(safety) > 0 && s.ledger.gap() == "" {
		return safetySearch{s.session}.check(safety)
	}
	return nil
}

// decideAll returns a *withoutSymmetry if it has left some properties undecided for want of real states.
func (s graphSearch) decideAll(list []*property, g *explorer.Graph, q *quotient) (undecided error) {
	labels, err := s.labelsOf(g)
	if err != nil {
		return err
	}
	e := evidence{session: s.session, status: g.Status, graph: newLabelledGraph(s.session, g, labels)}
	e.graph.quotient = q
	if s.from != nil {
		e.inputs = s.from.inputs
	}
	for _, p := range list {
		s.announce(p)
		if s.from != nil && leavesBounds(g, p) {
			s.ledger.report.WithinBounds = true
			s.ledger.set(p.id, Result{Reason: someOutsideBound})
			continue
		}
		if e.status&system.Cut != 0 && !p.needs.acceptsCuts {
			s.ledger.set(p.id, Result{Reason: "a bound cut some runs short"})
			continue
		}
		result, err := p.decider.decide(e, p)
		if without := needsRealStates(p, err); without != nil {
			undecided = cmp.Or[error](undecided, without)
			continue
		}
		if errors.Is(err, system.ErrEpochRange) {
			s.ledger.pastEpochRange(p.id)
			continue
		}
		if err := s.ledger.enter(p, result, err); err != nil {
			return err
		}
	}
	// Where a limit leaves it open, a premise counts as possible.
	possible := func(f *system.Formula, anywhere bool) bool {
		if anywhere {
			f = f.Eventually()
		}
		impossible, err := e.graph.logic().Excludes(s.ctx, f)
		return !impossible || err != nil
	}
	// This comes last, so that it takes no time from a verdict.
	for _, p := range list {
		s.noteVacuity(p, g.Fired, possible)
	}
	return undecided
}

// labelsOf returns the labels of a complete graph. Those from a checkpoint may lack
// their shifts and have only the names of their classes, so the narrator describes one
// edge of each again.
func (s graphSearch) labelsOf(g *explorer.Graph) ([]system.Label, error) {
	labels := g.Labels()
	doubtful := func(l system.Label) bool { return l.Dated() || l.HasNamedClass() }
	if g.Resumed == 0 || !slices.ContainsFunc(labels, doubtful) {
		return labels, nil
	}
	renewed := make([]bool, len(labels))
	for state := range explorer.ID(g.Len()) {
		if state%(1<<16) == 0 && s.ctx.Err() != nil {
			return nil, s.ctx.Err()
		}
		first, end := g.Edges(state)
		var steps []system.Step
		for edge := first; edge < end; edge++ {
			id := g.Label(edge)
			if renewed[id] {
				continue
			}
			if steps == nil {
				var err error
				steps, _, err = s.retracer.Narrator.Steps(s.ctx, g.State(state))
				if err != nil {
					return nil, err
				}
			}
			if len(steps) < end-first {
				return nil, retrace.Mismatch("a saved state has lost a step")
			}
			label, fresh := &labels[id], steps[edge-first].Label
			label.Enables = fresh.Enables
			label.Takes = fresh.Takes
			label.Owes = fresh.Owes
			label.Shift = fresh.Shift
			renewed[id] = true
		}
	}
	return labels, nil
}
