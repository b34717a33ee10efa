package gomodels

import (
	"context"
	"fmt"

	"github.com/mc/mc/model"
)

type tokenRing struct {
	Node [16]struct{ x uint8 }
}

// Dijkstra is Dijkstra's token ring of n nodes with k states each.
func Dijkstra(n, k int, daemon model.Daemon) (model.System, error) {
	if most := len(tokenRing{}.Node); n < 2 || n > most || k < 2 || k > 255 {
		return nil, fmt.Errorf("dijkstra-k-state takes 2 to %d nodes of 2 to 255 states, not %d of %d", most, n, k)
	}
	m := model.New[tokenRing]("dijkstra-k-state")
	m.Param("N", n)
	m.Param("K", k)
	m.Daemon(daemon)
	m.Fairness(model.NoFairness)
	m.StartAnywhere()

	for i, node := range m.Processes("Node", n) {
		model.Domain(m, func(s *tokenRing) *uint8 { return &s.Node[i].x }, 0, uint8(k-1))
		if i == 0 {
			node.Action("pass",
				func(s *tokenRing) bool { return s.Node[0].x == s.Node[n-1].x },
				func(s *tokenRing, _ *model.Turn) { s.Node[0].x = (s.Node[0].x + 1) % uint8(k) })
		} else {
			node.Action("pass",
				func(s *tokenRing) bool { return s.Node[i].x != s.Node[i-1].x },
				func(s *tokenRing, _ *model.Turn) { s.Node[i].x = s.Node[i-1].x })
		}
	}

	legitimate := m.Condition("legitimate", func(s *tokenRing) bool {
		privileges := 0
		if s.Node[0].x == s.Node[n-1].x {
			privileges++
		}
		for i := 1; i < n; i++ {
			if s.Node[i].x != s.Node[i-1].x {
				privileges++
			}
		}
		return privileges == 1
	})
	m.Stabilizes("one_privilege", legitimate)
	m.Cost("recovery", model.Max, model.Steps).Until(legitimate)
	return m.System(context.Background())
}
