//go:build unix && mpi

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMPIRanksAgreeWithOneProcess(t *testing.T) {
	withMPI := filepath.Join(t.TempDir(), "mc")
	build := exec.Command("go", "build", "-buildvcs=false", "-tags", "mpi", "-o", withMPI, ".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	// launch keeps MPI on this machine.
	launch := func(ranks int, program string, single *exec.Cmd) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "mpirun", slices.Concat([]string{
			"-n", fmt.Sprint(ranks), "-H", "localhost:3", "--oversubscribe",
			"--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo",
			"--mca", "odls_base_sigkill_timeout", "0", program,
		}, single.Args[1:])...)
		command.Env = append(os.Environ(), "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1")
		return command
	}
	spec := specFile(t, strings.Replace(lattice, "Side = 20", "Side = 12", 1))
	for _, single := range []*exec.Cmd{
		checkCommand(t, spec, safetyOfLattice),
		checkCommand(t, spec, []string{"--only", "short", "-p", "Side=3..5"}),
		checkCommand(t, "../../model/lang/testdata/examples/two-phase.mc", []string{"-p", "N=5", "--no-reduce"}),
	} {
		want, _ := find(t, single)
		for ranks := 1; ranks <= 3; ranks++ {
			wantFinding(t, launch(ranks, withMPI, single), want)
		}
	}

	t.Run("a lost process is recovered on other ranks", func(t *testing.T) {
		want, _ := find(t, checkCommand(t, spec, safetyOfLattice))
		dir := t.TempDir()
		saving := []string{"--checkpoint", dir}
		killed := checkCommand(t, spec, safetyOfLattice, saving, []string{"--checkpoint-every", "1ns"})
		signalDuring(t, killed, dir, 0, os.Kill)
		resumed := checkCommand(t, spec, safetyOfLattice, saving, []string{"--checkpoint-every", "200ms"})
		wantFinding(t, launch(3, withMPI, resumed), want)
		if wantFinding(t, launch(2, withMPI, checkCommand(t, spec, safetyOfLattice, saving)), want) == 0 {
			t.Error("nothing was resumed")
		}
	})
	t.Run("time runs out on all ranks", func(t *testing.T) {
		sweep := checkCommand(t, specFile(t, "param N = 1\n"+endless), []string{"--timeout", "200ms", "-p", "N=1..3"})
		got, _ := find(t, launch(2, withMPI, sweep))
		if got.Status != int(exitInconclusive) {
			t.Errorf("exit %d", got.Status)
		}
	})
	t.Run("refusals", func(t *testing.T) {
		wantRefused(t, launch(2, withMPI, checkCommand(t, spec)), "climbs (temporal), falls (temporal)")
		wantRefused(t, launch(2, withMPI, checkCommand(t, specFile(t, "var x: nonsense"))), "spec.mc:1:")
		wantRefused(t, launch(2, withMPI, exec.Command("mc", "list")), "only mc check")
		if launch(2, binary, checkCommand(t, specFile(t, sound))).Run() == nil {
			t.Error("a build without MPI ran as two ranks")
		}
	})
}
