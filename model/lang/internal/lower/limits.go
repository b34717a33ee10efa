package lower

import (
	"context"
	"sync/atomic"
)

// limits are the time and memory that the lowerings of an instance may take.
type limits struct {
	ctx context.Context
	// reached is why a lowering was stopped. It is kept here, since the refusal that
	// unwinds the lowering may be caught by code that only tries to fold something.
	reached atomic.Pointer[error]
}

func limitsOf(ctx context.Context) *limits { return &limits{ctx: ctx} }
