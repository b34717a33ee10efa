package model_test

import (
	"math/big"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

// pings sends Ping twice.
func pings(m *model.Builder[pair]) {
	m.Process("P").Action("ping", func(s *pair) bool { return s.x < 2 }, func(s *pair, turn *model.Turn) {
		s.x++
		turn.Send("Ping", 0)
	})
}

func TestACostCountsOnlyWhatTheModelHas(t *testing.T) {
	type builder = *model.Builder[pair]
	sent := func(m builder) model.Figure[pair] { return m.Cost("c", model.Max, model.Sent) }
	yes := func(m builder) *model.Formula { return m.Condition("yes", func(*pair) bool { return true }) }
	for want, declare := range map[string]func(builder){
		`"Pign", and the known kinds are ["Ping"]`: func(m builder) { sent(m).Only("Pign") },
		`the known kinds are ["Ping" "Pong"]`: func(m builder) {
			m.Messages("Ping", "Pong")
			sent(m).Only("Pang")
		},

		`no action; the model has ["ping"]`: func(m builder) { m.Cost("c", model.Max, model.Steps).Only("P.ping") },

		"Only needs a name": func(m builder) { sent(m).Only("") },
		"takes one Only":    func(m builder) { sent(m).Only("Ping").Only("Ping") },
		"takes one From":    func(m builder) { sent(m).From(yes(m)).From(yes(m)) },
		"takes one Until":   func(m builder) { sent(m).Until(yes(m)).Until(yes(m)) },
		"takes one Compare": func(m builder) { sent(m).Compare(">", big.NewRat(5, 1)).Compare("<", nil) },
	} {
		wantText(t, refusal(func(m builder) { pings(m); declare(m) }), "builder_cost_test.go:", want)
	}
}

func TestAKindIsKnownOnceItIsSentOrDeclared(t *testing.T) {
	for _, c := range []struct {
		declared   []string
		only, want string
	}{{nil, "Ping", "2"}, {[]string{"Ping", "Nack"}, "Nack", "0"}} {
		m := model.New[pair]("pings")
		pings(m)
		m.Messages(c.declared...)
		m.Cost("c", model.Max, model.Sent).Only(c.only)
		if got := check(t, m, "c").Result("c").Value.String(); got != c.want {
			t.Errorf("%s: %s, want %s", c.only, got, c.want)
		}
	}
}

func TestSendingAnUndeclaredKindIsAnError(t *testing.T) {
	m := model.New[pair]("pings")
	pings(m)
	m.Messages("Pong")
	if check(t, m).Result(properties.ErrorProperty) == nil {
		t.Error("Ping was sent")
	}
}

func TestARepeatedOutcomeKeepsItsWeight(t *testing.T) {
	faces := []int{1, 1, 1, 8}
	roll := func(s *pair, turn *model.Turn) { s.x, s.y = faces[turn.Random("face", len(faces))], 1 }
	for _, daemon := range []model.Daemon{model.Central, model.Distributed, model.Synchronous} {
		for _, atStart := range []bool{false, true} {
			m := model.New[pair]("die")
			m.Daemon(daemon)
			if atStart {
				m.Start(roll)
			}
			m.Action("roll", func(s *pair) bool { return s.y == 0 }, roll)
			m.Action("walk", func(s *pair) bool { return s.x > 0 }, func(s *pair, _ *model.Turn) { s.x-- })
			m.Cost("mean", model.Mean, model.Steps).Only("walk")
			m.Cost("worst", model.MaxMean, model.Steps).Only("walk")
			for _, result := range check(t, m, "mean", "worst").Results {
				if got := result.Value.String(); got != "11/4" { // (1 + 1 + 1 + 8) / 4
					t.Errorf("%s, at the start %v: %s is %s", daemon, atStart, result.Name, got)
				}
			}
		}
	}
}

func TestAComparisonThatEveryFigurePassesIsRefused(t *testing.T) {
	got := refusal(func(m *model.Builder[pair]) { m.Cost("c", model.Max, model.Steps).Compare("<=", nil) })
	wantText(t, got, "builder_cost_test.go:", "stands for unbounded")
}
