// Package gomodels holds Go versions of three specs of the catalogue. They have
// the same states, verdicts and figures, and the benchmark compares their times.
package gomodels

import (
	"context"
	"fmt"

	"github.com/mc/mc/model"
)

type decision uint8

const (
	open decision = iota
	commit
	abort
)

func (d decision) String() string { return [...]string{"Open", "Commit", "Abort"}[d] }

type phase uint8

const (
	working phase = iota
	prepared
	committed
	aborted
)

func (p phase) String() string {
	return [...]string{"Working", "Prepared", "Committed", "Aborted"}[p]
}

type transaction struct {
	heard    model.BitSet[int]
	decision decision
	Manager  [11]struct {
		state phase
		voted bool
	}
}

// TwoPhase is two-phase commit with n managers.
func TwoPhase(n int) (model.System, error) {
	if most := len(transaction{}.Manager); n < 1 || n > most {
		return nil, fmt.Errorf("two-phase takes 1 to %d managers, not %d", most, n)
	}
	m := model.New[transaction]("two-phase")
	m.Param("N", n)

	for i, manager := range m.Processes("Manager", n) {
		isWorking := func(s *transaction) bool { return s.Manager[i].state == working }
		manager.Action("prepare", isWorking, func(s *transaction, _ *model.Turn) {
			s.Manager[i].state, s.Manager[i].voted = prepared, true
		})
		manager.Action("refuse", isWorking,
			func(s *transaction, _ *model.Turn) { s.Manager[i].state = aborted })
		manager.Action("commit",
			func(s *transaction) bool { return s.decision == commit },
			func(s *transaction, _ *model.Turn) { s.Manager[i].state = committed })
		manager.Action("abort",
			func(s *transaction) bool { return s.decision == abort },
			func(s *transaction, _ *model.Turn) { s.Manager[i].state = aborted })
		m.Action("hear",
			func(s *transaction) bool { return s.decision == open && s.Manager[i].voted },
			func(s *transaction, _ *model.Turn) { s.heard.Add(i) }).With("m", i)
	}
	m.Action("decide_commit",
		func(s *transaction) bool { return s.decision == open && s.heard.Len() == n },
		func(s *transaction, _ *model.Turn) { s.decision = commit })
	m.Action("decide_abort",
		func(s *transaction) bool { return s.decision == open },
		func(s *transaction, _ *model.Turn) { s.decision = abort })

	m.Invariant("agreement", func(s *transaction) bool {
		var phases model.BitSet[phase]
		for _, manager := range s.Manager[:n] {
			phases.Add(manager.state)
		}
		return !phases.Has(committed) || !phases.Has(aborted)
	})
	return m.System(context.Background())
}
