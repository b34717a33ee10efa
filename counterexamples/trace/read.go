package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mc/mc/counterexamples/internal/safe"
)

// MaxFileBytes is the size of the largest trace that Read takes.
const MaxFileBytes = 1 << 30

// Read reads a trace in the project's JSON form. It takes UTF-8 and, with a byte
// order mark, UTF-16.
func Read(r io.Reader) (*Trace, error) {
	if file, ok := r.(fs.File); ok {
		// A pipe has no size, and meets the limit as it is read.
		if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
			return nil, errTooLarge
		}
	}
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, MaxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > MaxFileBytes:
		return nil, errTooLarge
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("the file is empty; " + howToSave)
	}
	t := new(Trace)
	if err := t.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	return t, nil
}

var errTooLarge = errors.New("the file is larger than 1 GiB, the most that a trace may be; save a shorter run")

const howToSave = "save a trace with --trace FILE.json"

// UnmarshalJSON reads the stored form, and checks that it is consistent.
func (t *Trace) UnmarshalJSON(text []byte) error {
	var header struct {
		storedHeader
		States json.RawMessage `json:"states"`
	}
	err := json.Unmarshal(text, &header)
	switch {
	case err != nil:
		return damaged(text, err)
	case header.Format != formatName && header.States != nil:
		return errors.New("this is an ITF trace, which cannot be replayed; " + howToSave)
	case header.Format != formatName:
		return fmt.Errorf(`this is not a trace: it lacks "format": %q; %s`, formatName, howToSave)
	case header.Version > formatVersion:
		return fmt.Errorf("the trace has version %d, but this mc reads up to version %d; use a newer mc",
			header.Version, formatVersion)
	case header.Version < 1:
		return damaged(text, errors.New("it has no version"))
	}
	var stored storedTrace
	if err := json.Unmarshal(text, &stored); err != nil {
		return damaged(text, err)
	}
	loaded, err := load(stored)
	if err != nil {
		return damaged(text, err)
	}
	*t = *loaded
	return nil
}

func damaged(text []byte, err error) error {
	problem := err.Error()
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		line := 1 + bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n"))
		problem = fmt.Sprintf("line %d: %v", line, syntax)
	}
	if mistyped, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		problem = fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mistyped.Field, "a trace"), mistyped.Value)
	}
	return fmt.Errorf("the trace is damaged: %.300s; %s", safe.Line(problem), howToSave)
}
