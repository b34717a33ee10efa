//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

var killSeed = flag.Uint64("kill-seed", 1, "the seed of the kill test's workers, memory limits and moments")

// progressIn changes whenever a search in the folder is saved or begins a save.
func progressIn(dir string) (size int64) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !strings.HasPrefix(entry.Name(), "mc.") {
			size += info.Size()
		}
	}
	return size
}

// signalDuring starts a check, and signals it some time after it begins to save.
// It reports whether the check was still running.
func signalDuring(t *testing.T, command *exec.Cmd, dir string, delay time.Duration, signal os.Signal) bool {
	t.Helper()
	before := progressIn(dir)
	return signalWhen(t, command, func() bool { return progressIn(dir) != before }, delay, signal)
}

// signalWhen starts a check, waits until ready and then for the delay, and signals the check.
// It reports whether the check was still running.
func signalWhen(t *testing.T, command *exec.Cmd, ready func() bool, delay time.Duration, signal os.Signal) bool {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{}, 1)
	go func() {
		_ = command.Wait() // the exit status says more
		ended <- struct{}{}
	}()
	for !ready() && len(ended) == 0 {
		time.Sleep(200 * time.Microsecond)
	}
	time.Sleep(delay)
	_ = command.Process.Signal(signal)
	<-ended
	if status := command.ProcessState.ExitCode(); status == int(exitBadInput) {
		t.Fatalf("%v was refused", command.Args)
	}
	return command.ProcessState.ExitCode() != int(exitViolated)
}

// A kill says how a check is run, and when it is killed.
type kill struct {
	flags []string
	// The check is killed a delay after its checkpoint has grown by so many bytes.
	growth int64
	delay  time.Duration
}

// drawKill returns the kill with a number. It depends on nothing else but the seed.
func drawKill(number int, maySpill bool) kill {
	random := rand.New(rand.NewPCG(*killSeed, uint64(number)))
	k := kill{
		flags:  []string{"--checkpoint-every", "1ns", "--workers", fmt.Sprint(1 + random.IntN(3))},
		growth: 1 + random.Int64N(1<<random.IntN(19)),
		delay:  time.Duration(random.Int64N(int64(3 * time.Millisecond))),
	}
	if spills := random.IntN(3) == 0; spills && maySpill {
		k.flags = append(k.flags, "--memory", "700KiB")
	}
	return k
}

// With a save after every round, most moments are during one.
//
// The moments are set by the bytes saved rather than by the clock, so a seed finds nearly the same ones on a slower
// machine. The exact instruction at which a kill lands is up to the operating system.
func TestKillsAtFiftyMomentsChangeNothing(t *testing.T) {
	t.Parallel()
	t.Logf("to repeat: go test ./cmd/mc -run %s -kill-seed %d", t.Name(), *killSeed)
	spec, runs := specFile(t, lattice), 0
	for _, c := range []struct {
		flags []string
		kills int
	}{{safetyOfLattice, 38}, {allOfLattice, 12}} {
		want, _ := find(t, checkCommand(t, spec, c.flags))
		for kills := 0; kills < c.kills; {
			dir := t.TempDir()
			saving := []string{"--checkpoint", dir}
			for running := true; running && kills < c.kills; runs++ {
				k, before := drawKill(runs, slices.Equal(c.flags, safetyOfLattice)), progressIn(dir)
				t.Logf("run %d, from %d bytes: %v, killed %v after %d more", runs, before, k.flags, k.delay, k.growth)
				grown := func() bool { return progressIn(dir) >= before+k.growth }
				running = signalWhen(t, checkCommand(t, spec, c.flags, saving, k.flags), grown, k.delay, os.Kill)
				if running {
					kills++
				}
			}
			wantFinding(t, checkCommand(t, spec, c.flags, saving), want)
			resumed := wantFinding(t, checkCommand(t, spec, c.flags, saving), want)
			if resumed < want.Instances[0].States {
				t.Errorf("a finished check resumed only %d states", resumed)
			}
		}
	}
}
