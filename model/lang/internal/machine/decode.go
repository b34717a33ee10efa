package machine

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/lower"
	"github.com/mc/mc/model/system"
)

// A decodedStep is the notes of one edge, decoded as far as the program's detail goes.
type decodedStep struct {
	system.Step
	strong []bool // by move
	// unbound has the moves, by index, that fairness may not wait for: that would decide how their receives go.
	unbound []int
	// The forks on the way to the edge, each named so as to differ from its siblings.
	moveBranch, faultBranch string
	chose, drew             []system.Pick
	// inStart says that the moves of the network came before the first state.
	inStart bool
}

func (p *program) decode(notes []uint64) *decodedStep {
	s := &decodedStep{}
	var numbers []int64
	for event, args := range p.each(notes) {
		values := event.Values(p.layout.Instance, args)
		switch event.Kind {
		case lower.Moved:
			move := system.Move{Mover: event.Mover, At: event.At, Reads: event.Reads, Writes: event.Writes}
			s.Moves = append(s.Moves, move)
			s.strong = append(s.strong, event.Strong)
			s.inStart = s.inStart || event.InStart
			if !event.InStart {
				s.moveBranch += fmt.Sprint(event.Mover, event.At)
			}
		case lower.Handled:
			s.Moves[len(s.Moves)-1].At = event.At
			s.moveBranch += fmt.Sprint(event.At)
		case lower.Unbound:
			s.unbound = append(s.unbound, len(s.Moves)-1)
		case lower.Forked:
			s.pickInStart(system.Pick{Branch: fmt.Sprint(values)})
		case lower.Began:
			s.moveBranch += fmt.Sprint(args)
		case lower.DrewAmong:
			s.drew = append(s.drew, system.Pick{Random: true, Among: values[0].Int})
		case lower.DrewShare:
			s.drew = append(s.drew, system.Pick{Random: true, Among: int64(args[0]), Weight: int64(args[1])})
		case lower.Weighed:
			s.drew = append(s.drew, system.Pick{Branch: fmt.Sprint(args[0]), Random: true, Weight: int64(args[1])})
		case lower.Shifted:
			s.Shift = values[0].Int
		case lower.Cut:
			s.Label.Cut = true
		case lower.Failed:
			s.Problems = append(s.Problems, p.failure(event, values))
		case lower.Explains:
			for _, v := range values {
				numbers = append(numbers, v.Int)
			}
		case lower.Erred, lower.Overflowed:
			s.Problems = append(s.Problems, event.Problem(numbers))
		case lower.Clashed:
			at, name := p.layout.Clash(args)
			message := "two movers assign " + name + " in one step"
			s.Problems = append(s.Problems, system.Problem{Property: system.RunTimeError, At: at, Message: message})
		case lower.Abandoned:
			for i := range s.Problems {
				s.Problems[i].Message += ", although the move is then ruled out"
			}
		case lower.Outgrew, lower.Impossible:
		default:
			s.addToMove(&s.Moves[len(s.Moves)-1], event, values)
		}
	}
	return s
}

func (s *decodedStep) addToMove(move *system.Move, event *lower.Event, values []system.Value) {
	switch event.Kind {
	case lower.Argument:
		move.Args = append(move.Args, system.Binding{Name: event.Name, Value: values[1]})
		s.moveBranch += fmt.Sprint(values)
	case lower.Chose, lower.Drew:
		random := event.Kind == lower.Drew
		chosen := system.Binding{Name: event.Name, Value: values[1]}
		move.Choices = append(move.Choices, system.Choice{Binding: chosen, Random: random})
		pick := system.Pick{Branch: fmt.Sprint(values), Random: random}
		switch {
		case random:
			s.drew = append(s.drew, pick)
		case move.Kind == system.Starts:
			s.pickInStart(pick)
		default:
			s.chose = append(s.chose, pick)
		}
	case lower.Parted:
		move.Sides = event.Sides(values[0].Int)
		if s.inStart {
			s.pickInStart(system.Pick{Branch: fmt.Sprint(move.Sides)})
		} else {
			s.moveBranch += fmt.Sprint(move.Sides)
		}
	case lower.Received:
		move.Received = envelope(event, values)
		s.moveBranch += move.Received.Key()
	case lower.Invoked, lower.Responded:
		move.Calls = append(move.Calls, callOf(event, values))
	case lower.Duplicated:
		move.Received.Delivery = system.Kept
		s.faultBranch += fmt.Sprint(" kept ", move.Process)
	case lower.Sent:
		move.Sent = append(move.Sent, *envelope(event, values))
		s.faultBranch += fmt.Sprint(" ", values[0].Int)
	case lower.Crashed:
		move.Crashed = move.Kind != system.Crashes
		s.faultBranch += fmt.Sprint(" crashed ", move.Process, values)
		for _, restarts := range values {
			chosen := system.Binding{Name: "restarts", Value: restarts}
			move.Choices = append(move.Choices, system.Choice{Binding: chosen})
		}
	}
}

// pickInStart adds a choice of the scheduler. Init blocks run one after another, so it knows the earlier draws.
func (s *decodedStep) pickInStart(pick system.Pick) {
	if len(s.drew) > 0 {
		s.drew = append(s.drew, pick)
	} else {
		s.chose = append(s.chose, pick)
	}
}

func envelope(event *lower.Event, values []system.Value) *system.Envelope {
	e := &system.Envelope{From: event.From, To: event.To, Delivery: lower.Deliveries[values[0].Int]}
	if len(values) > 1 {
		e.Message = values[1]
	}
	return e
}

func (p *program) failure(event *lower.Event, values []system.Value) system.Problem {
	property := p.info.Properties[event.Property]
	if property.Kind == system.StepInvariant {
		return system.Problem{Property: event.Property, At: property.At, Message: "the step breaks " + property.Name}
	}
	reason := system.Reason{Text: event.Name, At: event.At}
	for i, name := range event.Names {
		reason.Values = append(reason.Values, system.Binding{Name: name, Value: values[i]})
	}
	why := []system.Reason{reason}
	return system.Problem{Property: event.Property, At: event.At, Message: "the assertion fails", Why: why}
}
