package trace

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// latestVersion is the highest version of the stored form that can be read.
const latestVersion = 2

// The kinds of move and the fates of a message that a file can hold, each with the version
// that first had it.
var (
	moveVersions = map[system.MoveKind]int{
		system.Acts: 1, system.TimesOut: 1, system.Receives: 1, system.Crashes: 1, system.Restarts: 1,
		system.Starts: 1, system.Misses: 1, system.Tampers: 1,
		system.Splits: 2, system.Heals: 2, system.Breaks: 2,
	}
	fateVersions = map[system.Delivery]int{
		system.Normal: 1, system.Lost: 1, system.Unsent: 1, system.Discarded: 1, system.Kept: 1, system.Forged: 1,
		system.Partitioned: 2, system.LinkFailed: 2,
	}
)

// propertyVersions has the kinds of property that version 1 lacks.
var propertyVersions = map[string]int{
	system.AlwaysReachable.String(): 2, system.Inductive.String(): 2,
	system.Refines.String(): 2, system.Linearizable.String(): 2,
}

// version returns the lowest version that has every kind of value, move, fate and property
// in the trace. So an earlier release opens all that it can, and refuses what it would misread.
func (t *Trace) version() int {
	version := max(1, propertyVersions[t.Property.Kind], highest(t.Params, bindingVersion))
	for _, r := range t.Reasons {
		version = max(version, highest(r.For, bindingVersion), highest(r.Values, bindingVersion))
	}
	for _, step := range t.AllSteps() {
		version = max(version, stepVersion(step))
	}
	return version
}

func stepVersion(s *Step) int {
	return max(
		highest(s.Moves, moveVersion),
		highest(s.Outages, func(o Outage) int { return moveVersions[o.Kind] }),
		highest(s.Changed, func(v system.Variable) int { return valueVersion(v.Value) }),
		highest(s.Links, func(l Link) int { return highest(l.Messages, valueVersion) }),
	)
}

func moveVersion(m system.Move) int {
	version := max(
		moveVersions[m.Kind],
		highest(m.Args, bindingVersion),
		highest(m.Choices, func(c system.Choice) int { return valueVersion(c.Value) }),
		highest(m.Sent, envelopeVersion),
		highest(m.Calls, func(system.Call) int { return 2 }),
	)
	if m.Received != nil {
		version = max(version, envelopeVersion(*m.Received))
	}
	return version
}

func envelopeVersion(e system.Envelope) int {
	return max(fateVersions[e.Delivery], valueVersion(e.Message))
}

func bindingVersion(b system.Binding) int { return valueVersion(b.Value) }

func valueVersion(v system.Value) int {
	switch v.Kind {
	case system.String, system.Tuple, system.Map, system.Member:
		return 2
	}
	isNewIndex := func(key system.Value) bool {
		return key.Kind != system.Bool && key.Kind != system.Int && key.Kind != system.Symbol
	}
	if slices.ContainsFunc(v.Keys, isNewIndex) {
		return 2
	}
	return highest(v.Items, valueVersion)
}

// highest returns the highest version that any item needs.
func highest[T any](items []T, versionOf func(T) int) int {
	version := 1
	for _, item := range items {
		version = max(version, versionOf(item))
	}
	return version
}
