package stepper

import (
	"context"
	"fmt"
	"slices"

	"github.com/mc/mc/counterexamples"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties"
)

// maxMoves is how many moves a Position offers.
const maxMoves = 1000

// A Picker follows lists of picks through a system. It keeps its place, so a list that extends the last one costs
// only its new picks.
type Picker struct {
	walk
	sys   system.System
	picks []int // those that led to the walk
	// unwidened is the walk's info until the run outgrows the system's layout.
	unwidened *system.Info
}

// A Position is where a run stands after some picks.
type Position struct {
	// Begun is false while the moves are start states. A single start state needs no pick.
	Begun      bool     `json:"begun"`
	Steps      int      `json:"steps"`
	Moves      []Move   `json:"moves"`
	Violations []string `json:"violations"`
	Notes      []string `json:"notes"`
	// Trace is the run so far, once it has begun.
	Trace *counterexamples.Trace `json:"-"`
}

// NewPicker returns a picker, which must be closed.
func NewPicker(sys system.System) *Picker { return &Picker{sys: sys} }

// Close releases the system.
func (p *Picker) Close() { p.close() }

// Follow returns the position after some picks. Each is an index into the moves of the position before it.
func (p *Picker) Follow(ctx context.Context, picks []int) (Position, error) {
	extends := len(picks) >= len(p.picks) && slices.Equal(picks[:len(p.picks)], p.picks)
	if len(p.picks) == 0 || !extends {
		if err := p.restart(ctx); err != nil {
			return Position{}, err
		}
	}
	for _, pick := range picks[len(p.picks):] {
		if pick < 0 || pick >= len(p.next) || p.next[pick].Label.Cut {
			return Position{}, fmt.Errorf("the spec does not allow pick %d of this run; start again", len(p.picks)+1)
		}
		if err := p.goTo(ctx, p.extended(p.next[pick])); err != nil {
			return Position{}, err
		}
		p.picks = append(p.picks, pick)
	}
	return p.position(ctx)
}

// restart goes back to the layout that the system began with too, so that a pick never depends on what was undone.
func (p *Picker) restart(ctx context.Context) (err error) {
	p.picks = nil
	if p.info != nil && p.info == p.unwidened {
		err = p.goTo(ctx, counterexamples.Run{})
	} else {
		err = p.open(ctx, p.sys, nil)
	}
	if err != nil {
		return err
	}
	p.unwidened = p.info
	switch {
	case len(p.next) == 0:
		return properties.ErrNoStart
	case len(p.next) == 1 && !p.next[0].Label.Cut:
		return p.goTo(ctx, p.extended(p.next[0]))
	}
	return nil
}

func (p *Picker) position(ctx context.Context) (at Position, err error) {
	at = Position{Begun: p.begun(), Steps: len(p.run.Steps)}
	at.Moves, err = p.moves(ctx, maxMoves)
	if err != nil {
		return at, err
	}
	if p.status&system.Final != 0 {
		at.Notes = append(at.Notes, mayEnd)
	}
	if len(p.next) == 0 {
		at.Notes = append(at.Notes, noMoves)
	} else if p.moreStarts || len(p.next) > maxMoves {
		at.Notes = append(at.Notes, fmt.Sprintf("Only the first %d are offered.", len(at.Moves)))
	}
	if !at.Begun {
		return at, nil
	}
	at.Violations, err = p.violations(ctx)
	if err != nil {
		return at, err
	}
	at.Trace, err = p.trace(ctx)
	return at, err
}
