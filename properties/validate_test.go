package properties_test

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

func loggedSystem(t testing.TB, text string) system.System {
	t.Helper()
	spec, err := lang.Parse("spec.mc", text)
	if err != nil {
		t.Fatal(err)
	}
	instances, err := spec.Instances(lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	sys, err := instances[0].System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return sys
}

// validated names the logs a, b and so on. They cannot seek, as pipes cannot.
func validated(
	t testing.TB,
	sys system.System,
	options properties.ValidateOptions,
	texts ...string,
) *properties.Validation {
	t.Helper()
	var logs []properties.Log
	for i, text := range texts {
		logs = append(
			logs,
			properties.Log{Name: string(rune('a' + i)), Reader: iotest.HalfReader(strings.NewReader(text))},
		)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	v, err := properties.Validate(ctx, sys, logs, options)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// lines formats a line for each number from 1 to n.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i+1)) + "\n")
	}
	return text.String()
}

const counter = `
var n = 0
var shown = 0
action up { n += 1 }
action show { shown = n }
`

// The first number that B gets tells whether A crashed before it could send.
const (
	pinger = `
faults recover=1
message Ping(k: int)
process A { durable var c = 0; action s { c += 1; send Ping(c) to B } }
process B { on Ping {} }
`
	crashLine   = `{"process":"A","action":"crash"}` + "\n"
	recoverLine = `{"process":"A","action":"recover"}` + "\n"
	sendLine    = `{"action":"s"}` + "\n"
	secondPing  = `{"action":"Ping","arguments":{"k":2}}`
)

func TestCornersOfValidation(t *testing.T) {
	const holds, violated, open = properties.Holds, properties.Violated, properties.Inconclusive
	for _, c := range []struct {
		name, spec, hidden, log string
		verdict                 properties.Verdict
		reason                  string
	}{
		{"an empty log", counter, "", "", holds, ""},
		{"no safe start", counter + "invariant i: n > 0", "", "", violated, "no start state is within"},
		{
			"a start that fails", "var n: 0..1 = 0\ninit { n = 2 }\naction a {}", "", "{}", violated,
			"no start state is within",
		},
		{"an empty event is a move", "var n = 0\naction a when n < 2 { n += 1 }", "", "{}\n{}\n{}", violated, "a:3:"},
		{
			"a remark is no move", counter, "", `{"msg":"hi"}` + "\n" + `{"action":"show","state":{"n":1}}`, violated,
			"a:2:",
		},
		{"bounds do not apply", counter + "bound b: n < 3", "", lines(9, `{"state":{"n":#}}`), holds, ""},
		{
			"an endless closure", counter, "up", `{"state":{"shown":5000}}` + "\n" + `{"state":{"shown":5001}}`, holds,
			"",
		},
		{"an endless closure and no run", counter, "up", `{"state":{"shown":-1}}`, open, "memory ran out"},
		{
			"a wrong guess before an endless closure",
			counter + "var way = 0\naction pick when way == 0 { choose w in 1..9; way = w }", "up",
			`{"action":"pick"}` + "\n" + lines(3, `{"action":"show"}`) + `{"state":{"way":5,"shown":3}}`, holds, "",
		},
		{
			"a limit", "var n = 1\naction double { n = n * 2 }", "", lines(70, `{"action":"double"}`),
			open, "not every run could be followed",
		},
		{
			"a limit on a move that is not logged",
			"var n = 4611686018427387904\naction double { n = n * 4 }\naction a {}",
			"", `{"action":"a","state":{"n":1}}`, violated, "a:1:",
		},
		{
			"an invariant", counter + "invariant small: n < 2", "", lines(3, `{"action":"up"}`), violated,
			"a:2: the only runs that explain it violate the invariant small",
		},
		{
			"an invariant that a hidden move breaks", counter + "invariant small: n < 2", "up", `{"state":{"shown":4}}`,
			violated, "invariant small",
		},
		{
			"an invariant with old", counter + "invariant same: shown == old(shown)", "",
			"{}\n" + `{"state":{"shown":1}}`, violated, "a:2: the only runs that explain it violate the invariant same",
		},
		{
			"an assertion", "var n = 0\naction a { n += 1; assert few: n < 2 }", "", "{}\n{}", violated,
			"a:2: the only runs that explain it violate the assert few",
		},
		{
			"a run-time error", "var n: 0..1 = 0\naction a { n += 1 }", "", "{}\n{}", violated,
			"a:2: the only runs that could explain it go wrong",
		},
		{"an error in a guard", "var n = 0\naction a when 1 / n > 0 {}", "", "{}", violated, "by zero"},
		{"an error in another move", "var n = 0\naction a { n = 1 / n }\naction b {}", "", "{}", holds, ""},
		{
			"an error in an invariant", counter + "invariant i: 1 / (1 - n) > 0", "", `{"action":"up"}`, violated,
			"by zero",
		},
		{
			"a late start", "var a: [16]bool = any\naction x {}", "",
			`{"state":{"a":[` + strings.Repeat("true,", 15) + "true]}}", holds, "",
		},
		{
			"no start fits", "var a: [12]bool = any\nvar n = 0\naction x {}", "", `{"action":"init","state":{"n":1}}`,
			violated, "at the start it can only be 0",
		},
		{
			"only a late start has the move", "var a: 0..2000 = any\naction x when a == 2000 { a = 0 }\naction y {}",
			"", `{"action":"x","state":{"a":1}}`, violated, "after x it can only be 0",
		},
		{
			"a late start comes nearest", "var a: 0..2000 = any\nvar n = 0\naction x {}", "",
			`{"action":"init","state":{"a":2000,"n":1}}`, violated, "the log has n = 1",
		},
		{
			"only a late state of many has the move",
			"var a = 0\naction up when a < 17000 { a += 1 }\naction x when a == 17000 {}", "up",
			`{"action":"x","state":{"a":1}}`, violated, "after x it can only be 17000",
		},
		{
			"the error is that of the logged arguments", "var n: 0..3 = 0\naction a(k in 0..2) { n = 8 / k }", "",
			`{"action":"a","arguments":{"k":2}}`, violated, "but got 4",
		},
		{
			"the error is that of the logged message",
			"network unordered\nmessage M(k: int)\n" +
				"process P { var n: 0..3 = 0; init { send M(0) to P; send M(2) to P }; on M(k) { n = 8 / k } }",
			"", `{"action":"M","arguments":{"k":2}}`, violated, "but got 4",
		},
		{
			"a long value", "var q: seq[int] = []\naction a {}", "",
			`{"state":{"q":[` + strings.Repeat("1,", 5000) + `1]}}`, violated, "…, but after",
		},
		{
			"true epochs", "var e: epoch = 10\naction a { e += 1 }", "",
			`{"state":{"e":11}}` + "\n" + `{"state":{"e":12}}`, holds, "",
		},
		{
			"a shifted epoch", "var e: epoch = 10\naction a { e += 1 }", "", `{"state":{"e":0}}`, violated,
			"can only be 11",
		},
		{
			"an unknown string", "var s = \"a\"\naction x { s = \"b\" }", "", `{"state":{"s":"c"}}`, violated,
			`can only be "b"`,
		},
		{"a growing sequence", "var q: seq[int] = []\naction a { q += [len(q)] }", "", lines(70, "{}"), holds, ""},
		{
			"a missed message is not received",
			"faults recover=1\nmessage M\nprocess P { init { send M to P }\non M when false {} }", "", `{"action":"M"}`,
			violated, "a:1:",
		},
		{
			"a crash in a move is logged", pinger, "",
			sendLine + crashLine + recoverLine + sendLine + secondPing, holds, "",
		},
		{"a crash in a hidden move is logged", pinger, "s", crashLine + secondPing, holds, ""},
		{
			"a crash in init is logged",
			strings.Replace(pinger, "action s", "init { c = 1; send Ping(1) to B }; action s", 1),
			"", crashLine + sendLine + secondPing, holds, "",
		},
		{"a crash is logged once", pinger, "", sendLine + crashLine + crashLine, violated, "a:3:"},
		{"a crash is logged before the restart", pinger, "", sendLine + recoverLine + crashLine, violated, "a:3:"},
		{
			"each mover has a line", "daemon synchronous\nprocess P[2] { var n = 0\naction a { n += 1 } }", "",
			lines(2, `{"process":"P[0]"}`), violated, "a:2: a move by P[0] is not part of the step",
		},
		{
			"the log ends inside a step", "daemon synchronous\nprocess P[30] { var n = 0\naction a { n += 1 } }", "",
			lines(45, "{}"), holds, "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := properties.ValidateOptions{Hidden: strings.Fields(c.hidden), Memory: 16 << 20}
			v := validated(t, loggedSystem(t, c.spec), options, c.log)
			if v.Verdict != c.verdict || !strings.Contains(v.Reason, c.reason) {
				t.Errorf("%v: %s", v.Verdict, v.Reason)
			}
			if (v.Trace != nil) != (v.Verdict == violated) {
				t.Errorf("the trace is %v", v.Trace)
			}
		})
	}
}

// An endless log of rising numbers measures the live heap as it is read.
type endlessLog struct {
	events, read int
	pending      []byte
	heap         []uint64
}

func (l *endlessLog) Read(p []byte) (int, error) {
	for len(l.pending) < len(p) && l.read < l.events {
		l.read++
		l.pending = fmt.Appendf(l.pending, `{"action":"up","state":{"n":%d}}`+"\n", l.read)
		if l.read%(l.events/4) == 0 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			l.heap = append(l.heap, stats.HeapAlloc)
		}
	}
	if len(l.pending) == 0 {
		return 0, io.EOF
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

func TestALongLogTakesNoMoreMemoryAndItsRejectionKeepsItsEnd(t *testing.T) {
	log := &endlessLog{events: 100_000}
	logs := []properties.Log{{Name: "a", Reader: io.MultiReader(log, strings.NewReader(`{"state":{"n":0}}`))}}
	v, err := properties.Validate(t.Context(), loggedSystem(t, counter), logs, properties.ValidateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if v.Verdict != properties.Violated || v.Trace.Omitted.Steps+len(v.Trace.Steps) != log.events {
		t.Errorf("%v: %s, after %d and %d steps", v.Verdict, v.Reason, v.Trace.Omitted.Steps, len(v.Trace.Steps))
	}
	// Keeping as little as a node for each event would take 100 bytes.
	if grown := int64(log.heap[3] - log.heap[0]); grown > 50*int64(log.events) {
		t.Errorf("the heap grew: %v", log.heap)
	}
}

func TestAWholeTraceIsKeptOnRequest(t *testing.T) {
	log := lines(9000, `{"state":{"n":#}}`) + `{"state":{"n":0}}`
	v := validated(t, loggedSystem(t, counter), properties.ValidateOptions{WholeTrace: true, Memory: 1 << 30}, log)
	if v.Trace.Omitted.Steps != 0 || len(v.Trace.Steps) != 9000 {
		t.Errorf("it has %d steps after %d", len(v.Trace.Steps), v.Trace.Omitted.Steps)
	}
}

func TestLogsOfManyProcessesAreNotInterleavedInEveryWay(t *testing.T) {
	sys := loggedSystem(t, `
message Beat(n: int)
process Node[8] on ring {
    var n = 0
    var heard = 0
    action beat { n += 1; send Beat(n) to next(self) }
    on Beat(m) { heard = m }
}`)
	var logs []string
	for node := range 8 {
		event := fmt.Sprintf(`{"process":"Node[%d]","action":`, node)
		logs = append(logs, lines(200, event+`"beat"}`+"\n"+event+`"Beat","state":{"heard":#}}`))
	}
	if v := validated(
		t,
		sys,
		properties.ValidateOptions{},
		logs...); v.Verdict != properties.Holds ||
		v.States > 2*v.Events {
		t.Errorf("%v after %d states: %s", v.Verdict, v.States, v.Reason)
	}
	logs[2] = strings.Replace(logs[2], `"heard":150`, `"heard":7`, 1)
	v := validated(t, sys, properties.ValidateOptions{}, logs...)
	if !strings.HasPrefix(v.Reason, "c:300: ") || v.States > 2*v.Events {
		t.Errorf("%v after %d states: %s", v.Verdict, v.States, v.Reason)
	}
}

func TestASenderThatGoesOnDoesNotHideARejection(t *testing.T) {
	sys := loggedSystem(
		t,
		"message M\nprocess A { action a { send M to B } }\nprocess B { var n = 0\non M { n += 1 } }",
	)
	received := strings.Replace(lines(3000, `{"process":"B","state":{"n":#}}`), ":9}", ":0}", 1)
	v := validated(t, sys, properties.ValidateOptions{}, lines(3000, `{"process":"A"}`), received)
	if !strings.HasPrefix(v.Reason, "b:9: ") {
		t.Errorf("%v: %s", v.Verdict, v.Reason)
	}
}

func TestOnlySomeInterleavingsKeepAnInvariant(t *testing.T) {
	sys := loggedSystem(t, `
process P[2] {
    var inside = false
    action flip { inside = !inside }
}
invariant one: !(P[0].inside && P[1].inside)`)
	v := validated(t, sys, properties.ValidateOptions{}, lines(3, `{"process":"P[0]"}`), lines(4, `{"process":"P[1]"}`))
	if v.Verdict != properties.Holds {
		t.Errorf("%v: %s", v.Verdict, v.Reason)
	}
}

func TestValidationStopsWhileItWaitsForALine(t *testing.T) {
	sys := loggedSystem(t, counter)
	reader, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(writer, "{}\n{}\n{")
		cancel()
	}()
	v, err := properties.Validate(
		ctx,
		sys,
		[]properties.Log{{Name: "pipe", Reader: reader}},
		properties.ValidateOptions{},
	)
	if err != nil || v.Verdict != properties.Inconclusive || v.Stopped != properties.Interrupted {
		t.Errorf("%+v, %v", v, err)
	}
}

func BenchmarkValidate(b *testing.B) {
	sys := loggedSystem(b, counter)
	logs := []properties.Log{{Name: "a", Reader: strings.NewReader(lines(b.N, `{"action":"up","state":{"n":#}}`))}}
	b.ResetTimer()
	if _, err := properties.Validate(b.Context(), sys, logs, properties.ValidateOptions{}); err != nil {
		b.Fatal(err)
	}
}

func TestARejectionReplaysPastTheBounds(t *testing.T) {
	sys := loggedSystem(t, counter+"bound few: n < 2\ninvariant small: n < 4")
	trace := validated(t, sys, properties.ValidateOptions{}, lines(4, `{"action":"up"}`)).Trace
	for range 2 { // the run that a replay gives must replay too
		replayed, err := properties.Replay(t.Context(), sys, trace)
		if err != nil || !replayed.Violates || replayed.Step != 4 {
			t.Fatalf("got %+v, %v", replayed, err)
		}
		trace = replayed.Trace
	}
}

func TestEmptyLogsAreNamed(t *testing.T) {
	v := validated(t, loggedSystem(t, counter), properties.ValidateOptions{}, "", `{"action":"up"}`, "\r\n\n")
	if v.Verdict != properties.Holds || strings.Join(v.EmptyLogs, " ") != "a c" {
		t.Errorf("%+v, want it accepted with a and c empty", v)
	}
}
