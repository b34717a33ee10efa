package properties_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
)

func ExampleCheck() {
	type clock struct{ hour int }
	m := model.New[clock]("clock")
	m.Action("tick",
		func(*clock) bool { return true },
		func(c *clock, _ *model.Turn) { c.hour = (c.hour + 1) % 12 })
	m.Invariant("morning", func(c *clock) bool { return c.hour < 9 })
	m.Reachable("eleven", func(c *clock) bool { return c.hour == 11 })
	system, err := m.System(context.Background())
	if err != nil {
		log.Fatal(err)
	}

	report, err := properties.Check(context.Background(), system, properties.Options{KeepGoing: true})
	if err != nil {
		log.Fatal(err)
	}
	morning := report.Result("morning")
	fmt.Println(report.States, "states")
	fmt.Println("morning is", morning.Verdict, "after", len(morning.Trace.Steps), "steps")
	fmt.Println("eleven", report.Result("eleven").Verdict)
	// Output:
	// 12 states
	// morning is violated after 9 steps
	// eleven holds
}
