//go:build unix

package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/pflag"
)

const (
	sound   = "var n: 0..3 = 0\naction step { n = (n + 1) % 4 }\ninvariant small: n < 4\ntest \"as it is\" { }\n"
	flawed  = "var n: 0..3 = 0\naction step { n = (n + 1) % 4 }\ninvariant small: n < 3\n"
	endless = "var a: int = 0\nvar b: int = 0\naction x { a += 1 }\naction y { b += 1 }\n" +
		"invariant signed: a >= 0 && b >= 0\n"
)

func specFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.mc")
	write(t, path, text)
	return path
}

// verdictIn reads the joint verdict back from a report.
func verdictIn(t *testing.T, format string, output []byte) string {
	t.Helper()
	switch {
	case len(output) == 0:
		return ""
	case format == "json":
		var report struct{ Verdict string }
		if err := json.Unmarshal(output, &report); err != nil {
			t.Fatal(err)
		}
		return report.Verdict
	case format == "csv":
		rows, err := csv.NewReader(bytes.NewReader(output)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return rows[len(rows)-1][slices.Index(rows[0], "verdict")]
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	verdict, _, _ := strings.Cut(lines[len(lines)-1], ":")
	return verdict
}

func TestEveryOutcomeHasItsStatusInEveryFormat(t *testing.T) {
	for _, c := range []struct {
		name, spec string
		flags      []string
		verdict    string
		status     int
	}{
		{"a pass", sound, nil, "holds", 0},
		{"a violation", flawed, nil, "violated", 1},
		{"a deadlock", "var n: 0..1 = 0\naction once when n == 0 { n = 1 }\n", nil, "violated", 1},
		{
			"an error in the first state",
			"var n: 0..1 = 0\naction idle { }\ninvariant odd: 1 / n == 1\n",
			[]string{"--only", "odd"}, "violated", 1,
		},
		{
			"a bug past any usual depth limit",
			"var n: 0..20000 = 0\naction up { n = min(n + 1, 20000) }\ninvariant low: n <= 10001\n",
			nil, "violated", 1,
		},
		{
			"a violation outranks a limit",
			"var n: int = 1\naction double { n = n * 2 }\ninvariant low: n < 3\n",
			[]string{"--keep-going"}, "violated", 1,
		},
		{"junk before a false invariant", sound + "?? junk\ninvariant never: false\n", nil, "", 2},
		{"no start state", sound + "init { require false }\n", nil, "", 2},
		{"time runs out", endless, []string{"--timeout", "50ms"}, "inconclusive", 3},
		{
			"time runs out at once",
			"param N = 1\n" + sound,
			[]string{"--timeout", "1ns", "-p", "N=1..3"}, "inconclusive", 3,
		},
		{
			"memory runs out",
			endless + "temporal ends: terminates\n",
			[]string{"--only", "ends", "--memory", "4MiB"}, "inconclusive", 3,
		},
		{"a value outgrows 64 bits", "var n: int = 1\naction double { n = n * 2 }\n", nil, "inconclusive", 3},
	} {
		for _, format := range []string{"text", "json", "csv"} {
			t.Run(c.name+"/"+format, func(t *testing.T) {
				t.Parallel()
				args := append([]string{"check", specFile(t, c.spec), "--format", format}, c.flags...)
				command := exec.Command(binary, args...)
				var stderr bytes.Buffer
				command.Stderr = &stderr
				output, _ := command.Output()
				status, verdict := command.ProcessState.ExitCode(), verdictIn(t, format, output)
				if status != c.status || verdict != c.verdict {
					t.Errorf("%q and exit %d, want %q and exit %d\n%s%s",
						verdict, status, c.verdict, c.status, output, &stderr)
				}
				if strings.Contains(stderr.String(), "goroutine ") {
					t.Errorf("a panic:\n%s", &stderr)
				}
			})
		}
	}
}

func TestASignalEndsACheckAsInconclusive(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		// The program reads its spec only once it handles signals, so the write to
		// the pipe says when to send one.
		pipe := filepath.Join(t.TempDir(), "spec.mc")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		command := exec.CommandContext(t.Context(), binary, "check", pipe, "--format", "json")
		var output bytes.Buffer
		command.Stdout = &output
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		write(t, pipe, endless)
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = command.Wait()
		status := command.ProcessState.ExitCode()
		if status != 3 || verdictIn(t, "json", output.Bytes()) != "inconclusive" ||
			!strings.Contains(output.String(), `"stopped": "interrupt"`) {
			t.Errorf("%v: exit %d with\n%s", signal, status, &output)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsNeverSuccess(t *testing.T) {
	spec := specFile(t, sound)
	for _, args := range [][]string{
		{"check", spec}, {"check", spec, "--format", "json"}, {"check", spec, "--format", "csv"}, {"test", spec},
		{"graph", spec}, {"step", spec}, {"simulate", spec, "--runs", "1"},
		{"list"}, {"show", "two-phase"}, {"version"}, {"--version"}, {"help"}, {"check", "--help"},
		{"completion", "bash"},
	} {
		var stderr bytes.Buffer
		status := run(args, strings.NewReader(""), fullDisk{}, &stderr)
		if status != exitBadInput || strings.Count(stderr.String(), errFull.Error()) != 1 {
			t.Errorf("mc %v: exit %d with %q", args, status, &stderr)
		}
	}
}

func TestAFileThatCannotBeWrittenIsNeverSuccess(t *testing.T) {
	// The folder passes the test before the run, but the property's file is taken.
	spec := specFile(t, sound+"reachable top: n == 3\n")
	folder := filepath.Dir(spec)
	write(t, filepath.Join(folder, "top.json", "kept"), "")
	var stdout, stderr bytes.Buffer
	status := run([]string{"check", spec, "--trace", filepath.Join(folder, "{property}.json")}, nil, &stdout, &stderr)
	if status != exitBadInput || !strings.Contains(stderr.String(), "top.json") ||
		verdictIn(t, "text", stdout.Bytes()) != "holds" {
		t.Errorf("exit %d with\n%s%s", status, &stdout, &stderr)
	}
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	manual := read(t, "../../docs/cli.md") + read(t, "../../docs/large-runs.md")
	for _, command := range new(app).rootCommand().Commands() {
		if !strings.Contains(manual, "`mc "+command.Name()) {
			t.Errorf("the manual lacks mc %s", command.Name())
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile(`--` + flag.Name + `[^\w-]`).MatchString(manual) {
				t.Errorf("the manual lacks mc %s --%s", command.Name(), flag.Name)
			}
		})
	}
}
