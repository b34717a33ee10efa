package counterexamples_test

import (
	"runtime/debug"
	"testing"
)

// TestMain collects garbage as seldom as the command does, since compiling many small specs makes a lot of it.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}
