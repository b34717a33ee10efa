package lower

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/mc/mc/model/system"
)

const (
	// workLimit bounds the operations of one lowering, and so its time and memory.
	workLimit = 20_000_000
	// overtimeLimit is how many operations may follow the end of a context. They take
	// milliseconds, and let a check that is out of time report on a small spec.
	overtimeLimit = 200_000
	// leastMemory is what a lowering may take however low the limit is, in bytes.
	leastMemory = 32 << 20
)

// limits are the time and memory that the lowerings of an instance may take.
type limits struct {
	ctx      context.Context
	bytes    int64
	overtime atomic.Int64
	// reached is why a lowering was stopped. It is kept here, since the refusal that
	// unwinds the lowering may be caught by code that only tries to fold something.
	reached atomic.Pointer[error]
}

// limitsOf leaves half of the context's memory for garbage, and for what is made of the result.
func limitsOf(ctx context.Context) *limits {
	return &limits{ctx: ctx, bytes: max(system.Memory(ctx)/2, leastMemory)}
}

// Within returns the same instance, with its work bounded by a context and its system.Memory.
func (in *Instance) Within(ctx context.Context) *Instance {
	bound := *in
	bound.limits = limitsOf(ctx)
	return &bound
}

// Within returns the same layout, with its work bounded by a context and its system.Memory.
func (y *Layout) Within(ctx context.Context) *Layout {
	bound := *y
	bound.Instance = y.Instance.Within(ctx)
	return &bound
}

// poll stops a lowering that is out of time or memory.
func (l *lowering) poll() {
	if l.at.Line == 0 {
		// Outside the spec's text there may be no try, as when a stored value is decoded.
		return
	}
	work := max(l.Work-l.polled, 1)
	l.polled = l.Work
	if l.Bytes() > l.limits.bytes {
		l.halt(&system.MemoryError{What: l.activity() + " the spec"})
	}
	if err := l.limits.ctx.Err(); err != nil && l.limits.overtime.Add(int64(work)) > overtimeLimit {
		l.halt(err)
	}
}

func (l *lowering) halt(err error) {
	l.limits.reached.Store(&err)
	l.giveUp(err.Error())
}

// tooLarge stops a lowering that has done all the work that it may.
func (l *lowering) tooLarge() {
	verb := "compile"
	if l.now != nil {
		verb = "evaluate"
	}
	l.giveUp(fmt.Sprintf("this is too large to %s (over %d million operations); use smaller sets or fewer processes",
		verb, workLimit/1_000_000))
}

// giveUp is refuse for a limit of the checker's, which says nothing against the spec.
func (l *lowering) giveUp(message string) {
	panic(refusal{system.Problem{Property: system.LimitReached, At: l.at, Message: message}})
}

func (l *lowering) activity() string {
	if l.folding {
		return "evaluating"
	}
	return "compiling"
}
