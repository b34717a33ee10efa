package lang_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// spelledCheck checks one property, and spells the verdict, any error, the reductions and why symmetry is off.
func spelledCheck(files fstest.MapFS, setting lang.Setting, property string) string {
	sys, err := systemOf(files, setting)
	if err != nil {
		return "refused: " + err.Error()
	}
	report, err := properties.Check(context.Background(), sys, properties.Options{Only: []string{property}, Workers: 1})
	if err != nil {
		return "refused: " + err.Error()
	}
	if failure := report.Result(properties.ErrorProperty); failure != nil {
		return "error: " + failure.Reason
	}
	result := report.Result(property)
	return fmt.Sprintf("%v in %d states by %v: %s %v", result.Verdict, report.States, report.Reductions, result.Reason,
		report.SymmetryOff)
}

func wantOutcome(t *testing.T, name, got, want string) {
	t.Helper()
	for part := range strings.SplitSeq(want, "…") {
		if !strings.Contains(got, part) {
			t.Errorf("%s: got %q, want %q", name, got, want)
			return
		}
	}
}

func TestKnownRefinementsAndRegisters(t *testing.T) {
	for _, c := range []struct{ file, imported, property, bug string }{
		{"abd", "", "atomic", "write_back=false"},
		{"late-choice", "sealed", "same", "again=true"},
		{"two-phase", "commit", "atomic", "hasty=true"},
	} {
		files := fstest.MapFS{}
		for name, file := range map[string]string{"spec": c.file, c.imported: c.imported} {
			if data, err := os.ReadFile("testdata/refinement/" + file + ".mc"); err == nil {
				files[name+".mc"] = &fstest.MapFile{Data: data}
			}
		}
		wantOutcome(t, c.file, spelledCheck(files, lang.Setting{}, c.property), "holds")
		wantOutcome(t, c.file, spelledCheck(files, lang.Setting{Params: []string{c.bug}}, c.property), "violated")
	}
}

func TestMappingsConvertBetweenTheTypesOfTwoSpecs(t *testing.T) {
	const counter = "var n: 0..2 = 0\naction up when n < 2 { n += 1 }\n"
	const switches = "process Node[3] symmetric { var up = false; action rise when !up { up = true } }\n"
	for name, c := range map[string]struct{ abstract, concrete, mapping, want string }{
		"a number out of range": {"var v: 0..1 = 0\naction a { v = 1 }", counter, "v = n", "violated"},
		"a start out of range":  {"var v: 0..1 = any", counter, "v = n - 1", "violated…cannot start"},
		"none for a value": {
			"var v = 0\naction a { v += 1 }", counter, "v = if n < 2 then n else none", "violated",
		},
		"a failing mapping": {"var v = 0\naction a { v += 1 }", counter, "v = [0, 1][n]", "error…no index 2"},
		"a member that it lacks": {
			"var v: enum { A, B } = A\naction a { v = B }", "type T = enum { C, B, A }\n" + counter,
			"v = [T.A, T.B, T.C][n]", "violated…v = C",
		},
		"members of both specs": {
			"var v: enum { A, Lost } = A\naction a { v = Lost }", "var own: enum { Z, A } = A\n" + counter,
			"v = if n == 2 then Lost else own", "holds",
		},
		"sets in another order": {
			"type T = enum { A(x: int, y: int), B }\nvar v: set[T] = {}\naction a { v = {A(1, 2), A(2, 1), B} }",
			"type T = enum { B, A(y: int, x: int) }\n" + counter,
			"v = if n == 0 then {} else {B, A(x: 1, y: 2), A(x: 2, y: 1)}", "holds",
		},
		"strings of both specs": {
			`var v = ["z": "a"]` + "\n" + `action a { v["b"] = "z" }`, counter,
			`v = if n < 2 then ["z": "a"] else ["z": "a", "b": "z"]`, "holds",
		},
		"ids in its own members": {
			"process RM[3] symmetric { action a { v += {Ready(self)} } }\n" +
				"var v: set[enum { Ready(who: RM), Stop }] = {}",
			switches, "v = {Ready(p) for p in Node: p.up}", "holds in 4 states by [symmetry]",
		},
		"members with and without ids": {
			"process RM[3] symmetric { var s: enum { Idle, Set(by: RM) } = Idle; action a { s = Set(self) } }",
			switches, "RM.s = [if !p.up then Idle else Set(p) for p in Node]",
			"holds in 4 states by [symmetry]:  <nil>",
		},
		"the same with a wrong id": {
			"process RM[3] symmetric { var s: enum { Idle, Set(by: RM) } = Idle; " +
				"action a(q in neighbors(self)) { s = Set(q) } }",
			switches, "RM.s = [if !p.up then Idle else Set(p) for p in Node]", "violated",
		},
		"its symmetric values in a member": {
			"type V = symmetric 2\nvar s: enum { Idle, Set(v: V, all: set[V]) } = Idle\n" +
				"action a(v in V) { s = Set(v, {}) }",
			"var own: X.V? = none\naction a(v in X.V) { own = v }\n",
			"s = if own == none then Idle else Set(own, {own})",
			"violated",
		},
		"some values fixed and others renamed": {
			"var v: set[int] = {}\naction a(i in 0..2) { v += {i} }",
			switches + "process Q[2] symmetric { var b = false; action a when !b { b = true } }\n",
			"v = {p for p in Node: p.up}", "holds…[symmetry…still renamed",
		},
		"ids in its own structs": {
			"process RM[3] { action a { v += {(who: self, n: 1)} } }\nvar v: set[struct { n: int, who: RM }] = {}",
			switches, "v = {(who: p, n: 1) for p in Node: p.up}", "holds in 8 states…declare them symmetric",
		},
		"a literal for its processes": {
			"process P[2] { var v = 0; action a when self == 0 { v += 1 } }", counter, "P.v = [n, 0]", "holds",
		},
		"other indices": {"var v: [2]int = [0, 0]", counter, "v = [0 for i in 1..2]", "refused…{1, 2}…{0, 1}"},
		"fewer processes": {
			strings.Replace(switches, "3", "4", 1), switches, "Node.up = [p.up for p in Node]",
			"refused…{0, 1, 2, 3}",
		},
		"symmetric with a hidden part": {
			switches + "var noise = false\naction flip { noise = !noise }", switches,
			"Node.up = [p.up for p in Node]", "holds in 4 states by [symmetry]",
		},
		"a hidden asymmetric start": {
			// Only the last process may rise, so a search that followed only the first would miss two of three.
			"var last: Node? = none\ninit { for p in Node { last = p } }\n" +
				"process Node[3] symmetric { var up = false; action rise when last != self { up = true } }",
			switches, "Node.up = [p.up for p in Node]", "violated",
		},
		"a module that tells them apart": {
			"process Node[3] symmetric { var up = false }\n" +
				"action rise { for p in Node { if !p.up { p.up = true; break } } }",
			switches, "Node.up = [p.up for p in Node]", "violated…abstract.mc:2",
		},
		"a mapping that sees no ids": {
			"var v = 0\naction a { v += 1 }", switches, "v = count(p in Node: p.up)", "holds in 4 states by [symmetry",
		},
		"a mapping that never changes": {
			"var v = false", counter, "v = n > 5", "holds…no step in which the mapping changes",
		},
		"one that changes last": {
			"var v = false\naction a { v = true }", counter, "v = n > 1", "holds…:  <nil>",
		},
		"its own assumptions": {
			"daemon distributed\n" + switches, "daemon synchronous\n" + switches, "Node.up = [p.up for p in Node]",
			"holds",
		},
		"not the importer's assumptions": {
			switches, "daemon synchronous\n" + switches, "Node.up = [p.up for p in Node]", "violated",
		},
		"a family of topologies": {
			"process P[3] on trees {}\nvar v = 0", counter, "v = 0", "refused…single topology",
		},
		"a module that outgrows its layout": {
			"var v = 0\nvar log: seq[int] = []\naction a { v += 1; if v > 1500 { log += [v] } }",
			"var n = 0\naction up when n < 1510 { n += 1 }\n", "v = n", "holds in 1511 states",
		},
		"a mapping that outgrows its room": {
			"var v = 0\naction a { v += 1 }", "var n = 0\naction up when n < 12 { n += 1 }\n" +
				"def list: seq[int] { let q: seq[int] = []; while len(q) < n { q += [1] }; return q }\n",
			"v = len(list)", "holds in 13 states",
		},
		"messages in flight": {
			"var v = 0\naction a { v = 1 - v }",
			"message M\nprocess P[2] { var sent = false; action a when !sent { sent = true; send M to self }; " +
				"on M {} }\n",
			"v = len(network)", "violated",
		},
	} {
		concrete := c.concrete + "import \"abstract.mc\" as X\nrefines p: X with " + c.mapping
		wantOutcome(t, name, spelledCheck(filesOf(concrete, c.abstract), lang.Setting{}, "p"), c.want)
	}
}

func TestCallsOfObjects(t *testing.T) {
	const register = "object R { var cell = 0; op read(): int { return cell }; op write(x: int) { cell = x } }\n" +
		"linearizable p: R\nvar cell = 0\n"
	// The writer is interrupted before its write, which it makes after the restart.
	const restarts = "faults recover=1 of W\nprocess Reader { action a { invoke R.read(); respond cell } }\n" +
		"process W { durable var began = false; action a when !began { began = true; invoke R.write(1) }\n"
	for name, c := range map[string]struct{ text, want string }{
		"no invoke": {register + "action a {}", "refused…no move invokes R"},
		"a second call": {
			register + "action a { invoke R.read() }", "error…has not responded to its call of R.read",
		},
		"no open call": {
			register + "action a { respond }\naction b { invoke R.read }", "error…has no open call",
		},
		"a lost result": {register + "action a { invoke R.read(); respond }", "error…without a value"},
		"a stray result": {
			register + "action a { invoke R.write(1); respond (1) }", "error…with a value",
		},
		"a call that changes nothing": {register + "action a { invoke R.read(); respond 1 }", "violated"},
		"no response": {
			register + "action a when cell == 0 { invoke R.read(); cell = 1 }", "holds…no step in which a call",
		},
		"only in init": {register + "init { invoke R.read(); respond 0 }", "holds…:  <nil>"},
		"in a proc": {
			register + "proc get { invoke R.read(); respond cell }\nprocess P[2] { action a { get() } }", "holds",
		},
		"inits come in turn": {
			register + "process P[2] { init { if self == 0 { invoke R.write(1); respond } else " +
				"{ invoke R.read(); respond 0 } } }",
			"violated",
		},
		"movers overlap": {
			register + "daemon synchronous\nprocess W { action a { invoke R.write(1); cell = 1; respond } }\n" +
				"process P { action a { invoke R.read(); respond cell } }", "holds",
		},
		"a response after a restart": {
			register + restarts + "on recover { if began { cell = 1; respond } } }", "holds",
		},
		"an early one": {register + restarts + "on recover { if began { respond } } }", "violated"},
		"an abandoned call takes effect late": {
			register + restarts + "on recover { if began { invoke R.read(); respond cell; cell = 1 } } }", "holds",
		},
		"another object is not judged": {
			register + "object S { op get(): bool { return true } }\n" +
				"action a { invoke S.get(); respond false; invoke R.read(); respond 0 }", "holds",
		},
		"an op that waits": {
			"object L { var held = false; op lock { require !held; held = true } }\nlinearizable p: L\n" +
				"process P[2] { var got = false; action a when !got { invoke L.lock(); got = true; respond } }",
			"violated",
		},
		"an op that chooses": {
			"object B { var s = {1, 2}; op take: (int, bool) { choose x in s; s -= {x}; return (x, s == {}) } }\n" +
				"linearizable p: B\nvar n = 2\naction a when n > 0 { invoke B.take(); respond (n, n == 1); n -= 1 }",
			"holds",
		},
		"an object that outgrows its layout": {
			"object Q { var q: seq[int] = []; op put(x: int): int { q += [x]; return len(q) } }\nlinearizable p: Q\n" +
				"var n = 0\naction a when n < 9 { invoke Q.put(-9000 * n); n += 1; respond n }", "holds in 10 states",
		},
		"symmetric callers and values": {
			"type V = symmetric 2\nobject L { var by: P? = none; var v: V? = none\n" +
				"op put(c: P, x: V): P? { let last = by; by = c; v = x; return last } }\nlinearizable p: L\n" +
				"var last: P? = none\nvar kept: V? = none\n" +
				"process P[3] symmetric { action a(x in V) { invoke L.put(self, x); respond last; last = self; " +
				"kept = x } }",
			"holds in 2 states by [symmetry",
		},
		"beside stabilizes": {
			"object O { op f {} }\nvar b = false\naction a { invoke O.f(); respond; b = true }\nstabilizes p: b",
			"refused…cannot tell which calls are open",
		},
	} {
		wantOutcome(t, name, spelledCheck(filesOf(c.text, ""), lang.Setting{}, "p"), c.want)
	}
}

func TestAPropertyThatObservesNothingIsVacuous(t *testing.T) {
	const refines = "import \"x.mc\" as X\nvar n = 0\naction up when n < 3 { n += 1 }\ninvariant i: n > 0 -> n < 4\n"
	const object = "object O { op f {} }\nobject Q { op f {} }\nvar n = 0\nlinearizable p: O\n"
	for text, vacuous := range map[string]bool{
		refines + "refines p: X with v = n / 3":                                           false,
		refines + "refines p: X with v = n / 4":                                           true,
		object + "action a { invoke O.f(); respond }":                                     false,
		object + "init { invoke O.f(); respond }":                                         false,
		object + "action a when n == 0 { invoke O.f(); n = 1 }":                           true,
		object + "action a { if n == 0 { invoke Q.f(); respond } else { invoke O.f() } }": true,
	} {
		files := fstest.MapFS{"spec.mc": {Data: []byte(text)}, "x.mc": {Data: []byte("var v = 0\naction a { v = 1 }")}}
		got := spelledCheck(files, lang.Setting{}, "p")
		if !strings.HasPrefix(got, "holds") || strings.Contains(got, "there is no step in which") != vacuous {
			t.Errorf("%s\ngot %q, want a pass with vacuous = %t", text, got, vacuous)
		}
	}
}

func TestASpecHasTheMessagesOfAModuleOnlyIfItUsesLinks(t *testing.T) {
	const module = "message M(v: int)\nprocess P { var n = 0; action a when n < 2 { n += 1; send M(n) to P }; on M {} }"
	const spec = "import \"x.mc\" as X\nvar n: 0..2 = 0\naction a when n < 2 { n += 1 }\nrefines r: X with P.n = n\n"
	for text, want := range map[string]string{
		"inductive p: n <= 2":                                          "holds",
		"stabilizes p: n == 2":                                         "holds",
		"invariant p: count(X.M in network) == 0":                      "holds",
		"process Q { init { send X.M(1) to Q } }\ninductive p: n <= 2": "refused…links",
		"process Q { on else {} }\ninductive p: n <= 2":                "refused…links",
	} {
		files := fstest.MapFS{"spec.mc": {Data: []byte(spec + text)}, "x.mc": {Data: []byte(module)}}
		wantOutcome(t, text, spelledCheck(files, lang.Setting{}, "p"), want)
	}
}

func TestAResponseThatFitsNoOpNamesAllTheirResults(t *testing.T) {
	const text = "object O { op a: int { return 0 }; op b: bool { return true } }\nlinearizable p: O\n" +
		"action a { invoke O.b(); respond \"yes\" }"
	wantOutcome(t, "a string", spelledCheck(filesOf(text, ""), lang.Setting{}, "p"), "bool or int…found string")
}

func TestAnObjectWithTooManyStartStatesRunsOutOfMemory(t *testing.T) {
	const text = "object O { var a: [8](0..15) = any; op f {} }\nlinearizable p: O\naction a { invoke O.f(); respond }"
	sys, err := systemOf(filesOf(text, ""), lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	report, err := properties.Check(ctx, sys, properties.Options{Memory: 16 << 20})
	if err != nil || report.Stopped != properties.OutOfMemory {
		t.Errorf("got %+v, %v", report, err)
	}
}

// A refinement shows every state of its module.
func TestShowingManyWideStatesKeepsLittleMemory(t *testing.T) {
	sys, err := systemOf(filesOf("var a: [256]bool = any", ""), lang.Setting{})
	if err != nil {
		t.Fatal(err)
	}
	narrator, err := sys.Narrator()
	if err != nil {
		t.Fatal(err)
	}
	defer narrator.Close()
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, state := live(), make([]uint64, sys.Info().Words())
	for bits := range uint64(1200) {
		state[0] = bits
		narrator.Show(state)
	}
	if kept := live() - before; kept > 24<<20 {
		t.Errorf("%d MiB are kept", kept>>20)
	}
}
