package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pbnjay/memory"
)

// A measure is what a program cost, and what it found. The zero measure stands
// for a program that was not run.
type measure struct {
	seconds float64
	peak    float64 // bytes
	output  []byte
	log     []byte // its standard error

	status int // of its exit

	states, transitions int64
	figures             []string // of mc's costs, as "name = value"
	stateBytes          int64    // as Rumur packs a state

	// The rest of mc's report.
	exactStates *big.Int // states is 0 if this does not fit there
	instances   int
	engine      string
	params      map[string]json.RawMessage
	kinds       map[string]string // of the properties, by name
	steps       int64             // of a simulation
	worstCase   int               // of stabilizes
}

// anyStatus is the exit status to expect of a program that may end in any way.
const anyStatus = -2

// execute runs a program once, and expects an exit status of it.
func (b *bench) execute(dir string, status int, argv ...string) (measure, error) {
	command := exec.CommandContext(b.ctx, argv[0], argv[1:]...)
	var output, complaints bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = dir, &output, &complaints
	forgetPeak()
	began := time.Now()
	err := command.Run()
	seconds := time.Since(began).Seconds()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		return measure{}, err
	}
	got := command.ProcessState.ExitCode()
	if got != status && status != anyStatus {
		return measure{}, fmt.Errorf("%s exited with %d, not %d: %.300s",
			filepath.Base(argv[0]), got, status, cmp.Or(complaints.String(), output.String()))
	}
	peak := peakMemory(command.ProcessState)
	return measure{seconds: seconds, peak: peak, output: output.Bytes(), log: complaints.Bytes(), status: got}, nil
}

// repeat returns the median time of several measures, with the greatest memory.
func (b *bench) repeat(once func() (measure, error)) (measure, error) {
	var runs []measure
	peak, spent := 0.0, 0.0
	// Noise matters little to a long run, and repeating it costs much.
	for len(runs) < b.repeats && spent < patienceSeconds {
		m, err := once()
		if err != nil {
			return measure{}, err
		}
		runs = append(runs, m)
		peak = max(peak, m.peak)
		spent += m.seconds
		if m.status == inconclusive && m.seconds >= 1 {
			break // it took the time that it was given
		}
	}
	slices.SortFunc(runs, func(a, b measure) int { return cmp.Compare(a.seconds, b.seconds) })
	median := runs[len(runs)/2]
	median.peak = peak
	return median, nil
}

func (b *bench) time(status int, argv ...string) (measure, error) {
	return b.repeat(func() (measure, error) { return b.execute(b.work, status, argv...) })
}

func (b *bench) firstLine(argv ...string) (string, error) {
	m, err := b.execute("", 0, argv...)
	line, _, _ := strings.Cut(string(m.output), "\n")
	return strings.TrimSpace(line), err
}

func machine() string {
	processor := runtime.GOARCH
	cpus, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpus); name != nil {
		processor = string(name[1])
	}
	return fmt.Sprintf("%d cores of %s, %.0f GiB", runtime.NumCPU(), processor, float64(memory.TotalMemory())/(1<<30))
}

// patienceSeconds is the time after which a program is not run again.
const patienceSeconds = 8
