package eval

import (
	"fmt"

	"github.com/mc/mc/model/lang/internal/core"
	"github.com/mc/mc/model/lang/internal/encode"
	"github.com/mc/mc/model/lang/internal/instance"
	"github.com/mc/mc/model/lang/internal/typed"
)

// ReadAs holds what is evaluated to what a process's moves may read, until the result is called.
// With nil, anything may be read.
func (ev *Evaluator) ReadAs(p *instance.Process) (restore func()) {
	outer := ev.reader
	ev.reader = p
	return func() { ev.reader = outer }
}

// checkRead fails where the reader may not read a variable of the process with a checked id.
func (ev *Evaluator) checkRead(decl *typed.Var, k *instance.Kind, id *core.Expr) {
	reader, rule := ev.reader, ev.Instance.Assumptions.Reads
	if reader == nil || !ev.Instance.Assumptions.ConfinesReads() {
		return
	}
	describe := func(ids []int64) string {
		read := k.Members[ids[0]].Path(decl)
		return fmt.Sprintf(`%s reads %s, which "reads %s" does not allow`, reader.Name, read, rule)
	}
	ev.FailAs(ev.Not(ev.mayRead(k, id)), describe, []*core.Expr{id})
}

func (ev *Evaluator) mayRead(k *instance.Kind, id *core.Expr) *core.Expr {
	reader, own := ev.reader, ev.Instance.Assumptions.Reads == "own"
	if !own && k == reader.Kind && ev.Processes.isLate(k) {
		return ev.Processes.MaySend(reader, id) // the edges of a family lead both ways
	}
	var allowed []int
	candidates := k.Between(id.Lo, id.Hi)
	for _, p := range candidates {
		if p == reader || !own && p.Adjacent(reader) {
			allowed = append(allowed, p.ID)
		}
	}
	if len(allowed) == len(candidates) {
		return core.True
	}
	return encode.Contains(ev.Emitter, encode.SetOfInts(ev.Emitter, allowed), encode.Scalar(id))
}
