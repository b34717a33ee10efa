package heap

import (
	"context"
	"runtime"
	"testing"
	"time"

	"github.com/mc/mc/explorer/memory"
)

func TestLiveDataEndsTheContextAndGarbageDoesNot(t *testing.T) {
	ctx := Watch(t.Context(), 1<<20)
	var kept [][]byte
	for range 4 * programRoom >> 20 {
		kept = [][]byte{make([]byte, 1<<20)}
	}
	time.Sleep(3 * period)
	if ctx.Err() != nil {
		t.Fatalf("garbage ended it: %v", context.Cause(ctx))
	}
	for range 2 * programRoom >> 20 {
		kept = append(kept, make([]byte, 1<<20))
	}
	runtime.GC()
	select {
	case <-ctx.Done():
	case <-time.After(time.Minute):
	}
	if cause := context.Cause(ctx); memory.Shortage(cause) == nil {
		t.Errorf("with %d MiB live, the cause is %v", len(kept), cause)
	}
	runtime.KeepAlive(kept)
}
