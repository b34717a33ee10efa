package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

const prompt = "step> "

// A lineReader returns the next line of the input, or io.EOF at its end.
type lineReader func() (string, error)

// lineReader also reports whether a person is typing.
func (a *app) lineReader(ctx context.Context) (read lineReader, interactive bool) {
	keyboard, isFile := a.stdin.(*os.File)
	if isFile && term.IsTerminal(int(keyboard.Fd())) && columns(a.console) > 0 {
		return a.editedLines(ctx, keyboard), true
	}
	return a.echoedLines(ctx), false
}

// editedLines reads from a terminal, with line editing and history.
func (a *app) editedLines(ctx context.Context, keyboard *os.File) lineReader {
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keyboard, a.console}, prompt)
	return func() (string, error) {
		cooked, err := term.MakeRaw(int(keyboard.Fd()))
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(int(keyboard.Fd())); err == nil {
			_ = editor.SetSize(width, height) // a failed write shows in ReadLine
		}
		line, err := await(ctx, editor.ReadLine)
		if failed := term.Restore(int(keyboard.Fd()), cooked); failed != nil {
			return "", errors.Join(err, failed)
		}
		if err != nil {
			fmt.Fprintln(a.stdout)
		}
		return line, err
	}
}

// echoedLines reads from a pipe. It echoes each line, so that the output reads as a session.
func (a *app) echoedLines(ctx context.Context) lineReader {
	lines := bufio.NewScanner(a.stdin)
	scan := func() (string, error) {
		more := lines.Scan()
		if !more {
			return "", cmp.Or(lines.Err(), io.EOF)
		}
		return strings.TrimPrefix(lines.Text(), "\uFEFF"), nil
	}
	return func() (string, error) {
		line, err := await(ctx, scan)
		if err == nil {
			fmt.Fprintln(a.stdout, prompt+line)
		}
		return line, err
	}
}
