package eventlog

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/model/system"
)

// A Writer writes the steps of a run as JSON Lines.
type Writer struct {
	vocabulary *Vocabulary
	encoder    *json.Encoder
	before     []system.Value // the variables after the last step
}

// A Move is what a Writer logs of one mover.
type Move struct {
	system.Mover
	Arguments []system.Binding
}

// NewWriter begins a log.
func (v *Vocabulary) NewWriter(w io.Writer) *Writer {
	return &Writer{vocabulary: v, encoder: json.NewEncoder(w)}
}

// Step writes a line for each move. After has the variables of the schema, and all epochs are true ones.
// Each mover logs those of its own that changed, and the last one any others. The first step logs them all.
func (w *Writer) Step(moves []Move, after []system.Value) error {
	v := w.vocabulary
	states := make([]jsonout.Object, len(moves))
	for i, declared := range v.schema.Variables {
		if w.before != nil && same(&w.before[i], &after[i], 0) {
			continue
		}
		name := declared.Name
		mover := slices.IndexFunc(moves, func(m Move) bool { return m.Process == declared.Process })
		if mover < 0 {
			name, mover = v.path(i), len(moves)-1
		}
		// A variable of the mover may hide a global.
		if v.variables[name].variable(moves[mover].Process) == i {
			states[mover] = states[mover].With(name, plain(after[i]))
		}
	}
	w.before = after
	for i, move := range moves {
		line := jsonout.Single("process", v.processName(move.Process)).With("action", ActionOf(&move.Mover))
		var arguments jsonout.Object
		for _, argument := range move.Arguments {
			arguments = arguments.With(argument.Name, plain(argument.Value))
		}
		if arguments != nil {
			line = line.With("arguments", arguments)
		}
		if states[i] != nil {
			line = line.With("state", states[i])
		}
		if err := w.encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// plain returns a value in a form that encodes as plain JSON.
func plain(v system.Value) any {
	switch v.Kind {
	case system.None:
		return nil
	case system.Bool:
		return v.Int != 0
	case system.Int, system.Epoch:
		return v.Int
	case system.Symbol, system.String:
		return v.Name
	case system.Record:
		return object(v)
	case system.Member:
		if len(v.Items) == 0 {
			return v.Name
		}
		return jsonout.Single(v.Name, object(v))
	case system.Map:
		if !slices.ContainsFunc(v.Keys, isComposite) {
			return object(v)
		}
		pairs := make([][2]any, len(v.Keys))
		for i, key := range v.Keys {
			pairs[i] = [2]any{plain(key), plain(v.Items[i])}
		}
		return pairs
	}
	return append([]any{}, lists.Map(v.Items, plain)...)
}

// isComposite reports whether a value cannot be the name of a member of an object.
func isComposite(v system.Value) bool {
	return v.Kind != system.String && (v.Kind < system.Bool || v.Kind > system.Symbol)
}

func object(v system.Value) jsonout.Object {
	members := jsonout.Object{}
	for i, key := range v.Keys {
		name := key.Name
		if key.Kind != system.String {
			name = key.String()
		}
		members = members.With(name, plain(v.Items[i]))
	}
	return members
}
