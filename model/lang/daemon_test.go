package lang_test

import (
	"testing"

	"github.com/mc/mc/model/lang"
)

func TestTamperingDoesNotStallTheSynchronousDaemon(t *testing.T) {
	const text = `process P[2] {
			var x: 0..1 = 0
			var done = false
			action go when !done { done = true; x = P[1-self].x }
		}
		temporal all_done: eventually forall p in P: faulty(p) || p.done
		cost one_step: max(steps until forall p in P: faulty(p) || p.done) == 1`
	for daemon, want := range map[string]string{"synchronous": "holds", "distributed": "violated"} {
		setting := lang.Setting{Faults: "byzantine=1", Daemon: daemon, Fairness: "none"}
		for _, property := range []string{"all_done", "one_step"} {
			if got := outcome(t, text, setting, property); got != want {
				t.Errorf("%s, daemon %s: %s, want %s", property, daemon, got, want)
			}
		}
	}
}
