package inspect

import (
	"slices"

	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// codeLimit is the most values of a digit whose codes must be listed.
const codeLimit = 1 << 20

// widestMask is the most bits of a set that is one digit.
const widestMask = 12

// Space returns the configurations, but for their bases. If they do not fit, it
// returns just the index of the size that they outgrow.
func Space(y *layout.Layout) (space *system.Space, size int, err error) {
	e := emitterAt(y, system.Stabilizes)
	// An input that starts from other variables does not start beside all of their values.
	// And a pass over the configurations takes no edge into a start state, so it would miss a failure there.
	space = &system.Space{AllStart: y.FreeInputs() && len(y.Spec.Bounds) == 0 && !y.JudgesStarts()}
	space.AllStart = space.AllStart && len(y.Transient) == 0
	var inputs eval.Names
	owned := map[*instance.Process][]system.Digit{}
	err = y.Try(func() {
		refuseInstance(e, y.Instance)
		refuseCalls(e, y.Instance, system.Stabilizes)
		for _, v := range y.Variables {
			refuseVariable(y.Instance, v)
			if !v.Decl.Assigned {
				inputs.Add(v.Decl.Name)
				continue
			}
			e.At = v.Decl.At
			space.AllStart = space.AllStart && v.Decl.Start == nil
			digits := appendDigits(e, system.Stabilizes, nil, v.Offset, v.Encoding)
			space.Digits, owned[v.Owner] = append(space.Digits, digits...), append(owned[v.Owner], digits...)
		}
	})
	if e.Outgrown != nil {
		return nil, e.Outgrown.Index, nil
	}
	space.Inputs = inputs
	space.Corruptions = corruptions(y.Instance, owned)
	return space, 0, err
}

// corruptions describes the budgets of the fault corrupt, given the digits of each process.
// The globals count as one more process, which is of no kind.
func corruptions(in *instance.Instance, owned map[*instance.Process][]system.Digit) (list []system.Corruption) {
	for _, b := range in.Transient.Of(instance.Corrupt) {
		c := system.Corruption{Count: b.Count}
		for _, p := range b.Processes {
			c.Processes = append(c.Processes, owned[p])
		}
		if b.Of == nil {
			c.Processes = append(c.Processes, owned[in.Top])
		}
		list = append(list, c)
	}
	return list
}

// emitterAt returns an emitter whose refusals point at the first property of some kind.
func emitterAt(y *layout.Layout, kind system.PropertyKind) *emit.Emitter {
	e := y.Emitter()
	if i := slices.IndexFunc(y.Properties, func(p instance.Property) bool { return p.Kind == kind }); i >= 0 {
		e.At = y.Properties[i].At
	}
	return e
}

func refuseInstance(e *emit.Emitter, in *instance.Instance) {
	switch {
	case len(in.Spec.Messages) > 0 && !in.Transient.Allow(instance.Garbage):
		e.Refuse("stabilizes cannot range over the contents of links without a limit; " +
			`give the most messages on each, as in "faults garbage=1"`)
	case in.Budgets.Crashes() || in.Budgets.HealthCodes() > 1:
		e.Refuse("stabilizes covers crashes already, by starting anywhere; " +
			"use only one of the faults dead and byzantine with it")
	case in.Budgets.Disconnect():
		e.Refuse("stabilizes asks what happens once faults have stopped, " +
			"so it cannot be used with partition or link; leave them out, or choose a topology that lacks the links")
	}
}

// refuseCalls refuses a kind of property that begins in arbitrary states, where no call has been opened.
func refuseCalls(e *emit.Emitter, in *instance.Instance, kind system.PropertyKind) {
	if slices.ContainsFunc(in.AllKinds(), func(k *instance.Kind) bool { return k.Decl.OpenCall != nil }) {
		e.Refuse("%s begins in any state, and cannot tell which calls are open there; "+
			"check it in a spec without invoke and respond", kind)
	}
}

func refuseVariable(in *instance.Instance, v *layout.Variable) {
	switch decl := v.Decl; {
	case !decl.Assigned && in.StepsWrite(decl):
		emit.Refuse(decl.At, "stabilizes keeps %s fixed, since no action assigns it, but a byzantine process "+
			"could set it; make it a const, or let an action assign it", decl.Name)
	case decl.Assigned && !v.Encoding.Finite:
		emit.Refuse(decl.At, "stabilizes starts from every value of %s, so it needs a finite type; give it a range",
			decl.Name)
	}
}

// appendDigits adds a digit for each part of a value that is not a record, an array or a table,
// and for each bit of a wide mask. Kind is that of the property that asks for them.
func appendDigits(
	e *emit.Emitter, kind system.PropertyKind, digits []system.Digit, offset int, c *encode.Encoding,
) []system.Digit {
	switch {
	case c.Form == encode.MaskForm && c.Width > widestMask && c.HoldsAll():
		for _, bit := range c.MemberBits(e) {
			digits = append(digits, system.Digit{Offset: offset + bit, Width: 1, Count: 2})
		}
		return digits
	case c.Form == encode.RecordForm:
		for i, part := range slices.Backward(c.Parts) {
			bit, _ := c.OffsetOf(i)
			digits = appendDigits(e, kind, digits, offset+bit, part)
		}
		return digits
	case c.IsArray():
		for i := range c.Keys {
			digits = appendDigits(e, kind, digits, offset+i*c.Elem.Width, c.Elem)
		}
		return digits
	case c.Form == encode.TableForm:
		for _, key := range encode.Members(e, c.Index.Universe(e)) {
			digits = appendDigits(e, kind, digits, offset+int(key-c.Index.Lo)*c.Slot.Width, c.SlotEncoding())
		}
		return digits
	}
	const tooMany = "%s has too many values for %s to range over; give it a smaller type, or split it up"
	universe := c.Universe(e)
	if universe.Uncountable() {
		e.Refuse(tooMany, c.What, kind)
	}
	values := encode.AsList(e, universe)
	digit := system.Digit{Offset: offset, Width: c.Width, Count: uint64(values.Most())}
	if !c.HoldsAll() || !c.Dense(values.Most()) {
		if c.Width > 64 || values.Most() > codeLimit {
			e.Refuse(tooMany, c.What, kind)
		}
		for _, v := range encode.Items(e, values) {
			c.Check(e, v)
			digit.Codes = append(digit.Codes, uint64(c.Pack(e, v).Word(0).K))
		}
		slices.Sort(digit.Codes)
	}
	if digit.Width == 0 && digit.Count == 1 {
		return digits
	}
	return append(digits, digit)
}
