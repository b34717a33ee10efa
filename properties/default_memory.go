//go:build !js

package properties

import (
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// DefaultMemory is most of what the machine has, or its cgroup if that is less.
func DefaultMemory() int64 {
	limit := uint64(math.MaxInt64)
	for _, source := range []memlimit.Provider{memlimit.FromCgroup, memlimit.FromSystem} {
		if bytes, err := source(); err == nil {
			limit = min(limit, bytes)
		}
	}
	return int64(limit / 5 * 4)
}
