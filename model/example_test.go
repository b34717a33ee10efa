package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func report(system model.System, err error) *properties.Report {
	if err != nil {
		log.Fatal(err)
	}
	report, err := properties.Check(context.Background(), system, properties.Options{KeepGoing: true})
	if err != nil {
		log.Fatal(err)
	}
	return report
}

// Two threads add one to a counter, with a read and then a write.
func ExampleNew() {
	type state struct {
		counter int
		Thread  [2]struct{ step, copy int }
	}
	m := model.New[state]("lost-update")
	for i, thread := range m.Processes("Thread", 2) {
		thread.Action("read",
			func(s *state) bool { return s.Thread[i].step == 0 },
			func(s *state, _ *model.Turn) { s.Thread[i].copy, s.Thread[i].step = s.counter, 1 })
		thread.Action("write",
			func(s *state) bool { return s.Thread[i].step == 1 },
			func(s *state, _ *model.Turn) { s.counter, s.Thread[i].step = s.Thread[i].copy+1, 2 })
	}
	m.Final("both_count", func(s *state) bool { return s.counter == 2 })

	result := report(m.System(context.Background())).Result("both_count")
	fmt.Println(result.Verdict, "after", len(result.Trace.Steps), "steps")
	// Output: violated after 4 steps
}

// A client tries three times over a link that may lose its request.
func ExampleQueue() {
	type state struct {
		link   model.Queue[int, [3]int]
		tries  int
		served bool
	}
	m := model.New[state]("retry")
	client, server := m.Process("Client"), m.Process("Server")
	client.Action("ask",
		func(s *state) bool { return !s.served && s.tries < 3 },
		func(s *state, t *model.Turn) {
			s.tries++
			t.Send("Request", server.ID)
			if t.Choose("lost", 2) == 0 {
				s.link.Push(s.tries)
			}
		})
	server.Action("serve",
		func(s *state) bool { return s.link.Len() > 0 },
		func(s *state, _ *model.Turn) { s.link.Pop(); s.served = true })
	m.Temporal("ends", model.Termination())
	m.Temporal("served", m.Condition("served", func(s *state) bool { return s.served }).Eventually())
	m.Cost("requests", model.Max, model.Sent)

	r := report(m.System(context.Background()))
	fmt.Println(r.Result("ends").Verdict, r.Result("served").Verdict, r.Result("requests").Value)
	// Output: holds violated 3
}

// From any value, halving comes down to 0 and stays there.
func ExampleBuilder_Stabilizes() {
	type state struct{ n uint8 }
	m := model.New[state]("halving")
	model.Domain(m, func(s *state) *uint8 { return &s.n }, 0, 100)
	m.Action("halve", nil, func(s *state, _ *model.Turn) { s.n /= 2 })
	m.Stabilizes("empties", m.Condition("empty", func(s *state) bool { return s.n == 0 }))

	result := report(m.System(context.Background())).Result("empties")
	fmt.Println(result.Verdict, "within", result.Stabilization.Worst, "steps")
	// Output: holds within 7 steps
}

func ExampleTurn_Random() {
	type state struct{ face int }
	m := model.New[state]("die")
	m.Action("throw", nil, func(s *state, t *model.Turn) { s.face = 1 + t.Random("face", 6) })
	six := m.Condition("six", func(s *state) bool { return s.face == 6 })
	m.AlmostSurely("comes", six)
	m.Cost("throws", model.Mean, model.Steps).Until(six)

	r := report(m.System(context.Background()))
	fmt.Println(r.Result("comes").Verdict, r.Result("throws").Value)
	// Output: holds 6
}
