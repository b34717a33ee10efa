package sweep

import "testing"

// AllowTinyShares lets a test run jobs side by side in any memory.
func AllowTinyShares(t *testing.T) {
	usual := laneMemory
	laneMemory = 1
	t.Cleanup(func() { laneMemory = usual })
}
