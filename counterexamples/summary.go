package counterexamples

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// heading says what the run shows: "invariant safe is violated after 3 steps".
func (t *Trace) heading() string {
	length := count(t.number(len(t.Steps)), "step")
	if t.Property.Name == "" {
		return "a run of " + length
	}
	subject := t.Property.Name
	if t.Property.Kind != subject {
		subject = strings.TrimSpace(t.Property.Kind + " " + subject)
	}
	switch {
	case t.Witness:
		return plain(subject + " is witnessed by a run of " + length)
	case t.Ending == Loops:
		return plain(subject + " is violated by a run that loops for ever")
	case t.number(len(t.Steps)) == 0:
		length = "at the start"
	default:
		length = "after " + length
	}
	switch subject {
	case "error", "deadlock":
		return subject + " " + length
	case limitKind:
		return "a limit is reached " + length
	case "unread":
		return "unread mail " + length
	}
	return plain(subject + " is violated " + length)
}

// instance names the spec, its parameters and its assumptions.
func (t *Trace) instance() string {
	parts := []string{t.Spec, bindingWords(t.Params, " = ")}
	a := t.Assumptions
	for _, line := range [][2]string{
		{"topology", a.Topology}, {"network", a.Network}, {"faults", a.Faults},
		{"daemon", a.Daemon}, {"fairness", a.Fairness}, {"timeouts", a.Timeouts},
	} {
		if line[1] != "" {
			parts = append(parts, line[0]+" "+line[1])
		}
	}
	return plain(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "; "))
}

// explanation says what is wrong, or what is witnessed, a line at a time.
func (t *Trace) explanation() []effect {
	var lines []effect
	add := func(tone tone, text string, at system.Position) {
		if where := place(at); where != "" {
			text += "  (" + where + ")"
		}
		lines = append(lines, effect{plain(text), tone})
	}
	claim := oneLine(t.Property.Text)
	// A reason that is the whole property is not said twice.
	if claim != "" && (len(t.Reasons) == 0 || oneLine(t.Reasons[0].Text) != claim) {
		add(normal, claim, t.Property.At)
	}
	if t.Headline != "" {
		add(t.verdictTone(), t.Headline, t.At)
	}
	for _, r := range t.Reasons {
		add(t.verdictTone(), fmt.Sprint(r.True, ": ", oneLine(r.Text)), r.At)
		if len(r.For) > 0 {
			add(normal, "  for "+bindingWords(r.For, " = "), system.Position{})
		}
		if len(r.Values) > 0 {
			values := mapped(r.Values, func(b system.Binding) system.Binding { return system.Binding{Name: oneLine(b.Name), Value: b.Value} })
			add(normal, "  where "+bindingWords(values, " is "), system.Position{})
		}
	}
	return lines
}

func (t *Trace) violates() bool {
	return !t.Witness && t.Property.Name != "" && t.Property.Kind != limitKind
}

func (t *Trace) verdictTone() tone {
	if t.violates() {
		return harms
	}
	return normal
}

// startWords names state 0.
func (t *Trace) startWords() string {
	switch {
	case t.Omitted.Steps > 0:
		return "from this state"
	case t.Anywhere:
		return "from this configuration"
	}
	return "start"
}

// repeats reports whether some steps are taken again and again.
func (t *Trace) repeats() bool { return t.Ending == Loops && t.Loop < len(t.Steps) }

// marker returns what is said between state i and the next step, if anything.
func (t *Trace) marker(i int) string {
	var marks []string
	if i > 0 && i == t.CountsFrom {
		marks = append(marks, "the cost counts from here")
	}
	if t.repeats() && i == t.Loop {
		marks = append(marks, "the loop starts here")
	}
	return strings.Join(marks, "; ")
}

// closing says how the run ends, unless it simply stops.
func (t *Trace) closing() effect {
	last, loop := t.number(len(t.Steps)), t.number(t.Loop)
	switch {
	case t.repeats():
		back, steps := fmt.Sprint("back in state ", loop), fmt.Sprintf("steps %d to %d repeat", loop+1, last)
		if loop+1 == last {
			steps = fmt.Sprintf("step %d repeats", last)
		}
		if rise := t.epochRise(); rise > 0 {
			back += fmt.Sprintf(", with every epoch %d higher", rise)
		} else if rise < 0 {
			back += fmt.Sprintf(", with every epoch %d lower", -rise)
		}
		return effect{back + ": " + steps + " for ever", loops}
	case t.Ending == Loops || t.Ending == Final:
		return effect{"the run may end here: nothing more has to happen", t.verdictTone()}
	case t.Ending == Stuck:
		return effect{"the run ends here: nothing is enabled", t.verdictTone()}
	case t.Ending == Fails && t.Property.Kind == limitKind:
		return effect{"the limit is reached here", harms}
	case t.Ending == Fails && last == 0:
		return effect{"it goes wrong in init", harms}
	case t.Ending == Fails:
		return effect{fmt.Sprintf("it goes wrong in step %d", last), harms}
	}
	return effect{}
}

// notes qualify the run. How says how bystanders are drawn.
func (s *story) notes(how string) []string {
	var notes []string
	if slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Bystander }) {
		notes = append(notes, "The outcome does not depend on the steps "+how+".")
	}
	if s.Omitted.Why != "" {
		notes = append(notes, plain("Only the end of the run is shown: "+s.Omitted.Why+"."))
	}
	if s.MaybeNotShortest {
		notes = append(notes, "A shorter run may exist.")
	}
	return notes
}
