package lower

import (
	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
)

// pickMember is pick for the set of a choose or a parameter. Which member of a mask has some rank depends on all
// its bits. So under Detail.ByMember the run forks for each possible member instead, and tests just that one's bit.
func (r *run) pickMember(set encode.Value) (index *core.Expr, item encode.Value) {
	if !r.detail.ByMember {
		return r.pick(set)
	}
	possible, isMask := encode.PossibleMembers(r.Emitter, set)
	if !isMask {
		return r.pick(set)
	}
	index, item = r.pick(possible)
	r.drop(r.Not(encode.Contains(r.Emitter, set, item)))
	return index, item
}
