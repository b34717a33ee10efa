package lang

import "testing"

// ShareInSmallFamilies lets a family of any size share its code, in a test that does not run in parallel.
func ShareInSmallFamilies(t *testing.T) {
	usual := fewestToShare
	fewestToShare = 1
	t.Cleanup(func() { fewestToShare = usual })
}
