package symbolic

import (
	"cmp"

	"github.com/mc/mc/model/bdd"
	"github.com/mc/mc/model/lang/internal/symbolic/bitblast"
	"github.com/mc/mc/model/lang/internal/symbolic/circuit"
	"github.com/mc/mc/model/system"
)

// fewChoices is the most that are put at the root, where they only divide a step into its cases.
const fewChoices = 6

// A place is a stretch of the order, for a choice that its bit depends on.
type place struct {
	rivals  int // how many choices the bit depends on
	stretch bdd.Var
}

// placeChoices gives variables to some choices. No diagram has those of two steps, so they may share them.
//
// Each goes just before the bit that it most nearly decides alone. A start that gives any value to every
// variable then has a diagram that is as small as its set of states.
func (o *order) placeChoices(choices []circuit.Bit, targets ...bitblast.Target) {
	var best map[circuit.Bit]place
	if len(choices) > fewChoices {
		best = o.bestPlaces(targets)
	}
	used := map[bdd.Var]bdd.Var{}
	var stretch bdd.Var
	for _, choice := range choices {
		// A choice that decides no bit stays beside the one before it.
		if p, has := best[choice]; has {
			stretch = p.stretch
		}
		if used[stretch] == o.stretch-2 {
			stop(&system.Unsupported{What: "so many choices in one step of so large a state"})
		}
		o.choices[choice.Index()] = stretch*o.stretch + used[stretch]
		used[stretch]++
	}
}

func (o *order) bestPlaces(targets []bitblast.Target) map[circuit.Bit]place {
	best := map[circuit.Bit]place{}
	for _, target := range targets {
		for bit, next := range target.Changes() {
			home, has := o.home(bit)
			if !has {
				continue
			}
			choices := o.Choices(next)
			p := place{len(choices), o.vars[home] / o.stretch}
			for _, choice := range choices {
				old, had := best[choice]
				if !had || cmp.Or(cmp.Compare(p.rivals, old.rivals), cmp.Compare(p.stretch, old.stretch)) < 0 {
					best[choice] = p
				}
			}
		}
	}
	return best
}
