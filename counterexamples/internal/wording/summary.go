package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// A Summary words what is said of a run as a whole.
type Summary struct {
	*trace.Trace
	// Hidden is how many steps are missing from the middle, if the trace was joined
	// from the two ends of a run.
	Hidden int
}

// Heading says what the run shows: "invariant safe is violated after 3 steps".
func (s Summary) Heading() string {
	length := Count(s.Number(len(s.Steps)), "step")
	if s.Property.Name == "" {
		return "a run of " + length
	}
	subject := s.Property.Name
	if s.Property.Kind != subject {
		subject = strings.TrimSpace(s.Property.Kind + " " + subject)
	}
	switch {
	case s.Witness && s.Sampled:
		return safe.Line(subject + " is measured on a run of " + length)
	case s.Witness:
		return safe.Line(subject + " is witnessed by a run of " + length)
	case s.Ending == trace.Loops:
		return safe.Line(subject + " is violated by a run that loops for ever")
	case s.Number(len(s.Steps)) == 0:
		length = "at the start"
	default:
		length = "after " + length
	}
	switch subject {
	case "error", "deadlock":
		return subject + " " + length
	case trace.LimitKind:
		return "a limit is reached " + length
	case "unread":
		return "unread mail " + length
	}
	return safe.Line(subject + " is violated " + length)
}

// Instance names the spec, its parameters and its assumptions.
func (s Summary) Instance() string {
	parts := []string{s.Spec, bindingWords(s.Params, " = ")}
	a := s.Assumptions
	for _, line := range [][2]string{
		{"topology", a.Topology}, {"network", a.Network}, {"faults", a.Faults},
		{"daemon", a.Daemon}, {"fairness", a.Fairness}, {"timeouts", a.Timeouts}, {"reads", a.Reads},
	} {
		if line[1] != "" {
			parts = append(parts, line[0]+" "+line[1])
		}
	}
	return safe.Line(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "; "))
}

// A Statement is one point of the explanation of a run.
type Statement struct {
	Line
	At system.Position
	// Details give the values that make it so: "for p = 2", "where p.chief is none".
	Details []string
	// Decides marks the one that says what goes wrong, and not a premise of it or the property as a whole.
	Decides bool
}

// Statements say what is wrong, or what is witnessed.
func (s Summary) Statements() []Statement {
	var all []Statement
	property := oneLine(s.Property.Text)
	// A reason that is the whole property is not said twice.
	if property != "" && (len(s.Reasons) == 0 || oneLine(s.Reasons[0].Text) != property) {
		all = append(all, Statement{Line: Line{safe.Line(property), Normal}, At: s.Property.At})
	}
	if s.Headline != "" {
		headline := Line{safe.Line(s.Headline), s.verdictTone()}
		all = append(all, Statement{Line: headline, At: s.At, Decides: len(s.Reasons) == 0})
	}
	deciding := decidingReason(s.Reasons)
	for i, r := range s.Reasons {
		line := Line{safe.Line(fmt.Sprint(r.True, ": ", oneLine(r.Text))), s.verdictTone()}
		all = append(all, Statement{line, r.At, reasonDetails(r), i == deciding})
	}
	return all
}

// decidingReason returns the index of the last false reason, or else of the last one. Premises come before it.
func decidingReason(reasons []system.Reason) int {
	for i, r := range slices.Backward(reasons) {
		if !r.True {
			return i
		}
	}
	return len(reasons) - 1
}

func reasonDetails(r system.Reason) []string {
	var details []string
	if len(r.For) > 0 {
		details = append(details, "for "+bindingWords(r.For, " = "))
	}
	if len(r.Values) > 0 {
		parts := lists.Map(r.Values, func(b system.Binding) system.Binding {
			return system.Binding{Name: oneLine(b.Name), Value: b.Value}
		})
		details = append(details, "where "+bindingWords(parts, " is "))
	}
	return lists.Map(details, safe.Line)
}

// Explanation has the Statements, a line at a time.
func (s Summary) Explanation() []Line {
	var lines []Line
	for _, statement := range s.Statements() {
		if where := FileLine(statement.At); where != "" {
			statement.Text += "  (" + where + ")"
		}
		lines = append(lines, statement.Line)
		for _, detail := range statement.Details {
			lines = append(lines, Line{"  " + detail, Normal})
		}
	}
	return lines
}

func (s Summary) verdictTone() Tone {
	if s.Violates() {
		return Harm
	}
	return Normal
}

// StartWords names state 0.
func (s Summary) StartWords() string {
	switch {
	case s.Omitted.Steps > 0:
		return "from this state"
	case s.Anywhere:
		return "from this configuration"
	}
	return "start"
}

// Marker returns what is said between state i and the next step, if anything.
func (s Summary) Marker(i int) string {
	var marks []string
	if i > 0 && i == s.CountsFrom {
		marks = append(marks, "the cost counts from here")
	}
	if s.Repeats() && i == s.Loop {
		marks = append(marks, "the loop starts here")
	}
	return strings.Join(marks, "; ")
}

// Closing says how the run ends, unless it simply stops.
func (s Summary) Closing() Line {
	last, loop := s.Number(len(s.Steps)), s.Number(s.Loop)
	switch {
	case s.Repeats():
		back, steps := fmt.Sprint("back in state ", loop), fmt.Sprintf("steps %d to %d repeat", loop+1, last)
		if loop+1 == last {
			steps = fmt.Sprintf("step %d repeats", last)
		}
		if rise := s.EpochRise(); rise > 0 {
			back += fmt.Sprintf(", with every epoch %d higher", rise)
		} else if rise < 0 {
			back += fmt.Sprintf(", with every epoch %d lower", -rise)
		}
		return Line{back + ": " + steps + " for ever", Loop}
	case s.Ending == trace.Loops || s.Ending == trace.Final:
		return Line{"the run may end here: nothing more has to happen", s.verdictTone()}
	case s.Ending == trace.Stuck:
		return Line{"the run ends here: nothing is enabled", s.verdictTone()}
	case s.Ending == trace.Fails && s.Property.Kind == trace.LimitKind:
		return Line{"the limit is reached here", Harm}
	case s.Ending == trace.Fails && last == 0:
		return Line{"it goes wrong at the start", Harm}
	case s.Ending == trace.Fails:
		return Line{fmt.Sprintf("it goes wrong in step %d", last), Harm}
	}
	return Line{}
}

// Notes returns the remarks that follow the run. How completes "the steps ...", to say
// how this renderer marks bystanders.
func (s Summary) Notes(how string) []string {
	var notes []string
	if slices.ContainsFunc(s.Steps, func(step trace.Step) bool { return step.Bystander }) {
		notes = append(notes, "The outcome does not depend on the steps "+how+".")
	}
	if s.Omitted.Why != "" {
		notes = append(notes, safe.Line("Only the end of the run is shown: "+s.Omitted.Why+"."))
	}
	if s.MaybeNotShortest {
		notes = append(notes, "A shorter run may exist.")
	}
	for sentence := range strings.Lines(s.Advice) {
		notes = append(notes, safe.Line(strings.TrimSpace(sentence)))
	}
	return notes
}

// EpochRise returns by how much all epochs grow in one lap of the loop, if there is one.
func (s Summary) EpochRise() int64 {
	if !s.Repeats() {
		return 0
	}
	var first, last int64
	for i, state := range s.States() {
		if i != s.Loop && i != len(s.Steps) {
			continue
		}
		first = last
		last, _ = firstEpoch(slices.Concat(
			lists.Map(state.Variables, func(v system.Variable) system.Value { return v.Value }),
			lists.Map(state.Messages, func(e system.Envelope) system.Value { return e.Message })))
	}
	return last - first
}

func firstEpoch(list []system.Value) (epoch int64, found bool) {
	for _, v := range list {
		if v.Kind == system.Epoch {
			return v.Int, true
		}
		if epoch, found := firstEpoch(values.Parts(v)); found {
			return epoch, true
		}
	}
	return 0, false
}
