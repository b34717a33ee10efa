package memory

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// AddressSpace returns how many more bytes budgets may take under the process's
// limit on address space (ulimit -v), or math.MaxInt64 if there is none.
func AddressSpace() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	var pages int64
	if sizes, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(sizes), &pages)
	}
	// Go's runtime dies if its heap cannot grow, which it does by 64 MiB at a time.
	const heapRoom = 192 << 20
	free := int64(limit.Cur) - pages*int64(os.Getpagesize())
	return max(free-free/8-heapRoom, free/8, 1)
}
