package lang_test

import (
	"errors"
	"testing"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/model/system"
)

// mailbox is a receiver for wide messages, of which the tests send few.
const mailbox = `
	deadlock allowed
	message Note(value: 0..255)
	process Reader[1] {
		var last: 0..255 = 0
		on Note(value) { last = value }
	}
	invariant small: Reader[0].last < 200
`

func TestNumberingTheContentsOfLinksChangesNoResult(t *testing.T) {
	for name, c := range map[string]struct {
		writer string
		missed bool // whether a reachable content is out of the walks' sight
	}{
		"all are found": {writer: `
			var sent: 0..3 = 0
			action write when sent < 3 { sent += 1; send Note(50 * sent) to Reader }`},
		"one that is found violates": {writer: `
			var sent: 0..3 = 0
			action write when sent < 3 { sent += 1; send Note(70 * sent) to Reader }`},
		"one comes late": {missed: true, writer: `
			var ticks: 0..200 = 0
			action tick when ticks < 200 { ticks += 1; if ticks == 200 { send Note(7) to Reader } }`},
		"one that comes late violates": {missed: true, writer: `
			var ticks: 0..200 = 0
			action tick when ticks < 200 { ticks += 1; if ticks == 200 { send Note(201) to Reader } }`},
		"one has a rare start": {missed: true, writer: `
			var seed: 0..4095 = any
			var idle: bool = false
			init { if seed == 4095 { send Note(201) to Reader } else { send Note(1) to Reader } }
			action rest { idle = !idle }`},
	} {
		t.Run(name, func(t *testing.T) {
			systems, err := compile(mailbox+"process Writer[1] {"+c.writer+"\n}", lang.Setting{})
			if err != nil {
				t.Fatal(err)
			}
			sys, err := system.Fit(systems[0], func(sys system.System) error {
				missed, err := missesAContent(t, sys)
				if err == nil && missed != c.missed {
					t.Errorf("a content was missed: %t", missed)
				}
				return err
			})
			for _, keepGoing := range []bool{false, true} {
				if err == nil {
					err = sameByBothEngines(t.Context(), sys, keepGoing)
				}
			}
			if errors.Is(err, errTooSlow) {
				t.Skip(err)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

// missesAContent reports whether a sampled encoding lacks room for a reachable state. It must be the narrower one.
func missesAContent(t *testing.T, sys system.System) (bool, error) {
	m := bdd.New(bdd.Options{})
	defer m.Close()
	whole, err := system.Encode(t.Context(), sys, system.View{}, m)
	if err != nil {
		return false, err
	}
	reachable := m.Saturate(whole.Start, whole.Relations(), bdd.True)
	for _, gap := range whole.Gaps {
		if gap.Sources.Meets(reachable) {
			return false, gap.Err
		}
	}
	sampled, err := system.Encode(t.Context(), sys, system.View{Sampled: true}, m)
	switch {
	case errors.Is(err, system.ErrUnsampled):
		return true, nil
	case err != nil:
		return false, err
	case len(sampled.Vars) >= len(whole.Vars):
		t.Errorf("%d variables, and %d without sampling", len(sampled.Vars), len(whole.Vars))
	}
	reached, missed := m.Saturate(sampled.Start, sampled.Relations(), bdd.True), false
	for _, gap := range sampled.Gaps {
		missed = missed || errors.Is(gap.Err, system.ErrUnsampled) && gap.Sources.Meets(reached)
	}
	if got, want := sampled.Count(reached), whole.Count(reachable); missed == (got.Cmp(want) == 0) {
		t.Errorf("%v states of %v, but in the gap: %t", got, want, missed)
	}
	return missed, m.Err()
}
