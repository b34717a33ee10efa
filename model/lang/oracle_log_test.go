package lang_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/lang/internal/oracle/specgen"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/specs"
)

// A logTrial writes logs of one system, changes them, and validates them.
type logTrial struct {
	*testing.T
	sys    system.System
	random *rand.Rand
}

func newLogTrial(t *testing.T, spec *lang.Spec, setting lang.Setting, seed uint64) logTrial {
	instances, err := spec.Instances(setting)
	if err != nil {
		t.Fatal(err)
	}
	sys, err := instances[0].System(t.Context())
	if err != nil {
		t.Skip(err)
	}
	return logTrial{t, sys, rand.New(rand.NewPCG(seed, 1))}
}

func parsed(t *testing.T, text string) *lang.Spec {
	spec, err := lang.Parse("random.mc", text)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func (l logTrial) write(steps int) (lines []logLine) {
	var text bytes.Buffer
	_, err := properties.WriteLog(l.Context(), l.sys, &text, l.random.Uint64(), steps)
	if _, refused := errors.AsType[lang.Errors](err); refused || errors.Is(err, properties.ErrNoRunToLog) {
		l.Skip(err)
	}
	decoder := json.NewDecoder(&text)
	decoder.UseNumber()
	for err == nil && decoder.More() {
		lines = append(lines, logLine{})
		err = decoder.Decode(&lines[len(lines)-1])
	}
	if err != nil {
		l.Fatal(err)
	}
	return lines
}

func (l logTrial) validate(logs [][]logLine, hidden string) (*properties.Validation, string) {
	var options properties.ValidateOptions
	if hidden != "" {
		options.Hidden = []string{hidden}
	}
	var texts []properties.Log
	shown := "hidden: " + hidden
	for i, lines := range logs {
		var text bytes.Buffer
		for _, line := range lines {
			if err := json.NewEncoder(&text).Encode(line); err != nil {
				l.Fatal(err)
			}
		}
		texts, shown = append(texts, properties.Log{Name: fmt.Sprint(i), Reader: &text}), shown+"\nlog:\n"+text.String()
	}
	ctx, cancel := context.WithTimeout(l.Context(), time.Minute)
	defer cancel()
	v, err := properties.Validate(ctx, l.sys, texts, options)
	if err != nil {
		l.Fatalf("%v\n%s", err, shown)
	}
	return v, shown
}

func (l logTrial) wantAccepted(logs [][]logLine, hidden string) {
	if v, shown := l.validate(logs, hidden); v.Verdict != properties.Holds {
		l.Errorf("%v: %s\n%s", v.Verdict, v.Reason, shown)
	}
}

// wantAsNaive reports whether the logs are rejected.
func (l logTrial) wantAsNaive(logs [][]logLine, hidden string) bool {
	longest, err := longestExplanation(l.Context(), l.sys, logs, hidden)
	if errors.Is(err, errLogTooHard) {
		return false
	} else if err != nil {
		l.Fatal(err)
	}
	want := properties.Violated
	if longest == len(slices.Concat(logs...)) {
		want = properties.Holds
	}
	v, shown := l.validate(logs, hidden)
	if v.Verdict != want || v.Events != int64(longest) {
		l.Errorf("%v after %d events (%s), want %v after %d\n%s", v.Verdict, v.Events, v.Reason, want, longest, shown)
	}
	if v.Verdict != properties.Violated {
		return false
	}
	replayed, err := properties.Replay(l.Context(), l.sys, v.Trace)
	// Replay also meets the errors in properties that play no part in validation.
	if err != nil || !replayed.Inconclusive && (!replayed.Runs || v.Trace.Violates() && !replayed.Violates) {
		l.Errorf("the run of the rejection does not replay: %v, %+v\n%s", err, replayed, shown)
	}
	return true
}

// thinned leaves out each field and entry with some chance.
func (l logTrial) thinned(lines []logLine, chance float64) (thin []logLine) {
	drop := func(string, any) bool { return l.random.Float64() < chance }
	for _, line := range lines {
		line.Arguments, line.State = maps.Clone(line.Arguments), maps.Clone(line.State)
		for _, entries := range []map[string]any{line.Arguments, line.State} {
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				if drop(name, nil) {
					delete(entries, name)
				}
			}
		}
		for _, field := range []*string{&line.Process, &line.Action} {
			if drop("", nil) {
				*field = ""
			}
		}
		thin = append(thin, line)
	}
	return thin
}

// changed changes a value, or loses, repeats or moves a line.
func (l logTrial) changed(lines []logLine) []logLine {
	lines = l.thinned(lines, 0)
	i, j := l.random.IntN(len(lines)), l.random.IntN(len(lines))
	switch l.random.IntN(6) {
	case 0:
		return slices.Delete(lines, i, i+1)
	case 1:
		return slices.Insert(lines, i, lines[j])
	case 2:
		lines[i], lines[j] = lines[j], lines[i]
		return lines
	}
	for _, line := range slices.Concat(lines[i:], lines[:i]) {
		entries := line.State
		if len(line.Arguments) > 0 && j%2 == 0 {
			entries = line.Arguments
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			switch value := entries[name].(type) {
			case bool:
				entries[name] = !value
				return lines
			case json.Number:
				n, _ := value.Int64()
				entries[name] = json.Number(fmt.Sprint(n ^ 1))
				return lines
			}
		}
	}
	return lines
}

// byProcess gives each process a log with its own variables, and leaves out the lines of one action.
func byProcess(lines []logLine, hidden string) (logs [][]logLine) {
	var processes []string
	for _, line := range without(lines, hidden) {
		if !slices.Contains(processes, line.Process) {
			processes, logs = append(processes, line.Process), append(logs, nil)
		}
		line.State = maps.Clone(line.State)
		maps.DeleteFunc(line.State, func(name string, _ any) bool { return strings.Contains(name, ".") })
		i := slices.Index(processes, line.Process)
		logs[i] = append(logs[i], line)
	}
	return logs
}

func without(lines []logLine, action string) []logLine {
	return slices.DeleteFunc(slices.Clone(lines), func(line logLine) bool { return line.Action == action })
}

func (l logTrial) someAction(lines []logLine) string {
	if action := lines[l.random.IntN(len(lines))].Action; action != "miss" {
		return action
	}
	return ""
}

func TestLogsOfRandomSpecsAreJudgedAsANaiveSearchJudgesThem(t *testing.T) {
	rejected := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/10; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := specgen.Generate(seed, specgen.Mixed(seed))
			l := newLogTrial(t, parsed(t, text), lang.Setting{}, seed)
			lines := l.write(8)
			l.wantAccepted([][]logLine{l.thinned(lines, l.random.Float64())}, "")
			if len(lines) == 0 {
				return
			}
			hidden := l.someAction(lines)
			l.wantAccepted(byProcess(lines, hidden), hidden)
			for _, wasRejected := range []bool{
				l.wantAsNaive([][]logLine{l.thinned(l.changed(lines), 0.2)}, ""),
				l.wantAsNaive([][]logLine{l.changed(lines)}, hidden),
				l.wantAsNaive(byProcess(l.changed(lines), ""), ""),
			} {
				rejected += int(system.BoolValue(wasRejected).Int)
			}
			if t.Failed() {
				t.Log(text)
			}
		})
	}
	if *seeds >= 100 && rejected < 3 {
		t.Errorf("only %d logs were rejected", rejected)
	}
}

// exchange has private moves, for which interleavings are skipped, and features that must switch that off.
const exchange = `
param limit = 9
message Ping(n: 0..2)
message Pong
process Node[3] {
    var n: 0..2 = 0
    var waiting = false
    optional action ping(q in neighbors(self)) when !waiting { waiting = true; send Ping(n) to q }
    optional action count { n = (n + 1) % 3 }
    on Ping(m) from q { n = m; send Pong to q }
    on Pong { waiting = false }
    TIMEOUT
}
invariant few: sum(p in Node: p.n) <= limit
`

func TestSkippingInterleavingsChangesNoVerdict(t *testing.T) {
	extras := []string{
		"", "timeout action retry when waiting { waiting = false }", "action copy(q in Node) when q.n > n { n = q.n }",
	}
	networks := []string{"fifo", "unordered", "unordered,lossy", "fifo,duplicating", "unordered,duplicating"}
	for seed := *firstSeed; seed < *firstSeed+*seeds/20; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			spec := parsed(t, strings.Replace(exchange, "TIMEOUT", extras[seed%3], 1))
			setting := lang.Setting{Network: networks[seed%5], Params: []string{fmt.Sprint("limit=", 2+seed%2*7)}}
			l := newLogTrial(t, spec, setting, seed)
			lines := l.write(12)
			for _, line := range lines {
				if l.random.IntN(2) == 0 {
					delete(line.Arguments, "from")
				}
			}
			l.wantAccepted(byProcess(lines, ""), "")
			l.wantAsNaive(byProcess(l.changed(lines), ""), "")
			l.wantAsNaive(byProcess(l.changed(lines), "count"), "count")
		})
	}
}

func TestLogsOfTheCatalogueAreAccepted(t *testing.T) {
	for i, entry := range specs.All() {
		if i%8 != 0 && !*wholeCatalogue {
			continue
		}
		t.Run(entry.Name, func(t *testing.T) {
			spec, err := lang.LoadFS(specs.FS, entry.Path)
			if err != nil {
				t.Fatal(err)
			}
			l := newLogTrial(t, spec, lang.Setting{}, *firstSeed)
			if l.sys.Info().Assumptions.LockStep() {
				t.Skip("a log cannot describe a synchronous network")
			}
			lines := l.write(60)
			l.wantAccepted([][]logLine{l.thinned(lines, l.random.Float64())}, "")
			if *wholeCatalogue {
				l.wantAccepted([][]logLine{lines}, "")
				l.wantAccepted(byProcess(lines, ""), "")
			}
		})
	}
}

// A rejection's run has values of every type, and messages and faults, so its ITF file tests the reader.
func TestTheITFFileOfARandomRunIsAccepted(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds/20; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := specgen.Generate(seed, specgen.Mixed(seed))
			l := newLogTrial(t, parsed(t, text), lang.Setting{}, seed)
			lines := l.write(8)
			if len(lines) == 0 {
				return
			}
			v, _ := l.validate([][]logLine{append(lines, lines...)}, "")
			if v.Trace == nil || v.Trace.Violates() {
				return
			}
			var file bytes.Buffer
			render, err := counterexamples.RendererFor("run.itf.json")
			if err := errors.Join(err, render(&file, v.Trace)); err != nil {
				t.Fatal(err)
			}
			logs := []properties.Log{{Name: "run.itf.json", Reader: bytes.NewReader(file.Bytes())}}
			again, err := properties.Validate(t.Context(), l.sys, logs, properties.ValidateOptions{})
			if err != nil || again.Verdict != properties.Holds || again.Events != int64(len(v.Trace.Steps)+1) {
				t.Errorf("%v, %+v\n%s\n%s", err, again, text, &file)
			}
		})
	}
}
