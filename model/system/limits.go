package system

import (
	"context"
	"math"
)

// Within returns the same system, bound to a context. Its methods that take no
// context then stop when that one ends, and keep to its [Memory]. So do those of its
// narrators, and of the systems that Resize and [Outgrown] make from it. They return
// the context's error or a [*MemoryError]; Judge returns a LimitReached problem.
//
// A system that has nothing slow to do in those methods is returned as it is.
func Within(ctx context.Context, sys System) System {
	if slow, ok := sys.(interface{ Within(context.Context) System }); ok {
		return slow.Within(ctx)
	}
	return sys
}

type memoryKey struct{}

// WithMemory returns a context that limits the bytes which a system may take to
// compile a spec, or to hold the successors of one state.
func WithMemory(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, memoryKey{}, bytes)
}

// Memory returns the limit that WithMemory set, or math.MaxInt64 if there is none.
func Memory(ctx context.Context) int64 {
	if bytes, _ := ctx.Value(memoryKey{}).(int64); bytes > 0 {
		return bytes
	}
	return math.MaxInt64
}

// A MemoryError says that a system needs more than the Memory of its context.
type MemoryError struct {
	What string // such as "compiling the spec"
}

func (e *MemoryError) Error() string { return e.What + " needs more memory" }
