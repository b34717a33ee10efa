package service

import (
	"context"
	"reflect"

	"github.com/mc/mc/cmd/internal/checking"
	"github.com/mc/mc/cmd/internal/stepper"
	"github.com/mc/mc/model/system"
)

// A StepJob is a job with the moves to take, each as an index among those on offer.
type StepJob struct {
	Job
	Picks []int `json:"picks"`
}

// A Position is where a run stands, with the run if it has begun.
type Position struct {
	stepper.Position
	Run *Run `json:"run,omitzero"`
}

// stepping keeps the system of the last job open, so that a click does not compile it again.
type stepping struct {
	job    Job
	picker *stepper.Picker
}

func (s *stepping) follow(ctx context.Context, job StepJob) (Position, error) {
	if s.picker == nil || !reflect.DeepEqual(s.job, job.Job) {
		if err := s.open(ctx, job.Job); err != nil {
			return Position{}, err
		}
	}
	at, err := s.picker.Follow(ctx, job.Picks)
	if err != nil {
		return Position{}, err
	}
	run, err := runOf(at.Trace)
	return Position{at, run}, err
}

func (s *stepping) open(ctx context.Context, job Job) error {
	s.close()
	spec, err := job.load()
	if err != nil {
		return err
	}
	sys, err := checking.System(ctx, spec, job.Setting.Test, job.Setting.overrides())
	if err != nil {
		return err
	}
	s.job, s.picker = job, stepper.NewPicker(system.Within(ctx, sys))
	return nil
}

func (s *stepping) close() {
	if s.picker != nil {
		s.picker.Close()
		s.picker = nil
	}
}
