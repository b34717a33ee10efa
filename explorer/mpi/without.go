//go:build !mpi

package mpi

import "fmt"

// Run calls work with nil, unless this process is one of several ranks.
func Run(work func(World)) error {
	if ranks, variable := launched(); ranks > 1 {
		return fmt.Errorf("this mc was built without MPI, so each of the %d ranks would do the same work; "+
			"build it with `go build -tags mpi ./cmd/mc`, or unset %s if each has a task of its own", ranks, variable)
	}
	work(nil)
	return nil
}
