package properties

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
	"github.com/mc/mc/model/system"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/ltl"
)

// memoryReason gives the cause of a shortage, and its repair. It names no size: what
// was needed at one moment says little about what the rest would take.
func memoryReason(shortage *memory.Error) string {
	reason, repair := OutOfMemory.Reason(), "raise --memory"
	if shortage.AddressSpace {
		reason, repair = reason+": the address space is used up", "raise its limit (ulimit -v)"
	}
	switch {
	case shortage.Work != "":
		reason += " while " + shortage.Work
	case shortage.NoScratch:
		reason += ", and there is no folder to move states to"
		repair = "give one with --scratch DIR, or " + repair
	case shortage.SpillFailure != "":
		reason += ", and moving states to disk failed (" + shortage.SpillFailure + ")"
		repair = "give another folder with --scratch DIR"
	}
	return reason + "; " + repair
}

// diskReason says which disk filled up.
func (c *checker) diskReason() string {
	if c.options.Checkpoint != nil {
		return OutOfDisk.Reason() + " in the checkpoint's folder; free some, and repeat the command"
	}
	return fmt.Sprintf("%s in %s; give another folder with --scratch DIR", OutOfDisk.Reason(), c.options.Scratch)
}

// graphReason is the reason for a claim whose graph did not fit. It advises a size
// only if that is sure to hold both the graph and its analysis.
func (c *checker) graphReason(claim int, g *explorer.Graph) string {
	if g.Shortage.AddressSpace || g.Shortage.Work != "" {
		return memoryReason(g.Shortage)
	}
	reason := OutOfMemory.Reason() + ": this analysis cannot use the disk"
	if !g.Counted || !isBounded(c.info.Properties[claim]) || g.States > math.MaxInt32 {
		return reason + "; raise --memory"
	}
	return reason + ", and needs about " + roundedUp(g.Needed+analysisStateBytes*g.States+analysisEdgeBytes*g.Transitions)
}

// The most that a bounded analysis takes beside its graph. For a state, that is a search
// for components (28), a cost (8), fairness over epochs (12) and the queue of a path (40).
// Searches that do not fit side by side run one after another.
const (
	analysisStateBytes = 28 + 8 + 12 + 40
	analysisEdgeBytes  = 4
)

// isBounded reports whether judging a claim builds no second graph, and needs no fractions.
func isBounded(claim system.Property) bool {
	return claim.Kind == system.Temporal && ltl.IsDirect(claim.Formula) ||
		claim.Kind == system.CostProperty && cost.IsDirect(claim.Cost)
}

// roundedUp spells a size, as --memory takes it, that is no less than bytes.
func roundedUp(bytes int64) string {
	if bytes > 10*humanize.GiByte {
		return fmt.Sprintf("%d GiB", (bytes+humanize.GiByte-1)/humanize.GiByte)
	}
	return fmt.Sprintf("%d MiB", (bytes+humanize.MiByte-1)/humanize.MiByte)
}
