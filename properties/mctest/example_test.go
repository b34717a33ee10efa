package mctest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties/mctest"
)

// t stands in for a test's own *testing.T, and prints what that would log.
var t testing.TB = console{}

type console struct{ testing.TB }

func (console) Helper()                           {}
func (console) Context() context.Context          { return context.Background() }
func (console) Logf(format string, args ...any)   { fmt.Printf(format+"\n", args...) }
func (console) Errorf(format string, args ...any) { fmt.Printf("FAIL: "+format+"\n", args...) }
func (console) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }

func ExampleCheck() {
	type clock struct{ hour int }
	m := model.New[clock]("clock")
	m.Action("tick", nil, func(c *clock, _ *model.Turn) { c.hour = (c.hour + 1) % 24 })
	m.Invariant("in_range", func(c *clock) bool { return c.hour < 24 })

	mctest.Check(t, m)
	// Output: clock (daemon central; fairness weak): holds, 24 states
}

func ExampleFails() {
	type account struct{ balance int }
	m := model.New[account]("account")
	m.Start(func(a *account, _ *model.Turn) { a.balance = 5 })
	m.Action("withdraw",
		func(a *account) bool { return a.balance > 0 },
		func(a *account, _ *model.Turn) { a.balance -= 2 })
	m.Invariant("solvent", func(a *account) bool { return a.balance >= 0 })

	report := mctest.Check(t, m, mctest.Fails("solvent"))
	fmt.Println(len(report.Result("solvent").Trace.Steps), "withdrawals")
	// Output:
	// account (daemon central; fairness weak): solvent is violated, as expected
	// 3 withdrawals
}
