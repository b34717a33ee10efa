package eventlog

import (
	"cmp"
	"slices"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/model/system"
)

// A derived is a name by which our ITF files tell of the links and the faults of a state.
type derived struct {
	typ   *system.Type
	value func(system.Snapshot) system.Value
	// ordered, if it is not nil, puts a value in the order in which it is compared.
	ordered func(system.Value) system.Value
}

func (d derived) read(n *node) (Entry, error) {
	entry, err := dialect{itf: true}.readEntry(n, d.typ)
	entry.Derive = d.value
	if err == nil && d.ordered != nil {
		entry.Readings[0] = d.ordered(entry.Readings[0])
		entry.Derive = func(s system.Snapshot) system.Value { return d.ordered(d.value(s)) }
	}
	return entry, err
}

func (v *Vocabulary) derivedNames() map[string]derived {
	process := &system.Type{Kind: system.Int, Names: v.info.Processes}
	setOf := func(item *system.Type) *system.Type { return &system.Type{Kind: system.Set, Item: item} }
	message := &system.Type{Kind: system.Member}
	for _, t := range v.schema.Messages {
		message.Fields = append(message.Fields, system.Field{Name: t.Name, Type: t})
	}
	envelope := &system.Type{
		Kind: system.Record,
		Fields: []system.Field{
			{Name: "from", Type: process},
			{Name: "to", Type: process},
			{Name: "message", Type: message},
		},
	}
	set := func(items ...system.Value) system.Value { return system.Value{Kind: system.Set, Items: items} }
	processes := func(list []int) system.Value {
		return set(lists.Map(list, func(p int) system.Value { return system.IntValue(int64(p)) })...)
	}
	sides := func(s system.Sides) system.Value { return set(processes(s[0]), processes(s[1])) }
	ends := func(s system.Sides) system.Value { return processes([]int{s[0][0], s[1][0]}) }
	return map[string]derived{
		"mc::network": {&system.Type{Kind: system.Seq, Item: envelope}, inFlight, v.linkByLink},
		"mc::faulty": {
			typ:   setOf(process),
			value: func(s system.Snapshot) system.Value { return processes(s.Faulty) },
		},
		"mc::partitions": {
			typ:   setOf(setOf(setOf(process))),
			value: func(s system.Snapshot) system.Value { return set(lists.Map(s.Partitions, sides)...) },
		},
		"mc::failedLinks": {
			typ:   setOf(setOf(process)),
			value: func(s system.Snapshot) system.Value { return set(lists.Map(s.FailedLinks, ends)...) },
		},
	}
}

func inFlight(s system.Snapshot) system.Value {
	keys := lists.Map([]string{"from", "to", "message"}, func(name string) system.Value {
		return system.Value{Kind: system.Symbol, Name: name}
	})
	return system.Value{Kind: system.Seq, Items: lists.Map(s.Messages, func(e system.Envelope) system.Value {
		e.Message.Kind = system.Member
		items := []system.Value{system.IntValue(int64(e.From)), system.IntValue(int64(e.To)), e.Message}
		return system.Value{Kind: system.Record, Keys: keys, Items: items}
	})}
}

// linkByLink sorts messages by their links. Those of an unordered link lie in an order that depends on
// the layout, so they are sorted too, in a way that no shift of the epochs changes.
func (v *Vocabulary) linkByLink(messages system.Value) system.Value {
	parts := 2
	if v.schema.Unordered {
		parts = 3
	}
	slices.SortStableFunc(messages.Items, func(a, b system.Value) int {
		return slices.CompareFunc(a.Items[:parts], b.Items[:parts], compareValues)
	})
	return messages
}

func compareValues(a, b system.Value) int {
	if a.Kind == system.Int && b.Kind == system.Int {
		return cmp.Compare(a.Int, b.Int) // a logged number may also have its name
	}
	order := cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Int, b.Int), cmp.Compare(a.Name, b.Name),
		slices.CompareFunc(a.Items, b.Items, compareValues))
	if order == 0 && a.Kind == system.Map {
		return slices.CompareFunc(a.Keys, b.Keys, compareValues)
	}
	return order
}
