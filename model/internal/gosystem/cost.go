package gosystem

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/model/internal/usercode"
	"github.com/mc/mc/model/system"
)

// spellCost writes a cost or a probability as a spec would.
func spellCost(c *system.Cost, atoms []system.Atom) string {
	spell := spellCounting
	if c.Event != nil {
		spell = spellEvent
	}
	if c.Compare == "" {
		return spell(c, atoms)
	}
	return spell(c, atoms) + " " + c.Compare + " " + c.ClaimedText
}

func spellEvent(c *system.Cost, atoms []system.Atom) string {
	text := "eventually " + atoms[c.Until].Text
	if c.Event.While != system.NoAtom {
		text = atoms[c.Event.While].Text + " until " + atoms[c.Until].Text
	}
	if c.Event.IsLimited() {
		text += fmt.Sprintf(" within %d steps", c.Event.Steps)
	}
	figures := [...]string{system.Mean: "mean", system.MaxMean: "max", system.MinMean: "min"}
	return figures[c.Aggregate] + "(" + text + ")"
}

func spellCounting(c *system.Cost, atoms []system.Atom) string {
	text := [...]string{"max", "min", "mean", "max_mean", "min_mean"}[c.Aggregate] + "(" +
		[...]string{"sent", "steps", "moves", "rounds"}[c.Counter]
	if c.Only != "" {
		text += "(" + c.Only + ")"
	}
	if c.From != system.NoAtom {
		text += " from " + atoms[c.From].Text
	}
	if c.Until != system.NoAtom {
		text += " until " + atoms[c.Until].Text
	}
	return text + ")"
}

// checkOnly refuses each cost that counts a name which the model lacks, and would
// come to 0 whatever the model did. A function's text cannot be read, so the kinds
// of message are those declared, or else those that the sample sent.
func (m *model[S]) checkOnly(sent map[string]bool) error {
	kinds := m.messages
	if len(kinds) == 0 {
		kinds = slices.Sorted(maps.Keys(sent))
	}
	actions := map[string]bool{}
	for _, rule := range m.rules {
		actions[rule.Mover.Action] = true
	}
	var mistakes []error
	for _, property := range m.info.Properties {
		switch cost := property.Cost; {
		case cost == nil || cost.Only == "":
		case cost.Counter == system.Steps && !actions[cost.Only]:
			mistakes = append(mistakes, usercode.ErrorAt(property.At,
				"%s counts steps of %q, which is no action; the model has %q",
				property.Name, cost.Only, slices.Sorted(maps.Keys(actions))))
		case cost.Counter == system.Sent && !slices.Contains(kinds, cost.Only):
			mistakes = append(mistakes, usercode.ErrorAt(property.At,
				"%s counts messages of kind %q, and the known kinds are %q; "+
					"correct the name, or declare all kinds with Messages", property.Name, cost.Only, kinds))
		}
	}
	return errors.Join(mistakes...)
}
