package inspect

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/lang/internal/typed"
	"github.com/mc/mc/model/system"
)

// Restore encodes a configuration. If it does not fit, the state is nil and the
// result is the index of the size that it outgrows.
func Restore(y *layout.Layout, shown system.Snapshot) (state system.State, size int, err error) {
	if len(shown.Variables) != len(y.Variables) {
		return nil, 0, errors.New("the state does not have this spec's variables, and no others")
	}
	ev := eval.New(y.Instance)
	var codes []core.Bits
	for i, v := range y.Variables {
		given := shown.Variables[i]
		if given.Process != v.Owner.Index || given.Name != v.Decl.Name {
			return nil, 0, fmt.Errorf("the state has %s where the spec has %s", given.Name, v.Path)
		}
		ev.Self = v.Owner
		problem := emit.Try(func() {
			restored := ev.Types.Import(given.Value, v.Decl.Type)
			v.Encoding.Check(ev.Emitter, restored)
			codes = append(codes, v.Encoding.Pack(ev.Emitter, restored))
		})
		switch {
		case ev.Outgrown != nil:
			return nil, ev.Outgrown.Index, nil
		case problem != nil:
			return nil, 0, fmt.Errorf("%s: %s", v.Path, problem.Message)
		}
	}
	if !affordable(y, shown.Faulty) {
		return nil, 0, errors.New("the faults that are assumed do not allow its faulty processes")
	}
	state = encode.Words(ev.Join(codes...).Resized(64 * y.Words))
	setFaulty(y, state, shown.Faulty)
	problem := emit.Try(func() {
		for _, e := range shown.Messages {
			restoreMessage(y, ev, state, e)
		}
	})
	switch {
	case ev.Outgrown != nil:
		return nil, ev.Outgrown.Index, nil
	case problem != nil:
		return nil, 0, errors.New(problem.Message)
	}
	return state, 0, nil
}

// restoreMessage adds a message to its link in a state.
func restoreMessage(y *layout.Layout, ev *eval.Evaluator, state system.State, e system.Envelope) {
	var k *layout.Link
	if min(e.From, e.To) >= 0 && max(e.From, e.To) < len(y.Processes) {
		k = y.Link(y.Processes[e.From], y.Processes[e.To])
	}
	which := -1
	if k != nil {
		which = slices.IndexFunc(k.Messages, func(m *typed.Message) bool { return m.Name == e.Message.Name })
	}
	if which < 0 {
		ev.Refuse("%v is on a link that cannot carry it", e.Message)
	}
	decl := k.Messages[which]
	message := ev.Types.Import(e.Message, decl.Type)
	y.Messages[decl.Index].Check(ev.Emitter, message)
	used := k.Slot.UsedIn(encode.Code{Words: state, Offset: k.Offset}, k.Width)
	ev.Outgrow(k.Room, core.Bool(used == k.Room.Capacity()))

	whole := ev.Constant(state)
	row, slot := ev.Slice(whole, k.Offset, k.Width), k.Slot.Pack(ev.Emitter, which, message)
	if y.Assumptions.Network.Unordered {
		row = k.Slot.Inserted(ev.Emitter, row, slot)
	} else {
		row = k.Slot.Appended(ev.Emitter, row, slot)
	}
	rest := ev.Slice(whole, k.End(), whole.Width-k.End())
	copy(state, encode.Words(ev.Join(ev.Slice(whole, 0, k.Offset), row, rest)))
}
