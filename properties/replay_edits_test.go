package properties_test

import (
	"context"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

const retrier = `var done = false
action retry when !done { }
temporal p: eventually done
`

const requester = `message Req(id: int)
message Log
process C { var id = 1; var s = false; action go when !s { s = true; send Req(id) to S } }
process S { var n = 0; on Req { n += 1 }; on Log { } }
invariant p: S.n < 1
final over: true
`

const ticker = `message T(at: epoch)
process A { var c: epoch = 0; var n = 0; action go when n < 2 { n += 1; c += 1; send T(c) to B } }
process B { var c: epoch = 0; var k = 0; on T(at) { c = at; k += 1 } }
invariant p: B.k < 2
final over: true
`

const overwriter = `var x: 0..2 = 2
init { assert p: x < 2; x = 0 }
action t { }
`

const peeker = `faults byzantine=1
process P[2] { var f = false; var g = false; action a { g = P[1 - self].f } }
invariant p: forall q in P: !q.g
`

// After these edits the run is not as it was recorded, yet nothing rules its like out. So a
// replay must agree with a full check.
func TestReplayAgreesWithACheckAfterEditsThatLeaveDoubt(t *testing.T) {
	const logger = "var y = false\naction log when !y { y = true }\nvar x"
	retries := func(limit string) []string {
		return []string{"action retry when !done { }", "var n = 0\naction retry when n < " + limit + " { n += 1 }"}
	}
	for _, c := range []struct {
		name, spec string
		edits      []string
		violated   bool
		followed   bool // the run itself gives the verdict
	}{
		{name: "an overwritten input", spec: overwriter, edits: []string{"= 2", "= any"},
			violated: true, followed: true},
		{name: "an input that was always free", spec: strings.Replace(overwriter, "= 2", "= any", 1),
			edits: []string{"action t", "var y = 0\naction t"}, violated: true, followed: true},
		{name: "a mended init", spec: overwriter, edits: []string{"= 2", "= any", "x < 2", "x < 3"}, followed: true},
		{name: "no retry", spec: retrier, edits: retries("0"), violated: true},
		{name: "one retry", spec: retrier, edits: retries("1"), violated: true},
		{name: "three retries", spec: retrier, edits: retries("3"), violated: true},
		{name: "63 retries", spec: retrier, edits: retries("63"), violated: true},
		{name: "64 retries", spec: retrier, edits: retries("64"), violated: true},
		{name: "retries and then success", spec: retrier,
			edits: append(retries("3"), "temporal", "action win when n == 3 { done = true }\ntemporal")},
		{name: "retries and then another loop", spec: retrier, violated: true,
			edits: append(retries("3"), "temporal", "action wait when n == 3 { }\ntemporal")},
		{name: "the run ends earlier", spec: climber + "temporal p: eventually x > 3", violated: true,
			edits: []string{"x < 3", "x < 1"}},
		{name: "no run ends", spec: climber + "final p: x == 0", violated: true,
			edits: []string{"final", "action heartbeat { }\nfinal"}},
		{name: "a deadlock is put off", spec: climber, edits: []string{"var x", logger}, violated: true},
		{name: "a timeout is put off", violated: true, edits: []string{"var x", logger},
			spec: "var x = 0\ntimeout action a { x = 1 }\ninvariant p: x == 0"},
		{name: "a field has another value", spec: requester, violated: true, followed: true,
			edits: []string{"id = 1", "id = 0"}},
		{name: "another value repairs it", spec: strings.Replace(requester, "Req { n += 1", "Req(id) { n += id", 1),
			edits: []string{"id = 1", "id = 0"}},
		{name: "epochs start at 1", spec: ticker, violated: true, followed: true,
			edits: []string{"epoch = 0", "epoch = 1"}},
		{name: "another message comes first", spec: requester, violated: true,
			edits: []string{"send Req", "send Log to S; send Req"}},
		{name: "one with other contents waits behind it", spec: requester, violated: true,
			edits: []string{"send Req(id)", "send Log to S; send Req(7)"}},
		{name: "a later move sends the message", spec: requester, violated: true,
			edits: []string{"send Req(id) to S }", "}; action post when s && id == 1 { id = 2; send Req(1) to S }"}},
		{name: "a handler's guard repairs it", spec: requester, edits: []string{"on Req", "on Req when n < 0"}},
		{name: "an argument has other values", violated: true, edits: []string{"1..2", "3..4"},
			spec: "var x = 0\naction a(k in 1..2) { x = k }\ninvariant p: x == 0"},
		{name: "a choice has other values", violated: true, edits: []string{"1..2", "3..4"},
			spec: "var x = 0\naction a { choose k in 1..2; x = k }\ninvariant p: x == 0"},
		{name: "a choice in init has other values", violated: true, edits: []string{"1..2", "3..4"},
			spec: "var x = 0\ninit { choose k in 1..2; x = k }\naction a { }\ninvariant p: x == 0"},
		{name: "a new variable can be tampered with", spec: peeker, violated: true,
			edits: []string{"var g", "var k = false; var g", "].f", "].k"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			name := "p"
			if c.spec == climber {
				name = "deadlock"
			}
			only := properties.Options{Only: []string{name}}
			trace := check(t, compile(t, c.spec, lang.Setting{}), only).Result(name).Trace
			edited := compile(t, strings.NewReplacer(c.edits...).Replace(c.spec), lang.Setting{})
			if verdict := check(t, edited, only).Result(name).Verdict; (verdict == properties.Violated) != c.violated {
				t.Fatalf("a full check gives %v", verdict)
			}
			got := replay(t, edited, stored(t, trace))
			if got.Violates != c.violated || got.Inconclusive || got.Afresh == c.followed {
				t.Errorf("got %+v", got)
			}
		})
	}
}

// No walk through these start states would end.
func TestReplayFindsItsStartAmongVeryMany(t *testing.T) {
	const spec = `var x: [40]0..3 = any
		var wide: 0..1000000000 = any
		var members: set[0..19] = any
		var k = 0
		var y = 0
		init { choose c in 0..9; k = c }
		action a { y = (y + 1) % 3 }
		invariant p: !(x[0] == 3 && x[39] == 3 && k > 4 && y == 2)`
	sys := compile(t, spec, lang.Setting{})
	report, err := properties.Simulate(t.Context(), sys, properties.SimulateOptions{Seed: 1})
	if err != nil || report.Result("p").Trace == nil {
		t.Fatalf("got %+v, %v", report, err)
	}
	trace := stored(t, report.Result("p").Trace)
	withZ := "var z: bool = any\n" + spec
	for _, edited := range []string{withZ, strings.Replace(withZ, "y == 2", "y == 2 && z", 1)} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		got, err := properties.Replay(ctx, compile(t, edited, lang.Setting{}), trace)
		cancel()
		if err != nil || !got.Violates || got.Afresh {
			t.Fatalf("got %+v, %v", got, err)
		}
		if !reflect.DeepEqual(got.Trace.Start.Changed[1:], trace.Start.Changed) {
			t.Errorf("it starts with %v, want %v", got.Trace.Start.Changed, trace.Start.Changed)
		}
	}
	ctx, cancel := context.WithTimeout(system.WithMemory(t.Context(), 32<<20), time.Minute)
	defer cancel()
	got, err := properties.Replay(ctx, compile(t, strings.Replace(withZ, "y == 2", "y == 5", 1), lang.Setting{}), trace)
	if err != nil || got.Violates || got.Inconclusive || !got.Afresh {
		t.Errorf("checked afresh on diagrams: got %+v, %v", got, err)
	}
	// No engine settles this one, so only the memory limit ends the check.
	square := strings.Replace(withZ, "y == 2", "y == 2 && wide * wide % 1000000007 == 5", 1)
	got, err = properties.Replay(ctx, compile(t, square, lang.Setting{}), trace)
	if err != nil || !got.Inconclusive || !strings.Contains(got.Reason, "memory ran out") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestReplayChecksAfreshIfTooManyStartsMayFit(t *testing.T) {
	const spec = "var x: [8]0..3 = any\nvar y = 0\naction a { y = 1 }\ninvariant p: !(x[0] == 3 && x[7] == 3 && y == 1)"
	trace := stored(t, check(t, compile(t, spec, lang.Setting{}), properties.Options{}).Result("p").Trace)
	for condition, violated := range map[string]bool{"v && w": true, "v && !v": false} {
		edited := "var v: bool = any\nvar w: bool = any\n" + strings.Replace(spec, "y == 1", "y == 1 && "+condition, 1)
		got := replay(t, compile(t, edited, lang.Setting{}), trace)
		if got.Violates != violated || got.Inconclusive || !got.Afresh {
			t.Errorf("%s: got %+v", condition, got)
		}
	}
}
