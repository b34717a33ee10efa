package properties

import (
	"context"
	"errors"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/vacuity"
)

// A session is what the searches and deciders of one check share. It follows a search into a
// wider layout. If anything else outgrows the layout, the work starts again in a new session.
type session struct {
	ctx     context.Context
	system  system.System
	info    *system.Info
	options Options
	// properties has all of the model's, by index, and selected those to check.
	properties, selected []*property

	retracer *retrace.Retracer
	ledger   *ledger
	// narrators has that of each layout so far. Copies of the session share it.
	narrators *[]system.Narrator
	// startedAgain says that this is not the first session of its check.
	startedAgain bool
	// onlyQuick makes a spaceTask fail with errNotQuick, unless the diagrams answer it with little work.
	onlyQuick bool
}

// inSessions calls work with a new session for each layout, until one is wide enough.
func inSessions(ctx context.Context, sys system.System, options Options, work func(*session) error) (*Report, error) {
	selected, err := selectProperties(sys.Info(), options.Only)
	if err != nil {
		return nil, err
	}
	options = options.withDefaults()
	ctx = system.WithMemory(ctx, options.Memory)
	graceCtx, cancel := withGrace(ctx)
	defer cancel()
	if options.Cluster != nil {
		// The ranks' clocks differ, and one that gave up alone would strand the others.
		graceCtx = context.WithoutCancel(ctx)
	}
	stopReason := func(err error) string {
		_, reason := StopOf(ctx, err)
		return reason
	}
	var s *session
	refuted := map[int]Result{}
	sys = system.Within(ctx, sys)
	if options.Checkpoint.FromFirstRelease() {
		sys, err = system.AsFirstReleased(sys)
		if err != nil {
			return nil, err
		}
	}
	_, err = system.Fit(sys, func(sys system.System) error {
		info := sys.Info()
		s = &session{ctx: ctx, options: options, narrators: new([]system.Narrator), startedAgain: s != nil}
		defer s.closeNarrators()
		s.ledger = newLedger(ctx, info, options, refuted)
		s.retracer = &retrace.Retracer{
			Context: graceCtx, Evaluated: selected,
			Memory: options.Memory, StopReason: stopReason, Abridge: options.Abridge,
		}
		if err := s.use(sys); err != nil {
			return err
		}
		if err := s.listProperties(selected); err != nil {
			return err
		}
		defer s.ledger.keepViolations()
		return work(s)
	})
	if err != nil && graceCtx.Err() != nil {
		err = ctx.Err() // a narrator that was stopped seems to disagree with the search
	}
	if err := s.ledger.absorb(err); err != nil {
		return nil, err
	}
	return s.ledger.finish(s.selected), nil
}

func (s *session) listProperties(selected []int) error {
	for id := range s.info.Properties {
		p, err := newProperty(s.info, id)
		if err != nil {
			return err
		}
		s.properties = append(s.properties, p)
	}
	for _, id := range selected {
		s.selected = append(s.selected, s.properties[id])
	}
	return nil
}

// resources are the options for a search of something derived from the system.
func (s *session) resources() explorer.Options {
	return explorer.Options{Workers: s.options.Workers, Memory: s.options.Memory}
}

// statesOnHeap is how many states a bfs.Queue may hold. Each lies on the heap twice, and as
// much again is garbage.
func (s *session) statesOnHeap() int64 { return s.options.Memory / int64(4*8*s.info.Words()+128) }

// searchOptions are the options for a search of the system itself.
func (s *session) searchOptions(phase string) explorer.Options {
	options := explorer.Options{
		Workers: s.options.Workers, Memory: s.options.Memory,
		Scratch: s.options.Scratch, Checkpoint: s.options.Checkpoint, Cluster: s.options.Cluster, Grow: true,
	}
	if s.options.Progress == nil {
		return options
	}
	options.Progress = func(p explorer.Progress) {
		progress := Progress{
			Phase: phase, States: p.States, Transitions: p.Transitions, Frontier: p.Frontier,
			Depth: p.Depth, Memory: p.Memory,
		}
		if p.Spilled {
			progress.Phase += " on disk"
		}
		if p.Widening {
			progress.Phase = "widening the states"
		} else if p.StartedAgain && !s.startedAgain {
			progress.Phase += startedAgain
		}
		s.progress(progress)
	}
	return options
}

// startedAgain ends the phase of work that is being repeated.
const startedAgain = " (started again with wider states)"

func (s *session) progress(progress Progress) {
	if s.startedAgain {
		progress.Phase += startedAgain
	}
	if s.options.Progress != nil {
		s.options.Progress(progress)
	}
}

// announce reports, as progress, that a property is about to be decided.
func (s *session) announce(p *property) {
	r := s.ledger.report
	s.progress(Progress{Phase: "checking " + p.Name, States: r.States, Transitions: r.Transitions, Depth: r.Depth})
}

// noteVacuity amends the result of a property that holds, if some premise of it is never true.
func (s *session) noteVacuity(p *property, fired []bool, possible vacuity.Possible) {
	result := s.ledger.results[p.id]
	if result.Verdict != Holds {
		return
	}
	vacuous, reason := vacuity.Judge(s.info, p.id, fired, possible)
	if reason != "" {
		result.Vacuous = vacuous
		result.Reason = reason
		s.ledger.set(p.id, result)
	}
}

func isOutgrown(err error) bool {
	_, outgrown := errors.AsType[*system.Outgrown](err)
	return outgrown
}
