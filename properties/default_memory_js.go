package properties

import "github.com/mc/mc/explorer/memory"

// DefaultMemory is what a check may take in a browser.
func DefaultMemory() int64 { return memory.AddressSpace() }
