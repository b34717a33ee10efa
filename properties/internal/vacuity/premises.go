package vacuity

import (
	"context"
	"slices"

	"github.com/mc/mc/model/system"
)

// A search learns which premises are met as it learns which actions fire: a flag is
// set if any worker sets it, on any rank, before or after a checkpoint. So after the
// flags of the actions comes one for each premise of each property. Those that a
// checkpoint lacks count as set.

// WatchPremises returns what to search, so that Fired has those further flags.
func WatchPremises(info *system.Info, program system.Program) (*system.Info, system.Program) {
	count := countPremises(info.Properties)
	if count == 0 {
		return info, program
	}
	extended := *info
	extended.Actions = slices.Concat(info.Actions, make([]system.Action, count))
	return &extended, watching(program, count)
}

func watching(program system.Program, count int) system.Program {
	if widener, ok := program.(system.Widener); ok {
		return premiseWidener{premiseProgram{program, count}, widener}
	}
	return premiseProgram{program, count}
}

func countPremises(properties []system.Property) (count int) {
	for _, property := range properties {
		count += len(property.Premises)
	}
	return count
}

// metPremises returns a flag for each of a property's Premises, from the Fired of a
// complete search of what WatchPremises returned.
func metPremises(info *system.Info, id int, fired []bool) []bool {
	count := len(info.Properties[id].Premises)
	if count == 0 {
		return nil
	}
	first := len(info.Actions) + countPremises(info.Properties[:id])
	return fired[first:][:count]
}

type premiseProgram struct {
	system.Program
	count int
}

func (p premiseProgram) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	return premiseWorker{worker, p.count}, err
}

// Sleeps is what system.Sleeps calls.
func (p premiseProgram) Sleeps() bool { return system.Sleeps(p.Program) }

// Journal is what system.JournalOf calls.
func (p premiseProgram) Journal() system.Journal { return system.JournalOf(p.Program) }

// A premiseWidener goes on watching in a wider layout.
type premiseWidener struct {
	premiseProgram
	system.Widener
}

func (p premiseWidener) Widen(ctx context.Context, sizes []int) (*system.Widening, error) {
	widening, err := p.Widener.Widen(ctx, sizes)
	if err == nil {
		widening.Program = watching(widening.Program, p.count)
	}
	return widening, err
}

type premiseWorker struct {
	system.Worker
	count int
}

// ExpandAwake may be called only if the program Sleeps.
func (w premiseWorker) ExpandAwake(
	ctx context.Context, states []uint64, arrivals []system.Arrivals,
) (*system.Batch, error) {
	return w.Worker.(system.Sleeper).ExpandAwake(ctx, states, arrivals)
}

// Fired counts a premise that the worker does not watch as met.
func (w premiseWorker) Fired() []bool {
	var met []bool
	if watching, ok := w.Worker.(system.PremiseWorker); ok {
		met = watching.Met()
	}
	return slices.Concat(w.Worker.Fired(), met, slices.Repeat([]bool{true}, w.count-len(met)))
}
