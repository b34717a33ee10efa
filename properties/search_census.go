package properties

import (
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/explorer/symbolic"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/alternate"
)

const (
	// firstCensus is the work on a graph at which its states are first counted. Each later try waits twice as long.
	firstCensus alternate.Work = 1e9
	// censusShare is the part of that work which a try may take.
	censusShare = 0.06
	// graphSlowdown is how many times as long a step takes when its edge is stored.
	graphSlowdown = 2
	// leastGraphBytes is less than any graph takes for a state.
	leastGraphBytes = 8
)

var errCensusOver = errors.New("the census has had its share of the work")

// A census counts states on diagrams while a graph is built, and ends the building once they cannot fit. The safety
// properties then get their own search, which the symbolic engine may finish, without waiting for memory to fill.
type census struct {
	symbolicSearch
	safety []*property
	step   alternate.Work // the weight of one unit of the explorer's work
	due    alternate.Work
	// renamings is the most states that one state of the graph stands for.
	renamings float64
	ended     bool // another try would learn no more
}

// censusPace returns the explorer.Options.Pace of a census, or nil if the graph should go on until memory is full.
func (s graphSearch) censusPace(safety, graphed []*property, program system.Program) func(explorer.Effort) error {
	_, encodes := s.system.(system.Encoder)
	if !encodes || s.options.Engine != Auto || len(safety) == 0 || refuseUnsuited(safety) != nil {
		return nil
	}
	// Only the search for the graph looks out for these, and even a part of it may refute them.
	if slices.ContainsFunc(graphed, (*property).hasWatch) {
		return nil
	}
	c := &census{
		symbolicSearch: symbolicSearch{safetySearch{s.session}}, safety: safety,
		step: graphSlowdown * weigh(s.info, program).step, due: firstCensus, renamings: system.RenamingsOf(program),
	}
	return c.pace
}

func (c *census) pace(effort explorer.Effort) error {
	for !c.ended && float64(effort.Work)*c.step >= c.due {
		// The graph keeps room to grow until it next reports.
		room := max(c.options.Memory-effort.Memory-effort.Memory/2, 1)
		if c.findsTooMany(censusShare*c.due, room) {
			return &memory.Error{Needed: c.options.Memory}
		}
		c.due *= 2
	}
	return nil
}

// findsTooMany makes one try, and reports whether it found more states than a graph can hold.
func (c *census) findsTooMany(allowance alternate.Work, room int64) bool {
	most, _ := big.NewFloat(min(float64(c.options.Memory/leastGraphBytes)*c.renamings, math.MaxFloat64)).Int(nil)
	found := c.explore(c.safety, func(p symbolic.Progress) (int64, error) {
		if symbolicWork(p) > allowance || p.States.Cmp(most) > 0 {
			return 0, errCensusOver
		}
		return room, nil
	})
	c.ended = !errors.Is(found.err, errCensusOver)
	return found.States.Cmp(most) > 0
}
