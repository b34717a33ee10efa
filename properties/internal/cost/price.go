package cost

import "github.com/mc/mc/model/system"

// Price is what a step adds to a count of messages, steps or moves.
func Price(label *system.Label, cost *system.Cost, rule RoundRule) int64 {
	return int64(price(*label, cost, rule))
}
