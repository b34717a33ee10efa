package model

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/mc/mc/model/system"
)

var errTooManySuccessors = fmt.Errorf(
	"a state has more than %d successors; spread the choices over several steps", maxBranches)

// Successors may take one part in memoryShare of the Memory, and always leastRoom bytes.
const (
	memoryShare = 4
	leastRoom   = 8 << 20
)

// interrupted reports whether the call must end, and leaves the reason in err: its
// context has ended, or the edges of one state would take all memory.
func (w *goWorker[S]) interrupted(ctx context.Context) bool {
	if w.err == nil {
		w.err = ctx.Err()
	}
	switch held := w.bytesHeld(); {
	case w.err != nil:
	case len(w.branches) > maxBranches || int64(len(w.batch.Targets)) > batchWords+maxBranches*int64(w.words):
		w.err = errTooManySuccessors
	case held > leastRoom && held > system.Memory(ctx)/memoryShare:
		w.err = &system.MemoryError{What: "holding the successors of one state"}
	}
	return w.err != nil
}

func (w *goWorker[S]) bytesHeld() int64 {
	return bytesOf(w.batch.Targets) + bytesOf(w.targets) + bytesOf(w.branches) + bytesOf(w.forks) + bytesOf(w.sends)
}

func bytesOf[T any](items []T) int64 { return int64(len(items)) * int64(unsafe.Sizeof(items[0])) }
