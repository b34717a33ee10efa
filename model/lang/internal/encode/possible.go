package encode

import "github.com/mc/mc/model/lang/internal/emit"

// PossibleMembers returns the constant set of all that a mask has bits for. It reports false for any other
// collection, and for a mask that is itself a constant.
func PossibleMembers(e *emit.Emitter, set Value) (possible Value, isMask bool) {
	if set.form != MaskForm || set.x.Known() || set.most == 0 {
		return Value{}, false
	}
	return Range(e, e.Const(set.base), e.Const(set.base+set.most-1)), true
}
