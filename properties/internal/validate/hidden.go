package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// hiddenMoves has, for each process from the top level on, the actions and receives that may happen unlogged.
type hiddenMoves [][]string

// hiddenMovesOf takes names such as "ask", "Client.ask", "Client[0].ask", "Client[0]" and "Client".
func hiddenMovesOf(info *system.Info, schema *system.Schema, names []string) (hiddenMoves, error) {
	hidden := make(hiddenMoves, len(info.Processes)+1)
	for _, name := range names {
		isAction := slices.ContainsFunc(schema.Moves, func(m system.MoveType) bool { return m.Action == name })
		var known []string
		found := isAction
		for _, move := range schema.Moves {
			spellings := []string{move.Action}
			if move.Process != system.TopLevel && !isAction {
				process := info.Processes[move.Process]
				kind, _, _ := strings.Cut(process, "[")
				spellings = append(spellings, kind, kind+"."+move.Action, process, process+"."+move.Action)
			}
			known = append(known, spellings...)
			if slices.Contains(spellings, name) && move.IsDeclared() && !hidden.has(&move.Mover) {
				hidden[move.Process+1] = append(hidden[move.Process+1], move.Action)
			}
			found = found || slices.Contains(spellings, name)
		}
		if !found {
			return nil, fmt.Errorf("%q cannot be hidden: the spec has no such action, handler or process%s",
				name, spelling.Suggest(name, known))
		}
	}
	return hidden, nil
}

// has reports whether a move may happen unlogged. A fault always may.
func (h hiddenMoves) has(m *system.Mover) bool {
	return !m.IsDeclared() || slices.Contains(h[m.Process+1], m.Action)
}
