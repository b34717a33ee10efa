package properties

import (
	"slices"

	"github.com/mc/mc/model/system"
)

// A search learns which premises are met as it learns which actions fire: a flag is
// set if any worker sets it, on any rank, before or after a checkpoint. So after the
// flags of the actions comes one for each premise of each claim. Those that a
// checkpoint lacks count as set.

// withPremises returns what to search, so that Fired has those further flags.
func (c *checker) withPremises(program system.Program) (*system.Info, system.Program) {
	count := c.firstPremise(len(c.info.Properties))
	if count == 0 {
		return c.info, program
	}
	info := *c.info
	info.Actions = slices.Concat(info.Actions, make([]system.Action, count))
	return &info, premiseProgram{program, count}
}

// firstPremise returns how many premises the claims before one have.
func (c *checker) firstPremise(claim int) (count int) {
	for _, earlier := range c.info.Properties[:claim] {
		count += len(earlier.Premises)
	}
	return count
}

// metPremises returns a flag for each of a claim's Premises, from the Fired of a
// complete search of what withPremises returned.
func (c *checker) metPremises(claim int, fired []bool) []bool {
	return fired[len(c.info.Actions)+c.firstPremise(claim):][:len(c.info.Properties[claim].Premises)]
}

type premiseProgram struct {
	system.Program
	count int
}

func (p premiseProgram) Worker() (system.Worker, error) {
	worker, err := p.Program.Worker()
	return premiseWorker{worker, p.count}, err
}

type premiseWorker struct {
	system.Worker
	count int
}

// Fired takes premises that the worker does not watch for met.
func (w premiseWorker) Fired() []bool {
	var met []bool
	if watching, ok := w.Worker.(system.PremiseWorker); ok {
		met = watching.Met()
	}
	return slices.Concat(w.Worker.Fired(), met, slices.Repeat([]bool{true}, w.count-len(met)))
}
