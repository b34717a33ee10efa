package systemtest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/model"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/model/system/systemtest"
)

// A broken system changes the view that it is opened for, or the batches that it expands.
type broken struct {
	system.System
	view  func(*system.View)
	batch func(*system.Batch)
}

type brokenProgram struct {
	system.Program
	batch func(*system.Batch)
}

type brokenWorker struct {
	system.Worker
	batch func(*system.Batch)
}

func (b broken) Open(view system.View) (system.Program, error) {
	if b.view != nil {
		b.view(&view)
	}
	program, err := b.System.Open(view)
	return brokenProgram{program, b.batch}, err
}

func (p brokenProgram) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	return brokenWorker{worker, p.batch}, err
}

func (w brokenWorker) Expand(ctx context.Context, states []uint64) (*system.Batch, error) {
	batch, err := w.Worker.Expand(context.WithoutCancel(ctx), states)
	if err == nil && w.batch != nil {
		w.batch(batch)
	}
	return batch, err
}

func TestBrokenContractsAreNamed(t *testing.T) {
	sound := twins["sends"].inGo(t, model.Distributed, model.WeakFairness)
	for want, sys := range map[string]broken{
		"cancellation: Worker.Expand": {},
		"starts: a StartChooser":      {},
		"statuses: ":                  {batch: func(b *system.Batch) { b.Status[0] |= system.Final }},
		"narrator: steps":             {batch: func(b *system.Batch) { slices.Reverse(b.Labels) }},
		"transitions":                 {batch: func(b *system.Batch) { b.Transitions++ }},
		"for each source":             {batch: func(b *system.Batch) { b.Status = nil }},
		"views: ":                     {view: func(v *system.View) { v.Loops = true }},
		"0 labels":                    {view: func(v *system.View) { v.Messages = v.Messages && v.Labels }},
	} {
		sys.System = sound
		if got := fmt.Sprint(systemtest.Check(t.Context(), sys)); !strings.Contains(got, want) {
			t.Errorf("want %q in: %s", want, got)
		}
	}
}
