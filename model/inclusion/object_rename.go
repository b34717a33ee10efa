package inclusion

import (
	"context"

	"github.com/mc/mc/model/system"
)

// renamed returns a set with each situation renamed.
func (o *object) renamed(ctx context.Context, set *Set, renaming system.Renaming) (*Set, error) {
	return o.sets.Close(ctx, func(to *Targets) (err error) {
		to.Miss(set.gap)
		for state := range set.States() {
			s := situation(state)
			renamed, calls := s.state(), make([]openCall, s.calls())
			if renaming.Object != nil {
				renamed, err = o.addState(renaming.Object(o.states[renamed].value))
			}
			for i := 0; i < len(calls) && err == nil; i++ {
				calls[i], err = o.renamedCall(s.call(i), renaming)
			}
			if err != nil {
				return err
			}
			o.add(to, "", renamed, noCall, calls...)
		}
		return nil
	})
}

func (o *object) renamedCall(call openCall, renaming system.Renaming) (_ openCall, err error) {
	if call.process >= 0 {
		call.process = renaming.Processes[call.process]
	}
	switch {
	case renaming.Call == nil:
	case call.done:
		r := o.results[call.value].value
		renamed := renaming.Call(system.Call{Object: o.name, Responds: true, Operation: r.operation, Result: r.value})
		call.value, err = o.addResult(r.operation, renamed.Result)
	default:
		call.value, err = o.addCall(renaming.Call(o.calls[call.value].value))
	}
	return call, err
}
