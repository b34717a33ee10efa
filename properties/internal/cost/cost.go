// Package cost measures the runs of a finished state graph: the most and the
// least that they cost, what they cost on average, and how likely they are to
// reach a goal.
package cost

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/system"
)

// Precision is the relative error that a mean or a probability is proved to stay below.
const Precision = 1e-9

// The ways in which a cost has no figure.
var (
	ErrNoSource   = errors.New("no reachable state satisfies the condition after from")
	ErrLongRounds = errors.New("a round may take several steps, and waits for each process by name")
	ErrImprecise  = errors.New("the runs are too long, or the chances too small, to prove the figure to nine digits")
	ErrTooClose   = errors.New("the claim is within the error bound of the figure, which is too costly to work out " +
		"exactly; compare it with a number a little above or below")
	ErrDrift = errors.New("the answer depends on a loop that is fair only if no draw brings its epochs back")
)

// An Input is a complete, labelled graph without cut edges. Its labels have what NeedsMessages and
// NeedsPicks ask for. Unless time is counted, its states may be representatives.
type Input struct {
	System  system.System // nil will do, unless it is in lock step or rounds or time are counted
	Graph   *explorer.Graph
	Labels  []system.Label
	Options explorer.Options // Workers must be positive
	// Renamed says that the states are representatives. Whatever would depend on fairness then fails
	// with fair.ErrRenamed, and rounds of several steps with ErrLongRounds.
	Renamed bool
	// RealStarts is for a Mean on representatives. It has the Graph's start edges again, with targets that
	// number the real start states, since each of those is equally likely.
	RealStarts []explorer.StartEdge
	// StartChances takes its place where each start edge stands for a whole orbit.
	StartChances []*big.Rat
}

// NeedsMessages reports whether a cost needs a graph that was built with View.Messages.
func NeedsMessages(cost *system.Cost) bool {
	return cost.Counter == system.Sent || cost.Counter == system.Time
}

// NeedsPicks reports whether a cost needs a graph that was built with View.Picks.
func NeedsPicks(cost *system.Cost) bool { return isMean(cost) }

// IsDirect reports whether a cost is measured on the input's own graph, with a
// few bytes for each state.
func IsDirect(cost *system.Cost) bool {
	return !isMean(cost) && cost.Counter != system.Rounds && cost.Counter != system.Time
}

func isMean(cost *system.Cost) bool { return cost.Aggregate.IsMean() }

// An Outcome is a figure, which lies between Low and High. Only a mean or a probability has
// them differ, and both are +Inf for an unbounded figure. They are equal for a probability of 0 or 1.
type Outcome struct {
	Low, High float64
	// Run finds the run that attains the figure, or that shows why it is
	// unbounded. For a mean or a probability it finds the likeliest run under a scheduler that
	// attains the figure. It is nil for a finite Mean of a cost.
	Run func(context.Context) (*Run, error)
	// Exact works out a finite mean or a probability as a fraction, or fails with ErrTooClose.
	Exact func(context.Context) (*big.Rat, error)
	// Close releases the memory that Run and Exact need.
	Close func()
}

// A Run is a path through the input's graph.
type Run struct {
	First explorer.ID
	// Init counts the start edges into First that come before the run's own.
	Init int
	// Edges has the index of each edge among those of its source.
	Edges []int
	// CountsFrom is the index of the state where counting begins.
	CountsFrom int
	Ending     Ending
	// Loop is the index of the state that the last edge returns to, if it does.
	Loop int
}

// An Ending says how a run goes on after its edges.
type Ending uint8

// The endings.
const (
	AtGoal     Ending = iota // counting stops
	Missed                   // the probability of the goal has become 0
	AtFinal                  // it ends in a Final state
	FairLoop                 // it repeats a fair loop
	CostlyLoop               // it repeats a loop that costs, fair or not
)

// Measure works out a cost. Apart from the errors of this package and the
// model's, it may return the context's or a *memory.Error.
func Measure(ctx context.Context, input Input, cost *system.Cost) (*Outcome, error) {
	c, err := newPricedGraph(ctx, input, cost)
	if err != nil {
		return nil, err
	}
	var outcome *Outcome
	switch cost.Aggregate {
	case system.Max:
		outcome, err = c.longest(ctx)
	case system.Min:
		outcome, err = c.shortest(ctx)
	default:
		outcome, err = c.expected(ctx)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	outcome.Close = c.close
	return outcome, nil
}

// Avoid returns a run into a set of states where a fair scheduler can stay for ever
// without meeting the goal, whatever is drawn. It returns nil if the goal is
// reached with probability 1, and ErrDrift if that is open. The graph must have picks.
func Avoid(ctx context.Context, input Input, goal system.AtomID) (*Run, error) {
	stepsToGoal := &system.Cost{Aggregate: system.MaxMean, Counter: system.Steps, From: system.NoAtom, Until: goal}
	c, err := newPricedGraph(ctx, input, stepsToGoal)
	if err != nil {
		return nil, err
	}
	defer c.close()
	trees, err := c.newChoiceTrees(ctx)
	if err != nil {
		return nil, err
	}
	trap, err := c.fairTrap(ctx, c.Graph, trees, c.obliged)
	if err != nil {
		return nil, err
	}
	if trap.isEmpty() {
		return nil, trap.doubt()
	}
	return c.runInto(ctx, trap)
}

func exactly(figure int64, run func(context.Context) (*Run, error)) *Outcome {
	return &Outcome{Low: float64(figure), High: float64(figure), Run: run}
}

func unbounded(run func(context.Context) (*Run, error)) *Outcome {
	return &Outcome{Low: math.Inf(1), High: math.Inf(1), Run: run}
}

// stopped looks at a context once in many turns of a loop.
func stopped[T int | explorer.ID](ctx context.Context, turn T) error {
	if turn%4096 != 0 {
		return nil
	}
	return ctx.Err()
}
