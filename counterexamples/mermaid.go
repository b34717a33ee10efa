package counterexamples

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/mc/mc/model"
)

// writeMermaid writes a sequence diagram. Its arrows are level, so each is drawn
// where the message is received. Sites refuse large diagrams, so the middle of a
// very long run is left out.
func writeMermaid(w io.Writer, t *Trace) error {
	m := sequence{story: tell(t)}
	m.text.WriteString("sequenceDiagram\n")
	for lane, process := range m.lanes {
		m.line("participant P%d as %s", lane, mermaidText(m.label(process)))
	}
	m.banner(append([]string{t.heading(), t.instance()}, mapped(t.explanation(), func(e effect) string { return e.text })...)...)
	for i := 0; i < len(m.scenes); i++ {
		if gap := t.gap(i); gap > 0 {
			m.banner(count(gap, "step") + " left out")
			i += gap
		}
		for _, p := range m.scenes[i].parts {
			m.part(i, p)
		}
		if i > 0 && i == t.CountsFrom {
			m.banner(t.marker(i))
		}
		if t.repeats() && i == t.Loop {
			m.line("loop for ever")
		}
	}
	if t.repeats() {
		m.line("end")
	}
	if closing := t.closing(); closing.text != "" {
		m.banner(closing.text)
	}
	if notes := m.notes("in parentheses"); notes != nil {
		m.banner(notes...)
	}
	_, err := io.WriteString(w, m.text.String())
	return err
}

type sequence struct {
	*story
	text strings.Builder
}

func (m *sequence) line(format string, args ...any) {
	fmt.Fprintf(&m.text, "    "+format+"\n", args...)
}

func (m *sequence) banner(lines ...string) {
	over := "P0"
	if len(m.lanes) > 1 {
		over = fmt.Sprintf("P0,P%d", len(m.lanes)-1)
	}
	m.line("Note over %s: %s", over, mermaidLines(lines, max(40, 24*len(m.lanes))))
}

func (m *sequence) part(step int, p part) {
	number := fmt.Sprintf("%d. ", step)
	if m.scenes[step].bystander {
		number = fmt.Sprintf("(%d) ", step)
	}
	lane, lines := m.lane(p.process), mapped(p.effects, func(e effect) string { return e.text })
	if e := p.move.Received; e != nil {
		arrow := "->>"
		if e.Fate != model.Normal {
			arrow = "-->>"
		}
		m.line("P%d%sP%d: %s", m.lane(e.From), arrow, lane, mermaidText(number+plain(e.Message.String()+receiptWords[e.Fate])))
	} else {
		lines = append([]string{number + p.deed}, lines...)
	}
	if len(lines) > 0 {
		m.line("Note over P%d: %s", lane, mermaidLines(lines, 40))
	}
	for _, move := range m.step(step).Moves {
		for _, e := range move.Sent {
			if move.Process == p.process && (e.Fate == model.Lost || e.Fate == model.Discarded) {
				m.line("P%d--xP%d: %s", lane, m.lane(e.To), mermaidText(plain(e.Message.String()+" "+string(e.Fate))))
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
