package systemtest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// checkStates checks that every bit past Info.StateBytes is zero.
func checkStates(_ context.Context, s *sample) error {
	if s.info.StateBytes < 1 {
		return errors.New("a state has no bytes")
	}
	usedBits := 8 * (s.info.StateBytes - 8*(s.info.Words()-1))
	for _, r := range s.rows {
		if r.State[len(r.State)-1]>>usedBits != 0 {
			return fmt.Errorf("state %x has more than %d bytes", r.State, s.info.StateBytes)
		}
	}
	return nil
}

// checkStatuses derives the status of each state from the labels of its edges.
func checkStatuses(_ context.Context, s *sample) error {
	for _, r := range s.rows {
		if r.Status&system.Unread != 0 && r.Status&system.Stuck == 0 {
			return fmt.Errorf("state %x is Unread and not Stuck", r.State)
		}
		if len(r.Failures) > 0 {
			continue // a move that failed counts as enabled, and may have no edge
		}
		want := system.Final | system.Stuck
		for _, e := range r.Edges {
			if e.Label.Cut {
				want |= system.Cut
			}
			for _, mover := range e.Label.Movers {
				if !mover.Optional {
					want &^= system.Final | system.Stuck
				} else if mover.Kind == system.Acts || mover.Kind == system.TimesOut {
					want &^= system.Stuck // the other optional moves are faults
				}
			}
		}
		if got := r.Status &^ system.Unread; got != want {
			return fmt.Errorf("state %x has status %04b, and its edges say %04b", r.State, got, want)
		}
	}
	return nil
}

// checkLabels checks what holds of each label, and that picks tell a state's edges apart.
func checkLabels(_ context.Context, s *sample) error {
	for _, e := range s.starts {
		if len(e.Label.Movers) > 0 || e.Label.Cut {
			return fmt.Errorf("a start has the label %s", spell(e.Label))
		}
	}
	unnamed := func(p system.Pick) bool { return p.Among != 0 }
	for _, r := range s.rows {
		paths := map[string]bool{}
		for _, e := range r.Edges {
			if err := checkLabel(e.Label, s.info); err != nil {
				return fmt.Errorf("%s: %w", spell(e.Label), err)
			}
			if e.Label.Cut && !slices.Equal(e.Target, r.State) {
				return fmt.Errorf("a cut edge leaves state %x", r.State)
			}
			path := spell(e.Label.Picks)
			if paths[path] && !slices.ContainsFunc(e.Label.Picks, unnamed) {
				return fmt.Errorf("two edges of state %x have the picks %s", r.State, path)
			}
			paths[path] = true
		}
	}
	return nil
}

func checkLabel(label system.Label, info *system.Info) error {
	if len(label.Movers) == 0 || len(label.Movers) > 1 && info.Assumptions.Daemon == "central" {
		return fmt.Errorf("the %s daemon moves %d processes", info.Assumptions.Daemon, len(label.Movers))
	}
	moved := map[int]bool{}
	for _, mover := range label.Movers {
		twice := moved[mover.Process] && !info.Assumptions.LockStep()
		if twice || mover.Process < system.TopLevel || mover.Process >= len(info.Processes) {
			return fmt.Errorf("process %d moves twice, or does not exist", mover.Process)
		}
		moved[mover.Process] = true
	}
	for _, class := range label.Enables {
		if !slices.Contains(label.Takes, class) {
			return fmt.Errorf("it enables %v and does not take it", class)
		}
	}
	if label.HasNamedClass() {
		return errors.New("it has a class that is known only by name")
	}
	return nil
}
