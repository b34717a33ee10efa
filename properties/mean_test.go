package properties_test

import (
	"encoding/json"
	"math"
	"math/big"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

type walker struct{ at int32 }

// wantMean checks that a figure's proved bound is tight, and has the truth in it.
func wantMean(t *testing.T, result *properties.Result, want *big.Rat) {
	t.Helper()
	if result.Cost == nil {
		t.Fatalf("%s has no figure: %s", result.Name, result.Reason)
	}
	got := result.Value
	miss := new(big.Rat).Sub(new(big.Rat).SetFloat64(got.Value), want)
	if miss.Abs(miss).Cmp(new(big.Rat).SetFloat64(got.Error)) > 0 || got.Error > 1e-9*got.Value {
		t.Errorf("%s is %v ± %v, want %v", result.Name, got.Value, got.Error, want)
	}
	if got.Fraction != nil && got.Fraction.Cmp(want) != 0 {
		t.Errorf("%s is shown as %v, want %v", result.Name, got, want)
	}
}

// retries is a model in which each try sends some messages, and ends the run
// with a chance of one in odds.
func retries(tries ...struct{ sends, odds int }) *model.Builder[walker] {
	m := model.New[walker]("retries")
	for i, try := range tries {
		m.Action("try", func(s *walker) bool { return s.at == 0 }, func(s *walker, turn *model.Turn) {
			for range try.sends {
				turn.Send("Ping", 0)
			}
			if turn.Random("luck", try.odds) == 0 {
				s.at = 1
			}
		}).With("way", i)
	}
	m.Process("Peer")
	m.Cost("mean", model.Mean, model.Sent)
	m.Cost("worst", model.MaxMean, model.Sent)
	m.Final("ends", func(*walker) bool { return true })
	return m
}

func TestAGeometricCostIsItsPriceOverItsExitChance(t *testing.T) {
	type try = struct{ sends, odds int }
	for _, sends := range []int{0, 1, 7} {
		report := check(t, built(retries(try{sends, 10})), properties.Options{})
		wantMean(t, report.Result("mean"), big.NewRat(int64(10*sends), 1))
		wantMean(t, report.Result("worst"), big.NewRat(int64(10*sends), 1))
	}
	// The worst scheduler prefers the cheaper try, and alone that gives the same figure.
	for _, tries := range [][]try{{{5, 10}, {1, 500}}, {{1, 500}, {5, 10}}, {{1, 500}}} {
		wantMean(t, check(t, built(retries(tries...)), properties.Options{}).Result("worst"), big.NewRat(500, 1))
	}
}

func TestAnInfiniteMeanShowsTheSchedulerThatPaysForEver(t *testing.T) {
	m := retries(struct{ sends, odds int }{1, 10})
	m.Action("stall", func(s *walker) bool { return s.at == 0 },
		func(_ *walker, turn *model.Turn) { turn.Send("Ping", 0) })
	report := check(t, built(m), properties.Options{})
	wantMean(t, report.Result("mean"), big.NewRat(20, 1))
	worst := report.Result("worst")
	if !worst.Value.Unbounded() || len(worst.Trace.Steps) != 1 || worst.Trace.Steps[0].Moves[0].Action != "stall" {
		t.Errorf("got %s", asJSON(t, report))
	}
}

func TestMeansOfVeryLongRunsKeepTheirBound(t *testing.T) {
	// A fair walk from the middle of 2n steps takes n*n of them to reach an end.
	const n = 2000
	m := model.New[walker]("walk")
	m.Action("walk", func(s *walker) bool { return -n < s.at && s.at < n }, func(s *walker, turn *model.Turn) {
		s.at += int32(2*turn.Random("side", 2) - 1)
	})
	m.Action("rest", func(s *walker) bool { return s.at == 7 }, nil)
	m.Cost("steps", model.MaxMean, model.Steps).Only("walk")
	m.AlmostSurely("ends", m.Condition("end", func(s *walker) bool { return s.at == n || s.at == -n }))
	report := check(t, built(m), properties.Options{Only: []string{"steps", "ends"}})
	wantMean(t, report.Result("steps"), big.NewRat(n*n, 1))
	if report.Verdict != properties.Holds {
		t.Errorf("got %s", asJSON(t, report))
	}

	// Forty heads in a row take 2^41 - 2 tosses.
	m = model.New[walker]("streak")
	m.Action("toss", func(s *walker) bool { return s.at < 40 }, func(s *walker, turn *model.Turn) {
		s.at = (s.at + 1) * int32(turn.Random("head", 2))
	})
	m.Cost("tosses", model.Mean, model.Steps)
	wantMean(t, check(t, built(m), properties.Options{Only: []string{"tosses"}}).Result("tosses"),
		big.NewRat(1<<41-2, 1))
}

func TestTheSchedulerPicksAmongStartsBeforeTheyDraw(t *testing.T) {
	m := model.New[walker]("starts")
	for guess := range 2 {
		m.Start(func(s *walker, turn *model.Turn) { s.at = int32(turn.Random("coin", 2) ^ guess) })
	}
	m.Action("count", func(s *walker) bool { return s.at > 0 }, func(s *walker, _ *model.Turn) { s.at-- })
	m.Cost("worst", model.MaxMean, model.Steps)
	wantMean(t, check(t, built(m), properties.Options{Only: []string{"worst"}}).Result("worst"), big.NewRat(1, 2))
}

func TestComparisonsOfFigures(t *testing.T) {
	near := big.NewRat(3e8+1, 1e8)
	for _, test := range []struct {
		aggregate model.Aggregate // 3 on average, at least 1 and at most unbounded
		claimed   *big.Rat
		holding   string
	}{
		{model.Mean, big.NewRat(3, 1), "== <= >= "},
		{model.Mean, near, "!= < <= "},
		{model.Mean, nil, "!= < "},
		{model.Min, big.NewRat(1, 2), "!= > >= "},
		{model.Min, big.NewRat(1, 1), "== <= >= "},
		{model.Max, near, "!= > >= "},
		{model.Max, nil, "== >= "},
	} {
		m, operators := retries(struct{ sends, odds int }{1, 3}), []string{"==", "!=", "<", "<=", ">", ">="}
		if test.claimed == nil {
			// The builder refuses "<= unbounded", which every figure would pass.
			operators = []string{"==", "!=", "<", ">", ">="}
		}
		for i, operator := range operators {
			m.Cost(string(rune('a'+i)), test.aggregate, model.Sent).Compare(operator, test.claimed)
		}
		system, holding := built(m), ""
		report := check(t, system, properties.Options{})
		for i, operator := range operators {
			result := report.Result(string(rune('a' + i)))
			if result.Verdict == properties.Holds {
				holding += operator + " "
			}
			if result.Trace != nil &&
				replay(t, system, result.Trace).Violates != (result.Verdict == properties.Violated) {
				t.Errorf("%+v: the replay of %s has another verdict", test, operator)
			}
		}
		if holding != test.holding {
			t.Errorf("%+v: these hold: %s", test, holding)
		}
	}
}

func TestAFigureInJSONIsANumberOrUnbounded(t *testing.T) {
	for want, value := range map[string]float64{`5.5`: 5.5, `13`: 13, `"unbounded"`: math.Inf(1)} {
		var fields map[string]json.RawMessage
		text, err := json.Marshal(properties.Result{Cost: &properties.Cost{Value: properties.Figure{Value: value}}})
		if err != nil || json.Unmarshal(text, &fields) != nil || string(fields["value"]) != want {
			t.Errorf("got %s (%v), want the value %s", text, err, want)
		}
	}
}
