//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/cmd/internal/report"
	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
)

// runHere runs a command in this process, and returns all that it prints.
func runHere(args ...string) (exitStatus, string) {
	var output bytes.Buffer
	status := run(args, strings.NewReader(""), &output, &output)
	return status, output.String()
}

// savedRun checks a spec, and returns its file and that of its counterexample.
func savedRun(t *testing.T, source string, flags ...string) (spec, trace string) {
	t.Helper()
	spec, trace = filepath.Join(t.TempDir(), "spec.mc"), filepath.Join(t.TempDir(), "run.json")
	write(t, spec, source)
	status, output := runHere(append([]string{"check", spec, "--trace", trace}, flags...)...)
	if status != exitViolated {
		t.Fatalf("status %d:\n%s", status, output)
	}
	return spec, trace
}

// In these traces a crash clears the mail, and sends to a process that is down are discarded.
func TestTracesOfTheFirstReleaseReplay(t *testing.T) {
	const folder = "testdata/stored/traces-1/"
	traces, err := filepath.Glob(folder + "*.json")
	if err != nil || len(traces) == 0 {
		t.Fatal("no stored traces", err)
	}
	// The spec's own lines must not change what a stored assumption means.
	spec := filepath.Join(t.TempDir(), "restart.mc")
	write(t, spec, read(t, folder+"restart.mc")+"network unordered, lossy, duplicating\ntimeouts early\n")
	for _, file := range traces {
		stored, err := readTrace(file)
		if err != nil {
			t.Fatal(err)
		}
		status, output := runHere("replay", spec, file, "--format", "json")
		var replayed struct {
			Runs  bool
			Trace *counterexamples.Trace
		}
		if err := json.Unmarshal([]byte(output), &replayed); err != nil || status != exitViolated || !replayed.Runs {
			t.Fatalf("%s: status %d, %v:\n%s", file, status, err, output)
		}
		stored.Assumptions.Timeouts = "early" // which these traces do not record
		if replayed.Trace.Assumptions != stored.Assumptions {
			t.Errorf("%s: assumes %v, want %v", file, replayed.Trace.Assumptions, stored.Assumptions)
		}
		own := slices.DeleteFunc(replayed.Trace.Steps, func(s counterexamples.Step) bool {
			return s.Moves[0].Kind == system.Misses
		})
		if len(own) != len(stored.Steps) || replayed.Trace.Ending != stored.Ending {
			t.Errorf("%s: %d steps beside the misses, want %d; ending %q",
				file, len(own), len(stored.Steps), replayed.Trace.Ending)
		}
	}
}

const relay = `param Top = 2
message Pass(n: 0..2)
process Source {
    var sent = 0
    action emit(k in 1..2) when sent < 2 { sent += 1; choose n in 0..k; send Pass(n) to Sink }
}
process Sink { var sum = 0; on Pass(n) { sum += n } }
invariant small: Sink.sum <= Top + 1
final done: true
`

func TestADamagedTraceNeverPasses(t *testing.T) {
	spec, file := savedRun(t, relay)
	text := read(t, file)
	damaged := map[string]string{}
	for _, edit := range [][2]string{
		{`"k": 2`, `"k": 1`}, {`"k": 2`, `"k": true`}, {`"value": 2`, `"value": 1`}, {`"emit"`, `"emits"`},
		{`"kind": "receive"`, `"kind": "action"`}, {`"kind": "action"`, `"kind": "crash"`}, {`"Top": 2`, `"Top": 3`},
		{`"name": "small"`, `"name": ""`}, {`"name": "small"`, `"name": "done"`},
		{`"process": "Sink"`, `"process": "Source"`},
		{`"start"`, `"omitted": {"steps": 5, "why": "time ran out"}, "start"`},
	} {
		damaged[edit[1]] = strings.Replace(text, edit[0], edit[1], 1)
		if damaged[edit[1]] == text {
			t.Fatalf("no %s in the trace", edit[0])
		}
	}
	for i := range 4 {
		trace, err := readTrace(file)
		if err != nil {
			t.Fatal(err)
		}
		without := counterexamples.Describe(trace.Processes, trace.Steps[i].Moves)
		trace.Steps = slices.Delete(trace.Steps, i, i+1)
		shorter, err := json.Marshal(trace)
		if err != nil {
			t.Fatal(err)
		}
		damaged[strings.Repeat("-", i)+" without "+without] = string(shorter)
	}
	for damage, text := range damaged {
		write(t, file, text)
		if status, output := runHere("replay", spec, file); status != exitBadInput {
			t.Errorf("%s: status %d:\n%s", damage, status, output)
		}
	}
}

func TestReplayKeepsTheRunsSetting(t *testing.T) {
	spec, file := savedRun(t, relay, "--network", "unordered")
	_, output := runHere("replay", spec, file, "--network", "lossy")
	if !strings.Contains(output, "network unordered,lossy;") {
		t.Errorf("--network lossy does not add to the trace's line:\n%s", output)
	}
	write(t, spec, strings.ReplaceAll(strings.Replace(relay, "Top = 2", "Top = 9", 1), "Top", "Most"))
	for flag, want := range map[string]exitStatus{"--lanes": exitBadInput, "-pMost=2": exitViolated} {
		if status, output := runHere("replay", spec, file, flag); status != want {
			t.Errorf("a renamed parameter, with %s: status %d:\n%s", flag, status, output)
		}
	}
	status, output := runHere("replay", spec, file, "-pMost=2", "--timeout", "1ns", "--format", "json")
	if status != exitInconclusive || !strings.Contains(output, `"stopped": "timeout"`) {
		t.Errorf("out of time: status %d:\n%s", status, output)
	}
}

func TestATraceWithoutTimeoutsLeavesThemToTheSpec(t *testing.T) {
	const source = "var x = 0\naction a when x < 2 { x += 1 }\naction idle { }\ninvariant small: x < 2\n"
	spec, file := savedRun(t, source)
	timed := strings.Replace(source, "action a", "timeout action a", 1)
	for line, want := range map[string]exitStatus{"timeouts early": exitViolated, "timeouts accurate": 0} {
		write(t, spec, timed+line)
		if status, output := runHere("replay", spec, file); status != want {
			t.Errorf("%s: status %d:\n%s", line, status, output)
		}
	}
}

func TestReplayNamesOtherPropertiesThatTheRunViolates(t *testing.T) {
	spec, file := savedRun(t, "var x = 0\naction a { x = (x + 1) % 3 }\ninvariant i: x < 2")
	write(t, spec, "var x = 0\naction a { x = (x + 1) % 3; assert x < 2 }\ninvariant i: x < 3\ninvariant zero: x == 0")
	const want = "warning: at step 1, the run violates another property, zero\n" +
		"warning: at step 2, the run violates another property, assert\nnot violated: "
	if status, output := runHere("replay", spec, file); status != 0 || !strings.Contains(output, want) {
		t.Errorf("status %d:\n%s", status, output)
	}
}

func TestAWitnessPassesOnlyIfItsPropertyHolds(t *testing.T) {
	const source = "var x = 0\naction a { x = (x + 1) % 5 }\nreachable r: x == 3\n"
	spec, file := filepath.Join(t.TempDir(), "spec.mc"), filepath.Join(t.TempDir(), "run.json")
	write(t, spec, source)
	if status, output := runHere("check", spec, "--only", "r", "--trace", file); status != 0 {
		t.Fatalf("status %d:\n%s", status, output)
	}
	for _, c := range []struct {
		old, edit, says string
		want            exitStatus
	}{
		{"", "", "borne out: at step 3", 0},
		{"x + 1", "x + 2", "checked afresh, r holds", 0},
		{"% 5", "% 3", "no reachable state satisfies it", exitViolated},
		{"action a", "action a when x < 1", "no reachable state satisfies it", exitViolated},
	} {
		write(t, spec, strings.Replace(source, c.old, c.edit, 1))
		status, output := runHere("replay", spec, file)
		if status != c.want || !strings.Contains(strings.Join(strings.Fields(output), " "), c.says) {
			t.Errorf("%q: status %d:\n%s", c.edit, status, output)
		}
	}
}

func TestAnOversizedTraceIsRefusedUnread(t *testing.T) {
	file := filepath.Join(t.TempDir(), "huge.json")
	write(t, file, "")
	if err := os.Truncate(file, counterexamples.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	// Reading it would pass this limit, which is another outcome.
	status, output := runHere("replay", "chang-roberts", file, "--memory", "64MiB")
	if status != exitBadInput || !strings.Contains(output, "larger than 1 GiB") {
		t.Errorf("status %d:\n%s", status, output)
	}
}

func TestTracesAreWrittenAlthoughStandardOutputCloses(t *testing.T) {
	spec, saved := savedRun(t, "var n = 0\naction up { n += 1 }\ninvariant small: n < 300")
	for _, args := range [][]string{{"check", spec}, {"replay", spec, saved}} {
		folder := t.TempDir()
		closed, output, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		command := shell(folder, "exec mc "+strings.Join(args, " ")+" --all-steps --trace run.json")
		command.Stdout = output
		if err := errors.Join(closed.Close(), command.Start(), output.Close()); err != nil {
			t.Fatal(err)
		}
		if command.Wait() == nil {
			t.Errorf("%s: a violation has status 0", args[0])
		}
		if trace, err := readTrace(filepath.Join(folder, "run.json")); err != nil || len(trace.Steps) != 300 {
			t.Errorf("%s: %v", args[0], err)
		}
	}
}

func TestWritingALongRunStops(t *testing.T) {
	_, saved := savedRun(t, "var n = 0\naction up { n += 1 }\ninvariant small: n < 300")
	trace, err := readTrace(saved)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancelCause(t.Context())
	never := make(chan struct{})
	defer close(never)
	var output bytes.Buffer
	p := presentation{traces: []*counterexamples.Trace{trace}, print: func(w io.Writer, abridge report.Abridger) error {
		shown := abridge(trace)
		if shown == trace {
			stop(stoppedError("time ran out"))
			<-never
		}
		return counterexamples.WriteText(w, shown, counterexamples.TextOptions{All: true})
	}}
	err = p.writeReport(ctx, &output)
	if err != nil || !strings.Contains(output.String(), "Only the end of the run is shown: time ran out") {
		t.Errorf("got %v:\n%s", err, &output)
	}
	file := filepath.Join(t.TempDir(), "run.svg")
	write(t, file, "as it was")
	err = traceFiles{file}.write(ctx, p.traces, &output)
	left, _ := filepath.Glob(filepath.Join(filepath.Dir(file), "*"))
	if err != nil || read(t, file) != "as it was" || len(left) != 1 ||
		!strings.HasSuffix(output.String(), "not written: time ran out\n") {
		t.Errorf("got %v, the files %v and:\n%s", err, left, &output)
	}
}
