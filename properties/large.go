package properties

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/explorer"
)

// refuseOnCluster names the selected claims that one process must check.
func (c *checker) refuseOnCluster() error {
	var names []string
	for _, claim := range c.selected {
		if claim := c.info.Claims[claim]; c.options.Cluster != nil && !isSafety(claim) {
			names = append(names, fmt.Sprintf("%s (%s)", claim.Name, claim.Kind))
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("several ranks can check only safety, and not %s; select the others with --only, and check these in one process",
		strings.Join(names, ", "))
}

// graphMemoryReason is the reason for a claim whose graph did not fit.
func graphMemoryReason(g *explorer.Graph) string {
	if g.Counted {
		return memoryReason("about", g.Needed)
	}
	return memoryReason("more than", g.Needed)
}

// stopReason is the reason for a claim whose analysis failed with err.
func stopReason(stop Stop, err error) string {
	if memory, ok := errors.AsType[*explorer.MemoryError](err); ok && memory.Needed < math.MaxInt64 {
		return memoryReason("at least", memory.Needed)
	}
	return stop.Reason()
}

func memoryReason(how string, bytes int64) string {
	return fmt.Sprintf("%s: this analysis cannot use the disk, and needs %s %s", OutOfMemory.Reason(), how, humanize.IBytes(uint64(bytes)))
}
