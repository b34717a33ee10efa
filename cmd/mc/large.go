package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/lang"
	"github.com/mc/mc/properties"
)

// largeFlags are for runs that do not fit in memory, or take long enough to need checkpoints.
type largeFlags struct {
	scratch, checkpoint string
	interval            time.Duration
}

const noScratch = "none"

func (f *largeFlags) declare(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(text(&f.scratch), "scratch",
		"move states to this `DIR` when memory is full, or none (default: your cache folder)")
	flags.Var(text(&f.checkpoint), "checkpoint", "save the search in this `DIR`, and resume it from there")
	flags.Var(parsed[time.Duration]{&f.interval, parseDuration}, "checkpoint-every",
		"save after each `TIME` (default: about a minute)")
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
	options.Checkpoint, err = explorer.OpenCheckpoint(f.checkpoint, facts(), options.Cluster)
	if err == nil {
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
	facts := map[string]string{
		"spec": "checksum " + spec.Checksum(), "test": f.test,
		"network": f.Network, "fault assumption": f.Faults, "daemon": f.Daemon, "fairness": f.Fairness,
		"topology": f.Topology, "timeouts assumption": f.Timeouts,
	}
	if f.Reads != "" { // a checkpoint that was made without the flag does not list it
		facts["reads assumption"] = f.Reads
	}
	if file, given := instances[0].TopologyFile(); given {
		facts["topology's file"] = fmt.Sprintf("checksum %.6x", sha256.Sum256([]byte(file.Text)))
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
