package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/mpi"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// run runs the program alone, or as one of the ranks that MPI started.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) exitStatus {
	status := exitBadInput
	var failure error
	err := mpi.Run(func(world mpi.World) {
		if world == nil {
			status = runAs(nil, args, stdin, stdout, stderr)
			return
		}
		if world.Rank() > 0 {
			// Only rank 0 prints, and the launcher passes on its status.
			stdout, stderr = io.Discard, io.Discard
			defer func() { status = exitHolds }()
		}
		r := &ranks{world: world}
		r.cluster, failure = explorer.NewCluster(world)
		if failure == nil {
			status = runAs(r, args, stdin, stdout, stderr)
		}
	})
	err = cmp.Or(err, failure)
	if err != nil {
		fmt.Fprintln(stderr, "mc:", err)
		return exitBadInput
	}
	return status
}

// ranks are the processes of one launch. A process by itself has nil.
type ranks struct {
	world   mpi.World
	cluster *explorer.Cluster
}

// admit refuses the commands that each rank would only repeat.
func (r *ranks) admit(command *cobra.Command, _ []string) error {
	if r != nil && command.Name() != "check" {
		return errors.New("only mc check can use several ranks; run this in one process")
	}
	return nil
}

// share returns the cluster, and fills in defaults that leave the machine's other
// ranks their part.
func (r *ranks) share(budget *sweep.Budget) *explorer.Cluster {
	if r == nil {
		return nil
	}
	neighbours, cores := r.world.Machine()
	budget.Workers = cmp.Or(budget.Workers, max(1, min(runtime.GOMAXPROCS(0), cores/neighbours)))
	budget.Memory = cmp.Or(budget.Memory, properties.DefaultMemory()/int64(neighbours))
	return r.cluster
}

// leave waits for the other ranks, and tells any that still search why this one ends.
func (r *ranks) leave(reason error) error {
	if r == nil {
		return reason
	}
	return cmp.Or(reason, r.cluster.Leave(reason))
}
