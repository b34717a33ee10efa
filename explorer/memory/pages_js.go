package memory

import (
	"runtime"
	"sync/atomic"
)

// WebAssembly cannot map pages, so arrays come from Go's heap after all. That never shrinks, so it matters that
// freed arrays are collected before more are made.

// mostGarbage is how many bytes of freed arrays may wait for the collector's own time.
const mostGarbage = 64 << 20

var garbage atomic.Int64

func mapPages(size int) ([]byte, error) {
	if garbage.Load() > mostGarbage {
		garbage.Store(0)
		runtime.GC()
	}
	return make([]byte, size), nil
}

func unmapPages(region []byte) { garbage.Add(int64(len(region))) }
