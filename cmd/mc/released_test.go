//go:build unix

package main

import (
	"os"
	"testing"
)

// The first release wrote these files for a spec of the catalogue whose spacing has changed since.
func TestWhatWasStoredForTheCatalogueOutlivesItsFormatting(t *testing.T) {
	t.Parallel()
	saved, flags := t.TempDir(), []string{"-p", "N=2"}
	if err := os.CopyFS(saved, os.DirFS("testdata/stored/filter-lock")); err != nil {
		t.Fatal(err)
	}
	want, _ := find(t, checkCommand(t, "filter-lock", flags))
	if wantFinding(t, checkCommand(t, "filter-lock", flags, []string{"--checkpoint", saved}), want) == 0 {
		t.Error("nothing was resumed")
	}
	replay := shell(".", "mc replay filter-lock testdata/stored/filter-lock.json")
	if output, _ := replay.CombinedOutput(); replay.ProcessState.ExitCode() != int(exitViolated) {
		t.Errorf("the stored run no longer violates its property:\n%s", output)
	}
}
