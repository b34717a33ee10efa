// Package itf writes a trace in the Informal Trace Format of Apalache and Quint.
package itf

import (
	"io"
	"iter"
	"strings"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/safe"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// Write writes a trace in ITF.
func Write(w io.Writer, t *trace.Trace) error {
	var names []string
	var types []*valueType
	for i, row := range rows(t) {
		for column, v := range row {
			if i == 0 {
				names = append(names, v.Name)
				types = append(types, new(valueType))
			}
			types[column].learn(v.Value)
		}
	}
	var varTypes, params jsonout.Object
	for column, name := range names {
		varTypes = varTypes.With(name, types[column].String())
	}
	for _, p := range t.Params {
		var paramType valueType
		paramType.learn(p.Value)
		params = params.With(safeName(p.Name), paramType.encode(p.Value))
	}
	document := jsonout.Single("#meta", metadata(t).With("varTypes", varTypes)).
		With("params", jsonout.List(params, func(m jsonout.Member) string { return m.Name })).
		With("vars", append([]string{}, names...)).
		With("states", []jsonout.Object{})
	switch t.Ending {
	case trace.Loops:
		document = document.With("loop", t.Loop)
	case trace.Final, trace.Stuck:
		document = document.With("loop", lastState(t))
	}
	return jsonout.WriteWithList(w, document, "states", states(t, params, types), safe.JSON)
}

// lastState returns the index of the last state to write. The last step leads to no
// new state if it closes the loop or does not finish.
func lastState(t *trace.Trace) int {
	last := len(t.Steps)
	if t.Repeats() || t.StepInto(last).Aborted {
		return last - 1
	}
	return last
}

// metadata is all text, as the strictest reader demands.
func metadata(t *trace.Trace) jsonout.Object {
	summary := wording.Summary{Trace: t}
	status := "ok"
	if t.Violates() {
		status = "violation"
	}
	meta := jsonout.Single("format", "ITF").
		With("format-description", "https://apalache-mc.org/docs/adr/015adr-trace.html").
		With("source", t.Spec).
		With("description", summary.Heading()+"; "+summary.Instance()).
		With("property", t.Property.Name).
		With("status", status)
	explanation := append(wording.Texts(summary.Explanation()), t.Advice)
	if text := strings.TrimSpace(strings.Join(explanation, "\n")); text != "" {
		meta = meta.With("explanation", text)
	}
	if last := len(t.Steps); lastState(t) < last {
		meta = meta.With("last-step", wording.Describe(t.Processes, t.StepInto(last).Moves))
	}
	if t.Omitted.Why != "" {
		meta = meta.With("omitted", "the first "+wording.Count(t.Omitted.Steps, "step")+": "+t.Omitted.Why)
	}
	if t.Repeats() {
		meta = meta.With("loop-description", summary.Closing().Text)
	}
	return withComparison(meta, summary)
}

// states yields each state, encoded. The first also sets the parameters.
func states(t *trace.Trace, params jsonout.Object, types []*valueType) iter.Seq[jsonout.Object] {
	return func(yield func(jsonout.Object) bool) {
		abstract := wording.Summary{Trace: t}.AbstractRun()
		for i, row := range rows(t) {
			action := wording.Describe(t.Processes, t.StepInto(i).Moves)
			meta := jsonout.Single("index", i).With("action", action)
			state := jsonout.Single("#meta", withObserved(meta, t, i, abstract[i]))
			if i == 0 {
				state = append(state, params...)
			}
			for column, v := range row {
				state = state.With(v.Name, types[column].encode(v.Value))
			}
			if !yield(state) {
				return
			}
		}
	}
}

// rows yields the variables of each state to write.
func rows(t *trace.Trace) iter.Seq2[int, []system.Binding] {
	return func(yield func(int, []system.Binding) bool) {
		last, hasOutages := lastState(t), false
		for _, step := range t.AllSteps() {
			hasOutages = hasOutages || len(step.Outages) > 0
		}
		for i, state := range t.States() {
			row := variables(t, state, t.StepInto(i))
			if hasOutages {
				row = append(row, outages(t, state)...)
			}
			if i > last || !yield(i, row) {
				return
			}
		}
	}
}

// variables returns a state's variables, and after them its messages, its faulty
// processes and the action that led to it.
func variables(t *trace.Trace, state system.Snapshot, into *trace.Step) []system.Binding {
	symbol := func(name string) system.Value { return system.Value{Kind: system.Symbol, Name: name} }
	process := func(p int) system.Value { return symbol(t.ProcessName(p)) }
	envelope := func(e system.Envelope) system.Value {
		return system.Value{
			Kind:  system.Record,
			Keys:  lists.Map([]string{"from", "to", "message"}, symbol),
			Items: []system.Value{process(e.From), process(e.To), {Kind: tagged, Items: []system.Value{e.Message}}},
		}
	}
	action := "init"
	if into != &t.Start {
		action = strings.Join(lists.Map(into.Moves, func(m system.Move) string { return m.Action }), ", ")
	}
	network := system.Value{Kind: system.Seq, Items: lists.Map(state.Messages, envelope)}
	faulty := system.Value{Kind: system.Set, Items: lists.Map(state.Faulty, process)}
	return append(
		lists.Map(state.Variables, func(v system.Variable) system.Binding {
			return system.Binding{Name: safeName(t.VariablePath(v)), Value: v.Value}
		}),
		system.Binding{Name: "mc::network", Value: network},
		system.Binding{Name: "mc::faulty", Value: faulty},
		system.Binding{Name: "mbt::actionTaken", Value: symbol(action)},
	)
}

// outages returns a state's partitions, each a set of two sides, and its failed links,
// each a set of two ends.
func outages(t *trace.Trace, state system.Snapshot) []system.Binding {
	set := func(items ...system.Value) system.Value { return system.Value{Kind: system.Set, Items: items} }
	process := func(p int) system.Value { return system.StringValue(t.ProcessName(p)) }
	partition := func(s system.Sides) system.Value {
		return set(set(lists.Map(s[0], process)...), set(lists.Map(s[1], process)...))
	}
	link := func(s system.Sides) system.Value { return set(process(s[0][0]), process(s[1][0])) }
	return []system.Binding{
		{Name: "mc::partitions", Value: set(lists.Map(state.Partitions, partition)...)},
		{Name: "mc::failedLinks", Value: set(lists.Map(state.FailedLinks, link)...)},
	}
}

// tagged is the kind of a variant, whose one item is a record named for its tag: a
// message, or a member of an enum with fields.
const tagged system.ValueKind = 255

// safeName renames what readers take for syntax: any object with a "tag" is a
// variant to them. Names that could clash with the result are renamed too.
func safeName(name string) string {
	if strings.HasPrefix(strings.TrimLeft(name, "_"), "#") {
		return "_" + name
	}
	if strings.TrimRight(name, "_") == "tag" {
		return name + "_"
	}
	return name
}
