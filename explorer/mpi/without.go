//go:build !mpi

package mpi

import (
	"fmt"

	"github.com/mc/mc/explorer"
)

// Run calls work with a nil transport, unless this process is one of several ranks.
func Run(work func(explorer.Transport)) error {
	if n := launched(); n > 1 {
		return fmt.Errorf("this mc was built without MPI, so each of the %d ranks would do the same work; "+
			"build it with `go build -tags mpi ./cmd/mc`, or start only one", n)
	}
	work(nil)
	return nil
}
