package trace

import (
	"errors"
	"fmt"

	"github.com/mc/mc/counterexamples/internal/jsonout"
	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/model/system"
)

// A storedCall has an Operation if it is an invocation. Its Result is a list of one value or none,
// since null is a value too.
type storedCall struct {
	Object    string        `json:"object"`
	Operation string        `json:"invokes,omitempty"`
	Args      []storedValue `json:"arguments,omitempty"`
	Responds  bool          `json:"responds,omitempty"`
	Result    []storedValue `json:"result,omitempty"`
}

type storedRefinement struct {
	Abstract     string               `json:"abstract"`
	Processes    []string             `json:"processes,omitempty"`
	Run          []storedAbstractStep `json:"run"`
	Before       storedBindings       `json:"before,omitempty"`
	After        storedBindings       `json:"after"`
	Possible     []storedAbstractStep `json:"possible"`
	MorePossible int                  `json:"more_possible,omitempty"`
}

type storedAbstractStep struct {
	Step    int            `json:"step"`
	Hidden  bool           `json:"hidden,omitempty"`
	Moves   []storedMove   `json:"moves,omitempty"`
	Changed storedBindings `json:"changed"`
}

type storedHistory struct {
	Object     string            `json:"object"`
	Operations []storedOperation `json:"operations"`
	Start      storedBindings    `json:"start"`
	Order      []storedEffect    `json:"order"`
}

type storedOperation struct {
	Process   string        `json:"process"`
	Name      string        `json:"name"`
	Args      []storedValue `json:"arguments,omitempty"`
	Result    []storedValue `json:"result,omitempty"`
	Invoked   int           `json:"invoked"`
	Responded *int          `json:"responded"`
}

type storedEffect struct {
	Operation int            `json:"operation"`
	Result    []storedValue  `json:"result,omitempty"`
	State     storedBindings `json:"state"`
}

func storeValues(list []system.Value) []storedValue {
	return lists.Map(list, func(v system.Value) storedValue { return storedValue(v) })
}

func loadValues(list []storedValue) []system.Value {
	return lists.Map(list, func(v storedValue) system.Value { return system.Value(v) })
}

func storeResult(result *system.Value) []storedValue {
	if result == nil {
		return nil
	}
	return []storedValue{storedValue(*result)}
}

func (l *loader) result(stored []storedValue) *system.Value {
	if len(stored) > 1 {
		l.fail("a call has %d results", len(stored))
	}
	if len(stored) == 0 {
		return nil
	}
	return new(system.Value(stored[0]))
}

func storeCall(c system.Call) storedCall {
	return storedCall{c.Object, c.Operation, storeValues(c.Args), c.Responds, storeResult(c.Result)}
}

func (l *loader) calls(process int, stored []storedCall) []system.Call {
	return lists.Map(stored, func(c storedCall) system.Call {
		return system.Call{
			Process: process, Object: c.Object, Responds: c.Responds,
			Operation: c.Operation, Args: loadValues(c.Args), Result: l.result(c.Result),
		}
	})
}

func storeRefinement(r *system.Refinement) *storedRefinement {
	if r == nil {
		return nil
	}
	abstract := &Trace{Processes: r.Processes}
	store := func(s system.AbstractStep) storedAbstractStep {
		return storedAbstractStep{s.Step, s.Hidden, lists.Map(s.Moves, abstract.storeMove), s.Changed}
	}
	return &storedRefinement{
		r.Abstract, r.Processes, jsonout.List(r.Run, store), r.Before, r.After,
		jsonout.List(r.Possible, store), r.MorePossible,
	}
}

func (l *loader) refinement(s *storedRefinement) *system.Refinement {
	if s == nil {
		return nil
	}
	abstract := loader{processes: map[string]int{topLevel: system.TopLevel}, where: "refinement: ", err: l.err}
	for i, name := range s.Processes {
		abstract.processes[name] = i
	}
	load := func(s storedAbstractStep) system.AbstractStep {
		moves := lists.Map(s.Moves, abstract.move)
		return system.AbstractStep{Step: s.Step, Hidden: s.Hidden, Moves: moves, Changed: s.Changed}
	}
	r := &system.Refinement{
		Abstract: s.Abstract, Processes: s.Processes, Run: lists.Map(s.Run, load), Before: s.Before, After: s.After,
		Possible: lists.Map(s.Possible, load), MorePossible: s.MorePossible,
	}
	l.err = abstract.err
	return r
}

func (t *Trace) storeHistory() *storedHistory {
	h := t.History
	if h == nil {
		return nil
	}
	operations := jsonout.List(h.Operations, func(o system.Operation) storedOperation {
		stored := storedOperation{
			t.ProcessName(o.Process), o.Name, storeValues(o.Args), storeResult(o.Result), o.Invoked, nil,
		}
		if o.Responded != system.StillOpen {
			stored.Responded = &o.Responded
		}
		return stored
	})
	order := jsonout.List(h.Order, func(e system.Effect) storedEffect {
		return storedEffect{e.Operation, storeResult(e.Result), e.State}
	})
	return &storedHistory{h.Object, operations, h.Start, order}
}

func (l *loader) history(s *storedHistory) *system.History {
	if s == nil {
		return nil
	}
	l.where = "history: "
	operations := lists.Map(s.Operations, func(o storedOperation) system.Operation {
		operation := system.Operation{
			Process: l.process(o.Process), Name: o.Name, Args: loadValues(o.Args), Result: l.result(o.Result),
			Invoked: o.Invoked, Responded: system.StillOpen,
		}
		if o.Responded != nil {
			operation.Responded = *o.Responded
		}
		return operation
	})
	order := lists.Map(s.Order, func(e storedEffect) system.Effect {
		return system.Effect{Operation: e.Operation, Result: l.result(e.Result), State: e.State}
	})
	return &system.History{Object: s.Object, Operations: operations, Start: s.Start, Order: order}
}

// validateComparison checks that a comparison speaks of steps and operations that there are, in their order.
func (t *Trace) validateComparison() error {
	last := len(t.Steps)
	if r := t.Refinement; r != nil {
		earliest := 0
		for _, step := range r.Run {
			if step.Step < earliest || step.Step > last {
				const format = "a step of the abstract run matches step %d, not one of %d to %d"
				return fmt.Errorf(format, step.Step, earliest, last)
			}
			earliest = step.Step
		}
		if len(r.Before) > 0 && len(r.Before) != len(r.After) {
			return errors.New("the mapping has other variables before the last step than after it")
		}
	}
	if t.History == nil {
		return nil
	}
	for i, o := range t.History.Operations {
		closes := o.Responded != system.StillOpen
		if o.Invoked < 0 || o.Invoked > last || closes && (o.Responded < o.Invoked || o.Responded > last) {
			return fmt.Errorf("operation %d does not lie within the steps 0 to %d", i, last)
		}
	}
	for _, effect := range t.History.Order {
		if effect.Operation < 0 || effect.Operation >= len(t.History.Operations) {
			return fmt.Errorf("the order has operation %d, which does not exist", effect.Operation)
		}
	}
	return nil
}
