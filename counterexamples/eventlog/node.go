package eventlog

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// lenient lets through what loggers write into fields that are ignored anyway.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// A node is a JSON value whose type is not known yet. The zero node is absent.
type node struct {
	kind jsontext.Kind
	// name is that of a member of an object, and text that of a string, a number or a literal.
	name, text string
	items      []node
}

// mostValues bounds the memory of an event, in which a value takes far more room than its text.
// It is the number of bits in the largest state.
const mostValues = 1 << 19

var errTooManyValues = fmt.Errorf("the event has more than %d values; log fewer variables, or smaller ones", mostValues)

// A nodeReader reads the values of one event.
type nodeReader struct{ count int }

func (r *nodeReader) read(d *jsontext.Decoder) (n node, err error) {
	r.count++
	if r.count > mostValues {
		return n, errTooManyValues
	}
	token, err := d.ReadToken()
	if err != nil {
		return n, err
	}
	n.kind = token.Kind()
	if n.kind != '{' && n.kind != '[' {
		n.text = token.String()
		return n, nil
	}
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		var name string
		if n.kind == '{' {
			name, err = readName(d)
			if err != nil {
				return n, err
			}
		}
		item, err := r.read(d)
		if err != nil {
			return n, err
		}
		item.name = name
		n.items = append(n.items, item)
	}
	_, err = d.ReadToken()
	return n, err
}

func readName(d *jsontext.Decoder) (string, error) {
	token, err := d.ReadToken()
	if err != nil {
		return "", err
	}
	return token.String(), nil
}

// isAbsent is true of null too, which is what many loggers write for a field that they leave out.
func (n *node) isAbsent() bool { return n.kind == 0 || n.kind == 'n' }

// member returns the member of an object that has a name, or nil.
func (n *node) member(name string) *node {
	for i := range n.items {
		if n.kind == '{' && n.items[i].name == name {
			return &n.items[i]
		}
	}
	return nil
}

// String describes the node for an error.
func (n *node) String() string {
	switch n.kind {
	case '{':
		return "an object"
	case '[':
		return fmt.Sprintf("an array of %d", len(n.items))
	case '"':
		return quoted(n.text)
	}
	return fmt.Sprintf("%.60s", n.text)
}

// quoted spells text from a log so that it is short, and harmless in a terminal.
func quoted(text string) string { return strconv.Quote(fmt.Sprintf("%.60s", text)) }

// syntaxProblem words an error of the JSON decoder. It returns any other error as it is.
func syntaxProblem(err error) error {
	syntax, is := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), err == io.EOF:
		return errors.New("the JSON is cut short")
	case is:
		return fmt.Errorf("this is not JSON: %w", syntax.Err)
	}
	return err
}
