package main

import (
	"os"
	"reflect"
	"testing"
)

// The first release left both folders unfinished, and counted these states when it ran to the end.
func TestStoredSearchesResumeWithOrWithoutSymmetry(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][2]int64{"maximum": {3672, 852_010}, "likes": {111, 895}} {
		saved := t.TempDir()
		if err := os.CopyFS(saved, os.DirFS("testdata/symmetry/"+name)); err != nil {
			t.Fatal(err)
		}
		found, resumed := find(t, checkCommand(t, "testdata/symmetry/"+name+".mc", []string{"--checkpoint", saved}))
		if got := [2]int64{resumed, found.Instances[0].States}; got != want || found.Verdict != "holds" {
			t.Errorf("%s %s, with %d states resumed and in all, want %d", name, found.Verdict, got, want)
		}
	}
}

func TestANewUnreducedSearchDoesNotKeepSymmetryOff(t *testing.T) {
	t.Parallel()
	const spec = "testdata/symmetry/likes.mc"
	saved := []string{"--checkpoint", t.TempDir()}
	unreduced, _ := find(t, checkCommand(t, spec, saved, []string{"--no-reduce"}))
	want, _ := find(t, checkCommand(t, spec))
	if wantFinding(t, checkCommand(t, spec, saved), want) != 0 || reflect.DeepEqual(unreduced, want) {
		t.Error("the reduced search was not a search of its own")
	}
}

// A release that had no symmetry for costs saved this graph.
func TestAStoredGraphResumesWithoutSymmetry(t *testing.T) {
	t.Parallel()
	const spec, states = "testdata/symmetry/falling.mc", 3 * 3 * 3
	saved := t.TempDir()
	if err := os.CopyFS(saved, os.DirFS("testdata/symmetry/falling")); err != nil {
		t.Fatal(err)
	}
	found, resumed := find(t, checkCommand(t, spec, []string{"--checkpoint", saved}))
	if resumed != states || found.Instances[0].States != states || found.Verdict != "holds" {
		t.Errorf("%s, with %d states resumed of %d", found.Verdict, resumed, found.Instances[0].States)
	}
	fresh := []string{"--checkpoint", t.TempDir()}
	want, _ := find(t, checkCommand(t, spec, fresh))
	if orbits := wantFinding(t, checkCommand(t, spec, fresh), want); orbits != 10 || want.Verdict != "holds" {
		t.Errorf("%s, with %d states resumed in a new checkpoint", want.Verdict, orbits)
	}
}
