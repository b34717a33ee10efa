package model_test

import (
	"context"
	"fmt"

	"github.com/mc/mc/model"
)

// Choosing a result late looks the same as choosing it early and showing it late.
func ExampleRefines() {
	type sealed struct{ secret, shown int }
	early := model.New[sealed]("sealed")
	early.Start(func(s *sealed, t *model.Turn) { s.secret = 1 + t.Choose("secret", 2) })
	early.Action("reveal", nil, func(s *sealed, _ *model.Turn) { s.shown = s.secret })

	type open struct{ result int }
	late := model.New[open]("late-choice")
	late.Action("decide",
		func(s *open) bool { return s.result == 0 },
		func(s *open, t *model.Turn) { s.result = 1 + t.Choose("result", 2) })
	model.Refines(late, "same", early, func(s *open) sealed { return sealed{shown: s.result} }, "secret")

	fmt.Println(report(late.System(context.Background())).Result("same").Verdict)
	// Output: holds
}

// Two threads take a ticket, with a read and then a write.
func ExampleLinearizable() {
	type counter struct{ next int }
	dispenser := model.NewObject("Dispenser", counter{})
	take := model.NewOperation(dispenser, "take", func(c *counter, _ model.None, _ *model.Turn) int {
		c.next++
		return c.next - 1
	})

	type state struct {
		next   int
		Thread [2]struct{ step, ticket int }
	}
	m := model.New[state]("tickets")
	for i, thread := range m.Processes("Thread", 2) {
		thread.Action("read", func(s *state) bool { return s.Thread[i].step == 0 }, func(s *state, t *model.Turn) {
			take.Invoke(t, model.None{})
			s.Thread[i].ticket, s.Thread[i].step = s.next, 1
		})
		thread.Action("write", func(s *state) bool { return s.Thread[i].step == 1 }, func(s *state, t *model.Turn) {
			s.next, s.Thread[i].step = s.Thread[i].ticket+1, 2
			take.Respond(t, s.Thread[i].ticket)
		})
	}
	model.Linearizable(m, "atomic", dispenser)

	result := report(m.System(context.Background())).Result("atomic")
	fmt.Println(result.Verdict, "after", len(result.Trace.Steps), "steps:", result.Reason)
	// Output: violated after 4 steps: Thread[1] responds with 0, but Dispenser allows only 1
}
