package gosystem

import (
	"context"
	"slices"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// A stepSampler offers the branches of a state, and makes steps of only those that are selected.
type stepSampler[S comparable] struct {
	*worker[S]
	offer   system.Offer
	options []int // the branch of each
	result  system.SampledStep
}

func newStepSampler[S comparable](w *worker[S]) *stepSampler[S] {
	s := &stepSampler[S]{worker: w}
	s.offer.Label = func(option int) *system.Label {
		id := w.out.labeller.id(s.options[option:option+1], false)
		return &w.Labels()[id]
	}
	return s
}

func (s *stepSampler[S]) Sample(
	ctx context.Context, state system.State, selected system.Selection,
) (*system.SampledStep, error) {
	err := s.runner.Run(func() error {
		return s.addSelected(ctx, selected, func() error { return s.fillBatch(ctx, state) })
	})
	if err != nil {
		return nil, err
	}
	s.result = system.SampledStep{Cut: s.out.status&system.Cut != 0, Failures: s.result.Failures[:0]}
	if b := &s.out.batch; len(b.Targets) > 0 && !s.result.Cut {
		s.result.Target = b.Targets[:s.words]
	}
	for _, failure := range s.out.batch.Failures {
		s.result.Failures = append(s.result.Failures, failure.Property)
	}
	return &s.result, nil
}

// addSelected has expand make the branches of a state, and then adds the steps of a selection.
func (s *stepSampler[S]) addSelected(ctx context.Context, selected system.Selection, expand func() error) error {
	s.onlyFailures = true
	err := expand()
	s.onlyFailures = false
	if err != nil {
		return err
	}
	obliged := s.makeOffer()
	options := selected(&s.offer)
	// From here on, a panic is not met by expanding the state again.
	careful := s.eval.careful
	s.eval.careful = true
	defer func() { s.eval.careful = careful }()
	list := s.branches.list
	for i, option := range options {
		list[i] = list[s.options[option]]
		obliged = append(obliged, list[i].rule.Mover.Process)
	}
	s.branches.list = list[:len(options)]
	if s.joiner == nil {
		s.addEachBranch(ctx)
	} else if len(options) > 0 {
		s.joiner.join(ctx, obliged...)
	}
	return s.limiter.err
}

// makeOffer returns the processes that no step leaves out.
func (s *stepSampler[S]) makeOffer() (obliged []int) {
	s.offer.Status, s.offer.Atoms = s.out.status, s.out.batch.Atoms
	s.offer.Options, s.options = s.offer.Options[:0], s.options[:0]
	synchronous := step.Daemon(s.info.Assumptions.Daemon) == step.Synchronous
	for i := range s.branches.list {
		b := &s.branches.list[i]
		mover := &b.rule.Mover
		option := system.Option{
			Process: mover.Process, Alone: s.joiner == nil,
			Enables: !mover.Optional, Obliges: synchronous && !mover.Optional,
		}
		if option.Obliges {
			obliged = append(obliged, mover.Process)
		}
		if b.problem == nil {
			s.offer.Options, s.options = append(s.offer.Options, option), append(s.options, i)
		}
	}
	return slices.Compact(obliged)
}

func (n *narrator[S]) TellSteps(
	ctx context.Context, state system.State, selected system.Selection,
) ([]system.Step, system.Status, error) {
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	n.forget()
	s := newStepSampler(n.worker)
	s.offer.Moves = func(option int) []system.Move {
		b := &s.branches.list[s.options[option]]
		move := b.move()
		move.Calls = n.DecodeCalls(b.calls)
		return []system.Move{move}
	}
	err := usercode.Isolate(func() error {
		return s.addSelected(ctx, selected, func() error { return s.expandRepeatedly(ctx, state, narratedRuns) })
	})
	if err != nil {
		return nil, 0, err
	}
	return n.heard(), s.out.status, nil
}
