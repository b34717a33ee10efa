// Package mermaid writes a trace as a Mermaid sequence diagram.
package mermaid

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/mc/mc/counterexamples/internal/cells"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// maxCharacters is the most characters that Mermaid draws. Counting bytes errs on
// the safe side.
const maxCharacters = 50_000

// A brevity says how much of a run a sequence diagram holds.
type brevity struct {
	// A run of more than whole steps shows only kept steps at each end and marker.
	whole, kept int
	// A note has so many lines at most, and a line so many cells.
	lines, lineWidth int
}

// brevities are tried in turn, until the diagram is small enough.
var brevities = []brevity{
	{wording.LongRun, wording.KeptSteps, maxCharacters, maxCharacters},
	{wording.LongRun, wording.KeptSteps, 8, 120},
	{0, wording.KeptSteps, 8, 120},
	{0, 15, 8, 120},
	{0, 5, 4, 80},
	{0, 1, 4, 40},
}

// Write writes a sequence diagram. Its arrows are level, so each is drawn
// where the message is received.
func Write(w io.Writer, t *trace.Trace) error {
	s := wording.Of(t)
	for _, b := range brevities {
		m := sequence{Description: s, brevity: b, bars: s.Bars(), calls: make([]int, len(s.Lanes))}
		m.draw()
		if m.out.Len() < maxCharacters {
			_, err := io.WriteString(w, m.out.String())
			return err
		}
	}
	return fmt.Errorf("the run has too many processes for Mermaid's %d characters; use .svg or .html", maxCharacters)
}

// A sequence is a diagram that is being drawn.
type sequence struct {
	*wording.Description
	brevity
	out   strings.Builder
	bars  []wording.Bar
	calls []int // by lane: the bar that is being drawn, counted from 1, or else 0
}

func (m *sequence) draw() {
	m.out.WriteString("sequenceDiagram\n")
	for lane, process := range m.Lanes {
		m.line("participant P%d as %s", lane, m.brief(m.Label(process)))
	}
	if m.Refinement != nil {
		m.line("participant P%d as %s", len(m.Lanes), m.brief(m.AbstractName()))
	}
	explanation := wording.Texts(m.Explanation())
	m.banner(append([]string{m.Heading(), m.Instance()}, explanation...)...)
	for i, gap := range m.Shown(m.whole, m.kept) {
		if m.out.Len() >= maxCharacters {
			return
		}
		if gap > 0 {
			m.banner(wording.Count(gap, "step") + " left out")
		}
		m.showCalls(during(i, i))
		for _, p := range m.Parts(i) {
			m.drawPart(i, p)
		}
		m.showCalls(during(i, i+1))
		m.drawAbstractSteps(i)
		if i > 0 && i == m.CountsFrom {
			m.banner(m.Marker(i))
		}
		if m.Repeats() && i == m.Loop {
			m.line("loop for ever")
		}
	}
	if m.Repeats() {
		m.line("end")
	}
	if closing := m.Closing(); closing.Text != "" {
		m.banner(closing.Text)
	}
	m.drawComparison()
	if notes := m.Notes("in parentheses"); notes != nil {
		m.banner(notes...)
	}
}

func (m *sequence) line(format string, args ...any) {
	fmt.Fprintf(&m.out, "    "+format+"\n", args...)
}

func (m *sequence) brief(text string) string { return escape(cells.Clip(text, m.lineWidth)) }

func (m *sequence) note(over string, lines []string, lineWidth int) {
	if len(lines) > m.lines {
		lines = append(lines[:m.lines:m.lines], "…")
	}
	lines = lists.Map(lines, func(line string) string { return cells.Clip(line, m.lineWidth) })
	m.line("Note over %s: %s", over, noteText(lines, lineWidth))
}

func (m *sequence) banner(lines ...string) {
	over := "P0"
	if m.participants() > 1 {
		over = fmt.Sprintf("P0,P%d", m.participants()-1)
	}
	m.note(over, lines, max(40, 24*m.participants()))
}

func (m *sequence) drawPart(step int, p wording.Part) {
	number := fmt.Sprintf("%d. ", m.Number(step))
	if m.StepInto(step).Bystander {
		number = fmt.Sprintf("(%d) ", m.Number(step))
	}
	lane, lines := m.Lane(p.Process), wording.Texts(p.Effects)
	if p.Move.Kind.OfNetwork() {
		m.banner(append([]string{number + p.Action}, lines...)...)
		return
	}
	if e := p.Move.Received; e != nil {
		arrow := "->>"
		if e.Delivery == system.Discarded {
			arrow = "--x"
		} else if e.Delivery != system.Normal {
			arrow = "-->>"
		}
		label := number + safe.Line(e.Message.String()+wording.ReceiptNote(e.Delivery))
		m.line("P%d%sP%d: %s", m.Lane(e.From), arrow, lane, m.brief(label))
	} else {
		lines = append([]string{number + p.Action}, lines...)
	}
	if len(lines) > 0 {
		m.note(fmt.Sprint("P", lane), lines, 40)
	}
	for _, move := range m.StepInto(step).Moves {
		for _, e := range move.Sent {
			fate := wording.LossWords(e.Delivery)
			if e.Delivery == system.Discarded {
				fate = "discarded"
			}
			if move.Process == p.Process && fate != "" {
				label := safe.Line(e.Message.String() + " " + fate)
				m.line("P%d--xP%d: %s", lane, m.Lane(e.To), m.brief(label))
			}
		}
	}
}

func noteText(lines []string, lineWidth int) string {
	var wrapped []string
	for _, line := range lines {
		wrapped = append(wrapped, cells.Wrap(line, lineWidth)...)
	}
	return strings.Join(lists.Map(wrapped, escape), "<br/>")
}

// escape writes as an entity whatever Mermaid or HTML could take for syntax.
func escape(text string) string {
	var b strings.Builder
	text = safe.InOrder(strings.TrimSpace(text))
	for i, r := range text {
		// Mermaid looks for "wrap:" at the start, and for a colour right after a colon.
		harmlessColon := strings.HasPrefix(text[i:], ": ") && !strings.HasSuffix(strings.ToLower(text[:i]), "wrap")
		harmless := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,=()[]{}!+-/|_→…", r)
		switch {
		case r == ' ' && text[i-1] == ' ' && strings.Contains(text, `"`):
			b.WriteString("#160;") // a run of spaces, as in a string, would be drawn as one
		case harmless || harmlessColon:
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
