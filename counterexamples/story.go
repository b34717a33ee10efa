package counterexamples

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mc/mc/model/system"
)

// A story is a trace in words, which every renderer for people lays out in its own
// way. All its strings are plain.
type story struct {
	*Trace
	flights []flight
	lanes   []int // the processes, after system.TopLevel if that takes part
	// discarded has, for each step with a crash, the mail that was thrown away.
	discarded map[int][]flight
	before    *cursor
}

// A part is what one process does in a step, or has in the start.
type part struct {
	process int
	move    system.Move // zero in the start
	deed    string
	effects []effect
}

type effect struct {
	text string
	tone tone
}

// A tone is a kind of text. Its value is a class in style sheets.
type tone string

const (
	normal  tone = ""
	strong  tone = "strong"
	faint   tone = "faint"
	changes tone = "change"
	sends   tone = "send"
	harms   tone = "harm"
	loops   tone = "loop"
)

func tell(t *Trace) *story {
	s := &story{Trace: t, flights: t.flights(), discarded: map[int][]flight{}, before: t.cursor()}
	hasTop := len(t.Processes) == 0
	for _, f := range s.flights {
		hasTop = hasTop || min(f.From, f.To) == system.TopLevel
		thrownAway := f.Fate == system.Discarded && f.ended != f.sent && f.ended > 0
		if thrownAway && t.step(f.ended).Moves[0].Kind != system.Misses {
			s.discarded[f.ended] = append(s.discarded[f.ended], f)
		}
	}
	hasTop = hasTop || slices.ContainsFunc(t.Steps, Step.movesTopLevel)
	for p := system.TopLevel; p < len(t.Processes); p++ {
		if p != system.TopLevel || hasTop {
			s.lanes = append(s.lanes, p)
		}
	}
	return s
}

// parts words step i. Nothing is kept, so that a long run costs no memory, and
// asking in order is fastest.
func (s *story) parts(i int) []part {
	if i == 0 {
		return s.opening()
	}
	step := s.step(i)
	parts := mapped(step.Moves, func(m system.Move) part {
		return part{process: m.Process, move: m, deed: plain(deed(s.Processes, m)), effects: choiceEffects(m)}
	})
	s.before.moveTo(i - 1)
	for _, v := range step.Changed {
		p, name := &parts[s.author(step.Moves, v)], s.path(v)
		if v.Process == p.process {
			name = v.Name
		}
		for _, difference := range differences(name, s.before.valueOf(v), v.Value) {
			p.effects = append(p.effects, effect{plain(difference), changes})
		}
	}
	for j, m := range step.Moves {
		parts[j].effects = append(parts[j].effects, s.sendEffects(m)...)
	}
	for _, f := range s.discarded[i] {
		words := f.Message.String() + " from " + s.name(f.From) + " is discarded"
		parts[0].effects = append(parts[0].effects, effect{plain(words), harms})
	}
	return parts
}

// lane returns a process's place among the lanes. Globals without a lane of their
// own take the first.
func (s *story) lane(process int) int { return max(0, process-s.lanes[0]) }

// author returns the index of the move that changed a variable.
func (s *story) author(moves []system.Move, v system.Variable) int {
	i := slices.IndexFunc(moves, func(m system.Move) bool { return m.Process == v.Process && v.Process != system.TopLevel })
	if i < 0 {
		i = slices.IndexFunc(moves, func(m system.Move) bool { return slices.Contains(m.Writes, s.path(v)) })
	}
	return max(i, 0)
}

// opening has a part for each process that has anything to show in state 0.
func (s *story) opening() []part {
	parts := make([]part, len(s.Processes)+1)
	for i, values := range valuesByProcess(s.Processes, s.Start.Changed) {
		parts[i] = part{process: i - 1, deed: values}
	}
	faulty := effect{"is faulty from the start", harms}
	if s.Omitted.Steps > 0 {
		faulty.text = "is faulty"
	}
	for _, process := range s.Start.Faulty {
		if !slices.ContainsFunc(s.Start.Moves, func(m system.Move) bool { return m.Process == process && m.Crashed }) {
			parts[process+1].effects = append(parts[process+1].effects, faulty)
		}
	}
	for _, m := range s.Start.Moves {
		p := &parts[m.Process+1]
		for _, e := range slices.Concat(choiceEffects(m), s.sendEffects(m)) {
			p.effects = append(p.effects, effect{"init " + e.text, e.tone})
		}
	}
	return slices.DeleteFunc(parts, func(p part) bool { return p.deed == "" && len(p.effects) == 0 })
}

// The size up to which whole configurations are shown beside each step.
const maxDigits, maxDigitCells = 16, 5

// configurations returns the value of each process in each state, if the state is
// no more than one short variable a process. Such runs are read by their pattern.
func (s *story) configurations() (name string, values [][]string) {
	n := len(s.Processes)
	if n < 2 || n > maxDigits || len(s.Start.Changed) != n || len(s.flights) > 0 {
		return "", nil
	}
	name = s.Start.Changed[0].Name
	for _, state := range s.States() {
		row := make([]string, n)
		for i, v := range state.Variables {
			if row[i] = plain(v.Value.String()); v.Process != i || v.Name != name || width(row[i]) > maxDigitCells {
				return "", nil
			}
		}
		values = append(values, row)
	}
	return plain(name), values
}

// valuesByProcess spells the globals, and then the variables of each process.
func valuesByProcess(processes []string, variables []system.Variable) []string {
	groups := make([][]system.Binding, len(processes)+1)
	for _, v := range variables {
		groups[v.Process+1] = append(groups[v.Process+1], v.Binding)
	}
	return mapped(groups, func(group []system.Binding) string { return plain(bindingWords(group, " = ")) })
}

func choiceEffects(m system.Move) []effect {
	return mapped(m.Choices, func(c system.Choice) effect { return effect{plain(choiceWords(c)), normal} })
}

// sendEffects tells a broadcast on one line.
func (s *story) sendEffects(m system.Move) []effect {
	var effects []effect
	for sent := m.Sent; len(sent) > 0; {
		first, n := sent[0], 1
		for n < len(sent) && sent[n].Fate == first.Fate && equal(sent[n].Message, first.Message) {
			n++
		}
		receivers := mapped(sent[:n], func(e system.Envelope) string { return s.name(e.To) })
		e := effect{plain(sendWords(strings.Join(receivers, ", "), first)), sends}
		if first.Fate != system.Normal {
			e.tone = harms
		}
		effects, sent = append(effects, e), sent[n:]
	}
	if m.Crashed {
		effects = append(effects, effect{crashWords, harms})
	}
	return effects
}

func (p part) crashes() bool { return p.move.Crashed || p.move.Kind == system.Crashes }

func (p part) tone() tone {
	if kind := p.move.Kind; kind == system.Crashes || kind == system.Misses || kind == system.Tampers {
		return harms
	}
	return normal
}

// label is the plain name of a process.
func (s *story) label(process int) string { return plain(s.name(process)) }

// A long run is told by this many steps at each end, and around its loop's start.
const (
	longRun   = 200
	keptSteps = 40
)

// shown yields the steps to show, the start first, each with the number of steps left
// out before it. Of a run of more than whole steps, it keeps some at each end and mark.
func (t *Trace) shown(whole, kept int) iter.Seq2[int, int] {
	return func(yield func(step, gap int) bool) {
		last := len(t.Steps)
		for i := 0; i <= last; i++ {
			gap := 0
			if last > whole && i > kept {
				gap = t.gap(i, kept)
			}
			i += gap
			if !yield(i, gap) {
				return
			}
		}
	}
}

// gap returns how many steps to leave out, from step i on.
func (t *Trace) gap(i, kept int) int {
	resume := len(t.Steps) - kept + 1
	for _, marked := range []int{t.CountsFrom, t.Loop} {
		if marked > 0 && i <= marked+kept {
			resume = min(resume, marked)
		}
	}
	return max(0, resume-i)
}

func place(at system.Position) string {
	if at.Line == 0 {
		return ""
	}
	return plain(fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
