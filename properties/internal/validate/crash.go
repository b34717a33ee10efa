package validate

import (
	"slices"

	"github.com/mc/mc/model/inclusion"
	"github.com/mc/mc/model/system"
)

// chooseCrashes lists the events that tell of a crash which an earlier move ended in. The system has
// one step for both, but a log has a line for the move and may have a later one for the crash.
func (e *explainer) chooseCrashes() {
	for _, process := range e.crashed {
		crash := &system.Mover{Process: process, Action: string(system.Crashes), Kind: system.Crashes}
		for log, event := range e.next {
			if event == nil || event.Whole || len(event.Arguments) > 0 || !isMoveOf(event, crash) {
				continue
			}
			if e.fitState(event, process, e.state, e.shift).grade == fits {
				e.choices = append(e.choices, choice{step: inclusion.NoStep, log: log, crash: crash})
			}
		}
	}
}

// noteCrashes brings the crashes that may still be logged up to date with a step.
func (p *point) noteCrashes(t *system.Transition) {
	for _, mover := range t.Movers {
		if mover.Kind == system.Restarts {
			p.forgetCrash(mover.Process)
		}
	}
	p.crashed = append(p.crashed, t.Crashed...)
	slices.Sort(p.crashed)
}

func (p *point) forgetCrash(process int) {
	p.crashed = slices.DeleteFunc(p.crashed, func(other int) bool { return other == process })
}
