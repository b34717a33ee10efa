package counterexamples

import (
	"context"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// markBystanders marks the steps that the finding does not depend on. The analysis
// only proposes them: none is marked unless the run without them shows the same.
func markBystanders(ctx context.Context, info *system.Info, narrator system.Narrator, run Run, t *Trace) {
	if t.Sampled {
		return // its states may have too many steps to list
	}
	idle := likelyBystanders(t)
	if !slices.Contains(idle, true) {
		return
	}
	last, runs := takeWithout(ctx, narrator, run, t, idle)
	if !runs || !showsFinding(info, narrator, last, t) {
		return
	}
	for i, step := range t.AllSteps() {
		step.Bystander = idle[i]
	}
}

// takeWithout takes the steps that are not idle, and returns the last. A shorter run
// that cannot be followed, for whatever reason, confirms nothing.
func takeWithout(ctx context.Context, narrator system.Narrator, run Run, t *Trace, idle []bool) (system.Step, bool) {
	last, shift := system.Step{Target: run.First}, run.Shift(0)
	for i, kept := range t.Steps {
		if idle[i+1] {
			continue
		}
		if last.Target == nil || last.Label.Cut {
			return last, false
		}
		steps, _, err := narrator.Steps(ctx, last.Target)
		if err != nil {
			return last, false
		}
		words := Describe(t.Processes, kept.Moves)
		same := slices.IndexFunc(steps, func(step system.Step) bool {
			return samePositions(step.Moves, kept.Moves) &&
				Describe(t.Processes, shiftedMoves(step.Moves, shift)) == words
		})
		if same < 0 {
			return last, false
		}
		last = steps[same]
		shift += last.Shift
	}
	return last, true
}

// samePositions tells overlapping handlers apart, which may differ in nothing else.
func samePositions(a, b []system.Move) bool {
	return slices.EqualFunc(a, b, func(a, b system.Move) bool { return a.At == b.At })
}

// showsFinding reports whether a run that ends in a step shows the trace's finding.
func showsFinding(info *system.Info, narrator system.Narrator, last system.Step, t *Trace) bool {
	property := slices.IndexFunc(info.Properties, func(c system.Property) bool { return c.Name == t.Property.Name })
	if t.Ending == Fails {
		if property < 0 {
			property = system.RunTimeError
		}
		return slices.ContainsFunc(last.Problems, func(p system.Problem) bool {
			return p.Property == property && p.At == t.At && p.Message == t.Headline
		})
	}
	if property < 0 || info.Properties[property].Kind != system.Invariant || last.Target == nil || last.Label.Cut {
		return false
	}
	holds, _, problem := narrator.Judge(last.Target, info.Properties[property].Atom)
	return !holds && problem == nil
}

// isLocal reports whether a finding is about one state or step, which just some of the
// run may have caused. A deadlock, a loop, a cost or a limit depends on the whole run, and
// so does any kind of property that is not listed here.
func isLocal(f Finding) bool {
	kinds := []string{"error", system.Invariant.String(), system.Assertion.String()}
	inStepOrState := f.Ending == Fails || f.Ending == Reaches && len(f.Reasons) > 0
	return inStepOrState && slices.Contains(kinds, f.Property.Kind)
}

// likelyBystanders follows variables and messages backwards from the finding, and
// marks the steps that it does not meet. In doubt a step counts as a cause.
func likelyBystanders(t *Trace) []bool {
	last := len(t.Steps)
	idle := make([]bool, last+1)
	if !isLocal(t.Finding) || t.Omitted.Why != "" {
		return idle
	}
	c := cone{indices: t.VariableIndices(), variables: map[string]bool{}, links: map[[2]int]bool{}}
	for _, reason := range t.Reasons {
		c.read(reason.Reads)
	}
	if len(t.Reasons) == 0 && t.Property.Kind == system.StepInvariant.String() {
		c.everything = true
	}
	needed := make([]bool, last+1)
	needed[last] = t.Ending == Fails
	sentFor := map[int][]int{}
	for _, f := range trace.Flights(t) {
		if f.Ended != trace.Never && f.Sent != trace.Never {
			sentFor[f.Ended] = append(sentFor[f.Ended], f.Sent)
		}
	}
	ordered := !strings.Contains(t.Assumptions.Network, "unordered")
	for i := last; i > 0 && !c.everything; i-- {
		step := t.StepInto(i)
		changes := slices.ContainsFunc(step.Changed, func(v system.Variable) bool {
			return c.variables[t.VariablePath(v)]
		})
		if !needed[i] && !changes && !slices.ContainsFunc(step.Moves, c.touches) {
			idle[i] = true
			continue
		}
		for _, sent := range sentFor[i] {
			needed[sent] = true
		}
		for _, m := range step.Moves {
			if m.Kind != system.Crashes && !ofNetwork(m) {
				c.read(m.Reads)
			}
			// A timeout waits for all else to stop, and under the synchronous daemon
			// who moves depends on everyone.
			c.everything = c.everything || m.Kind == system.TimesOut || t.Assumptions.Daemon == "synchronous"
			if m.Received != nil && ordered {
				c.links[[2]int{m.Received.From, m.Received.To}] = true
			}
		}
	}
	return idle
}

// A cone of influence is what the later steps of a run depend on.
type cone struct {
	indices    map[string]int
	everything bool
	network    bool
	variables  map[string]bool
	links      map[[2]int]bool // ordered links, whose earlier messages had to go first
}

// read adds the variables of a move or a reason. A name that is no variable's
// stands for the network.
func (c *cone) read(paths []string) {
	c.everything = c.everything || paths == nil
	for _, path := range paths {
		_, isVariable := c.indices[path]
		c.variables[path] = true
		c.network = c.network || !isVariable
	}
}

func (c *cone) touches(m system.Move) bool {
	return m.Crashed || m.Kind == system.Crashes || m.Kind == system.Restarts || m.Kind == system.Misses ||
		ofNetwork(m) || c.network && (m.Received != nil || len(m.Sent) > 0) ||
		m.Received != nil && c.links[[2]int{m.Received.From, m.Received.To}]
}
