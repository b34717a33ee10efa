package inspect

import (
	"errors"
	"fmt"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/emit"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/eval"
	"github.com/mc/mc/model/lang/internal/layout"
	"github.com/mc/mc/model/system"
)

// Restore encodes a configuration. If it does not fit, the state is nil and the
// result is the index of the size that it outgrows.
func Restore(y *layout.Layout, shown system.Snapshot) (state system.State, size int, err error) {
	if len(shown.Variables) != len(y.Variables) || len(shown.Messages) > 0 {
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
	return state, 0, nil
}
