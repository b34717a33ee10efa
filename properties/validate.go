package properties

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/retrace"
	"github.com/mc/mc/properties/internal/validate"
)

type (
	// A Log is what a real program logged, with the name that messages call it. It is JSON Lines, or
	// ITF if the name ends in ".itf.json". docs/logs.md describes both.
	Log = validate.Log
	// A Misfit is a line of a log whose event fits no step, with the reason.
	Misfit = validate.Misfit
)

// ValidateOptions say what may explain a log.
type ValidateOptions struct {
	// Hidden names the moves that may happen unlogged, as "ask", "Client.ask", "Client[0].ask" or "Client".
	Hidden []string
	// Only names the invariants and assertions that a run must keep to; none means all.
	Only []string
	// Memory is as in Options, and so is Progress, whose Depth counts the events explained.
	Memory   int64
	Progress func(Progress)
	// WholeTrace keeps the run of a rejection from its start, as far as Memory allows. Otherwise a long
	// run keeps only its end, and memory does not grow with the length of the log.
	WholeTrace bool
}

// A Validation says whether some run explains the logs.
type Validation struct {
	Name string `json:"name"`
	// Verdict is Holds if one does, and Violated if none does.
	Verdict     Verdict            `json:"verdict"`
	Params      Params             `json:"params"`
	Assumptions system.Assumptions `json:"assumptions"`
	Hidden      []string           `json:"hidden,omitempty"`

	// Events is how many the longest explanation has, and SkippedLines how many lines so far hold no event.
	Events       int64 `json:"events"`
	SkippedLines int64 `json:"skipped_lines,omitempty"`
	// IgnoredFields names the first few fields that were not compared, so that a misspelt one shows.
	IgnoredFields []string `json:"ignored_fields,omitempty"`
	// EmptyLogs names those without any event. Every run explains them, so they show nothing about a program.
	EmptyLogs []string `json:"empty_logs,omitempty"`
	// States counts those that were expanded.
	States  int64 `json:"states"`
	Stopped Stop  `json:"stopped,omitempty"`
	// Reason says why the logs are rejected, or why there is no answer.
	Reason string `json:"reason,omitempty"`

	// Misfits has the lines at which the longest explanation stops, one for each log that has not ended.
	// The one that comes nearest to a move is first.
	Misfits []Misfit `json:"misfits,omitempty"`
	// Possible has the first few of the PossibleCount states that were found to be possible there.
	Possible      []PossibleState `json:"possible,omitempty"`
	PossibleCount int             `json:"possible_count,omitempty"`
	// Trace is the longest explanation. If only a run that violates a property could go on, it is that counterexample.
	Trace *counterexamples.Trace `json:"trace,omitempty"`
}

// A PossibleState is one that a program could be in.
type PossibleState struct {
	// Variables have names such as "Node[1].state".
	Variables Params `json:"variables"`
	// Messages has a phrase for each message in flight, and Faults one for each faulty process or outage.
	Messages []string `json:"messages,omitempty"`
	Faults   []string `json:"faults,omitempty"`
}

var errLogInLockStep = errors.New("a log has one event for each mover of a step, so it cannot describe a " +
	"synchronous network; use --network fifo")

// Validate searches for a run, within the invariants, that explains all events of some logs. Each log is in
// order, and they interleave freely. Running out of time or memory is no error: the verdict is then
// Inconclusive. A line that cannot be read, or that names what the system lacks, is an error.
func Validate(ctx context.Context, sys system.System, logs []Log, options ValidateOptions) (*Validation, error) {
	info := sys.Info()
	if info.Assumptions.LockStep() {
		return nil, errLogInLockStep
	}
	kept, err := keptProperties(info, options.Only)
	if err != nil {
		return nil, err
	}
	memory := cmp.Or(options.Memory, DefaultMemory())
	ctx = system.WithMemory(ctx, memory)
	graceCtx, cancel := withGrace(ctx)
	defer cancel()
	loggable, is := system.Within(graceCtx, sys).(system.Loggable)
	if !is {
		return nil, system.ErrNotLoggable
	}
	stopReason := func(err error) string {
		_, reason := StopOf(ctx, err)
		return reason
	}
	outcome, err := validate.Run(ctx, loggable, logs, validate.Plan{
		Hidden: options.Hidden, Watches: watchesOf(kept),
		Retracer: retrace.Retracer{
			Context:    graceCtx,
			Evaluated:  idsOf(kept),
			Memory:     memory,
			StopReason: stopReason,
			Abridge:    !options.WholeTrace,
		},
		Progress: func(states, events int64) {
			if options.Progress != nil {
				options.Progress(Progress{Phase: "validating", States: states, Depth: int(events)})
			}
		},
	})
	v := &Validation{
		Name: info.Name, Params: info.Params, Assumptions: info.Assumptions, Hidden: options.Hidden,
		Events: outcome.Events, SkippedLines: outcome.Skipped, IgnoredFields: outcome.Ignored, States: outcome.States,
		EmptyLogs: outcome.Empty,
	}
	v.Stopped, v.Reason = StopOf(ctx, err)
	switch {
	case err != nil && v.Stopped == Finished:
		return nil, err
	case outcome.Accepted:
		v.Verdict = Holds
	case outcome.Rejection != nil:
		v.reject(info, outcome.Rejection)
	default:
		if outcome.Limit != "" {
			v.Stopped, v.Reason = AtLimit, "not every run could be followed: "+outcome.Limit
		}
		v.Misfits = outcome.Next
	}
	return v, nil
}

// keptProperties returns the selected properties that each state or step of a run must keep to.
func keptProperties(info *system.Info, only []string) (kept []*property, err error) {
	selected, err := selectProperties(info, only)
	if err != nil {
		return nil, err
	}
	for _, id := range selected {
		kind := info.Properties[id].Kind
		if !slices.Contains([]system.PropertyKind{system.Invariant, system.StepInvariant, system.Assertion}, kind) {
			if len(only) == 0 {
				continue
			}
			return nil, fmt.Errorf(
				"a log is judged by invariants and assertions, and %s is neither",
				info.Properties[id].Name,
			)
		}
		p, err := newProperty(info, id)
		if err != nil {
			return nil, err
		}
		kept = append(kept, p)
	}
	return kept, nil
}

func (v *Validation) reject(info *system.Info, r *validate.Rejection) {
	v.Verdict, v.Misfits, v.PossibleCount, v.Trace = Violated, r.Misfits, r.Count, r.Trace
	if v.Trace != nil {
		v.Trace.Unbounded = true
	}
	v.Reason = validate.ErrNoSafeStart.Error()
	if len(r.Misfits) > 0 {
		v.Reason = fmt.Sprintf("%v: %s", r.Misfits[0].Place, r.Misfits[0].Reason)
	}
	for _, state := range r.Possible {
		v.Possible = append(v.Possible, possibleState(info, state))
	}
}

func possibleState(info *system.Info, state system.Snapshot) (p PossibleState) {
	name := func(process int) string { return trace.ProcessName(info.Processes, process) }
	names := func(processes []int) (list []string) {
		for _, process := range processes {
			list = append(list, name(process))
		}
		return list
	}
	for _, variable := range state.Variables {
		p.Variables = append(p.Variables, system.Binding{Name: variable.Path(info), Value: variable.Value})
	}
	for _, e := range state.Messages {
		p.Messages = append(p.Messages, fmt.Sprintf("%v from %s to %s", e.Message, name(e.From), name(e.To)))
	}
	for _, process := range state.Faulty {
		p.Faults = append(p.Faults, name(process)+" is faulty")
	}
	for _, sides := range state.Partitions {
		p.Faults = append(p.Faults, fmt.Sprintf("%v are parted from %v", names(sides[0]), names(sides[1])))
	}
	for _, ends := range state.FailedLinks {
		p.Faults = append(p.Faults, fmt.Sprintf("the link of %s and %s has failed", name(ends[0][0]), name(ends[1][0])))
	}
	return p
}

// ErrNoRunToLog is the error of WriteLog for a system whose start states all violate a property.
var ErrNoRunToLog = validate.ErrNoSafeStart

// WriteLog writes the log of a random run that keeps to the invariants, so Validate accepts it. The run
// takes so many steps, unless it cannot go on. WriteLog returns how many it took.
func WriteLog(ctx context.Context, sys system.System, w io.Writer, seed uint64, steps int) (int, error) {
	if sys.Info().Assumptions.LockStep() {
		return 0, errLogInLockStep
	}
	kept, err := keptProperties(sys.Info(), nil)
	if err != nil {
		return 0, err
	}
	loggable, is := system.Within(ctx, sys).(system.Loggable)
	if !is {
		return 0, system.ErrNotLoggable
	}
	return validate.WriteRandom(ctx, loggable, idsOf(kept), seed, steps, w)
}
