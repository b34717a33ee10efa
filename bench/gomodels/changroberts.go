package gomodels

import (
	"context"
	"fmt"
	"math/big"

	"github.com/mc/mc/model"
)

type role uint8

const (
	asleep role = iota
	candidate
	leader
	lost
)

func (r role) String() string { return [...]string{"Asleep", "Candidate", "Leader", "Lost"}[r] }

const maxRing = 7

type election struct {
	Node [maxRing]struct {
		id    uint8
		state role
		inbox model.Queue[uint8, [maxRing]uint8]
	}
}

// ChangRoberts is Chang and Roberts' election on a one-way ring of n nodes, for
// every order of their ids.
func ChangRoberts(n int) (model.System, error) {
	if n < 2 || n > maxRing {
		return nil, fmt.Errorf("chang-roberts takes 2 to %d nodes, not %d", maxRing, n)
	}
	m := model.New[election]("chang-roberts")
	m.Param("N", n)

	m.Start(func(s *election, t *model.Turn) {
		for i := range n {
			j := t.Choose("place", i+1)
			s.Node[i].id = s.Node[j].id
			s.Node[j].id = uint8(i)
		}
	})
	for i, node := range m.Processes("Node", n) {
		next := (i + 1) % n
		pass := func(s *election, t *model.Turn, token uint8) {
			s.Node[next].inbox.Push(token)
			t.Send("Token", next)
		}
		node.Action("wake",
			func(s *election) bool { return s.Node[i].state == asleep },
			func(s *election, t *model.Turn) {
				s.Node[i].state = candidate
				pass(s, t, s.Node[i].id)
			})
		node.Action("receive",
			func(s *election) bool { return s.Node[i].state != asleep && s.Node[i].inbox.Len() > 0 },
			func(s *election, t *model.Turn) {
				me := &s.Node[i]
				if token := me.inbox.Pop(); token == me.id {
					me.state = leader
				} else if token < me.id {
					me.state = lost
					pass(s, t, token)
				}
			})
	}

	m.Invariant("one_leader", func(s *election) bool {
		leaders := 0
		for i := range n {
			if s.Node[i].state == leader {
				leaders++
			}
		}
		return leaders <= 1
	})
	m.Final("least_wins", func(s *election) bool {
		for _, node := range s.Node[:n] {
			if node.id == 0 && node.state != leader || node.id != 0 && node.state != lost {
				return false
			}
		}
		return true
	})
	m.Temporal("ends", model.Termination())
	m.Cost("worst", model.Max, model.Sent).Compare("==", big.NewRat(int64(n*(n+1)), 2))
	m.Cost("best", model.Min, model.Sent).Compare("==", big.NewRat(int64(2*n-1), 1))
	m.Cost("average", model.Mean, model.Sent)
	return m.System(context.Background())
}
