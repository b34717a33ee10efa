package trace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/model/system"
)

// The limits of a trace file, beside its size.
const (
	maxProcesses = 1 << 16
	maxKept      = 1 << 23 // messages left on links, summed over the steps that change them
)

// A loadedTrace is a storedTrace whose steps are still text. Decoded all at once, they would
// take several times the memory of the Trace.
type loadedTrace struct {
	storedTrace
	Steps []json.RawMessage `json:"steps"`
}

// A loader turns names back into indices, and keeps the first problem.
type loader struct {
	processes map[string]int
	variables map[string]system.Variable
	links     map[[2]int][]system.Value
	recent    map[system.Mover][][]system.Move // the latest different moves of steps, by their first mover
	kept      int
	where     string
	err       error
}

func (l *loader) fail(format string, args ...any) {
	if l.err == nil {
		l.err = errors.New(l.where + fmt.Sprintf(format, args...))
	}
}

func load(s loadedTrace) (*Trace, error) {
	if s.Start == nil || s.Steps == nil {
		return nil, errors.New(`it lacks "start" or "steps"`)
	}
	if len(s.Processes) > maxProcesses {
		return nil, fmt.Errorf("it has more than %d processes", maxProcesses)
	}
	t := &Trace{
		Spec: s.Spec, Sources: s.Sources, Params: s.Params, Assumptions: s.Assumptions,
		Processes: s.Processes, Links: s.Links, Anywhere: s.Start.Anywhere, Omitted: s.Omitted,
		StartForks: s.StartForks,
		Unbounded:  s.Unbounded,
		Finding: Finding{
			Property: s.Property, Witness: s.Witness, Headline: s.Headline, At: s.At, Sampled: s.Sampled,
			Ending: s.Ending, CountsFrom: s.CountsFrom, MaybeNotShortest: s.MaybeNotShortest, Advice: s.Advice,
			Reasons: lists.Map(s.Reasons, func(r storedReason) system.Reason {
				return system.Reason{Text: r.Text, True: r.True, At: r.At, For: r.For, Values: r.Values, Reads: r.Reads}
			}),
		},
	}
	l := loader{
		processes: map[string]int{topLevel: system.TopLevel},
		variables: map[string]system.Variable{},
		links:     map[[2]int][]system.Value{},
		recent:    map[system.Mover][][]system.Move{},
	}
	if (s.Loop != nil) != (s.Ending == Loops) {
		l.fail(`"loop" and "ending" disagree`)
	} else if s.Loop != nil {
		t.Loop = *s.Loop
	}
	for i, name := range s.Processes {
		if _, taken := l.processes[name]; taken {
			l.fail("two processes are named %q", name)
		}
		l.processes[name] = i
	}
	for _, link := range s.Links {
		if min(link[0], link[1]) < 0 || max(link[0], link[1]) >= len(s.Processes) {
			l.fail("the link %v joins processes that do not exist", link)
		}
	}
	l.where = "start: "
	for _, b := range s.Start.Variables {
		l.declare(b.Name)
	}
	t.Start = l.step(s.Start.Moves, s.Start.Variables, s.Start.storedEffects)
	t.Steps = slices.Grow(t.Steps, len(s.Steps))
	for i, text := range s.Steps {
		var step storedStep
		if err := json.Unmarshal(text, &step); err != nil {
			return nil, inSteps(err)
		}
		s.Steps[i] = nil // for the garbage collector
		l.where = fmt.Sprintf("step %d: ", i+1)
		if t.StepInto(i).Aborted {
			l.fail("it follows a step that did not finish")
		}
		if l.err != nil {
			return nil, l.err
		}
		moves := append([]storedMove{step.storedMove}, step.Also...)
		t.Steps = append(t.Steps, l.step(moves, step.Changed, step.storedEffects))
		t.Steps[i].Moves = l.share(t.Steps[i].Moves)
		t.Steps[i].Bystander = step.Bystander
	}
	if t.StepInto(len(t.Steps)).Aborted && t.Ending != Fails {
		l.fail(`it did not finish, but "ending" is not %q`, Fails)
	}
	t.Refinement, t.History = l.refinement(s.Refinement), l.history(s.History)
	return t, cmp.Or(l.err, t.Validate())
}

// inSteps gives a mistyped field of a step its path from the top of the file.
func inSteps(err error) error {
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		mistyped.Field = strings.TrimSuffix("steps."+mistyped.Field, ".")
	}
	return err
}

// maxRecent is how many different steps of a mover are remembered for sharing.
const maxRecent = 16

// share returns an earlier step's moves if they are equal to these. A long run repeats few.
func (l *loader) share(moves []system.Move) []system.Move {
	recent := l.recent[moves[0].Mover]
	for _, other := range recent {
		if reflect.DeepEqual(other, moves) {
			return other
		}
	}
	l.recent[moves[0].Mover] = append(recent[max(0, len(recent)-maxRecent+1):], moves)
	return moves
}

// declare splits a variable's path into its process and its name.
func (l *loader) declare(path string) {
	if _, taken := l.variables[path]; taken {
		l.fail("two variables are named %q", path)
	}
	v := system.Variable{Process: system.TopLevel, Binding: system.Binding{Name: path}}
	for i := range min(len(path), maxNameBytes) {
		if path[i] != '.' {
			continue
		}
		if process, known := l.processes[path[:i]]; known && process != system.TopLevel {
			v.Process, v.Name = process, path[i+1:]
		}
	}
	l.variables[path] = v
}

// maxNameBytes is how far into a path the name of a process is looked for.
const maxNameBytes = 1024

func (l *loader) step(moves []storedMove, changed storedBindings, effects storedEffects) Step {
	return Step{
		Moves: lists.Map(moves, l.move),
		Changed: lists.Map(changed, func(b system.Binding) system.Variable {
			v, known := l.variables[b.Name]
			if !known {
				l.fail("the start has no variable %q", b.Name)
			}
			v.Value = b.Value
			return v
		}),
		Links:   lists.Map(effects.Links, l.link),
		Faulty:  lists.Map(effects.Faulty, l.process),
		Outages: lists.Map(effects.Outages, l.outage),
		Aborted: effects.Aborted,
	}
}

func (l *loader) link(s storedLink) Link {
	link := Link{From: l.process(s.From), To: l.process(s.To)}
	ends := [2]int{link.From, link.To}
	old := l.links[ends]
	switch {
	case s.Drop < 0 || s.Keep < 0 || s.Keep > len(old)-s.Drop:
		l.fail("a link keeps messages that it does not have")
	case l.kept+s.Keep > maxKept:
		l.fail("its links keep more than %d messages in all", maxKept)
	default:
		l.kept += s.Keep
		added := loadValues(s.Messages)
		link.Messages = slices.Concat(old[s.Drop:s.Drop+s.Keep], added)
	}
	l.links[ends] = link.Messages
	return link
}

func (l *loader) process(name string) int {
	process, known := l.processes[name]
	if !known {
		l.fail("there is no process %q", name)
	}
	return process
}

func (l *loader) move(s storedMove) system.Move {
	m := system.Move{
		Mover: system.Mover{Process: l.process(s.Process), Action: s.Action, Kind: s.Kind, Optional: s.Optional},
		At:    s.At, Args: s.Args, Sent: lists.Map(s.Sent, l.envelope), Crashed: s.Crashed,
		Reads: s.Reads, Writes: s.Writes,
		Choices: lists.Map(s.Choices, func(c storedChoice) system.Choice {
			return system.Choice{Binding: system.Binding{Name: c.Name, Value: system.Value(c.Value)}, Random: c.Random}
		}),
	}
	m.Calls = l.calls(m.Process, s.Calls)
	if moveVersions[s.Kind] == 0 {
		l.fail("%q is no kind of move", s.Kind)
	}
	if s.Kind.OfNetwork() {
		m.Sides = l.sides(s.Kind, s.Sides)
	}
	if s.Received != nil {
		m.Received = new(l.envelope(*s.Received))
	} else if s.Kind == system.Misses {
		l.fail("a move misses no message")
	}
	return m
}

func (l *loader) envelope(s storedEnvelope) system.Envelope {
	if fateVersions[s.Fate] == 0 {
		l.fail("%q is no fate of a message", s.Fate)
	}
	from, to := l.process(s.From), l.process(s.To)
	return system.Envelope{From: from, To: to, Message: system.Value(s.Message), Delivery: s.Fate}
}
