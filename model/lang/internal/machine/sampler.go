package machine

import (
	"context"
	"errors"
	"slices"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/lang/internal/wasm"
	"github.com/mc/mc/model/system"
)

// A sampler offers the moves of a state, and makes edges of only those that are selected.
type sampler struct {
	*worker
	// joiner is the worker's combiner or, under the central daemon, one that only collects edges.
	joiner      *combiner
	synchronous bool

	offer    system.Offer
	options  []madeMove // by their index in the offer
	failing  []madeMove
	targets  []uint64 // of the selected options
	result   system.SampledStep
	labelled step.RecentLabels
}

// A madeMove is an edge as compiled code yields it.
type madeMove struct {
	target, notes []uint64
	found         kinds
}

// changed marks an edge whose target is missing. Its last notes have the words that may differ from the source's.
const changed kinds = 1 << lower.Changed

func newSampler(w *worker) *sampler {
	s := &sampler{worker: w, joiner: w.combiner, synchronous: w.layout.Assumptions.Daemon == string(step.Synchronous)}
	if w.combiner == nil {
		s.joiner = &combiner{program: w.program}
	} else {
		s.offer.Neighbours = w.combiner.scheduler.Neighbours
		s.offer.MostCrashes = w.combiner.scheduler.MostCrashes
	}
	s.labelled.Describe = func(notes []uint64) system.Label { return w.labelOf(w.decode(notes)) }
	s.offer.Label = func(option int) *system.Label {
		notes, _ := s.split(s.options[option])
		return s.labelled.Of(notes)
	}
	return s
}

func (s *sampler) Sample(
	ctx context.Context, state system.State, selected system.Selection,
) (*system.SampledStep, error) {
	s.result = system.SampledStep{Failures: s.result.Failures[:0]}
	switch err := s.selectedEdges(ctx, state, selected); {
	case errors.Is(err, wasm.ErrTooMuch):
		s.result.Failures = append(s.result.Failures, system.LimitReached)
		return &s.result, nil
	case err != nil:
		return nil, err
	}
	s.batch.Failures = s.batch.Failures[:0]
	for edge := range int(s.edges.Ends[0]) {
		notes, found := s.notes.take(edge)
		if found&(aborted|failed) != 0 && found&impossible == 0 {
			if err := s.report(0, notes); err != nil {
				return nil, err
			}
		}
		if found&(aborted|cut) == 0 {
			s.result.Target = s.edges.Targets[edge*s.layout.TargetWords:][:s.layout.Words]
		}
		s.result.Cut = s.result.Cut || found&(aborted|cut) == cut
	}
	for _, failure := range s.batch.Failures {
		s.result.Failures = append(s.result.Failures, failure.Property)
	}
	return &s.result, nil
}

// selectedEdges is successorsOf for the steps of a selection, and the moves that fail.
func (s *sampler) selectedEdges(ctx context.Context, state system.State, selected system.Selection) error {
	if err := s.engine.Expand(ctx, state, &s.edges); err != nil {
		return err
	}
	s.listMoves()
	if err := s.join(ctx, state, selected(&s.offer)); err != nil {
		return err
	}
	if s.edges.Ends[0] == 0 {
		return nil
	}
	return s.amend(ctx, false)
}

// listMoves makes the offer from the edges of one source.
func (s *sampler) listMoves() {
	s.batch.Ends = s.edges.Ends
	s.readFacts()
	s.offer.Status, s.offer.Atoms = s.batch.Status[0], s.batch.Atoms
	s.offer.Options, s.options, s.failing = s.offer.Options[:0], s.options[:0], s.failing[:0]
	log, stride, turns := reader{s.edges.Log, s.summaries}, s.layout.TargetWords, s.joiner.turns
	for edge := range int(s.edges.Ends[0]) {
		notes, found := log.take(edge)
		if target := s.edges.Targets[edge*stride:][:stride]; turns != nil {
			turns.add(target, notes, found)
		} else {
			s.add(target, notes, found)
		}
	}
	if turns != nil {
		turns.flush(s.add)
	}
}

func (s *sampler) add(target, notes []uint64, found kinds) {
	if found&aborted != 0 {
		s.failing = append(s.failing, madeMove{target, notes, found})
		return
	}
	first := s.events[notes[0]]
	mover := &first.Mover
	option := system.Option{Process: mover.Process, Alone: s.combiner == nil || first.Solo}
	option.Enables = !mover.Optional && (mover.Kind == system.Acts || !mover.Kind.OfNetwork())
	option.Obliges = s.synchronous && !option.Alone && (!mover.Optional || mover.Kind == system.Misses)
	s.offer.Options = append(s.offer.Options, option)
	s.options = append(s.options, madeMove{target, notes, found})
}

// split parts the notes of a move from those that stand for its target.
func (s *sampler) split(m madeMove) (notes, changes []uint64) {
	if m.found&changed == 0 {
		return m.notes, nil
	}
	end := 0
	for s.summaries[m.notes[end]].kind != lower.Changed {
		end += 1 + int(s.summaries[m.notes[end]].words)
	}
	return m.notes[:end], m.notes[end:]
}

// join replaces the edges by the steps of some options, and the moves that fail.
func (s *sampler) join(ctx context.Context, state system.State, selected []int) error {
	c, stride := s.joiner, s.layout.TargetWords
	c.begin(s.edges.Facts, int(min(wasm.StepBytes(ctx)/8, stepWordsLimit)))
	c.beginSource(state)
	// The scheduler keeps parts of this slice, so it must not grow.
	s.targets = slices.Grow(s.targets[:0], (len(selected)+1)*stride)[:(len(selected)+1)*stride]
	blank := s.targets[:stride]
	clear(blank[copy(blank, state):])
	shared := false
	for i, option := range selected {
		m, target := s.options[option], s.targets[(i+1)*stride:][:stride]
		notes, changes := s.split(m)
		if changes == nil {
			copy(target, m.target)
		} else {
			copy(target, blank)
		}
		for note := range slices.Chunk(changes, 3) {
			target[note[1]] = note[2]
		}
		if s.offer.Options[option].Alone {
			c.addAlone(target, notes)
		} else {
			shared = true
			c.offer(target, notes, m.found)
			c.scheduler.Oblige(s.offer.Options[option].Process)
		}
	}
	for _, m := range s.failing {
		if notes, _ := s.split(m); shared {
			c.offer(blank, notes, m.found)
		} else {
			c.addAlone(blank, notes)
		}
	}
	if shared {
		for _, option := range s.offer.Options {
			if option.Obliges {
				c.scheduler.Oblige(option.Process)
			}
		}
		if !c.scheduler.Join(state) {
			return wasm.ErrTooMuch
		}
	}
	c.out.Ends = append(c.out.Ends, uint32(len(c.out.Targets)/stride))
	s.edges = c.out
	s.notes = edgeReader{joined: s.notes.joined}
	return nil
}

func (n *narrator) TellSteps(
	ctx context.Context, state system.State, selected system.Selection,
) ([]system.Step, system.Status, error) {
	return n.stepsAfter(ctx, state, func() error {
		if n.sampler == nil {
			s := newSampler(n.worker)
			s.offer.Moves = func(option int) []system.Move {
				notes, _ := s.split(s.options[option])
				return s.decode(notes).Moves
			}
			n.sampler = s
		}
		return n.sampler.selectedEdges(ctx, state, selected)
	})
}
