package inclusion

import "testing"

// UseShortNumbers makes sets get equal numbers soon, for the rest of a test.
func UseShortNumbers(t *testing.T) {
	before := narrowBits
	narrowBits = 8
	t.Cleanup(func() { narrowBits = before })
}
