// Package heap holds the whole process to a memory limit. Searches keep their own
// accounts, but labels, traces and compiled code live on Go's heap, which has none.
package heap

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/mc/mc/explorer/memory"
)

const (
	period = 20 * time.Millisecond
	// garbageRoom spares a small heap from being collected all the time.
	garbageRoom = 8 << 20
	// smallHeap is the size past which garbage may be no more than the live data.
	smallHeap = 128 << 20
	// largeSearch is the size of a search beside which one collection takes no time to speak of.
	largeSearch = 24 << 20
	// programRoom, and an eighth of the limit, is for the program and the compiled
	// spec, beside a search that uses its whole limit.
	programRoom = 48 << 20
)

// own is the limit that the user gave the runtime, as GOMEMLIMIT. It stays in force.
var own = debug.SetMemoryLimit(-1)

// Watch has garbage collected as the process nears a limit, for as long as ctx lasts.
// The context that it returns is cancelled, with a *memory.Error as the cause,
// if live data outgrows the limit, or the address space, all the same.
func Watch(ctx context.Context, limit int64) context.Context {
	watched, cancel := context.WithCancelCause(ctx)
	space := memory.AddressSpace()
	shortage := &memory.Error{AddressSpace: space < limit}
	limit = min(limit, space, math.MaxInt64/2)
	go func() {
		defer debug.SetMemoryLimit(own)
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		released := false
		for target := own; ; {
			if !released && memory.Mapped() > largeSearch {
				// A search allocates little, so the garbage of compiling would stay to the end.
				debug.FreeOSMemory()
				released = true
			}
			// Changing the target stops the world, so it moves in whole steps.
			if next := min(own, targetFor(limit)/garbageRoom*garbageRoom); next != target {
				target = next
				debug.SetMemoryLimit(target)
			}
			if watched.Err() == nil && outgrown(limit, space) {
				cancel(shortage)
			}
			select {
			case <-ctx.Done():
				cancel(nil)
				return
			case <-ticker.C:
			}
		}
	}()
	return watched
}

// targetFor returns the size to keep the heap under: what the searches leave of the
// limit, or less if that would be mostly garbage. It is never so little that the
// collector would run without a pause.
func targetFor(limit int64) int64 {
	room := min(limit-memory.Mapped(), max(smallHeap, 2*live()))
	return max(room, live()*5/4+garbageRoom) + garbageRoom
}

func outgrown(limit, addressSpace int64) bool {
	over := func() bool {
		// The heap never gives addresses back, so slices that grow take several times their size.
		return live()+memory.Mapped() > limit+limit/8+programRoom || live()-programRoom > addressSpace/4
	}
	if !over() {
		return false
	}
	runtime.GC() // the figure is that of the last collection, which may be long ago
	return over()
}

func live() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
