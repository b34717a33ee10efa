package counterexamples

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/mc/mc/model/system"
)

// mermaidLimit is the most characters that Mermaid draws. Counting bytes errs on
// the safe side.
const mermaidLimit = 50_000

// A brevity says how much of a run a sequence diagram holds.
type brevity struct {
	// A run of more than whole steps is told by kept steps at each end and mark.
	whole, kept int
	// A note has so many lines at most, and a line so many cells.
	lines, cells int
}

// brevities are tried in turn, until the diagram is small enough.
var brevities = []brevity{
	{longRun, keptSteps, mermaidLimit, mermaidLimit},
	{longRun, keptSteps, 8, 120},
	{0, keptSteps, 8, 120},
	{0, 15, 8, 120},
	{0, 5, 4, 80},
	{0, 1, 4, 40},
}

// writeMermaid writes a sequence diagram. Its arrows are level, so each is drawn
// where the message is received.
func writeMermaid(w io.Writer, t *Trace) error {
	s := tell(t)
	for _, b := range brevities {
		m := sequence{story: s, brevity: b}
		m.draw()
		if m.text.Len() < mermaidLimit {
			_, err := io.WriteString(w, m.text.String())
			return err
		}
	}
	return fmt.Errorf("the run has too many processes for Mermaid's %d characters; use .svg or .html", mermaidLimit)
}

type sequence struct {
	*story
	brevity
	text strings.Builder
}

func (m *sequence) draw() {
	m.text.WriteString("sequenceDiagram\n")
	for lane, process := range m.lanes {
		m.line("participant P%d as %s", lane, m.brief(m.label(process)))
	}
	explanation := mapped(m.explanation(), func(e effect) string { return e.text })
	m.banner(append([]string{m.heading(), m.instance()}, explanation...)...)
	for i, gap := range m.shown(m.whole, m.kept) {
		if m.text.Len() >= mermaidLimit {
			return
		}
		if gap > 0 {
			m.banner(count(gap, "step") + " left out")
		}
		for _, p := range m.parts(i) {
			m.part(i, p)
		}
		if i > 0 && i == m.CountsFrom {
			m.banner(m.marker(i))
		}
		if m.repeats() && i == m.Loop {
			m.line("loop for ever")
		}
	}
	if m.repeats() {
		m.line("end")
	}
	if closing := m.closing(); closing.text != "" {
		m.banner(closing.text)
	}
	if notes := m.notes("in parentheses"); notes != nil {
		m.banner(notes...)
	}
}

func (m *sequence) line(format string, args ...any) {
	fmt.Fprintf(&m.text, "    "+format+"\n", args...)
}

func (m *sequence) brief(text string) string { return mermaidText(clip(text, m.cells)) }

func (m *sequence) note(over string, lines []string, cells int) {
	if len(lines) > m.lines {
		lines = append(lines[:m.lines:m.lines], "…")
	}
	lines = mapped(lines, func(line string) string { return clip(line, m.cells) })
	m.line("Note over %s: %s", over, mermaidLines(lines, cells))
}

func (m *sequence) banner(lines ...string) {
	over := "P0"
	if len(m.lanes) > 1 {
		over = fmt.Sprintf("P0,P%d", len(m.lanes)-1)
	}
	m.note(over, lines, max(40, 24*len(m.lanes)))
}

func (m *sequence) part(step int, p part) {
	number := fmt.Sprintf("%d. ", m.number(step))
	if m.step(step).Bystander {
		number = fmt.Sprintf("(%d) ", m.number(step))
	}
	lane, lines := m.lane(p.process), mapped(p.effects, func(e effect) string { return e.text })
	if e := p.move.Received; e != nil {
		arrow := "->>"
		if e.Fate == system.Discarded {
			arrow = "--x"
		} else if e.Fate != system.Normal {
			arrow = "-->>"
		}
		label := number + plain(e.Message.String()+receiptWords[e.Fate])
		m.line("P%d%sP%d: %s", m.lane(e.From), arrow, lane, m.brief(label))
	} else {
		lines = append([]string{number + p.deed}, lines...)
	}
	if len(lines) > 0 {
		m.note(fmt.Sprint("P", lane), lines, 40)
	}
	for _, move := range m.step(step).Moves {
		for _, e := range move.Sent {
			if move.Process == p.process && (e.Fate == system.Lost || e.Fate == system.Discarded) {
				m.line("P%d--xP%d: %s", lane, m.lane(e.To), m.brief(plain(e.Message.String()+" "+string(e.Fate))))
			}
		}
	}
}

func mermaidLines(lines []string, cells int) string {
	var wrapped []string
	for _, line := range lines {
		wrapped = append(wrapped, wrap(line, cells)...)
	}
	return strings.Join(mapped(wrapped, mermaidText), "<br/>")
}

// mermaidText writes as an entity whatever Mermaid or HTML could take for syntax.
func mermaidText(text string) string {
	var b strings.Builder
	text = strings.TrimSpace(text)
	for i, r := range text {
		// Mermaid looks for "wrap:" at the start, and for a colour right after a colon.
		harmlessColon := strings.HasPrefix(text[i:], ": ") && !strings.HasSuffix(strings.ToLower(text[:i]), "wrap")
		if unicode.IsLetter(r) || unicode.IsDigit(r) || harmlessColon || strings.ContainsRune(" .,=()[]{}!+-/|_→…", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
