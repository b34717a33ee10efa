package counterexamples

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// An Omission says that only the end of a run is told. The zero Omission says
// that all of it is.
type Omission struct {
	// Steps is how many steps come before the first state that is told.
	Steps int `json:"steps"`
	// Why is a phrase such as "time ran out".
	Why string `json:"why"`
}

// EndSteps is how many steps the end of an abridged run has, at most.
const EndSteps = longRun

// End returns the last EndSteps steps of the run. Without their Beginning, building
// them needs no search for the start.
func (r Run) End(why string) Run {
	first := max(0, len(r.Steps)-EndSteps)
	if first == 0 && (r.Init != nil || r.Anywhere) {
		return r
	}
	end := Run{
		First:     r.State(first),
		Init:      &system.Step{Target: r.State(first), Shift: r.Shift(first)},
		Steps:     r.Steps[first:],
		Omitted:   Omission{r.Omitted.Steps + first, why},
		Beginning: r.Beginning,
	}
	if r.Omitted.Steps == 0 && first > keptSteps {
		r.Steps = slices.Clone(r.Steps[:keptSteps])
		end.Beginning = &r
	}
	return end
}

// End returns a trace of the last EndSteps steps, or t itself if it has no more.
func (t *Trace) End(why string) *Trace {
	first := len(t.Steps) - EndSteps
	if first <= 0 {
		return t
	}
	values := t.cursor()
	values.moveTo(first)
	links := map[[2]int]Link{}
	for i := 0; i <= first; i++ {
		for _, link := range t.step(i).Mail {
			links[[2]int{link.From, link.To}] = link
		}
	}
	end := *t
	end.Start = Step{Changed: values.variables, Faulty: t.step(first).Faulty}
	for _, link := range links {
		end.Start.Mail = append(end.Start.Mail, link)
	}
	slices.SortFunc(end.Start.Mail, func(a, b Link) int {
		return slices.Compare([]int{a.From, a.To}, []int{b.From, b.To})
	})
	end.Steps, end.StartForks, end.Finding = t.Steps[first:], nil, t.after(first)
	end.Omitted = Omission{t.Omitted.Steps + first, why}
	if t.Omitted.Steps == 0 && first > keptSteps && t.needsOnlyEnds() {
		end.beginning = &Trace{Anywhere: t.Anywhere, Start: t.Start, Steps: t.Steps[:keptSteps]}
	}
	return &end
}

// after returns the finding for a run without its first steps. A loop that begins
// among those can no longer be marked.
func (f Finding) after(steps int) Finding {
	if f.Ending == Loops && f.Loop < steps {
		f.Ending = Reaches
	}
	f.Loop, f.CountsFrom = max(0, f.Loop-steps), max(0, f.CountsFrom-steps)
	return f
}

// needsOnlyEnds reports that nothing is marked in the middle of the run.
func (f Finding) needsOnlyEnds() bool { return f.Ending != Loops && f.CountsFrom == 0 }

// joined returns the beginning and the end of a run as one trace, which reads like the
// whole run as long as its middle is not shown. One step there bridges the two.
func (t *Trace) joined() *Trace {
	bridge := t.Start
	bridge.Moves, bridge.Mail = []system.Move{{Mover: t.Steps[0].Moves[0].Mover}}, slices.Clone(bridge.Mail)
	for _, step := range t.beginning.all() {
		for _, link := range step.Mail {
			if !slices.ContainsFunc(bridge.Mail, func(l Link) bool { return l.From == link.From && l.To == link.To }) {
				bridge.Mail = append(bridge.Mail, Link{From: link.From, To: link.To})
			}
		}
	}
	both := *t
	both.Anywhere, both.Start = t.beginning.Anywhere, t.beginning.Start
	both.Steps = slices.Concat(t.beginning.Steps, []Step{bridge}, t.Steps)
	both.Omitted, both.hidden = Omission{}, t.Omitted.Steps-keptSteps-1
	return &both
}

// number is what state i, and the step into it, are called in the whole run.
func (t *Trace) number(i int) int {
	if i > keptSteps {
		i += t.hidden
	}
	return t.Omitted.Steps + i
}
