package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// dial is a job with as many states as hours.
func dial(hours int) sweep.Job {
	return sweep.Job{System: func(ctx context.Context) (model.System, error) {
		type clock struct{ hour int }
		m := model.New[clock]("dial")
		m.Action("tick", func(*clock) bool { return true }, func(c *clock, _ *model.Turn) {
			c.hour = (c.hour + 1) % hours
		})
		return m.System(ctx)
	}}
}

func ExampleCheck() {
	for i, outcome := range sweep.Check(context.Background(), []sweep.Job{dial(12), dial(24)}, sweep.Budget{}) {
		fmt.Println(i, outcome.Report.Verdict, outcome.Report.States)
	}
	// Output:
	// 0 holds 12
	// 1 holds 24
}

func TestOutcomesKeepTheirOrder(t *testing.T) {
	var jobs []sweep.Job
	for i := range 40 {
		jobs = append(jobs, dial(400-10*i))
	}
	for _, workers := range []int{1, 2, 8} {
		next := 0
		for i, outcome := range sweep.Check(t.Context(), jobs, sweep.Budget{Workers: workers}) {
			if i != next || outcome.Err != nil || outcome.Report.States != int64(400-10*i) {
				t.Fatalf("%d workers: outcome %d came as number %d: %+v", workers, i, next, outcome)
			}
			next++
		}
		if next != len(jobs) {
			t.Errorf("%d workers: %d outcomes of %d", workers, next, len(jobs))
		}
	}
}

func TestALargeJobStartsAgainAlone(t *testing.T) {
	var attempts atomic.Int32
	large := sweep.Job{System: func(ctx context.Context) (model.System, error) {
		if attempts.Add(1) == 1 {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return dial(7).System(ctx)
	}}
	for i, outcome := range sweep.Check(t.Context(), []sweep.Job{large, dial(7)}, sweep.Budget{Workers: 2}) {
		if outcome.Err != nil || outcome.Report.Verdict != properties.Holds || outcome.Report.States != 7 {
			t.Errorf("job %d: %+v", i, outcome)
		}
	}
}

func TestSharingMemoryChangesNoVerdict(t *testing.T) {
	sweep.AllowTinyShares(t)
	jobs := make([]sweep.Job, 16)
	for i := range jobs {
		jobs[i] = dial(5000)
	}
	// Double the budget up to the least that one job needs: a share of it is too little.
	budget := sweep.Budget{Workers: len(jobs), Memory: 1 << 10}
	for fits := false; !fits; {
		budget.Memory *= 2
		for _, outcome := range sweep.Check(t.Context(), jobs[:1], budget) {
			if outcome.Err != nil {
				t.Fatal(outcome.Err)
			}
			fits = outcome.Report.Verdict == properties.Holds
		}
	}
	for i, outcome := range sweep.Check(t.Context(), jobs, budget) {
		if outcome.Err != nil || outcome.Report.Verdict != properties.Holds {
			t.Errorf("job %d in %d bytes: %+v", i, budget.Memory, outcome.Report)
		}
	}
}

func TestJobsAfterTheEndAreInconclusive(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	seen := 0
	for _, outcome := range sweep.Check(ctx, []sweep.Job{dial(2), dial(3), dial(4)}, sweep.Budget{Workers: 2}) {
		if outcome.Report.Verdict == properties.Inconclusive && outcome.Report.Stopped == properties.OutOfTime {
			seen++
		}
	}
	if seen != 3 {
		t.Errorf("%d of 3 jobs ran out of time", seen)
	}
}

func TestLeavingEarlyStopsTheOtherJobs(t *testing.T) {
	bad := errors.New("bad")
	jobs := []sweep.Job{
		{System: func(context.Context) (model.System, error) { return nil, bad }},
		{System: func(ctx context.Context) (model.System, error) { <-ctx.Done(); return nil, ctx.Err() }},
	}
	for _, outcome := range sweep.Check(t.Context(), jobs, sweep.Budget{Workers: 2}) {
		if !errors.Is(outcome.Err, bad) {
			t.Errorf("the error is %v", outcome.Err)
		}
		break
	}
}
