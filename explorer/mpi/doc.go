// Package mpi connects the processes that mpirun or srun started. It needs cgo and
// Open MPI, so only a build with the tag mpi has it; any other refuses to be one
// of several ranks.
package mpi

import (
	"os"
	"strconv"
)

// launched returns the number of ranks that a launcher says this process is one
// of, or 0 without a launcher.
func launched() int {
	// Open MPI, MPICH and its kin, and srun. SLURM_NTASKS will not do: a batch
	// script has it too.
	for _, name := range []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"} {
		if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return n
		}
	}
	return 0
}
