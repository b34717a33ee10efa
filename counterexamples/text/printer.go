package text

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples/ansi"
	"github.com/mc/mc/counterexamples/internal/wording"
)

// A printer writes coloured lines, with a margin for the numbers of steps.
type printer struct {
	out    *bufio.Writer // keeps the first error for Flush
	color  bool
	digits int  // of the highest number in the margin
	dim    bool // a bystander is being written
}

func newPrinter(w io.Writer, color bool, lastNumber int) *printer {
	return &printer{out: bufio.NewWriter(w), color: color, digits: len(strconv.Itoa(lastNumber))}
}

func (p *printer) line(text string) { _, _ = p.out.WriteString(strings.TrimRight(text, " ") + "\n") }

// aside writes a line with no number in the margin.
func (p *printer) aside(tone wording.Tone, text string) {
	p.line(p.blankMargin() + p.paint(tone, text))
}

var colors = map[wording.Tone]ansi.Color{
	wording.Strong: ansi.Bold,
	wording.Faint:  ansi.Faint,
	wording.Change: ansi.Green,
	wording.Send:   ansi.Cyan,
	wording.Harm:   ansi.Red,
	wording.Loop:   ansi.Magenta,
	wording.Call:   ansi.Magenta,
}

func (p *printer) paint(tone wording.Tone, text string) string {
	switch {
	case !p.color:
		return text
	case p.dim:
		return ansi.Faint.Paint(text)
	}
	return colors[tone].Paint(text)
}

// margin returns the margin with a step's number.
func (p *printer) margin(number int) string {
	label := strconv.Itoa(number) + " "
	if p.dim {
		label = "(" + strconv.Itoa(number) + ")"
	}
	return p.paint(wording.Normal, fmt.Sprintf("%*s ", p.digits+3, label))
}

func (p *printer) blankMargin() string { return spaces(p.digits + 4) }

// spaces returns n spaces, or none if n is negative.
func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
