// Package stepper lets a person pick a run of a system, one move at a time.
package stepper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// Help lists the commands of a session.
const Help = `  NUMBER        take the move with this number
  back [N]      undo the last move, or the last N
  print EXPR    evaluate an expression in this state
  state         show this state
  moves         list all of its moves
  trace         show the run so far
  save FILE     write the run: .json, .itf.json, .svg, .mmd, .html or .txt
  help, quit    (b, p, s, m, t, h and q are short forms)`

// listed is how many moves are shown unasked.
const listed = 20

// A Session obeys commands. It looks at no write error, so Out must keep its first.
type Session struct {
	Out     io.Writer
	Options counterexamples.TextOptions
	Save    func(file string, trace *counterexamples.Trace) error
	walk
}

// Begin shows the start of a system, or the end of a trace if from is not nil.
func (s *Session) Begin(ctx context.Context, sys system.System, from *counterexamples.Trace) error {
	if err := s.open(ctx, sys, from); err != nil {
		return err
	}
	if !s.begun() && len(s.next) == 0 {
		return properties.ErrNoStart
	}
	fmt.Fprint(s.Out, "Type a number to take a move, or \"help\".\n\n")
	if !s.begun() && len(s.next) == 1 {
		return s.take(ctx, 1)
	}
	return s.showPlace(ctx)
}

// Close releases the system.
func (s *Session) Close() { s.close() }

// Do obeys one line. It returns io.EOF for "quit"; after any other error, the
// session is as it was.
func (s *Session) Do(ctx context.Context, line string) error {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	command, rest := words[0], strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), words[0]))
	switch command {
	case "back", "b":
		return s.back(ctx, rest)
	case "print", "p":
		return s.print(rest)
	case "save":
		return s.save(ctx, rest)
	}
	if number, err := strconv.Atoi(command); err == nil && rest == "" {
		return s.take(ctx, number)
	}
	switch strings.Join(words, " ") {
	case "state", "s":
		return s.showState(ctx)
	case "moves", "m":
		return s.showMoves(ctx, len(s.next))
	case "trace", "t":
		trace, err := s.trace(ctx)
		if err != nil {
			return err
		}
		return counterexamples.WriteText(s.Out, trace, s.Options)
	case "help", "h", "?":
		fmt.Fprintln(s.Out, Help)
		return nil
	case "quit", "q", "exit":
		return io.EOF
	}
	return fmt.Errorf("unknown command %q; give a move's number, back, print, state, moves, trace, save, help or quit", strings.TrimSpace(line))
}

func (s *Session) take(ctx context.Context, number int) error {
	if len(s.next) == 0 {
		return errors.New(`there is no move to take; "back" undoes the last`)
	} else if number < 1 || number > len(s.next) {
		return fmt.Errorf("there is no move %d; pick from 1 to %d", number, len(s.next))
	}
	step := s.next[number-1]
	if step.Label.Cut {
		return fmt.Errorf("move %d leaves the bounds; pick another", number)
	}
	begun := s.begun()
	told, err := s.tell(ctx, len(s.run.Steps), step)
	if err != nil {
		return err
	}
	if err := s.goTo(ctx, s.extended(step)); err != nil {
		return err
	}
	if !begun {
		return s.showPlace(ctx)
	}
	s.showStep(told.Steps[0])
	return s.showOutlook(ctx)
}

func (s *Session) back(ctx context.Context, count string) error {
	steps := 1
	if count != "" {
		var err error
		if steps, err = strconv.Atoi(count); err != nil || steps < 1 {
			return fmt.Errorf("back %q: give the number of moves to undo", count)
		}
	}
	run := s.run
	switch {
	case !s.begun():
		return errNotBegun
	case len(run.Steps) == 0:
		run = counterexamples.Run{}
	default:
		run.Steps = run.Steps[:max(len(run.Steps)-steps, 0)]
	}
	if err := s.goTo(ctx, run); err != nil {
		return err
	}
	return s.showPlace(ctx)
}

func (s *Session) needState() error {
	if !s.begun() {
		return errNotBegun
	} else if s.state() == nil {
		return errors.New(`the last move did not finish, so there is no state; "back" undoes it`)
	}
	return nil
}

func (s *Session) print(expression string) error {
	if expression == "" {
		return errors.New("print needs an expression, such as: print 1 + 1")
	} else if err := s.needState(); err != nil {
		return err
	}
	value, err := s.narrator.Evaluate(s.state(), expression)
	if err != nil {
		return err
	}
	fmt.Fprintln(s.Out, value.Shifted(s.run.Shift(len(s.run.Steps))))
	return nil
}

func (s *Session) save(ctx context.Context, file string) error {
	if file == "" {
		return errors.New("save needs a file, such as: save run.json")
	}
	trace, err := s.trace(ctx)
	if err != nil {
		return err
	}
	if err := s.Save(file, trace); err != nil {
		return err
	}
	fmt.Fprintln(s.Out, "wrote", file)
	return nil
}

// showPlace shows the state, if there is one, and what can happen next.
func (s *Session) showPlace(ctx context.Context) error {
	if s.state() != nil {
		if err := s.showState(ctx); err != nil {
			return err
		}
	}
	return s.showOutlook(ctx)
}

func (s *Session) showState(ctx context.Context) error {
	if err := s.needState(); err != nil {
		return err
	}
	trace, err := s.trace(ctx)
	if err != nil {
		return err
	}
	var last system.Snapshot
	for _, last = range trace.States() {
	}
	fmt.Fprintf(s.Out, "state %d\n", len(s.run.Steps))
	return counterexamples.WriteState(s.Out, s.info.Processes, last)
}

func (s *Session) showStep(step counterexamples.Step) {
	fmt.Fprintf(s.Out, "step %d: %s\n", len(s.run.Steps), counterexamples.Describe(s.info.Processes, step.Moves))
	for _, change := range s.assignments(step.Changed) {
		fmt.Fprintln(s.Out, " ", change)
	}
	for _, move := range step.Moves {
		for _, sent := range move.Sent {
			if sent.Fate == system.Normal {
				fmt.Fprintf(s.Out, "  sends %s to %s\n", sent.Message, s.info.Processes[sent.To])
			}
		}
	}
}

func (s *Session) assignments(variables []system.Variable) (words []string) {
	for _, v := range variables {
		words = append(words, v.Path(s.info)+" = "+v.Value.String())
	}
	return words
}

func (s *Session) showOutlook(ctx context.Context) error {
	findings := s.findings()
	if err := ctx.Err(); err != nil {
		return err // a condition that was stopped looks like one that failed
	}
	for _, finding := range findings {
		words := finding.Property.Name + " is violated"
		if finding.Property.At == (system.Position{}) && finding.Headline != "" {
			words = finding.Property.Name + ": " + finding.Headline
		}
		fmt.Fprintf(s.Out, "! %s; \"trace\" explains\n", words)
	}
	if s.status&system.Final != 0 {
		fmt.Fprintln(s.Out, "The run may end here.")
	}
	return s.showMoves(ctx, listed)
}

func (s *Session) showMoves(ctx context.Context, most int) error {
	if len(s.next) == 0 {
		fmt.Fprintln(s.Out, "There are no moves.")
		return nil
	}
	shown := s.next[:min(most, len(s.next))]
	told := make([]*counterexamples.Trace, len(shown))
	for i, step := range shown {
		var err error
		if told[i], err = s.tell(ctx, len(s.run.Steps), step); err != nil {
			return err
		}
	}
	describe := func(i int) string { return counterexamples.Describe(s.info.Processes, told[i].Steps[0].Moves) }
	if s.begun() {
		fmt.Fprintln(s.Out, "moves")
	} else {
		fmt.Fprintln(s.Out, "start states")
		describe = func(i int) string { return s.describeStart(told[i].Start, told) }
	}
	for i, step := range shown {
		remark := ""
		if step.Label.Cut {
			remark = " (leaves the bounds)"
		} else if len(step.Problems) > 0 {
			remark = " (goes wrong)"
		}
		fmt.Fprintf(s.Out, "%*d  %s%s\n", 2+len(strconv.Itoa(len(shown))), i+1, describe(i), remark)
	}
	if hidden := len(s.next) - len(shown); hidden > 0 {
		fmt.Fprintf(s.Out, "  ... \"moves\" lists %d more\n", hidden)
	} else if s.moreStarts {
		fmt.Fprintf(s.Out, "  ... only the first %d are offered; --from starts in a saved run\n", maxStarts)
	}
	return nil
}

// describeStart gives what tells a start from the others: its variables where they
// differ, who is faulty, and its choices if no variable shows them.
func (s *Session) describeStart(start counterexamples.Step, all []*counterexamples.Trace) string {
	var differing []system.Variable
	for i, v := range start.Changed {
		if slices.ContainsFunc(all, func(t *counterexamples.Trace) bool {
			return i < len(t.Start.Changed) && t.Start.Changed[i].Value.String() != v.Value.String()
		}) {
			differing = append(differing, v)
		}
	}
	words := s.assignments(differing)
	for _, process := range start.Faulty {
		words = append(words, s.info.Processes[process]+" is faulty")
	}
	telling := slices.DeleteFunc(slices.Clone(start.Moves), func(m system.Move) bool {
		lost := slices.ContainsFunc(m.Sent, func(e system.Envelope) bool { return e.Fate == system.Lost })
		return !lost && (len(m.Choices) == 0 || len(differing) > 0)
	})
	if len(telling) > 0 {
		words = append(words, counterexamples.Describe(s.info.Processes, telling))
	}
	return cmp.Or(strings.Join(words, ", "), "the start")
}
