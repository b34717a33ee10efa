package properties

import (
	"fmt"
	"strings"
)

// refuseOnCluster names the selected claims that one process must check.
func (c *checker) refuseOnCluster() error {
	var names []string
	for _, claim := range c.selected {
		if claim := c.info.Properties[claim]; c.options.Cluster != nil && !claim.Kind.IsSafety() {
			names = append(names, fmt.Sprintf("%s (%s)", claim.Name, claim.Kind))
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("several ranks can check only safety, and not %s; select the others with --only, and check these in one process",
		strings.Join(names, ", "))
}
