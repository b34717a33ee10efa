//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestEveryCommandReportsATimeout(t *testing.T) {
	spec := specFile(t, endless+"test \"for ever\" { }\n")
	for command, report := range map[string]string{
		"check --format json":        `"stopped": "timeout"`,
		"simulate --format json":     `"stopped": "timeout"`,
		"test":                       "time ran out",
		"graph --max-states 1000000": `label="inconclusive: time ran out"]`,
		"step":                       "inconclusive: time ran out",
	} {
		for _, timeout := range []string{"1ns", "150ms"} {
			t.Run(command+" "+timeout, func(t *testing.T) {
				t.Parallel()
				args := append(strings.Fields(command), spec, "--timeout", timeout, "--memory", "1GiB")
				run := exec.CommandContext(t.Context(), binary, args...)
				if _, err := run.StdinPipe(); err != nil { // an input that never ends
					t.Fatal(err)
				}
				output, _ := run.CombinedOutput()
				status := run.ProcessState.ExitCode()
				if status != int(exitInconclusive) || !strings.Contains(string(output), report) {
					t.Errorf("exit %d with\n%s", status, output)
				}
			})
		}
	}
}

func TestATimeoutEndsTheWaitForAPipe(t *testing.T) {
	importer := specFile(t, `import "pipe.mc"`)
	pipe := filepath.Join(filepath.Dir(importer), "pipe.mc")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	spec := specFile(t, endless)
	for _, args := range [][]string{
		{"check", pipe}, {"simulate", pipe}, {"test", pipe}, {"graph", pipe}, {"step", pipe},
		{"replay", pipe, pipe}, {"replay", spec, pipe}, {"step", spec, "--from", pipe},
		{"check", importer},
	} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			run := exec.CommandContext(ctx, binary, append(args, "--timeout", "50ms")...)
			output, _ := run.CombinedOutput()
			status := run.ProcessState.ExitCode()
			if status != int(exitInconclusive) || !strings.Contains(string(output), "time ran out") {
				t.Errorf("exit %d with\n%s", status, output)
			}
		})
	}
}

func TestAStoppedSweepCountsWhatItDoesNotList(t *testing.T) {
	t.Parallel()
	// The first instance never ends. If it starts at all, 999 do not, and 100 of those are listed.
	spec := specFile(t, "param N = 1\n"+endless+"test \"all\" { N = 1..1000 }\n")
	limits := []string{"--timeout", "300ms", "--workers", "1"}
	for want, args := range map[string][]string{
		"not started, and not listed: (899|900) more instances": {"check", spec, "--test", "all"},
		`"unlisted_instances": (899|900)`:                       {"check", spec, "--test", "all", "--format", "json"},
		"(899|900) more checks were not started":                {"test", spec},
	} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			run := exec.CommandContext(t.Context(), binary, append(args, limits...)...)
			output, _ := run.Output()
			status := run.ProcessState.ExitCode()
			if status != int(exitInconclusive) || !regexp.MustCompile(want).Match(output) {
				t.Errorf("exit %d, want %q at the end of\n%s", status, want, output[max(0, len(output)-500):])
			}
		})
	}
}

func TestASweepTooLargeForItsMemoryIsNotListed(t *testing.T) {
	t.Parallel()
	spec := specFile(t, "param N = 1\n"+endless+"test \"all\" { N = 1..99999 }\n")
	for _, args := range [][]string{{"check", spec, "--test", "all"}, {"test", spec}} {
		run := exec.CommandContext(t.Context(), binary, append(args, "--memory", "32MiB")...)
		output, _ := run.Output()
		status := run.ProcessState.ExitCode()
		if status != int(exitInconclusive) || !strings.Contains(string(output), "listing the instances") {
			t.Errorf("%s: exit %d with\n%.500s", args[0], status, output)
		}
	}
}

func TestStepSavesAfterItsOutputHasClosed(t *testing.T) {
	closed, output, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = closed.Close()
	defer func() { _ = output.Close() }()
	saved := filepath.Join(t.TempDir(), "run.txt")
	run := exec.CommandContext(t.Context(), binary, "step", specFile(t, endless))
	run.Stdin = strings.NewReader("1\nstate\n1\ntrace\nsave " + saved + "\n")
	run.Stdout = output
	_ = run.Run()
	if status := run.ProcessState.ExitCode(); status != int(exitBadInput) {
		t.Errorf("exit %d, want the failed write to be reported", status)
	}
	if text := read(t, saved); !strings.Contains(text, "a: 1 → 2") {
		t.Errorf("saved\n%s", text)
	}
}

func TestAMemoryMessageGivesItsCause(t *testing.T) {
	t.Parallel()
	spec := specFile(t, lattice)
	want := func(command *exec.Cmd, phrases ...string) {
		t.Helper()
		got, _ := find(t, command)
		for _, phrase := range phrases {
			if reason := fmt.Sprint(got.Instances[0].Properties[0]["reason"]); !strings.Contains(reason, phrase) {
				t.Errorf("%v: %q lacks %q", command.Args, reason, phrase)
			}
		}
	}
	small := []string{"--memory", "700KiB"}
	want(checkCommand(t, spec, safetyOfLattice, small, []string{"--scratch", "none"}), "no folder", "--scratch DIR")
	homeless := checkCommand(t, spec, safetyOfLattice, small)
	homeless.Env = []string{"HOME=" + spec}
	want(homeless, "not a directory", "--scratch DIR")
	if runtime.GOOS == "linux" {
		// The table takes 64 GiB, and the process may have 16.
		table := specFile(t, `process P[9] {
				var x: 0..15 = any
				action fall { x = 0 }
			}
			stabilizes calm: P[0].x == 0`)
		check := checkCommand(t, table, []string{"--memory", "1TiB", "--engine", "explicit"})
		limited := []string{"-c", `ulimit -v 16777216 && exec "$@"`, "sh"}
		want(exec.Command("sh", append(limited, check.Args...)...), "ulimit -v")
	}
}

func TestCheckpointsOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	const spec = "testdata/checkpoints/relay.mc"
	saved := func(name string) []string {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata/checkpoints", name))); err != nil {
			t.Fatal(err)
		}
		return []string{"--checkpoint", dir}
	}
	for name, flags := range map[string][]string{
		"safety":     {"--only", "one,lazy", "--keep-going"},
		"graph":      {"--only", "passes,idle,rests"},
		"unfinished": {"-p", "N=9", "--only", "one", "--no-reduce"},
	} {
		want, _ := find(t, checkCommand(t, spec, flags))
		if wantFinding(t, checkCommand(t, spec, flags, saved(name)), want) == 0 {
			t.Errorf("%s: nothing was resumed", name)
		}
	}
	// This search is unfinished, and has other representatives and another layout than a new one would have.
	const ledger = "testdata/checkpoints/ledger.mc"
	const orbits = 10_980 // as the first release counts them
	got, resumed := find(t, checkCommand(t, ledger, saved("ledger")))
	if states := got.Instances[0].States; states != orbits || resumed == 0 {
		t.Errorf("ledger: got %d states, %d of them resumed; want %d", states, resumed, orbits)
	}
	restarts := checkCommand(t, spec, []string{"--only", "one", "--faults", "recover=1"}, saved("restarts"))
	wantRefused(t, restarts, "a message may arrive after its receiver restarts")
}
