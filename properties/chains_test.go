package properties_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// A fair walk on 0..n from k reaches n with probability k/n, and an end after k(n-k) steps. Neither
// changes if the scheduler may also turn a dial, which makes an end component of each place.
func TestALongChainOfEndComponents(t *testing.T) {
	type gambler struct{ at, dial int32 }
	const n, k = 120, 30
	for _, settings := range []int32{1, 2, 70} {
		t.Run(fmt.Sprint(settings), func(t *testing.T) {
			m := model.New[gambler]("gambler")
			plays := func(s *gambler) bool { return -k < s.at && s.at < n-k }
			m.Action("bet", plays, func(s *gambler, turn *model.Turn) { s.at += int32(2*turn.Random("side", 2) - 1) })
			m.Action("turn", plays, func(s *gambler, _ *model.Turn) { s.dial = (s.dial + 1) % settings })
			wins := m.Condition("wins", func(s *gambler) bool { return s.at == n-k })
			m.Probability("best", model.Max, wins.Eventually())
			m.Probability("worst", model.Min, wins.Eventually())
			m.Cost("bets", model.MaxMean, model.Steps).Only("bet")
			report := check(t, built(m), properties.Options{Only: []string{"best", "worst", "bets"}})
			wantMean(t, report.Result("best"), big.NewRat(k, n))
			wantMean(t, report.Result("worst"), big.NewRat(k, n))
			wantMean(t, report.Result("bets"), big.NewRat(k*(n-k), 1))
		})
	}
}
