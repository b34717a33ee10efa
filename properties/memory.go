package properties

import (
	"fmt"
	"math"
	"runtime"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/memory"
)

// inBrowser says that there is no disk, and no way to ask for more memory.
const inBrowser = runtime.GOOS == "js"

// memoryReason gives the cause of a shortage, and its repair. It names no size: what
// was needed at one moment says little about what the rest would take.
func memoryReason(shortage *memory.Error) string {
	if inBrowser {
		return OutOfMemory.Reason() + " in the browser; pick smaller parameters, or check it with the mc command"
	}
	reason, repair := OutOfMemory.Reason(), "raise --memory"
	if shortage.AddressSpace {
		reason += ": the address space is used up"
		repair = "raise its limit (ulimit -v)"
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
func diskReason(options Options) string {
	if options.Checkpoint != nil {
		return OutOfDisk.Reason() + " in the checkpoint's folder; free some, and repeat the command"
	}
	return fmt.Sprintf("%s in %s; give another folder with --scratch DIR", OutOfDisk.Reason(), options.Scratch)
}

// graphReason is the reason for a property whose graph did not fit. It advises a size
// only if that is sure to hold both the graph and its analysis.
func graphReason(p *property, g *explorer.Graph) string {
	if inBrowser || g.Shortage.AddressSpace || g.Shortage.Work != "" {
		return memoryReason(g.Shortage)
	}
	reason := OutOfMemory.Reason() + ": this analysis cannot use the disk"
	if !g.Counted || p.needs.compact == nil || !p.needs.compact() || g.States > math.MaxInt32 {
		return reason + "; raise --memory"
	}
	needed := g.Needed + analysisStateBytes*g.States + analysisEdgeBytes*g.Transitions
	return reason + ", and needs about " + roundedUp(needed)
}

// The most that a compact analysis takes beside its graph. For a state, that is a search
// for components (28), a cost (8), fairness over epochs (12) and the queue of a path (40).
// Searches that do not fit side by side run one after another.
const (
	analysisStateBytes = 28 + 8 + 12 + 40
	analysisEdgeBytes  = 4
)

// roundedUp spells a size, as --memory takes it, that is no less than bytes.
func roundedUp(bytes int64) string {
	if bytes > 10*humanize.GiByte {
		return fmt.Sprintf("%d GiB", (bytes+humanize.GiByte-1)/humanize.GiByte)
	}
	return fmt.Sprintf("%d MiB", (bytes+humanize.MiByte-1)/humanize.MiByte)
}
