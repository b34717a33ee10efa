package counterexamples

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/system"
)

// A Run is a path through one system, as its Narrator tells it.
type Run struct {
	// First is state 0. It is nil only if Init did not finish.
	First system.State
	// Init is the step into First. Build looks it up if it is nil, unless First
	// is an arbitrary configuration, which Anywhere says.
	Init     *system.Step
	Anywhere bool
	// Omitted says that First lies further on in the run. Init then has no moves.
	Omitted Omission
	// Beginning, if not nil, is the first steps of a run that omits some.
	Beginning *Run
	// Forks, if known, lead a [system.StartTeller] to Init without a search.
	Forks []int64
	// Only the last of Steps may lack a Target.
	Steps []system.Step
	// Loop is set by Replay for a trace that Loops. It is later than the trace's if
	// an edit made the run go round more than once before a state repeats.
	Loop int
}

// State returns state i, from 0 to len(r.Steps), or nil if the step into it did
// not finish.
func (r Run) State(i int) system.State {
	if i == 0 {
		return r.First
	}
	return r.Steps[i-1].Target
}

// Shift returns what must be added to the epochs of state i to undo all shifts.
func (r Run) Shift(i int) int64 {
	var shift int64
	if r.Init != nil {
		shift = r.Init.Shift
	}
	for _, step := range r.Steps[:i] {
		shift += step.Shift
	}
	return shift
}

// withInit looks up the step into the start state, if that is not known.
func (r Run) withInit(ctx context.Context, narrator system.Narrator) (Run, error) {
	if r.Beginning != nil && r.Beginning.Init == nil {
		beginning, err := r.Beginning.withInit(ctx, narrator)
		// The shift so far was counted from the start state, and lacks that of init.
		r.Beginning, r.Init = &beginning, &system.Step{Target: r.First, Shift: beginning.Shift(0) + r.Shift(0)}
		return r, err
	}
	if r.Init != nil || r.Anywhere {
		return r, nil
	}
	err := narrator.Starts(ctx, r.First, func(step system.Step) bool {
		if step.Target != nil {
			r.Init = &step
		}
		return r.Init == nil
	})
	if err == nil && r.Init == nil {
		err = errors.New("the run does not begin in a start state")
	}
	return r, err
}

// Build turns a run into a Trace. The finding's Reasons are as the narrator gave
// them, for the last state or, if the run Fails, in a Problem of the last step.
// A run whose last step did not finish always Fails. If the trace would take more
// than the [system.Memory] of ctx, the error is a [*system.MemoryError].
func Build(ctx context.Context, info *system.Info, narrator system.Narrator, run Run, finding Finding) (*Trace, error) {
	run, err := run.withInit(ctx, narrator)
	if err != nil {
		return nil, err
	}
	if err := run.checkEpochs(ctx, narrator); err != nil {
		return nil, err
	}
	first := system.Step{Target: run.First}
	if run.Init != nil {
		first = *run.Init
	}
	t := &Trace{
		Spec: info.Name, Sources: info.Sources, Params: info.Params, Assumptions: info.Assumptions,
		Processes: info.Processes, Links: info.Links, Finding: finding.after(run.Omitted.Steps),
		Anywhere: run.Anywhere, Omitted: run.Omitted, StartForks: run.Forks, Steps: make([]Step, len(run.Steps)),
	}
	var before system.Snapshot
	var shift, shiftBefore, bytes int64
	for i, step := range t.all() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if bytes > system.Memory(ctx) {
			return nil, &system.MemoryError{What: "holding the trace"}
		}
		told := first
		if i > 0 {
			told = run.Steps[i-1]
		}
		shiftBefore = shift
		step.Moves = shiftedMoves(told.Moves, shift)
		if told.Target == nil {
			if i < len(run.Steps) {
				return nil, fmt.Errorf("the run goes on after step %d, which did not finish", i)
			}
			step.Aborted, step.Faulty, t.Ending = true, before.Faulty, Fails
			break
		}
		shift += told.Shift
		after := shiftedSnapshot(narrator.Show(told.Target), shift)
		step.Changed = changedVariables(before.Variables, after.Variables)
		step.Mail = changedLinks(before.Mail, after.Mail)
		step.Faulty = after.Faulty
		before = after
		bytes += step.changesSize()
		if shiftBefore != 0 {
			bytes += movesSize(step.Moves)
		}
	}
	if t.Ending == Fails {
		shift = shiftBefore
	}
	t.Reasons = mapped(t.Reasons, func(r system.Reason) system.Reason {
		r.For, r.Values = shiftedBindings(r.For, shift), shiftedBindings(r.Values, shift)
		return r
	})
	if err := t.validate(); err != nil {
		return nil, err
	}
	t.markBystanders(ctx, info, narrator, run)
	if run.Beginning == nil || !finding.needsOnlyEnds() {
		return t, nil
	}
	t.beginning, err = Build(ctx, info, narrator, *run.Beginning, Finding{})
	return t, err
}

func changedVariables(before, after []system.Variable) []system.Variable {
	var changed []system.Variable
	for i, v := range after {
		if i >= len(before) || !equal(before[i].Value, v.Value) {
			changed = append(changed, v)
		}
	}
	return changed
}

func changedLinks(before, after []system.Envelope) []Link {
	var order [][2]int
	contents := map[[2]int][2][]system.Value{}
	for side, mail := range [][]system.Envelope{before, after} {
		for _, e := range mail {
			ends := [2]int{e.From, e.To}
			sides, known := contents[ends]
			if !known {
				order = append(order, ends)
			}
			sides[side] = append(sides[side], e.Message)
			contents[ends] = sides
		}
	}
	var changed []Link
	for _, ends := range order {
		if sides := contents[ends]; !slices.EqualFunc(sides[0], sides[1], equal) {
			changed = append(changed, Link{From: ends[0], To: ends[1], Messages: sides[1]})
		}
	}
	return changed
}

func equal(a, b system.Value) bool {
	return a.Kind == b.Kind && a.Int == b.Int && a.Name == b.Name && slices.EqualFunc(a.Items, b.Items, equal)
}

func shiftedSnapshot(s system.Snapshot, by int64) system.Snapshot {
	if by == 0 {
		return s
	}
	s.Variables = mapped(s.Variables, func(v system.Variable) system.Variable {
		v.Value = v.Value.Shifted(by)
		return v
	})
	s.Mail = shiftedMail(s.Mail, by)
	return s
}

func shiftedMoves(moves []system.Move, by int64) []system.Move {
	if by == 0 {
		return moves
	}
	return mapped(moves, func(m system.Move) system.Move {
		m.Args, m.Sent = shiftedBindings(m.Args, by), shiftedMail(m.Sent, by)
		if m.Received != nil {
			m.Received = &shiftedMail([]system.Envelope{*m.Received}, by)[0]
		}
		m.Choices = mapped(m.Choices, func(c system.Choice) system.Choice {
			c.Value = c.Value.Shifted(by)
			return c
		})
		return m
	})
}

func shiftedMail(mail []system.Envelope, by int64) []system.Envelope {
	return mapped(mail, func(e system.Envelope) system.Envelope {
		e.Message = e.Message.Shifted(by)
		return e
	})
}

func shiftedBindings(bindings []system.Binding, by int64) []system.Binding {
	return mapped(bindings, func(b system.Binding) system.Binding {
		b.Value = b.Value.Shifted(by)
		return b
	})
}

// mapped applies f to each item. It returns nil for none.
func mapped[A, B any](items []A, f func(A) B) []B {
	if len(items) == 0 {
		return nil
	}
	results := make([]B, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// validate checks the indices that every renderer relies on.
func (t *Trace) validate() error {
	switch t.Ending {
	case Reaches, Fails, Stuck, Final:
	case Loops:
		if t.Loop < 0 || t.Loop > len(t.Steps) {
			return fmt.Errorf("the loop returns to state %d, but the states are 0 to %d", t.Loop, len(t.Steps))
		}
	default:
		return fmt.Errorf("%q is no way for a run to end", t.Ending)
	}
	for i, step := range t.Steps {
		if len(step.Moves) == 0 {
			return fmt.Errorf("nobody moves in step %d", i+1)
		}
	}
	if t.Omitted.Steps < 0 || t.Omitted.Steps > 0 && t.Omitted.Why == "" {
		return errors.New("it omits steps, but does not say how many and why")
	}
	if t.CountsFrom < 0 || t.CountsFrom > len(t.Steps) {
		return fmt.Errorf("the cost counts from state %d, but the states are 0 to %d", t.CountsFrom, len(t.Steps))
	}
	return nil
}
