// Package mpi connects the processes that mpirun or srun started. It needs cgo and
// Open MPI, so only a build with the tag mpi has it; any other refuses to be one
// of several ranks.
package mpi

import (
	"os"
	"strconv"

	"github.com/mc/mc/explorer"
)

// A World is the ranks of one launch.
type World interface {
	explorer.Transport
	// Machine returns how many ranks run on this machine, and its number of cores.
	Machine() (ranks, cores int)
}

// launched returns the number of ranks that this process is one of, and the
// variable by which a launcher says so.
func launched() (ranks int, variable string) {
	// Open MPI, MPICH and its kin, and srun. SLURM_NTASKS will not do: a batch
	// script has it too.
	for _, name := range []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"} {
		if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return n, name
		}
	}
	return 1, ""
}
