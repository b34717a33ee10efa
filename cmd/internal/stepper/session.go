// Package stepper lets a person pick a run of a system, one move at a time.
package stepper

import (
	"context"
	"errors"
	"fmt"
	"io"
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
	// unbounded is that of the trace that the session began from.
	unbounded bool
}

// Begin shows the start of a system, or the end of a trace if from is not nil.
func (s *Session) Begin(ctx context.Context, sys system.System, from *counterexamples.Trace) error {
	s.unbounded = from != nil && from.Unbounded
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
	return s.showStateAndNext(ctx)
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
	return fmt.Errorf("unknown command %q; give a move's number, back, print, state, moves, trace, save, help or quit",
		strings.TrimSpace(line))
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
		return s.showStateAndNext(ctx)
	}
	s.showStep(told)
	return s.showNext(ctx)
}

func (s *Session) back(ctx context.Context, count string) error {
	steps := 1
	if count != "" {
		var err error
		steps, err = strconv.Atoi(count)
		if err != nil || steps < 1 {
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
	return s.showStateAndNext(ctx)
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
	trace.Unbounded = s.unbounded
	if err := s.Save(file, trace); err != nil {
		return err
	}
	fmt.Fprintln(s.Out, "wrote", file)
	return nil
}
