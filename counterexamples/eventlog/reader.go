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
}

func (r *lineReader) Skipped() int64 { return r.skipped }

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

// fields are those of a line.
type fields struct {
	process, action, arguments, state node
	// known and others say whether it has any of those, and any besides.
	known, others bool
}

// readLine returns nil for a line that holds no event.
func (r *lineReader) readLine(line []byte) (*Event, error) {
	if line[0] != '{' {
		return nil, fmt.Errorf("expected a JSON object on each line, but found %s", quoted(string(line)))
	}
	r.line = *bytes.NewBuffer(line)
	r.decoder.Reset(&r.line, lenient...)
	var f fields
	if err := f.read(r.decoder); err != nil {
		return nil, fmt.Errorf("%w; each line must be one whole object", syntaxProblem(err))
	}
	if rest := line[r.decoder.InputOffset():]; len(rest) > 0 {
		return nil, fmt.Errorf("%s follows the object; put each event on a line of its own", quoted(string(rest)))
	}
	if f.others && !f.known {
		return nil, nil
	}
	return r.eventOf(&f)
}

func (f *fields) read(d *jsontext.Decoder) error {
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != '}' {
		err = f.readMember(d)
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

func (f *fields) readMember(d *jsontext.Decoder) error {
	name, err := d.ReadToken()
	if err != nil {
		return err
	}
	var field *node
	switch name.String() {
	case "process":
		field = &f.process
	case "action":
		field = &f.action
	case "arguments":
		field = &f.arguments
	case "state":
		field = &f.state
	default:
		f.others = true
		return d.SkipValue()
	}
	value, err := readNode(d)
	switch {
	case err != nil || value.isAbsent():
		return err
	case field.kind == '{' && value.kind == '{': // a logger repeats a group that is added to twice
		field.items = append(field.items, value.items...)
	case field.isAbsent() || field.kind == value.kind && field.text == value.text:
		*field, f.known = value, true
	default:
		return fmt.Errorf("one field is given twice, as %v and as %v", field, &value)
	}
	return nil
}

func (r *lineReader) eventOf(f *fields) (event *Event, err error) {
	for _, field := range []struct {
		*node
		name, what string
		kind       jsontext.Kind
	}{
		{&f.process, "process", "a name", '"'}, {&f.action, "action", "a name", '"'},
		{&f.arguments, "arguments", "an object", '{'}, {&f.state, "state", "an object", '{'},
	} {
		if !field.isAbsent() && field.node.kind != field.kind {
			return nil, fmt.Errorf("%s: expected %s, but found %s", field.name, field.what, field.String())
		}
	}
	event = &Event{At: r.at, Process: AnyProcess, Action: f.action.text}
	if f.process.text != "" {
		event.Process, err = r.process(f.process.text)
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
	event.Arguments, event.State = make([]Entry, len(f.arguments.items)), make([]Entry, len(f.state.items))
	for i := range event.Arguments {
		event.Arguments[i], err = readArgument(&f.arguments.items[i], event.Action, params)
		if err != nil {
			return nil, err
		}
	}
	for i := range event.State {
		event.State[i], err = r.readVariable(dialect{}, &f.state.items[i], event.Process)
		if err != nil {
			return nil, err
		}
	}
	return event, nil
}
