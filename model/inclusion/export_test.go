package inclusion

import "testing"

// UseShortNumbers makes sets get equal numbers soon, for the rest of a test.
func UseShortNumbers(t *testing.T) {
	before := narrowBits
	narrowBits = 8
	t.Cleanup(func() { narrowBits = before })
}

// UseSmallChunks makes a checkpoint save few sets in each chunk, for the rest of a test.
func UseSmallChunks(t *testing.T) {
	before := chunkBytes
	chunkBytes = 4 << 10
	t.Cleanup(func() { chunkBytes = before })
}
