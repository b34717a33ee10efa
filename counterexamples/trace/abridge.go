package trace

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// An Omission says that a trace holds only the end of a run. The zero Omission says
// that it holds all of it.
type Omission struct {
	// Steps is how many steps come before the first state that it holds.
	Steps int `json:"steps"`
	// Why is a phrase such as "time ran out".
	Why string `json:"why"`
}

// EndSteps is how many steps the end of an abridged run has, at most.
const EndSteps = 200

// BeginningSteps is how many steps the Beginning of an abridged run has.
const BeginningSteps = 40

// End returns a trace of the last EndSteps steps, or t itself if it has no more.
func (t *Trace) End(why string) *Trace {
	first := len(t.Steps) - EndSteps
	if first <= 0 {
		return t
	}
	cursor := NewCursor(t)
	cursor.MoveTo(first)
	links := map[[2]int]Link{}
	for i := 0; i <= first; i++ {
		for _, link := range t.StepInto(i).Links {
			links[[2]int{link.From, link.To}] = link
		}
	}
	end := *t
	end.Start = Step{Changed: cursor.variables, Faulty: t.StepInto(first).Faulty, Outages: t.StepInto(first).Outages}
	for _, link := range links {
		end.Start.Links = append(end.Start.Links, link)
	}
	slices.SortFunc(end.Start.Links, func(a, b Link) int {
		return slices.Compare([]int{a.From, a.To}, []int{b.From, b.To})
	})
	end.Steps = t.Steps[first:]
	end.StartForks, end.Comparison = nil, system.Comparison{}
	end.Finding = t.After(first)
	end.Omitted = Omission{t.Omitted.Steps + first, why}
	if t.Omitted.Steps == 0 && first > BeginningSteps && t.NeedsOnlyEnds() {
		end.Beginning = &Trace{Anywhere: t.Anywhere, Start: t.Start, Steps: t.Steps[:BeginningSteps]}
	}
	return &end
}

// After returns the finding for a run without its first steps. A loop that begins
// among those can no longer be marked.
func (f Finding) After(steps int) Finding {
	if f.Ending == Loops && f.Loop < steps {
		f.Ending = Reaches
	}
	f.Loop = max(0, f.Loop-steps)
	f.CountsFrom = max(0, f.CountsFrom-steps)
	return f
}

// NeedsOnlyEnds reports that nothing is marked in the middle of the run.
func (f Finding) NeedsOnlyEnds() bool { return f.Ending != Loops && f.CountsFrom == 0 }
