package properties

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model"
	"github.com/mc/mc/properties/internal/cost"
	"github.com/mc/mc/properties/internal/ltl"
)

// memoryReason gives the cause of a shortage, and its repair. It names no size: what
// was needed at one moment says little about what the rest would take.
func memoryReason(shortage *explorer.MemoryError) string {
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
	perState, bounded := c.analysisBytes(c.info.Claims[claim])
	if !g.Counted || !bounded || g.States > math.MaxInt32 {
		return reason + "; raise --memory"
	}
	// Fairness over epochs takes more, for states and for edges.
	perState += 12
	return reason + ", and needs about " + roundedUp(g.Needed+perState*g.States+4*g.Transitions)
}

// analysisBytes bounds the memory that judging a claim takes for each state of the
// graph. No bound is known for one that builds another graph, or works with fractions.
func (c *checker) analysisBytes(claim model.Claim) (perState int64, bounded bool) {
	// A search for components takes a stack and some sets, and a path takes a queue.
	// Searches that do not fit side by side run one after another.
	const search, path = 28, 40
	switch claim.Kind {
	case model.Temporal:
		return search + path, ltl.IsDirect(claim.Formula)
	case model.CostClaim:
		return search + 8 + path, cost.IsDirect(claim.Cost)
	}
	return 0, false
}

// roundedUp spells a size, as --memory takes it, that is no less than bytes.
func roundedUp(bytes int64) string {
	if bytes > 10*humanize.GiByte {
		return fmt.Sprintf("%d GiB", (bytes+humanize.GiByte-1)/humanize.GiByte)
	}
	return fmt.Sprintf("%d MiB", (bytes+humanize.MiByte-1)/humanize.MiByte)
}
