package machine

import (
	"slices"

	"github.com/mc/mc/model/internal/step"
	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/system"
)

func (p *program) labelOf(s *decodedStep) system.Label {
	label := system.Label{Cut: s.Label.Cut, Shift: s.Shift}
	for i := range s.Moves {
		if s.inStart && s.Moves[i].Kind.OfNetwork() {
			continue // a start has no movers
		}
		before := len(label.Enables)
		p.labeller.Add(&label, &s.Moves[i], s.strong[i])
		if slices.Contains(s.unbound, i) {
			isAction := func(c system.Class) bool { return c.Kind == system.ActionClass }
			label.Enables = append(label.Enables[:before], slices.DeleteFunc(label.Enables[before:], isAction)...)
		}
		label.Crashes = label.Crashes || s.Moves[i].Crashed
	}
	if p.detail.Picks {
		// Movers choose before any of them draws, and losses, duplicates and crashes come last.
		label.Picks = slices.Concat([]system.Pick{{Branch: s.moveBranch}}, s.chose, s.drew)
		if len(s.drew) == 0 || s.drew[0].Among == 0 {
			label.Picks = append(label.Picks, system.Pick{Branch: s.faultBranch})
		}
	}
	return label
}

func (p *program) newLabeller() step.Labeller {
	assumed := p.layout.Assumptions
	tampers := func(e *lower.Event) bool { return e.Mover.Kind == system.Tampers }
	return step.Labeller{
		Processes:   p.info.Processes,
		Fairness:    step.Fairness(assumed.Fairness),
		Daemon:      step.Daemon(assumed.Daemon),
		LockStep:    p.layout.LockStep(),
		Tampering:   slices.ContainsFunc(p.events, tampers),
		Lossy:       assumed.Network.Lossy,
		Duplicating: assumed.Network.Duplicating,
		Unordered:   assumed.Network.Unordered,
		Messages:    p.detail.Messages,
	}
}
