package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/explorer/mpi"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
	"github.com/mc/mc/properties/sweep"
)

// largeFlags are for runs that outgrow memory or a night.
type largeFlags struct {
	scratch, checkpoint string
	interval            time.Duration
}

const noScratch = "none"

func (f *largeFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(text(&f.scratch), "scratch", "move states to this `DIR` when memory is full, or none (default: your cache folder)")
	flags.Var(text(&f.checkpoint), "checkpoint", "save the search in this `DIR`, and resume it from there")
	flags.Var(parsed[time.Duration]{&f.interval, parseDuration}, "checkpoint-every", "save after each `TIME` (default: about a minute)")
	_ = command.MarkFlagDirname("scratch")
	_ = command.MarkFlagDirname("checkpoint")
}

// apply sets the options. The caller must close their checkpoint.
func (f *largeFlags) apply(options *properties.Options, facts func() map[string]string) (err error) {
	switch f.scratch {
	case noScratch:
	case "":
		options.Scratch, _ = os.UserCacheDir() // without one, a check just cannot spill
	default:
		// Better now than after the hours that it takes to fill memory.
		if err := checkWritable(f.scratch); err != nil {
			return fmt.Errorf("--scratch: %w", err)
		}
		options.Scratch = f.scratch
	}
	if f.checkpoint == "" {
		if f.interval != 0 {
			return errors.New("--checkpoint-every needs a folder to save in; add --checkpoint DIR")
		}
		return nil
	}
	if options.Checkpoint, err = explorer.OpenCheckpoint(f.checkpoint, facts(), options.Cluster); err == nil {
		options.Checkpoint.Interval = f.interval
	}
	return err
}

func checkWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "mc-")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// checkpointFacts are what must stay the same for a check to be resumed.
func checkpointFacts(spec *lang.Spec, instances []lang.Instance, f settingFlags) map[string]string {
	texts := sha256.New()
	for _, source := range spec.Sources() {
		fmt.Fprintf(texts, "%q", source.Text)
	}
	facts := map[string]string{
		"spec": fmt.Sprintf("checksum %.6x", texts.Sum(nil)), "test": f.test,
		"network": f.Network, "fault assumption": f.Faults, "daemon": f.Daemon, "fairness": f.Fairness, "topology": f.Topology,
		"timeouts assumption": f.Timeouts,
	}
	for i, param := range instances[0].Params {
		var values []string
		for _, instance := range instances {
			if value := instance.Params[i].Value.String(); !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		facts["parameter "+param.Name] = strings.Join(values, ", ")
	}
	return facts
}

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
			// Rank 0 speaks for all, and the launcher passes on its status.
			stdout, stderr = io.Discard, io.Discard
			defer func() { status = exitHolds }()
		}
		r := &ranks{world: world}
		if r.cluster, failure = explorer.NewCluster(world); failure == nil {
			status = runAs(r, args, stdin, stdout, stderr)
		}
	})
	if err = cmp.Or(err, failure); err != nil {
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
