package properties_test

import (
	"math/big"
	"testing"

	"github.com/mc/mc/properties"
)

func TestNoFigureWithAGoalLeavesTheCorruptionOut(t *testing.T) {
	report := check(t, systemOf(t, `
faults corrupt=1
deadlock allowed
process Node[2] {
    var wrong: bool = false
    action repair when wrong { random works in bool; wrong = !works }
}
def right = forall p in Node: !p.wrong
stabilizes mends: right
probability soon: min(eventually right within 2 steps)
cost reworded: max(steps until !(exists q in Node: q.wrong)) <= 0
`), properties.Options{KeepGoing: true})
	wantMean(t, report.Result("soon"), big.NewRat(3, 4))
	if got := report.Result("reworded"); got.Verdict != properties.Inconclusive {
		t.Errorf("a cost with another goal is %v", got.Verdict)
	}
}
