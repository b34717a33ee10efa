package validate

import (
	"cmp"
	"io"
	"slices"

	"github.com/mc/mc/counterexamples/eventlog"
	"github.com/mc/mc/model/system"
)

// A logOrder spares the search most interleavings of several logs. It is partial-order reduction: if
// nothing that can come before the next event of some log bears on it, that event is explained first.
// Invariants do tell such orders apart, so a search that prunes anything must be repeated without it.
type logOrder struct {
	schema *system.Schema
	// lengths has the number of events of each log.
	lengths []int
	// lastMention has, for each log and process, how many events it takes to pass all that are
	// about the process. lastOpen is the same for the events that could be about any.
	lastMention [][]int
	lastOpen    []int

	// By process: its moves, or nil if some are hidden, and the links to it and from it.
	moves   [][]system.MoveType
	in, out [][]int
}

// longBacklog is how many messages may wait on a link before its sender is held back.
const longBacklog = 8

// newLogOrder reads the logs through, and rewinds them.
func newLogOrder(sources []*source, schema *system.Schema, hidden hiddenMoves) (*logOrder, error) {
	processes := len(hidden) - 1
	o := &logOrder{
		schema: schema, moves: make([][]system.MoveType, processes),
		in: make([][]int, processes), out: make([][]int, processes),
	}
	for _, move := range schema.Moves {
		if move.Process != system.TopLevel && len(hidden[move.Process+1]) == 0 {
			o.moves[move.Process] = append(o.moves[move.Process], move)
		}
	}
	for i, link := range schema.Links {
		o.in[link.To], o.out[link.From] = append(o.in[link.To], i), append(o.out[link.From], i)
	}
	for _, source := range sources {
		if err := o.survey(source); err != nil {
			return nil, err
		}
	}
	return o, nil
}

func (o *logOrder) survey(s *source) error {
	length, open, mentions := 0, 0, make([]int, len(o.moves))
	for {
		event, err := s.reader.Next()
		if err == io.EOF {
			o.lengths, o.lastOpen = append(o.lengths, length), append(o.lastOpen, open)
			o.lastMention = append(o.lastMention, mentions)
			return s.rewind()
		} else if err != nil {
			return err
		}
		length++
		if event.Whole || event.Process == eventlog.AnyProcess {
			open = length
			continue
		}
		if event.Process != system.TopLevel {
			mentions[event.Process] = length
		}
		for i := range event.State {
			if owner := o.owner(event, i); owner != system.TopLevel {
				mentions[owner] = length
			}
		}
	}
}

// owner returns the process whose variable an entry of an event's state names.
func (o *logOrder) owner(event *eventlog.Event, entry int) int {
	return o.schema.Variables[event.State[entry].Variable(event.Process)].Process
}

// arrange sorts choices so that the log which lags most comes last, and is tried first. It may reduce them.
func (o *logOrder) arrange(x *expansion, next []*eventlog.Event, choices []choice, reduce bool) []choice {
	progress := func(log int) float64 {
		if log == noLog {
			return 1
		}
		return float64(x.positions[log]) / float64(o.lengths[log])
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(progress(b.log), progress(a.log)) })
	if len(choices) == 0 || o.isHopeless(x, next, choices) {
		return choices[:0]
	}
	if !reduce {
		return choices
	}
	lagging, tried := choices[len(choices)-1].log, noLog
	for _, c := range slices.Backward(choices) {
		if c.log == noLog || c.log == tried {
			continue
		}
		tried = c.log
		event := next[c.log]
		if o.isSettled(x, c.log, event) && (c.log == lagging || !o.hasBacklog(x, event.Process)) {
			return slices.DeleteFunc(choices, func(other choice) bool { return other.log != c.log })
		}
	}
	return choices
}

// isHopeless reports whether some log can never go on, while the others only pile up messages.
func (o *logOrder) isHopeless(x *expansion, next []*eventlog.Event, choices []choice) bool {
	lagging := choices[len(choices)-1].log
	if lagging == noLog || next[lagging].Process < 0 || !o.hasBacklog(x, next[lagging].Process) {
		return false
	}
	for log, event := range next {
		stuck := event != nil && !slices.ContainsFunc(choices, func(c choice) bool { return c.log == log })
		if stuck && o.isSettled(x, log, event) {
			return true
		}
	}
	return false
}

func (o *logOrder) hasBacklog(x *expansion, process int) bool {
	return slices.ContainsFunc(
		o.out[process],
		func(link int) bool { return x.worker.Waiting(x.state, link) >= longBacklog },
	)
}

// isSettled reports whether the moves that fit the next event of a log stay the same, and commute
// with all that can happen, until that event is explained.
func (o *logOrder) isSettled(x *expansion, log int, event *eventlog.Event) bool {
	p := event.Process
	if p < 0 || o.moves[p] == nil {
		return false
	}
	for other, position := range x.positions {
		if other != log && position < max(o.lastOpen[other], o.lastMention[other][p]) {
			return false
		}
	}
	for i := range event.State {
		if o.owner(event, i) != p {
			return false
		}
	}
	for i := range o.moves[p] {
		move := &o.moves[p][i]
		if event.Action != "" && event.Action != eventlog.ActionOf(&move.Mover) {
			continue
		}
		if !move.Private || move.Kind == system.Receives && o.mayGetOthers(x, move, event) {
			return false
		}
	}
	return true
}

// mayGetOthers reports whether a message that has not been sent yet could give a receive another way to fit an event.
func (o *logOrder) mayGetOthers(x *expansion, move *system.MoveType, event *eventlog.Event) bool {
	fields, sender := move.Params, ""
	logged := func(name string) int {
		return slices.IndexFunc(event.Arguments, func(e eventlog.Entry) bool { return e.Name == name })
	}
	if move.NamesSender {
		fields = fields[:len(fields)-1]
		if i := logged(system.SenderParam); i >= 0 && len(event.Arguments[i].Readings) == 1 {
			sender = event.Arguments[i].Readings[0].Name
		}
	}
	links := 0
	for _, i := range o.in[move.Process] {
		link := &o.schema.Links[i]
		if !slices.Contains(link.Messages, move.Action) || sender != "" && sender != x.info.Processes[link.From] {
			continue
		}
		switch empty := x.worker.Waiting(x.state, i) == 0; {
		case empty && link.From == move.Process: // only its own moves could fill that
		case empty && !o.schema.Unordered:
			return true
		default:
			links++
		}
	}
	if !o.schema.Unordered {
		return false
	}
	// If the event says all about the message, only a copy of it can come. That matters unless one is there.
	if links > 1 || slices.ContainsFunc(fields, func(f system.Field) bool { return logged(f.Name) < 0 }) {
		return true
	}
	for step := range x.steps {
		movers := x.steps[step].Movers
		if len(movers) == 1 && movers[0].Action == move.Action && x.fit(event, step, 0).grade > otherArgument {
			return false
		}
	}
	return true
}
