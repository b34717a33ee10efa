package counterexamples

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/mc/mc/model/system"
)

// TextOptions say how a trace is written for a terminal.
type TextOptions struct {
	Color bool
	// Lanes gives each process a column, fitted to Width (100 if that is zero).
	Lanes bool
	Width int
	// All keeps the middle of a very long run.
	All bool
	// NoHeading leaves out the first line, which names the property.
	NoHeading bool
	Columns   []Column
}

// A Column is an expression, with its value in each state.
type Column struct {
	Name   string
	Values []string
}

// WriteText writes a trace for people: what is violated and why, then each step
// with who moved, where in the spec, and what changed.
func WriteText(w io.Writer, t *Trace, options TextOptions) error {
	if t.beginning != nil && !options.All && len(options.Columns) == 0 {
		t = t.joined()
	}
	p := printer{story: tell(t), TextOptions: options, out: bufio.NewWriter(w)}
	p.digits = len(strconv.Itoa(t.number(len(t.Steps))))
	if !p.NoHeading {
		p.line(p.paint(strong, t.heading()))
	}
	for _, e := range t.explanation() {
		p.line("  " + p.paint(e.tone, e.text))
	}
	p.line("")
	writeScene := p.list()
	if p.Lanes {
		writeScene = p.columns()
	}
	for i, gap := range p.steps() {
		if gap > 0 {
			p.aside(faint, "… "+count(gap+t.hidden, "step")+" left out …")
		}
		p.dim = p.step(i).Bystander
		writeScene(i)
		p.dim = false
		if marker := t.marker(i); marker != "" {
			p.aside(loops, "── "+marker+" ──")
		}
	}
	if closing := t.closing(); closing.text != "" {
		p.aside(closing.tone, "── "+closing.text+" ──")
	}
	// What a run ends in cannot be read off its changes.
	if len(t.Steps) > 0 && (t.Ending == Stuck || t.Ending == Final || t.Ending == Loops && t.Loop > 0) {
		var last system.Snapshot
		for _, last = range t.States() {
		}
		for _, line := range stateLines(t.Processes, last) {
			p.aside(normal, line)
		}
	}
	for _, note := range p.notes("in parentheses") {
		p.line("  " + p.paint(faint, note))
	}
	return p.out.Flush()
}

// WriteState writes a state: a line for each process, and then the mail.
func WriteState(w io.Writer, processes []string, state system.Snapshot) error {
	for _, line := range stateLines(processes, state) {
		if _, err := fmt.Fprintln(w, line); err != nil {
			return err
		}
	}
	return nil
}

func stateLines(processes []string, state system.Snapshot) []string {
	values := valuesByProcess(processes, state.Variables)
	for _, process := range state.Faulty {
		values[process+1] = strings.TrimSpace("(faulty) " + values[process+1])
	}
	var lines []string
	names := mapped(processes, plain)
	nameWidth := widest(names)
	for i, text := range values {
		switch {
		case text == "":
		case i == 0:
			lines = append(lines, text)
		default:
			lines = append(lines, pad(names[i-1], nameWidth)+"  "+text)
		}
	}
	for _, link := range changedLinks(nil, state.Mail) {
		messages := strings.Join(mapped(link.Messages, system.Value.String), ", ")
		lines = append(lines, plain(processName(processes, link.From)+" → "+processName(processes, link.To)+"  in flight: "+messages))
	}
	return lines
}

type printer struct {
	*story
	TextOptions
	out    *bufio.Writer // keeps the first error for Flush
	digits int
	dim    bool
}

func (p *printer) steps() iter.Seq2[int, int] {
	if p.All {
		return p.shown(len(p.Steps), 0)
	}
	return p.shown(longRun, keptSteps)
}

func (p *printer) line(text string) { _, _ = p.out.WriteString(strings.TrimRight(text, " ") + "\n") }

func (p *printer) aside(tone tone, text string) { p.line(p.gutter(never) + p.paint(tone, text)) }

var escapeCodes = map[tone]string{strong: "1", faint: "2", changes: "32", sends: "36", harms: "31", loops: "35"}

func (p *printer) paint(tone tone, text string) string {
	if p.dim {
		tone = faint
	}
	if !p.Color || tone == normal || strings.TrimSpace(text) == "" {
		return text
	}
	return "\x1b[" + escapeCodes[tone] + "m" + text + "\x1b[0m"
}

// gutter returns the margin with a step's number, or a blank one for never.
func (p *printer) gutter(step int) string {
	number := ""
	if step != never {
		step = p.number(step)
		number = strconv.Itoa(step) + " "
		if p.dim {
			number = "(" + strconv.Itoa(step) + ")"
		}
	}
	return p.paint(normal, fmt.Sprintf("%*s ", p.digits+3, number))
}

// maxAligned is the width past which a cell no longer moves its column.
const maxAligned = 52

// list prepares the view with a step under the last, and returns what writes one.
func (p *printer) list() func(int) {
	if name, values := p.configurations(); values != nil {
		cells := widest(slices.Concat(values...))
		rows := mapped(values, func(row []string) string {
			return strings.Join(mapped(row, func(value string) string { return pad(value, cells) }), " ")
		})
		p.Columns = append([]Column{{name, rows}}, p.Columns...)
	}
	nameWidth := 0
	if len(p.Processes) > 0 {
		nameWidth = widest(mapped(p.lanes, p.label)) + 2
	}
	deedWidth, placeWidth := max(0, width(p.startWords())-nameWidth), 0
	for i := range p.steps() {
		if i == 0 {
			continue
		}
		for _, m := range p.step(i).Moves {
			deedWidth = max(deedWidth, widest([]string{plain(deed(p.Processes, m))}))
			placeWidth = max(placeWidth, widest([]string{place(m.At)}))
		}
	}
	name := func(process int) string {
		if nameWidth == 0 {
			return ""
		}
		return p.paint(strong, p.label(process)) + pad("", nameWidth-width(p.label(process)))
	}
	effects := func(part part, indent int) {
		for _, e := range part.effects {
			p.line(p.gutter(never) + pad("", indent+2) + p.paint(e.tone, e.text))
		}
	}
	columnWidths := mapped(p.Columns, func(c Column) int { return max(width(plain(c.Name)), widest(mapped(c.Values, plain))) })
	cells := func(text func(Column) string) (row string) {
		for i, c := range p.Columns {
			row += "  " + pad(plain(text(c)), columnWidths[i])
		}
		return p.paint(strong, strings.TrimRight(row, " "))
	}
	return func(i int) {
		values := cells(func(c Column) string { return c.at(i) })
		if i == 0 {
			headWidth := nameWidth + deedWidth + 2 + placeWidth
			if len(p.Columns) > 0 {
				p.line(p.gutter(never) + pad("", headWidth) + cells(func(c Column) string { return c.Name }))
			}
			p.line(p.gutter(0) + pad(p.startWords(), headWidth) + values)
			for _, part := range p.parts(0) {
				if part.deed == "" {
					part.deed, part.effects = p.paint(part.effects[0].tone, part.effects[0].text), part.effects[1:]
				}
				if part.process == system.TopLevel {
					p.aside(normal, part.deed)
					effects(part, 0)
				} else {
					p.aside(normal, name(part.process)+part.deed)
					effects(part, nameWidth)
				}
			}
			return
		}
		gutter := p.gutter(i)
		for _, part := range p.parts(i) {
			at := place(part.move.At)
			p.line(gutter + name(part.process) + p.paint(part.tone(), part.deed) + pad("", deedWidth-width(part.deed)) +
				"  " + p.paint(faint, at) + pad("", placeWidth-width(at)) + values)
			effects(part, nameWidth)
			gutter, values = p.gutter(never), ""
		}
	}
}

func (c Column) at(state int) string {
	if state < len(c.Values) {
		return c.Values[state]
	}
	return ""
}

// cellWidths does not depend on the locale, so that output is the same everywhere.
var cellWidths = &runewidth.Condition{StrictEmojiNeutral: true}

func width(text string) int { return cellWidths.StringWidth(text) }

func pad(text string, cells int) string { return cellWidths.FillRight(text, cells) }

func clip(text string, cells int) string { return cellWidths.Truncate(text, cells, "…") }

// widest returns the width of a column for the texts, ignoring outsize ones.
func widest(texts []string) int {
	most := 0
	for _, text := range texts {
		if w := width(text); w <= maxAligned {
			most = max(most, w)
		}
	}
	return most
}

// wrap breaks text into lines, at spaces where it can. Later lines are indented.
func wrap(text string, cells int) []string {
	var lines []string
	for indent := ""; ; indent = "  " {
		// No character takes more bytes than this for each cell, combining ones aside.
		window := text[:min(len(text), 8*cells)]
		head := cellWidths.Truncate(strings.ToValidUTF8(window, ""), cells-len(indent), "")
		if len(head) == len(text) || head == "" {
			return append(lines, indent+text)
		}
		if space := strings.LastIndexByte(text[:len(head)+1], ' '); space > len(head)/3 {
			head = text[:space]
		}
		lines, text = append(lines, indent+head), strings.TrimLeft(text[len(head):], " ")
		if text == "" {
			return lines
		}
	}
}
