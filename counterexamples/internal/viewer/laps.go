package viewer

import (
	"fmt"

	"github.com/mc/mc/counterexamples/internal/lists"
	"github.com/mc/mc/counterexamples/internal/values"
	"github.com/mc/mc/counterexamples/internal/wording"
	"github.com/mc/mc/counterexamples/trace"
	"github.com/mc/mc/model/system"
)

// markedEpoch sets an epoch between two characters that take no room, and that a string spells out.
// EPOCH in script/run.js matches it.
const markedEpoch = "\ufff9%d\ufffb"

// withEpochsMarked returns a description in whose words the script can find the epochs, and raise them for later laps
// of the loop. Nothing is marked unless they rise.
func withEpochsMarked(run *wording.Description) *wording.Description {
	if run.EpochRise() == 0 {
		return run
	}
	marked := *run.Trace
	marked.Start, marked.Steps = markStep(run.Start), lists.Map(run.Steps, markStep)
	return wording.Of(&marked)
}

func markStep(step trace.Step) trace.Step {
	mark := values.Change(markEpochs)
	step.Moves, step.Changed = mark.Moves(step.Moves), mark.Variables(step.Changed)
	step.Links = lists.Map(step.Links, func(link trace.Link) trace.Link {
		link.Messages = lists.Map(link.Messages, markEpochs)
		return link
	})
	return step
}

func markEpochs(v system.Value) system.Value {
	if v.Kind == system.Epoch {
		return system.Value{Kind: system.Symbol, Name: fmt.Sprintf(markedEpoch, v.Int)}
	}
	v.Keys, v.Items = lists.Map(v.Keys, markEpochs), lists.Map(v.Items, markEpochs)
	return v
}
