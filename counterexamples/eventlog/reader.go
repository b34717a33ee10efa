package eventlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mc/mc/model/system"
)

// A Reader yields the events of one log, which it reads as a stream.
type Reader interface {
	// Next returns the next event, or io.EOF. A line that is at fault gives an [*Error].
	Next() (*Event, error)
	// Skipped counts the lines so far that hold other fields than those of an event, and none of those.
	Skipped() int64
	// Ignored names the first few of the other fields so far.
	Ignored() []string
}

// NewReader reads a log as ITF if its name ends in ".itf.json", and otherwise as JSON Lines.
func (v *Vocabulary) NewReader(name string, r io.Reader) Reader {
	r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	if IsITF(name) {
		return newITFReader(v, name, r)
	}
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	return &lineReader{Vocabulary: v, lines: lines, at: Place{File: name}, decoder: new(jsontext.Decoder)}
}

// IsITF reports whether a log of that name is read as ITF.
func IsITF(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".itf.json") }

const maxLineBytes = 16 << 20

// startAction is the action of an event that describes the start state.
const startAction = string(system.Starts)

type lineReader struct {
	*Vocabulary
	lines   *bufio.Scanner
	at      Place
	line    bytes.Buffer
	decoder *jsontext.Decoder

	events, skipped int64
	firstSkipped    int // a line
	moved           bool
	ignored         []string
}

func (r *lineReader) Skipped() int64 { return r.skipped }

func (r *lineReader) Ignored() []string { return r.ignored }

func (r *lineReader) Next() (*Event, error) {
	for r.lines.Scan() {
		if err := r.lines.Err(); err != nil {
			return nil, err // reading failed, so the line may be only a part
		}
		r.at.Line++
		// Files that are joined keep their byte order marks.
		line := bytes.TrimSpace(bytes.TrimPrefix(r.lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		event, err := r.readLine(line)
		if err != nil {
			return nil, &Error{r.at, err}
		}
		if event != nil {
			r.events++
			return event, nil
		}
		if r.skipped == 0 {
			r.firstSkipped = r.at.Line
		}
		r.skipped++
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		problem := fmt.Errorf("the line is longer than %d MiB; log an event a line", maxLineBytes>>20)
		return nil, &Error{Place{r.at.File, r.at.Line + 1}, problem}
	case err != nil:
		return nil, err
	case r.events == 0 && r.skipped > 0:
		// Accepting such a log would hide that its fields are misnamed.
		problem := errors.New(`neither this line nor any other has "process", "action", "arguments" or "state"`)
		return nil, &Error{Place{r.at.File, r.firstSkipped}, problem}
	}
	return nil, io.EOF
}

// readLine returns nil for a line that holds no event.
func (r *lineReader) readLine(line []byte) (*Event, error) {
	if line[0] != '{' {
		return nil, fmt.Errorf("expected a JSON object on each line, but found %s", quoted(string(line)))
	}
	r.line = *bytes.NewBuffer(line)
	r.decoder.Reset(&r.line, lenient...)
	f := fields{ignored: &r.ignored}
	if err := f.read(r.decoder); errors.Is(err, errTooManyValues) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w; each line must be one whole object", syntaxProblem(err))
	}
	if rest := line[r.decoder.InputOffset():]; len(rest) > 0 {
		return nil, fmt.Errorf("%s follows the object; put each event on a line of its own", quoted(string(rest)))
	}
	if err := f.checkKinds(); err != nil || f.others && !f.known {
		return nil, err
	}
	return r.eventOf(&f)
}

func (r *lineReader) eventOf(f *fields) (event *Event, err error) {
	process, arguments, state := &f.values[processField], &f.values[argumentsField], &f.values[stateField]
	event = &Event{At: r.at, Process: AnyProcess, Action: f.values[actionField].text}
	if process.text != "" {
		event.Process, err = r.process(process.text)
		if err != nil {
			return nil, err
		}
	}
	params, err := r.paramsOf(moveName{event.Process, event.Action})
	event.Start = err != nil && event.Action == startAction
	switch {
	case event.Start && r.moved:
		return nil, errors.New(`"init" describes the start state, so it must come before all other events`)
	case err != nil && !event.Start:
		return nil, err
	}
	r.moved = !event.Start
	if event.Start && event.Process == AnyProcess {
		event.Process = system.TopLevel
	}
	event.Arguments, event.State = make([]Entry, len(arguments.items)), make([]Entry, len(state.items))
	for i := range event.Arguments {
		event.Arguments[i], err = r.readArgument(&arguments.items[i], event.Action, params)
		if err != nil {
			return nil, err
		}
	}
	for i := range event.State {
		event.State[i], err = r.readVariable(dialect{}, &state.items[i], event.Process)
		if err != nil {
			return nil, err
		}
	}
	return event, nil
}
