package eventlog

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mc/mc/model/system"
)

// An itfReader makes an event of each state of an ITF file. The first is about the start.
type itfReader struct {
	*Vocabulary
	file    string
	lines   *lineCounter
	decoder *jsontext.Decoder
	derived map[string]derived
	// params are the names that a state may have beside its variables.
	params []string

	opened, inStates bool
	states           int64
}

func newITFReader(v *Vocabulary, file string, r io.Reader) *itfReader {
	lines := &lineCounter{reader: r}
	reader := &itfReader{
		Vocabulary: v,
		file:       file,
		lines:      lines,
		decoder:    jsontext.NewDecoder(lines, lenient...),
		derived:    v.derivedNames(),
	}
	for _, param := range v.info.Params {
		reader.params = append(reader.params, param.Name)
	}
	return reader
}

func (r *itfReader) Skipped() int64 { return 0 }

func (r *itfReader) Ignored() []string { return nil }

func (r *itfReader) place(offset int64) Place { return Place{r.file, r.lines.lineAt(offset)} }

func (r *itfReader) Next() (*Event, error) {
	more, err := r.seekState()
	if err != nil {
		return nil, r.errorOf(err)
	}
	if !more {
		return nil, io.EOF
	}
	// The decoder has looked past the comma and the spaces before the state, but has not taken them.
	unread := string(r.decoder.UnreadBuffer())
	at := r.place(r.decoder.InputOffset() + int64(len(unread)-len(strings.TrimLeft(unread, ", \t\r\n"))))
	state, err := new(nodeReader).read(r.decoder)
	if err != nil {
		return nil, r.errorOf(err)
	}
	event, err := r.eventOf(&state, at)
	if err != nil {
		return nil, &Error{at, err}
	}
	r.states++
	return event, nil
}

func (r *itfReader) errorOf(err error) error {
	if r.lines.failure != nil {
		return r.lines.failure
	}
	offset := r.decoder.InputOffset()
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		offset = syntax.ByteOffset
	}
	return &Error{r.place(offset), syntaxProblem(err)}
}

// seekState reads up to the next state, and reports whether there is one.
func (r *itfReader) seekState() (more bool, err error) {
	d := r.decoder
	if !r.opened {
		r.opened = true
		err = r.open('{', `an ITF file is an object with "states"`)
	}
	for err == nil && d.StackDepth() > 0 {
		switch next := d.PeekKind(); {
		case next == ']' || next == '}':
			r.inStates = false
			_, err = d.ReadToken()
		case r.inStates:
			return true, nil
		default:
			err = r.readMember()
		}
	}
	if err != nil {
		return false, err
	}
	if r.states == 0 {
		return false, errors.New(`the ITF file has no "states"`)
	}
	if _, err := d.ReadToken(); err != io.EOF {
		return false, cmp.Or(err, errors.New("more follows the trace; give each trace a file of its own"))
	}
	return false, nil
}

func (r *itfReader) open(kind jsontext.Kind, complaint string) error {
	token, err := r.decoder.ReadToken()
	if err == nil && token.Kind() != kind {
		return errors.New(complaint)
	}
	return err
}

func (r *itfReader) readMember() error {
	name, err := readName(r.decoder)
	if err != nil {
		return err
	}
	if name == "states" {
		r.inStates = true
		return r.open('[', `"states" must be an array`)
	}
	value, err := new(nodeReader).read(r.decoder)
	switch {
	case name == "#meta" && value.member("omitted") != nil:
		return errors.New("the file holds only the end of a run, so it does not begin in a start state")
	case name == "params":
		for _, param := range value.items {
			r.params = append(r.params, param.text)
		}
	}
	return err
}

func (r *itfReader) eventOf(state *node, at Place) (*Event, error) {
	if state.kind != '{' {
		return nil, expected("a state, as an object", state)
	}
	event := &Event{At: at, Process: system.TopLevel, Start: r.states == 0, Whole: true}
	itf := dialect{itf: true}
	for i := range state.items {
		n := &state.items[i]
		var entry Entry
		var err error
		switch derived, isDerived := r.derived[n.name]; {
		case n.name == "mbt::actionTaken" && !event.Start:
			event.Actions = strings.Split(n.text, ", ")
			if err := r.checkActions(event.Actions); err != nil {
				return nil, err
			}
			continue
		case n.name == "#meta", strings.HasPrefix(n.name, "mbt::"):
			continue
		case r.variables[n.name] == nil && slices.Contains(r.params, itf.plainName(n.name)):
			continue
		case isDerived:
			entry, err = derived.read(n)
		default:
			entry, err = r.readVariable(itf, n, system.TopLevel)
		}
		if err != nil {
			return nil, err
		}
		event.State = append(event.State, entry)
	}
	return event, nil
}

func (r *itfReader) checkActions(actions []string) error {
	for _, action := range actions {
		// ITF calls a message that is missed by its type, for which there may be no handler.
		isMessage := slices.ContainsFunc(r.schema.Messages, func(t *system.Type) bool { return t.Name == action })
		if _, err := r.paramsOf(moveName{AnyProcess, action}); err != nil && !isMessage {
			return err
		}
	}
	return nil
}

// A lineCounter knows the lines of what has been read through it.
type lineCounter struct {
	reader  io.Reader
	failure error // of reading
	read    int64
	// passed counts the line ends before the last offset that was asked for, and ends has the offsets of the rest.
	passed int
	ends   []int64
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	for i, b := range p[:n] {
		if b == '\n' {
			c.ends = append(c.ends, c.read+int64(i))
		}
	}
	c.read += int64(n)
	if err != io.EOF {
		c.failure = err
	}
	return n, err
}

// lineAt takes offsets that do not fall.
func (c *lineCounter) lineAt(offset int64) int {
	before, _ := slices.BinarySearch(c.ends, offset)
	c.passed, c.ends = c.passed+before, c.ends[before:]
	return c.passed + 1
}
