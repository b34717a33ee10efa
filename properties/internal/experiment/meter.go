package experiment

import (
	"math/big"

	"github.com/mc/mc/model/bitset"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
)

// An Ending says how a run ended.
type Ending uint8

// The endings.
const (
	goesOn Ending = iota
	// Finished: it reached its goal or, if the figure has none, ran out of moves. Its cost is known.
	Finished
	// Missed: it ended, or was free to end, without reaching its goal; or it can no longer reach it as an Event asks.
	Missed
	// Uncounted: it ended before the state from which a maximum or a minimum is counted.
	Uncounted
	AtStepLimit
	OutOfBounds
	// AtHit: its last state, or a step from there, hits a watch or fails.
	AtHit
	endings
)

// A Run is what was measured on one.
type Run struct {
	Number int64
	Ending Ending
	// Cost is what it had cost when it ended, after Length steps. It was counted from state CountsFrom.
	Cost               int64
	Length, CountsFrom int
	// BeatsAt, unless it is -1, is the first state in which it had cost more than a claimed maximum.
	BeatsAt int
	// LeavesAt, unless it is 0, is the step after the goal that leaves it again.
	LeavesAt int
	// Steps counts those after the goal too.
	Steps int
	// Watch is the ID of what it hit, if it ended AtHit.
	Watch int
	// Approximate says that some step was drawn with only roughly the right chance.
	Approximate bool
}

// Refutes reports whether the run shows that the claim about a maximum or a minimum is false.
func (r Run) Refutes(c *system.Cost) bool {
	switch {
	case c.Aggregate == system.Max && r.Ending == Missed:
		// The maximum is unbounded.
		return c.Claimed == nil && (c.Compare == "<" || c.Compare == "!=") || c.Claimed != nil && limitsAbove(c)
	case c.Aggregate == system.Max:
		return r.BeatsAt >= 0
	case c.Aggregate != system.Min || r.Ending != Finished:
		return false
	}
	order := -1
	if c.Claimed != nil {
		order = big.NewRat(r.Cost, 1).Cmp(c.Claimed)
	}
	return order < 0 && (c.Compare == "==" || c.Compare == ">=") || order <= 0 && c.Compare == ">"
}

func limitsAbove(c *system.Cost) bool {
	return c.Compare == "==" || c.Compare == "<=" || c.Compare == "<"
}

// mostAllowed returns the greatest cost that a claimed maximum allows a run, if there is one.
func mostAllowed(c *system.Cost) (most int64, limited bool) {
	if c.Aggregate != system.Max || c.Claimed == nil || !limitsAbove(c) {
		return 0, false
	}
	floor := new(big.Int).Div(c.Claimed.Num(), c.Claimed.Denom())
	if c.Compare == "<" && c.Claimed.IsInt() {
		floor.Sub(floor, big.NewInt(1))
	}
	return floor.Int64(), floor.IsInt64()
}

// A meter works out what one run costs, as its states and steps go by.
type meter struct {
	cost    *system.Cost
	most    int64
	limited bool
	rounds  cost.RoundRule

	run      Run
	counting bool
	// pending has the processes that the round still waits for, and enabled those of the last state.
	pending, enabled bitset.Set
}

func newMeter(info *system.Info, c *system.Cost) *meter {
	m := &meter{cost: c, rounds: cost.RoundRuleOf(info)}
	m.most, m.limited = mostAllowed(c)
	if c.Counter == system.Rounds {
		m.pending, m.enabled = bitset.New(len(info.Processes)+1), bitset.New(len(info.Processes)+1)
	}
	return m
}

// begin starts a run. Init is the label of the step into its first state, or nil for a configuration.
func (m *meter) begin(init *system.Label) {
	m.run, m.counting = Run{BeatsAt: -1}, m.cost.From == system.NoAtom
	clear(m.pending)
	if init != nil {
		m.run.Cost = startPrice(init, m.cost)
	}
}

// startPrice is what the step into a start state adds to a figure.
func startPrice(init *system.Label, c *system.Cost) int64 {
	if c.Counter != system.Sent || c.From != system.NoAtom {
		return 0
	}
	return cost.Price(init, c, cost.RoundRule{})
}

// visit looks at the next state, and sets the run's Ending if it ends there.
func (m *meter) visit(offer *system.Offer) {
	c, run := m.cost, &m.run
	if !m.counting && c.From.In(offer.Atoms) {
		m.counting, run.CountsFrom = true, run.Length
	}
	if m.counting && m.limited && run.Cost > m.most && run.BeatsAt < 0 {
		run.BeatsAt = run.Length
	}
	hasGoal, stuck := c.Until != system.NoAtom, len(offer.Options) == 0
	isExtreme := c.Aggregate == system.Max || c.Aggregate == system.Min
	switch {
	case !m.counting && stuck && isExtreme:
		run.Ending = Uncounted
	case !m.counting && stuck:
		run.Ending = Finished
	case !m.counting:
	case c.Event != nil && c.Event.IsLimited() && run.Cost > c.Event.Steps:
		run.Ending = Missed
	case hasGoal && c.Until.In(offer.Atoms), !hasGoal && stuck:
		run.Ending = Finished
	case hasGoal && (stuck || c.Aggregate == system.Max && offer.Status&system.Final != 0):
		run.Ending = Missed
	case c.Event != nil && c.Event.While != system.NoAtom && !c.Event.While.In(offer.Atoms):
		run.Ending = Missed
	case c.Counter == system.Rounds && m.rounds.Waits():
		clear(m.enabled)
		for _, option := range offer.Options {
			if option.Enables {
				m.enabled.Add(bitOf(option.Process))
			}
		}
		m.pending.Intersect(m.enabled)
	}
}

func bitOf(process int) uint32 { return uint32(process - system.TopLevel) }

// step pays for a step from the last state.
func (m *meter) step(label *system.Label) {
	m.run.Length++
	switch {
	case !m.counting:
	case m.cost.Counter != system.Rounds:
		m.run.Cost += cost.Price(label, m.cost, m.rounds)
	default:
		begins := isEmpty(m.pending)
		for _, mover := range label.Movers {
			if !m.rounds.Counts(mover) {
				continue
			}
			if begins {
				begins = false
				m.run.Cost++
				copy(m.pending, m.enabled)
			}
			m.pending.Remove(bitOf(mover.Process))
		}
	}
}

func isEmpty(set bitset.Set) bool {
	for range set.All() {
		return false
	}
	return true
}
