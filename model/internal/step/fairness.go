package step

import (
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// A Fairness is what may be assumed of the scheduler, spelled as in system.Assumptions.
type Fairness string

// The fairness assumptions.
const (
	NoFairness     Fairness = "none"
	WeakFairness   Fairness = "weak"
	StrongFairness Fairness = "strong"
)

// A Labeller says what the moves of a step add to its label.
type Labeller struct {
	Processes []string // as in system.Info
	Fairness  Fairness
	Daemon    Daemon
	// LockStep says that a step is a round, in which a process receives before it acts.
	LockStep bool
	// Tampering says that byzantine processes can take steps of their own, without end.
	Tampering bool
	// What the links may do with a message.
	Lossy, Duplicating, Unordered bool
	// Messages asks for Label.Sent and Label.Received.
	Messages bool
}

// Add adds a move to a label: its mover, its fairness classes and, if they are asked
// for, its messages. Strong says that the move's action is declared strongly fair.
func (l *Labeller) Add(label *system.Label, move *system.Move, strong bool) {
	if move.Kind != system.Starts {
		label.Movers = append(label.Movers, move.Mover)
		l.addMoveClasses(label, move, strong)
		l.addDaemonClass(label, move)
		l.addLinkClasses(label, move)
	}
	if l.Messages {
		addMessages(label, move)
	}
}

// addMoveClasses adds the classes that bind the scheduler.
func (l *Labeller) addMoveClasses(label *system.Label, move *system.Move, strong bool) {
	process := system.ClassID{Kind: system.ProcessClass, Process: l.name(move.Process)}
	switch {
	case move.Kind == system.Crashes, move.Kind == system.Misses, move.Kind == system.Tampers,
		move.Kind == system.Splits, move.Kind == system.Breaks:
		// Nothing forces a fault.
	case move.Kind == system.Heals:
		// A partition heals under any fairness. A run has only finitely many, so one class serves them all.
		take(label, move, system.Class{ClassID: system.ClassID{Kind: system.HealingClass}})
	case move.Kind == system.Restarts:
		// A process that is to restart does so under any fairness.
		restart := system.ClassID{Kind: system.RestartClass, Process: process.Process}
		take(label, move, system.Class{ClassID: restart})
	case move.Received == nil:
		l.takeIfFair(label, move, process, false)
		// A timeout that fires early is optional, yet it is the action that would be due later.
		// So is an action in lock step that follows a forged message.
		if !move.Optional || move.Kind == system.TimesOut || l.LockStep {
			l.takeIfFair(label, move, l.actionClass(move), strong)
		}
	case move.Received.Delivery == system.Forged:
		l.takeIfFair(label, move, process, false)
	default:
		l.takeIfFair(label, move, process, false)
		l.takeIfFair(label, move, l.waitingClass(system.ReceiptClass, move.Received), false)
	}
}

// addDaemonClass keeps tampering from stalling the synchronous daemon for ever. That
// daemon has no choice of whom to run, so it goes on under any fairness.
func (l *Labeller) addDaemonClass(label *system.Label, move *system.Move) {
	if l.Daemon != Synchronous || !l.Tampering {
		return
	}
	switch move.Kind {
	case system.Crashes, system.Restarts, system.Misses, system.Tampers, system.Splits, system.Heals, system.Breaks:
		return // these come between the daemon's steps
	}
	class := system.Class{ClassID: system.ClassID{Kind: system.DaemonClass}}
	if !slices.Contains(label.Takes, class) {
		label.Takes = append(label.Takes, class)
	}
	if !move.Optional && !slices.Contains(label.Enables, class) {
		label.Enables = append(label.Enables, class)
	}
}

// takeIfFair adds a class that the move takes, unless no fairness binds it.
func (l *Labeller) takeIfFair(label *system.Label, move *system.Move, id system.ClassID, strong bool) {
	strong = strong || l.Fairness == StrongFairness
	if strong || l.Fairness != NoFairness {
		take(label, move, system.Class{ClassID: id, Strong: strong})
	}
}

// take adds a class that the move takes. An optional move does not make it enabled.
func take(label *system.Label, move *system.Move, class system.Class) {
	label.Takes = append(label.Takes, class)
	if !move.Optional {
		label.Enables = append(label.Enables, class)
	}
}

// addLinkClasses adds the classes that bind faulty links. A link that duplicates or
// loses a message infinitely often must also handle it properly infinitely often.
func (l *Labeller) addLinkClasses(label *system.Label, move *system.Move) {
	got := move.Received
	if l.Duplicating && got != nil && got.Delivery != system.Forged && move.Kind != system.Misses {
		takeOrOwe(label, l.waitingClass(system.RemovalClass, got), got.Delivery != system.Kept)
	}
	for i := range move.Sent {
		sent := &move.Sent[i]
		if l.Lossy && (sent.Delivery == system.Normal || sent.Delivery == system.Lost) {
			delivery := l.linkClass(system.DeliveryClass, sent).WithValues(sent.Message)
			takeOrOwe(label, delivery, sent.Delivery == system.Normal)
		}
	}
}

func takeOrOwe(label *system.Label, id system.ClassID, taken bool) {
	class := system.Class{ClassID: id, Strong: true}
	if taken {
		label.Takes = append(label.Takes, class)
	} else {
		label.Owes = append(label.Owes, class)
	}
}

func (l *Labeller) actionClass(move *system.Move) system.ClassID {
	params := make([]string, len(move.Args))
	args := make([]system.Value, len(move.Args))
	for i, arg := range move.Args {
		params[i] = arg.Name
		args[i] = arg.Value
	}
	id := system.ClassID{
		Kind:    system.ActionClass,
		Process: l.name(move.Process),
		Action:  move.Action,
		Params:  strings.Join(params, ", "),
	}
	return id.WithValues(args...)
}

// waitingClass is a class of a message that waits on a link. On a FIFO link the head
// stands for its message: if it is never taken, it stays the head.
func (l *Labeller) waitingClass(kind system.ClassKind, e *system.Envelope) system.ClassID {
	if l.Unordered {
		return l.linkClass(kind, e).WithValues(e.Message)
	}
	return l.linkClass(kind, e)
}

func (l *Labeller) linkClass(kind system.ClassKind, e *system.Envelope) system.ClassID {
	return system.ClassID{Kind: kind, Process: l.name(e.To), Sender: l.name(e.From)}
}

func (l *Labeller) name(process int) string {
	if process == system.TopLevel {
		return ""
	}
	return l.Processes[process]
}

func addMessages(label *system.Label, move *system.Move) {
	if got := move.Received; got != nil && got.Delivery != system.Forged {
		label.Received = append(label.Received, got.Key())
	}
	for _, sent := range move.Sent {
		if sent.Delivery != system.Unsent {
			label.Sent = append(label.Sent, sent.Message.Name)
		}
	}
}
