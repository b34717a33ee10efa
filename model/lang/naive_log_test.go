package lang_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mc/mc/model/system"
)

// A logLine is a line of a log, as encoding/json decodes it.
type logLine struct {
	Process   string         `json:"process,omitempty"`
	Action    string         `json:"action,omitempty"`
	Arguments map[string]any `json:"arguments,omitempty"`
	State     map[string]any `json:"state,omitempty"`
}

// A naiveLogSearch tries every run and every interleaving. It asks only the narrator, and compares values as JSON.
type naiveLogSearch struct {
	info     *system.Info
	narrator system.Narrator
	logs     [][]logLine
	hidden   string

	seen    map[string]bool
	queue   []naivePoint
	longest int
}

type naivePoint struct {
	state     system.State
	shift     int64
	positions []int
	// crashed has a bit for each process that went down in a move, until a line says so or it restarts.
	crashed uint64
}

var errLogTooHard = errors.New("too many states for the naive search")

// longestExplanation returns the most lines that a run within the invariants explains, or -1 if there is no run.
func longestExplanation(
	ctx context.Context,
	sys system.System,
	logs [][]logLine,
	hidden string,
) (longest int, err error) {
	sys, err = sys.(system.Loggable).Unbounded()
	if err != nil {
		return 0, err
	}
	_, err = system.Fit(sys, func(sys system.System) error {
		narrator, err := sys.Narrator()
		if err != nil {
			return err
		}
		defer narrator.Close()
		s := &naiveLogSearch{info: sys.Info(), narrator: narrator, logs: logs, hidden: hidden, seen: map[string]bool{}}
		longest, err = s.run(ctx)
		return err
	})
	return longest, err
}

func (s *naiveLogSearch) run(ctx context.Context) (int, error) {
	const mostPoints = 1000
	s.longest = -1
	err := s.narrator.Starts(ctx, nil, func(step system.Step) bool {
		s.reach(naivePoint{}, step, make([]int, len(s.logs)))
		return len(s.queue) <= mostPoints
	})
	for i := 0; i < len(s.queue) && err == nil; i++ {
		if len(s.queue) > mostPoints {
			return 0, errLogTooHard
		}
		s.logCrashes(s.queue[i])
		var steps []system.Step
		steps, _, err = s.narrator.Steps(ctx, s.queue[i].state)
		for _, step := range steps {
			if slices.ContainsFunc(
				step.Problems,
				func(p system.Problem) bool { return p.Property == system.LimitReached },
			) {
				return 0, errLogTooHard
			}
			if step.Target != nil {
				s.logMoves(s.queue[i], step, step.Moves, s.queue[i].positions)
			}
		}
	}
	return s.longest, err
}

func (s *naiveLogSearch) reach(from naivePoint, step system.Step, positions []int) {
	p := naivePoint{step.Target, from.shift + step.Shift, positions, from.crashed}
	for _, move := range step.Moves {
		if move.Crashed {
			p.crashed |= 1 << move.Process
		} else if move.Kind == system.Restarts {
			p.crashed &^= 1 << move.Process
		}
	}
	if len(step.Problems) > 0 || s.seen[fmt.Sprint(p)] {
		return
	}
	s.seen[fmt.Sprint(p)] = true
	for _, property := range s.info.Properties {
		if property.Kind != system.Invariant {
			continue
		}
		if holds, _, _ := s.narrator.Judge(p.state, property.Atom); !holds {
			return
		}
	}
	s.queue, s.longest = append(s.queue, p), max(s.longest, linesBefore(positions))
}

// logCrashes gives a line to each crash that an earlier move ended in.
func (s *naiveLogSearch) logCrashes(from naivePoint) {
	stay := system.Step{Target: from.state}
	for process := range s.info.Processes {
		crash := system.Move{Mover: system.Mover{Process: process, Action: "crash", Kind: system.Crashes}}
		for log, position := range from.positions {
			if from.crashed>>process&1 == 0 || position == len(s.logs[log]) {
				continue
			}
			if s.fits(s.logs[log][position], from.shift, stay, crash) {
				next := slices.Clone(from.positions)
				next[log]++
				s.reach(naivePoint{shift: from.shift, crashed: from.crashed &^ (1 << process)}, stay, next)
			}
		}
	}
}

func linesBefore(positions []int) (lines int) {
	for _, position := range positions {
		lines += position
	}
	return lines
}

// logMoves gives each of some moves of a step a line of its own, in every order.
func (s *naiveLogSearch) logMoves(from naivePoint, step system.Step, moves []system.Move, positions []int) {
	needsLine := func(m system.Move) bool { return m.IsDeclared() && m.Action != s.hidden }
	atEnd := linesBefore(positions) == len(slices.Concat(s.logs...)) && len(moves) < len(step.Moves)
	if atEnd || !slices.ContainsFunc(moves, needsLine) {
		s.reach(from, step, positions)
	}
	for i, move := range moves {
		for log, position := range positions {
			if position < len(s.logs[log]) && s.fits(s.logs[log][position], from.shift, step, move) {
				next := slices.Clone(positions)
				next[log]++
				s.logMoves(from, step, slices.Delete(slices.Clone(moves), i, i+1), next)
			}
		}
	}
}

func (s *naiveLogSearch) fits(line logLine, shift int64, step system.Step, move system.Move) bool {
	process, action := "top-level", move.Action
	if move.Process != system.TopLevel {
		process = s.info.Processes[move.Process]
	}
	if move.Kind == system.Misses {
		action = "miss"
	}
	if line.Process != "" && line.Process != process || line.Action != "" && line.Action != action {
		return false
	}
	arguments, state := map[string]system.Value{}, map[string]system.Value{}
	for _, arg := range move.Args {
		arguments[arg.Name] = arg.Value
	}
	if move.Received != nil {
		arguments["from"] = system.StringValue(s.info.Processes[move.Received.From])
		for i, key := range move.Received.Message.Keys {
			arguments[key.Name] = move.Received.Message.Items[i]
		}
	}
	for _, v := range s.narrator.Show(step.Target).Variables {
		state[v.Path(s.info)] = v.Value
		if v.Process == move.Process {
			state[v.Name] = v.Value
		}
	}
	return hasValues(arguments, shift, line.Arguments) && hasValues(state, shift+step.Shift, line.State)
}

func hasValues(actual map[string]system.Value, shift int64, logged map[string]any) bool {
	for name, want := range logged {
		value, has := actual[name]
		if !has || !reflect.DeepEqual(plainJSON(value.Shifted(shift)), want) {
			return false
		}
	}
	return true
}

// plainJSON spells a value as docs/logs.md does.
func plainJSON(v system.Value) any {
	list, object, pairs := []any{}, map[string]any{}, []any{}
	keysAreNames := true
	for i, item := range v.Items {
		list = append(list, plainJSON(item))
		if v.Keys != nil {
			key := plainJSON(v.Keys[i])
			object[fmt.Sprint(key)], pairs = list[i], append(pairs, []any{key, list[i]})
			scalars := []system.ValueKind{system.Bool, system.Int, system.Epoch, system.Symbol, system.String}
			keysAreNames = keysAreNames && slices.Contains(scalars, v.Keys[i].Kind)
		}
	}
	switch {
	case v.Kind == system.None:
		return nil
	case v.Kind == system.Bool:
		return v.Int == 1
	case v.Kind == system.Int, v.Kind == system.Epoch:
		return json.Number(fmt.Sprint(v.Int))
	case v.Kind == system.Symbol, v.Kind == system.String, v.Kind == system.Member && len(list) == 0:
		return v.Name
	case v.Kind == system.Member:
		return map[string]any{v.Name: object}
	case v.Kind == system.Record, v.Kind == system.Map && keysAreNames:
		return object
	case v.Kind == system.Map:
		return pairs
	}
	return list
}
