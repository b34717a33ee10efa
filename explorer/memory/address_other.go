//go:build !linux && !js

package memory

import "math"

// AddressSpace returns math.MaxInt64. Only on Linux is a limit on address space
// known before the system refuses memory.
func AddressSpace() int64 { return math.MaxInt64 }
