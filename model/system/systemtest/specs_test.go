package systemtest_test

import (
	"testing"

	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/system/systemtest"
)

func compile(t *testing.T, text string, setting lang.Setting) system.System {
	t.Helper()
	spec, err := lang.Parse("spec.mc", text)
	if err != nil {
		t.Fatal(err)
	}
	instances, err := spec.Instances(setting)
	if err != nil {
		t.Fatal(err)
	}
	sys, err := instances[0].System(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return sys
}

func conform(t *testing.T, sys system.System) {
	t.Helper()
	if err := systemtest.Check(t.Context(), sys); err != nil {
		t.Error(err)
	}
}

const pings = `
	message Ping(round: 0..1)
	process Node[2] {
		var round: 0..2 = 0
		var heard: 0..2 = 0
		action ask when round < 2 { send Ping(round) to 1 - self; round += 1 }
		optional action forget when heard > 0 { heard = 0 }
		on Ping(r) { heard = r + 1 }
	}
	invariant ordered: forall n in Node: n.heard <= 2
	final asked: forall n in Node: n.round == 2`

func TestSpecsConform(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		setting lang.Setting
	}{
		"faulty links":  {pings, lang.Setting{Network: "unordered, lossy, duplicating"}},
		"crashes":       {pings, lang.Setting{Faults: "recover=1", Fairness: "strong"}},
		"byzantine":     {pings, lang.Setting{Faults: "byzantine=1", Daemon: "synchronous"}},
		"joint receipt": {pings, lang.Setting{Daemon: "distributed"}},
		"symmetry": {text: `
			process P[3] symmetric {
				var n: 0..2 = any
				action count when n < 2 { n += 1 }
			}
			reachable all: forall p in P: p.n == 2`},
		"failures": {text: `
			var n: int = 0
			var m: 0..3 = 0
			action grow { n += 1; assert n != 2 }
			action stray { m += 2 }
			action toss { random side in 0..1; m = side }
			invariant rises: old(m) <= m
			bound small: n < 4`},
		"epochs": {text: `
			var now: epoch = 0
			var seen: epoch = 0
			action tick when now - seen < 2 { now += 1 }
			strong action look(at in {now}) { seen = at }
			temporal catches_up: always eventually seen == now`},
	} {
		t.Run(name, func(t *testing.T) { conform(t, compile(t, c.text, c.setting)) })
	}
}
