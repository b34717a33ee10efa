package properties

import (
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"

	"github.com/mc/mc/explorer"
	"github.com/mc/mc/model/spelling"
	"github.com/mc/mc/model/system"
)

// Options say what to check, and with what resources. The zero value checks every
// property on all cores, with every reduction that preserves it.
type Options struct {
	// Only names the properties to check; none means all. Run-time errors are
	// always reported.
	Only []string
	// Engine chooses how to go through the states. Auto means Explicit with a Checkpoint, with a
	// Cluster, or with every reduction switched off.
	Engine Engine
	// Workers is the number of threads, or 0 for one a core. No result depends on it.
	Workers int
	// Memory limits the bytes spent on states and edges; 0 means DefaultMemory.
	Memory int64
	// Scratch, if set, is a folder to which a check of safety moves states when
	// Memory is used up.
	Scratch string
	// Checkpoint, if set, saves the search and resumes it.
	Checkpoint *explorer.Checkpoint
	// Cluster, if set, shares a check of safety among ranks. All must make the
	// same call, with the cluster's Context, and all get the same report.
	Cluster *explorer.Cluster
	// NoSymmetry, NoOrder and NoSlicing each switch off a reduction.
	NoSymmetry, NoOrder, NoSlicing bool
	// KeepGoing decides every property, where the first violation would end the check.
	KeepGoing bool
	// Witnesses asks for the runs that show a reachable property or attain a cost.
	Witnesses bool
	// Abridge says that traces are only printed, so a very long run need keep only its ends.
	Abridge bool
	// Progress, if set, is called now and then, by one goroutine at a time.
	Progress func(Progress)
}

// Progress is a moment in a check or a simulation.
type Progress struct {
	Phase                         string // such as "exploring" or "checking no_starvation"
	States, Transitions, Frontier int64
	Runs                          int64 // of a simulation, whose steps are its Transitions
	Depth                         int
	Memory                        int64 // bytes
	// SymbolicStates, unless nil, is how many states the symbolic engine is known to have found,
	// and Nodes the size of its diagrams.
	SymbolicStates *big.Int
	Nodes          int64
}

func (o Options) withDefaults() Options {
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	if o.Memory <= 0 {
		o.Memory = DefaultMemory()
	}
	return o
}

// selectProperties returns the indices of the named properties, in order of declaration.
func selectProperties(info *system.Info, only []string) ([]int, error) {
	var names []string
	var selected []int
	for i, property := range info.Properties {
		names = append(names, property.Name)
		if len(only) == 0 || slices.Contains(only, property.Name) {
			selected = append(selected, i)
		}
	}
	for _, name := range only {
		switch {
		case slices.Contains(names, name) || name == ErrorProperty:
		case name == "unread": // a model without messages has none unread
		case slices.Contains(info.Omitted, name):
			return nil, fmt.Errorf("the property %q is declared only for other parameters (see its \"when\"); "+
				"change them, or leave it out", name)
		case name == "deadlock":
			return nil, errors.New("deadlock is not checked in a model that allows it, " +
				"or that uses final, stabilizes or terminates")
		default:
			return nil, unknownProperty(name, names)
		}
	}
	return selected, nil
}

func unknownProperty(name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("unknown property %q: the spec has no properties", name)
	}
	closest := spelling.Closest(name, names)
	all := strings.Join(names, ", ")
	return fmt.Errorf("unknown property %q; the closest is %q (the spec has %s)", name, closest, all)
}

// reductions returns those that are not switched off.
func (o Options) reductions() system.Reductions {
	return system.Reductions{Symmetry: !o.NoSymmetry, Order: !o.NoOrder, Slicing: !o.NoSlicing}
}
